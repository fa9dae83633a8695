// Compiling a draft here, with another compiler and a profile, into assembly that the judge's compiler takes.
// It is compiled against the judge's own library headers, so it calls nothing that the judge lacks, and its
// containers, hashes and random distributions stay the same.
#pragma once

#include <string>
#include <vector>

#include "workflow/measure/boost/step.hpp"

namespace pond::boosting {

struct OtherCompiler {
  Toolchain toolchain;
  std::string path;                         // as a profile names it
  std::vector<std::string> flags;           // for every compilation
  std::vector<std::string> assembly_flags;  // and for the last one
  std::vector<fs::path> readable{};         // files that those flags name
  std::string recording_flag;               // that makes a program record a profile; empty for none

  // The environment in which training run number `run` records into `folder`.
  std::vector<std::string> (*recording_into)(const fs::path& folder, size_t run);
  // The flags that use what was recorded; none if there is nothing.
  std::vector<std::string> (*using_records)(const Toolchain& toolchain, const fs::path& folder);
};

// Why another compiler, or -O3, might change what the source does.
std::optional<std::string> objection_to_compiler(const Original& original, const Toolchain& toolchain);

Proposal recompile(const Original& original, Draft draft, const OtherCompiler& compiler);

// The compiler's first complaint, without its place.
std::string first_error(std::string_view messages);

}  // namespace pond::boosting
