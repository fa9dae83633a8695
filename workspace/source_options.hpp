// From a file, and the options that go with it, to a Source.
#pragma once

#include <string>
#include <vector>

#include "workspace/source.hpp"
#include "workspace/workspace.hpp"

namespace pond {

inline constexpr const char* stdin_label = "<stdin>";

// The options of every command that takes a SRC.
struct SourceOptions {
  std::string problem;
  std::vector<std::string> include_folders;
  std::vector<std::string> defines;  // knobs, from -D
  std::string profile;
  std::string language;
  bool is_program = false;  // without a problem, it is taken to be for one on stdin and stdout
  std::vector<std::string>
      added_flags{};  // for the compiler, from --define and --flag: the judge would have none

  std::vector<fs::path> named_folders(const Workspace& workspace) const;  // by -I, and then by pond.toml
  std::vector<fs::path> search_path(const Workspace& workspace) const;    // for headers
};

// Gives a source whose problem and file are known its profile, its language and, unless it is stored, its
// text.
void complete_source(const Workspace& workspace, const SourceOptions& options, Source& source);

// As with_knobs. If -D names no knob, the error points to --define.
Source with_given_knobs(Source source, const Knobs& knobs, const SourceOptions& options);

// A file of that problem's, whatever its name.
Source resolve_file(const Workspace& workspace, const fs::path& file, const Problem& problem,
                    const SourceOptions& options);

// For a source that comes with its problem: throws an InputError if it includes a file that the problem may
// not read.
void require_headers_within_reach(const Source& source);

}  // namespace pond
