// What a problem format is, and what the readers of formats share. A reader never writes to a package. It
// refuses by name whatever would change a verdict and pond cannot do.
#pragma once

#include <optional>
#include <string_view>

#include "model/problem.hpp"
#include "support/files.hpp"

namespace pond {

struct Format {
  const char* name;
  const char* sign;  // what `recognises` looks for, in words
  bool (*recognises)(const fs::path& folder);
  void (*read)(Problem& problem);  // whose id and folder are set
};

// The file or folder at `relative`, whose parts may be in another letter case and be joined by backslashes.
// Nothing if there is none, or if the path leads out of `folder`. A link out of the problem's reach is an
// InputError.
std::optional<fs::path> find_entry(const fs::path& folder, std::string_view relative);

// What is in `folder`, without hidden entries and the leftovers of macOS.
std::vector<fs::path> visible_entries(const fs::path& folder);

// A time limit from a package. Nothing unless it is positive and at most a day.
std::optional<int64_t> nanoseconds_in(double seconds);

using Words = std::vector<std::string>;

// In any letter case; `wanted` is in lower case.
bool has_word(const Words& words, std::string_view wanted);

// Whether a program's file, or any in its folder, holds one of the texts.
bool mentions_any(const fs::path& program, const Words& texts);

// By the file's extension.
bool is_header(const fs::path& file);
bool is_c_or_cpp_source(const fs::path& file);

// A solution as a program of the problem's, with the code that the problem adds to every solution in C++.
JuryProgram with_included(JuryProgram solution, const Problem& problem);

// Every verdict of a case but Accepted.
std::vector<Verdict> all_failures();

// The first that recognises a folder reads it.
std::vector<const Format*> known_formats();

// Whether a file in it describes a problem, as problem.toml and problem.xml do.
bool describes_problem(const std::filesystem::path& folder);

}  // namespace pond
