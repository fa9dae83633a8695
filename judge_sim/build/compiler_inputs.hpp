// What a cached compilation depends on: the files that the compiler read, and those that it would now find
// first.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace pond {

// Changes whenever the file does. A file changed after `read_at_ns` gets a stamp that will never match.
std::string stamp_of(const fs::path& file, int64_t read_at_ns = INT64_MAX);

// Notes in `entry` where the compiler looked for which headers. The entry's file `inputs` is its make rule.
// What is under `system_folders` is taken to gain no headers.
void note_header_search(const fs::path& entry, const std::vector<std::string>& arguments,
                        const std::vector<fs::path>& system_folders);

// The stamps of all that, as the files are now.
std::string stamps_of_inputs(const fs::path& entry, int64_t read_at_ns = INT64_MAX);

}  // namespace pond
