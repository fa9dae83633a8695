// Digests of test files, which may be too large to read for every command.
#pragma once

#include <functional>
#include <string>

#include "support/files.hpp"

namespace pond {

// What `compute` gives. For a large file that is kept in the cache, under `kind`, until the file changes.
std::string remembered_digest(const fs::path& file, const std::string& kind,
                              const std::function<std::string()>& compute);

}  // namespace pond
