// The user's program that edits the source in a climb. It runs with the user's rights.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pond {

struct Edit {
  std::string message;  // its last line of output
  std::string failure;  // how it failed or hung, or empty
};

// The command, whose program may also be a file in the current folder. One that cannot be run is an
// InputError.
std::vector<std::string> editor_command(const std::string& program,
                                        const std::vector<std::string>& arguments);

// It starts in the current folder, with the brief on stdin.
Edit run_editor(const std::vector<std::string>& command, const std::string& brief, int64_t timeout_ns);

}  // namespace pond
