#include "workflow/history/truncation.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <map>
#include <optional>
#include <vector>

#include "support/scanner.hpp"

namespace pond {
namespace {

// Counts how many braces each token opens, through the source's own macros.
class BraceCounter {
 public:
  explicit BraceCounter(Tokens code) {
    for (size_t i = 0; i < code.size(); ++i) {
      if (!code[i].starts_directive()) continue;
      const Tokens words = directive_at(code, i);
      if (words.size() > 2 && words[1].is("define"))
        macros_[words[2].spelling()].definitions.push_back(words.subspan(3));
    }
  }

  bool is_macro(const Token& token) const { return macros_.contains(token.spelling()); }
  // False once a macro was met whose braces only a preprocessor could count.
  bool is_sure() const { return sure_; }

  // It is negative for those that close.
  int opened_by(Tokens tokens, size_t at, int nesting = 0) {
    const Token& token = tokens[at];
    if (token.is("{") || token.is("<%")) return 1;
    if (token.is("}") || token.is("%>")) return -1;
    const auto found = macros_.find(token.spelling());
    if (found == macros_.end()) return 0;
    Macro& macro = found->second;
    if (!macro.opens) count(macro, nesting);
    const Tokens body = macro.definitions[0];
    const bool has_parameters = !body.empty() && body[0].is("(") && !body[0].spaced;
    const bool called = at + 1 < tokens.size() && tokens[at + 1].is("(");
    if (*macro.opens != 0 && has_parameters && !called)
      sure_ = false;  // another macro gets it as an argument
    return *macro.opens;
  }

 private:
  struct Macro {
    std::vector<Tokens> definitions;  // what follows the name
    std::optional<int> opens;
  };

  void count(Macro& macro, int nesting) {
    constexpr int deepest_nesting = 200, most_braces = 100;
    macro.opens = 0;  // a macro does not expand within itself
    sure_ &= nesting < deepest_nesting;
    std::optional<int> agreed;
    for (const Tokens body : macro.definitions) {
      int opens = 0;
      for (size_t i = 0; sure_ && i < body.size(); ++i) opens += opened_by(body, i, nesting + 1);
      sure_ &= opens == agreed.value_or(opens) && std::abs(opens) < most_braces;
      agreed = opens;
    }
    if (sure_) macro.opens = agreed;
  }

  std::map<std::string, Macro> macros_;
  bool sure_ = true;
};

// Tracks braces through #if: of each conditional, only the first branch that can be taken counts.
class BraceDepth {
 public:
  void directive(Tokens words) {
    if (words.size() < 2) return;
    if (words[1].text.starts_with("if")) branches_.push_back({depth_, words.size() == 3 && words[2].is("0")});
    if (branches_.empty() || !(words[1].text.starts_with("el") || words[1].is("endif"))) return;
    if (branches_.back().ignored) depth_ = branches_.back().depth;
    branches_.back() = {depth_, !branches_.back().ignored || branches_.back().taken, true};
    if (words[1].is("endif")) branches_.pop_back();
  }
  void open(int braces) { depth_ += braces; }
  int depth() const { return depth_; }
  bool in_conditional() const { return !branches_.empty(); }

 private:
  struct Branch {
    int depth;
    bool ignored;
    bool taken = false;
  };
  int depth_ = 0;
  std::vector<Branch> branches_;
};

// A macro may stand for the end of a statement, or for a whole one.
bool ends_in_macro(Tokens code, const BraceCounter& counter) {
  int parentheses = 0;
  for (size_t i = code.size(); i-- > 0;) {
    const bool outside = parentheses == 0 && !code[i].is(")");
    if (outside) return counter.is_macro(code[i]) || (code[i].is("_Pragma") && i + 1 < code.size());
    parentheses += code[i].is(")") - code[i].is("(");
  }
  return false;
}

}  // namespace

std::string sign_of_truncation(std::string_view source) {
  const auto tokens = scan(source);
  if (!tokens.empty() && tokens.back().unterminated)
    return fmt::format("the comment or string that opens on line {} never ends", tokens.back().line);
  const auto code = scan_code(source);
  if (code.empty()) return "it holds no code";
  BraceCounter counter(code);
  BraceDepth braces;
  bool only_directives = true;
  for (size_t i = 0; i < code.size(); ++i) {
    if (code[i].starts_directive()) braces.directive(directive_at(code, i));
    if (!code[i].in_directive) braces.open(counter.opened_by(code, i));
    only_directives &= code[i].in_directive;
  }
  if (only_directives) return "it holds only directives";
  if (counter.is_sure() && braces.depth() != 0)
    return braces.depth() > 0 ? "a '{' is never closed" : "a '}' was never opened";
  if (braces.in_conditional()) return "an #if is never closed";
  const Token& last = code.back();
  if (last.in_directive || last.is("}") || last.is("%>") || last.is(";") || ends_in_macro(code, counter))
    return "";
  return fmt::format("it stops in the middle of a statement, on line {}", last.line);
}

}  // namespace pond
