// What a program may read while it runs, told from its text. A setting is needed before any run, so nothing
// can be traced. Nor can the program's whole folder count, since users keep their solutions there too.
#pragma once

#include <set>

#include "support/files.hpp"

namespace pond {

bool is_c_or_cpp(const fs::path& file);  // a source or a header, by its name

// The file itself, or all in the folder and below it but for what git and Python leave there.
std::set<fs::path> files_at(const fs::path& path);

// The other files that these sources or scripts name, and that those name in turn:
// - the modules and packages that Python imports;
// - if the program knows where it is, by __file__, $0 or an absolute path, the files and folders near it
// whose names it
//   spells out, or matches with a pattern such as "data{i}.txt";
// - if it also lists a folder, all that is beside it.
std::set<fs::path> files_loaded_by(const std::set<fs::path>& program);

}  // namespace pond
