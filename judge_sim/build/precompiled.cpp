#include "judge_sim/build/precompiled.hpp"

#include <mutex>

#include "support/hash.hpp"
#include "support/log.hpp"
#include "support/scanner.hpp"

namespace pond {
namespace {

// The header takes 100 to 200 MB. A smaller cache would keep evicting it.
constexpr int64_t least_cache_for_header = int64_t{512} << 20;

// Without its warnings and the user's own macros, one header serves `run`, `judge` and `--define LOCAL`.
bool leaves_library_alone(const std::string& flag) {
  if (flag.starts_with("-W")) return flag.find(',') == std::string::npos;  // not -Wp, and the like
  return flag.size() > 2 && flag.starts_with("-D") && !flag.starts_with("-D_") &&
         !flag.starts_with("-DNDEBUG");
}

// gcc looks for NAME.gch wherever it looks for NAME. Where it declines that, it opens the NAME beside it.
CacheEntry include_folder_for(const CacheEntry& header) {
  return *cached(fingerprint({"precompiled library 1", header.key()}), [&](const fs::path& folder) {
    fs::create_directory(folder / "bits");
    fs::create_symlink(fs::path("../..") / header.key() / "output", folder / "bits/stdc++.h.gch");
    write_file(folder / "bits/stdc++.h", "#include_next <bits/stdc++.h>\n");
    return true;
  });
}

}  // namespace

void PrecompiledLibrary::offer_to(CompilerJob& job) const {
  job.arguments.insert(job.arguments.end(), {"-isystem", include_folder.folder});
  job.readable.insert(job.readable.end(), {header / "output", include_folder.folder});
}

bool opens_with_whole_library(std::string_view source) {
  if (source.find("bits/stdc++.h") == std::string_view::npos) return false;
  const std::vector<Token> tokens = scan_code(source);
  int open_conditions = 0;  // what stands under one may be skipped
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens[at].in_directive && open_conditions == 0) return false;
    const Tokens directive = tokens[at].starts_directive() ? directive_at(tokens, at) : Tokens();
    if (directive.size() < 2) continue;
    const std::string name = directive[1].spelling();
    const std::string operand = directive.size() > 2 ? directive[2].spelling() : "";
    if (name == "include" && (operand == "<bits/stdc++.h>" || operand == "\"bits/stdc++.h\"")) return true;
    if (name.starts_with("if")) ++open_conditions;
    if (name == "endif") --open_conditions;
    if (open_conditions == 0 && (name == "include" || (name == "pragma" && operand == "GCC"))) return false;
  }
  return false;
}

std::optional<PrecompiledLibrary> precompile_library(const Toolchain& toolchain,
                                                     std::vector<std::string> flags) {
  if (toolchain.name().starts_with("clang") || cache_limit() < least_cache_for_header) return std::nullopt;
  std::erase_if(flags, leaves_library_alone);
  flags.insert(flags.end(), {"-x", "c++-header", "source"});
  static std::mutex one_thread_makes_it;
  const std::scoped_lock lock(one_thread_makes_it);
  try {
    const Compiled header = toolchain.run({std::move(flags), "#include <bits/stdc++.h>\n"});
    if (header.entry) return PrecompiledLibrary{*header.entry, include_folder_for(*header.entry)};
  } catch (const ToolError& error) {  // such as a disk with room for the source alone
    log::debug("<bits/stdc++.h> is not precompiled: {}", error.what());
  }
  return std::nullopt;
}

}  // namespace pond
