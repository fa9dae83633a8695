#include <algorithm>
#include <cstdio>

#include "cli/command_line.hpp"
#include "support/interrupt.hpp"

namespace pond {
namespace {

ExitCode run(Command& command, bool json) {
  command.wants_json = json;
  Workspace workspace;
  const Outcome outcome = command.run(workspace);
  print(json ? outcome.json().dump() + "\n" : outcome.text());
  return outcome.code;
}

}  // namespace
}  // namespace pond

int main(int argc, char** argv) {
  pond::catch_interrupts();
  // Known before parsing, so that bad usage is reported as JSON too.
  bool json = std::find(argv, argv + argc, std::string_view("--json")) != argv + argc;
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
