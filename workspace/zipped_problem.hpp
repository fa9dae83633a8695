// A problem in a zip file. It is unpacked once, into the cache.
#pragma once

#include "model/problem.hpp"
#include "support/files.hpp"

namespace pond {

bool is_zip_file(const fs::path& path);

// Its id is the file's name without the extension. Its files stay in the cache until this process ends.
Problem load_zipped_problem(const fs::path& zip);

}  // namespace pond
