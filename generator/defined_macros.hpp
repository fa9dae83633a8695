// Which macros are defined at a place in the output, whichever way the conditionals above it go.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace pond::generator {

class DefinedMacros {
 public:
  enum class Certainty {
    unknown,
    assumed,  // unless the judge's flags define some header's guard
    proven,
  };

  Certainty certainty_of(const std::string& macro) const;
  void define(const std::string& macro, Certainty certainty = Certainty::proven);

  // Nothing is known of it from here on.
  void distrust(const std::string& macro) { distrusted_.insert(macro); }
  void distrust_all_but(std::string_view prefix) { trusted_prefix_ = prefix; }

  void open_conditional();
  void start_branch(bool is_else);
  void close_conditional();

  // Closes a conditional that is false only if the same text has been through the compiler before, so that
  // what it defines holds either way: with `certainty` at best.
  void close_repeat(Certainty certainty);

 private:
  using Facts = std::map<std::string, Certainty>;

  struct Conditional {
    size_t history_size = 0;
    std::optional<Facts> common{};  // to the branches that have ended
    bool has_else = false;
  };

  // Forgets what the current branch defined, and returns it.
  Facts undo_branch();

  Facts facts_;
  std::vector<std::pair<std::string, Certainty>> history_;  // what each change replaced
  std::vector<Conditional> open_;
  std::set<std::string> distrusted_;
  std::string trusted_prefix_;
};

}  // namespace pond::generator
