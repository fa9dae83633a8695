// A program's instructions: which are the solution's own, and which line of the user's stands behind each.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "judge_sim/build/build.hpp"

namespace pond {

// How the bundled files rank as places to blame. Files are named as the #line directives name them.
struct UserFiles {
  std::string entry;
  std::vector<fs::path> library_folders;  // whose headers the user calls and does not edit
};

struct CodePlace {
  std::optional<SourceLine> written{};  // the innermost line in any bundled file
  // The entry file's line that inlined it, or else the innermost one outside the library folders.
  std::optional<SourceLine> users{};
};

class CodeMap {
 public:
  CodeMap(const Program& program, const Code& code, const UserFiles& files);

  // `own_functions` are those that the solution's object defines. It knows no lines.
  CodeMap(std::vector<Instruction> instructions, std::set<std::string> own_functions);

  const std::vector<Instruction>& instructions() const { return instructions_; }  // in the file's order
  const Instruction* at_offset(uint64_t file_offset) const;                       // null if none starts there
  const Instruction* at_address(uint64_t address) const;

  bool is_own(const Instruction& instruction) const { return own_functions_.contains(instruction.function); }
  CodePlace place_of(const Instruction& instruction) const;
  std::string text_of(const SourceLine& line) const;

  // The solution's calls that led to `leaf`, innermost first. `leaf` is null in a shared library.
  // `stack_words` are file offsets from the stack, among which old frames have left some that are dead.
  std::vector<const Instruction*> calls_behind(const Instruction* leaf,
                                               std::span<const uint64_t> stack_words) const;

  // The user's line behind every way into this function of the solution's; unset if there are several.
  std::optional<SourceLine> only_line_calling(const std::string& function) const;

  // The library's function in which the solution's call ends; empty if it has no name.
  std::string library_function_of(const Instruction& call) const;

 private:
  void index_calls();
  bool leads_to(const Instruction& call, const std::string& function) const;
  bool leads_to_library(const Instruction& call) const;

  std::vector<Instruction> instructions_;
  std::set<std::string> own_functions_;
  std::set<std::string> inner_functions_;                      // own ones that are no way into the solution
  std::map<std::string, std::set<std::string>> tail_callees_;  // by own function
  std::map<std::string, std::vector<size_t>> ways_in_;  // the indices of calls and jumps, by their target
  std::map<uint64_t, CodePlace> places_;                // by address
  std::map<std::string, std::map<int, std::string>> texts_;  // by file and line
};

}  // namespace pond
