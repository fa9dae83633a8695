#include <algorithm>
#include <cstdio>

#include "cli/command_line.hpp"
#include "support/interrupt.hpp"

namespace pond {
namespace {

ExitCode run(Command& command, bool json) {
  command.wants_json = json;
  Workspace workspace;
  workspace.name_folders({command.named_folders.begin(), command.named_folders.end()});
  const Outcome outcome = command.run(workspace);
  if (!json) print(outcome.safe_text());
  if (json && outcome.json) print(outcome.json().dump() + "\n");
  return outcome.code;
}

}  // namespace
}  // namespace pond

int main(int argc, char** argv) {
  pond::catch_interrupts();
  // Known before parsing, so that bad usage is reported as JSON too.
  char** const own_end = std::find(argv, argv + argc, std::string_view("--"));
  bool json = std::find(argv, own_end, std::string_view("--json")) != own_end;
  std::unique_ptr<pond::Command> command;
  try {
    command = pond::parse_command_line(argc, argv, json);
    return static_cast<int>(command ? pond::run(*command, json) : pond::ExitCode::done);
  } catch (const std::exception& error) {
    const pond::Outcome outcome = pond::outcome_of(error);
    const bool in_one_line = command && command->prints_an_object_a_line();
    if (json) std::puts((in_one_line ? outcome.json().dump(-1) : outcome.json().dump()).c_str());
    return static_cast<int>(outcome.code);
  }
}
