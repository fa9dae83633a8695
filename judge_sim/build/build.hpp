// From a source to a program, as the judge does it: the solution and the problem's driver are compiled apart,
// and linked with the harness.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "judge_sim/build/binutils.hpp"
#include "judge_sim/build/layout.hpp"
#include "judge_sim/build/toolchain.hpp"
#include "model/code.hpp"
#include "model/problem.hpp"

namespace pond {

struct Installation {
  fs::path harness;
  std::vector<fs::path> include_folders;  // for drivers
};

// That a program reads and writes in place of stdin and stdout. Either may be empty.
struct NamedFiles {
  std::string input{};
  std::string output{};
  bool are_optional = false;  // a reference may use stdin and stdout all the same

  bool any() const { return !input.empty() || !output.empty(); }
};

struct Program {
  CacheEntry entry;
  fs::path file;
  CacheEntry object;  // the solution alone, without traps
  Image image;
  bool sanitized = false;
  bool is_function = false;
  RunModel model = RunModel::preloaded;
  std::vector<fs::path> library_folders;  // that its loader reads; empty if it is linked statically
  std::string cpu;                        // the judge's, for messages
  std::vector<std::string> traps;         // see instruction_set.hpp
  std::vector<std::string> own_files{};   // the user's, as the #line directives name them
  size_t stack_padding = 0;               // see layout.hpp
  NamedFiles files{};
  std::string stamp{};  // of the file, when it was built
  std::shared_ptr<const std::function<Program()>> recipe{};

  bool is_process() const { return model == RunModel::process; }

  // False once the file has been deleted or changed. Then only a rebuilt program can be run.
  bool is_intact() const { return file_stamp(file) == stamp; }
  Program rebuilt() const;

  // The first of `lines` that is in the user's files, with the file named as they would name it.
  std::optional<SourceLine> own_line(const std::vector<SourceLine>& lines) const;
};

struct Build {
  std::optional<Program> program;  // unset: a Compile Error
  std::string messages;
};

// One for a profile. Its methods may run in several threads at once.
class Builder {
 public:
  Builder(Installation installation, const Profile& profile, bool sanitize = false);

  const Profile& profile() const { return profile_; }
  const Toolchain& toolchain() const { return toolchain_; }

  // What the judge would compile it with, as far as this machine can run that.
  std::vector<std::string> flags_for(const Code& code) const;

  // The solution alone: to an object, or with "-S" to assembly. It needs no problem.
  Compiled compile(const Code& code, const std::vector<std::string>& stage = {"-c"}) const;

  // A driver that does not compile is a ToolError. Without a layout, it links as the judge would.
  Build build(const Code& code, const Problem& problem, const std::optional<Layout>& layout = {}) const;

  // The solution as the judge would link it, to be run by hand. A function gets harness/standalone.cpp.
  Compiled standalone(const Code& code, const Problem& problem) const;

  // The driver with its reference, built by the system's compiler.
  Compiled oracle(const Problem& problem) const;

 private:
  Compiled compile_support(const Toolchain& toolchain, const fs::path& file,
                           std::vector<std::string> flags) const;
  Compiled compile_driver(const Toolchain& toolchain, const Problem& problem,
                          std::vector<std::string> flags) const;
  Compiled compile_against_harness(const Toolchain& toolchain, const JuryProgram& program,
                                   std::vector<std::string> flags) const;
  Build build_once(const Code& code, const Problem& problem, const std::optional<Layout>& layout) const;
  RunModel model_for(const Problem& problem) const;
  CacheEntry compile_harness(const Problem& problem) const;
  Compiled link(const std::vector<CacheEntry>& parts, const Language& language,
                std::vector<std::string> options) const;
  bool links_statically() const;
  CacheEntry compile_companion(const Code& code, const JuryProgram& companion) const;
  std::vector<CacheEntry> compile_companions(const Code& code, const Problem& problem) const;
  void translate_native();
  std::vector<std::string> with_profile_flags(std::vector<std::string> arguments) const;

  Installation installation_;
  Profile profile_;
  std::vector<std::string> flags_;
  bool sanitize_;
  Toolchain toolchain_;
};

}  // namespace pond
