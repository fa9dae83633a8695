#pragma once

#include <memory>

#include "cli/command.hpp"

namespace pond {

// The command that the arguments name, ready to run; or null, after printing the help or the version.
// Bad usage is an InputError.
std::unique_ptr<Command> parse_command_line(int argc, char** argv, bool& json);

}  // namespace pond
