#include <unistd.h>

#include <algorithm>

#include "cli/command_line.hpp"
#include "support/error.hpp"
#include "support/fd.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"

namespace pond {
namespace {

void print(std::string_view text) {
  log::progress("");
  Fd(dup(STDOUT_FILENO)).write_all(text, "to standard output");
}

ExitCode run(int argc, char** argv, bool& json) {
  const auto command = parse_command_line(argc, argv, json);
  if (!command) return ExitCode::done;
  Workspace workspace;
  const Outcome outcome = command->run(workspace);
  print(json ? outcome.json().dump() + "\n" : outcome.text());
  return outcome.code;
}

ExitCode report(const std::exception& error, bool json) {
  ExitCode code = ExitCode::tool_failed;
  if (dynamic_cast<const InputError*>(&error)) code = ExitCode::bad_input;
  if (dynamic_cast<const Interrupted*>(&error)) code = ExitCode::interrupted;
  log::write(log::Level::error, error.what());
  if (json)
    std::puts(Json::object({{"error", error.what()}, {"exit_code", static_cast<int>(code)}}).dump().c_str());
  return code;
}

}  // namespace
}  // namespace pond

int main(int argc, char** argv) {
  pond::catch_interrupts();
  // Known before parsing, so that bad usage is reported as JSON too.
  bool json = std::find(argv, argv + argc, std::string_view("--json")) != argv + argc;
  try {
    return static_cast<int>(pond::run(argc, argv, json));
  } catch (const std::exception& error) {
    return static_cast<int>(pond::report(error, json));
  }
}
