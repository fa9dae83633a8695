#include "generator/boost/call_order.hpp"

#include <algorithm>
#include <vector>

#include "generator/boost/effects.hpp"
#include "generator/boost/wording.hpp"

namespace pond::generator {
namespace {

bool steps_a_repeated_name(Tokens arguments) {
  for (size_t at = 1; at < arguments.size(); ++at) {
    if (arguments[at].is("{")) return false;  // a lambda's statements are in order
    if (!is_one_of(arguments[at], {"++", "--"})) continue;
    const bool is_prefix = at + 1 < arguments.size() && arguments[at + 1].kind == Token::Kind::identifier;
    const Token& name = arguments[is_prefix ? at + 1 : at - 1];
    if (name.kind == Token::Kind::identifier && std::ranges::count(arguments, name.text, &Token::text) > 1)
      return true;
  }
  return false;
}

// What a call may do to the state that it shares with others.
enum class Access { none, reads, writes };

// What lies between a pair of brackets.
struct BracketLevel {
  bool is_call = false;
  Access access = Access::none;     // of the call, and of all within the brackets
  Access unordered = Access::none;  // since the last token that orders calls

  void meet(const Token& token) {
    if (is_one_of(token, {";", "&&", "||", "?", ":", "<<", ">>"}) || token.starts_directive() ||
        (!is_call && token.is(",")))
      unordered = Access::none;
  }

  // Returns whether the order of this call and an earlier one may matter.
  bool meet_call(Access call) {
    const bool clashes =
        std::min(call, unordered) != Access::none && std::max(call, unordered) == Access::writes;
    unordered = std::max(unordered, call);
    access = std::max(access, call);
    return clashes;
  }
};

// A call without an object or an argument can only be about shared state.
BracketLevel level_opened_at(Tokens code, size_t at, const Effects& effects) {
  const auto name = callee_before(code, at);
  if (!name) return {};
  if (effects.writers.contains(code[*name].text)) return {.is_call = true, .access = Access::writes};
  const bool is_member = *name > 0 && is_one_of(code[*name - 1], {".", "->", "::"});
  if (is_member || !spells(code, at, {"(", ")"})) return {.is_call = true};
  return {.is_call = true,
          .access = effects.getters.contains(code[*name].text) ? Access::reads : Access::writes};
}

}  // namespace

std::optional<int> line_with_open_order(Tokens code) {
  const Effects effects = effects_in(code);
  std::vector<BracketLevel> levels(1);
  for (size_t at = 0; at < code.size(); ++at) {
    const Token& token = code[at];
    if (at > 0 && code[at - 1].in_directive && token.starts_line) levels.back().unordered = Access::none;
    levels.back().meet(token);
    if (is_one_of(token, {"(", "[", "{"})) {
      levels.push_back(level_opened_at(code, at, effects));
      if (levels.back().is_call &&
          steps_a_repeated_name(code.first(closing_of(code, at, "(", ")")).subspan(at)))
        return token.line;
    } else if (is_one_of(token, {")", "]", "}"}) && levels.size() > 1) {
      const Access access = levels.back().access;
      levels.pop_back();
      BracketLevel& outer = levels.back();
      if (token.is("}") ||
          (token.is(")") && at + 1 < code.size() && code[at + 1].kind == Token::Kind::identifier)) {
        outer.unordered = Access::none;  // a block has ended, or the head of a statement or a function
      } else if (outer.meet_call(access)) {
        return token.line;
      }
    }
  }
  return std::nullopt;
}

}  // namespace pond::generator
