#include "workflow/measure/climb/editor.hpp"

#include <unistd.h>

#include "model/notation.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/log.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace pond {

std::vector<std::string> editor_command(const std::string& program,
                                        const std::vector<std::string>& arguments) {
  const auto on_path = program.find('/') == std::string::npos ? find_program(program) : std::nullopt;
  const fs::path file = on_path.value_or(fs::absolute(program));
  if (!fs::is_regular_file(file))
    throw InputError("--editor {}: there is no such program; its arguments go after --", program);
  if (access(file.c_str(), X_OK) != 0)
    throw InputError("--editor {0}: it may not be run; try `chmod +x {0}`", program);
  std::vector<std::string> command{file};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
}

Edit run_editor(const std::vector<std::string>& command, const std::string& brief, int64_t timeout_ns) {
  constexpr size_t longest_message = 300;
  const ProcessResult run =
      run_process({.arguments = command}, {.input = brief, .timeout = std::chrono::nanoseconds(timeout_ns)});
  log::debug("the editor wrote:\n{}{}", run.out, run.err);
  const auto lines = lines_of(trim(without_bom(run.out)));
  Edit edit{lines.empty() ? "" : shortened(printable(trim(lines.back())), longest_message)};
  if (run.timed_out)
    edit.failure = "it was stopped after " + format_wait(timeout_ns);
  else if (!run.ok())
    edit.failure = run.failure();
  return edit;
}

}  // namespace pond
