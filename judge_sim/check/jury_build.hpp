// From a JuryProgram to a command that runs it, as program_language.hpp describes its language.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "judge_sim/check/jury.hpp"

namespace pond {

// Compiles with the system's compiler, or runs the folder's `build` script; both are cached. `role` is for
// messages: "checker", "generator". A program that does not build is a ToolError.
Jury build_jury(const JuryProgram& program, std::string_view role);

// The command, with leave to read all of `reach`.
JuryCommand with_reach(JuryCommand command, const Reach& reach);

// The program's include folders, led by those in which its `headers` are found: as "x.h", "./x.h" or
// "../x.h".
struct JuryIncludes {
  std::vector<fs::path> folders;
  std::optional<CacheEntry> entry{};
};
JuryIncludes includes_of(const JuryProgram& program);

// "c" or "c++" by the file's extension, or nothing for any other file.
std::optional<std::string> compiled_language(const fs::path& file);

// The sources in C or C++ that a file or a folder stands for.
std::vector<fs::path> compiled_sources(const fs::path& path);

}  // namespace pond
