// What a SRC on the command line stands for. Only workflows see all of it: the judge takes the Code, and the
// store the Origin.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "model/code.hpp"
#include "model/knobs.hpp"
#include "model/problem.hpp"
#include "model/profile.hpp"
#include "model/setting.hpp"

namespace pond {

// A file that the user wrote, byte for byte.
struct OwnFile {
  std::filesystem::path path;  // canonical
  std::string bytes;
};

struct Origin {
  std::string variant;           // empty unless it is one of the problem's
  std::filesystem::path kernel;  // the entry file, canonical; empty for a stored source
  std::optional<int64_t> node;   // set for a stored source
  std::vector<OwnFile>
      own_files;  // the entry, and the headers in the workspace or beside it; none for a bundled kernel
  Knobs knobs;    // those that the variant or the user set
};

struct Source : Code, Origin {
  std::optional<Problem> problem;
  Profile profile;
  std::vector<std::filesystem::path> include_folders;  // from -I and pond.toml
  std::vector<std::string> added_flags;  // by --define and --flag; the profile's languages have them too
  Setting setting;                       // its snapshot, once it is prepared for a run that is recorded
};

// The source's problem, or an InputError that asks for -p.
const Problem& problem_of(const Source& source);

// The source with these knobs set as well. An unknown name or a bad value is an InputError.
Source with_knobs(Source source, const Knobs& knobs);

// Every knob as it stands in the source's text, whether or not anyone set it.
Knobs knob_values(const Source& source);

}  // namespace pond
