#include "cli/command.hpp"

#include <unistd.h>

#include "cli/print/table.hpp"
#include "support/error.hpp"
#include "support/fd.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"

namespace pond {

std::string Outcome::safe_text() const { return is_verbatim ? text() : printable_with_styles(text()); }

void print(std::string_view text) {
  log::progress("");
  Fd(dup(STDOUT_FILENO)).write_all(text, "to standard output");
}

Outcome outcome_of(const std::exception& error) {
  ExitCode code = ExitCode::tool_failed;
  if (dynamic_cast<const InputError*>(&error)) code = ExitCode::bad_input;
  if (dynamic_cast<const Interrupted*>(&error)) code = ExitCode::interrupted;
  log::write(log::Level::error, error.what());
  return present(
      Json::object({{"error", error.what()}, {"exit_code", static_cast<int>(code)}}),
      [](const Json&) { return std::string(); }, std::identity(), code);
}

}  // namespace pond
