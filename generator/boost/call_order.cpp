#include "generator/boost/call_order.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "generator/boost/wording.hpp"

namespace pond::generator {
namespace {

using Names = std::set<std::string_view>;
using Bodies = std::vector<std::pair<std::string_view, Tokens>>;

bool is_one_of(const Token& token, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, token.text) > 0;
}

// The name of the function that the bracket at `at` calls or defines, past any template arguments.
std::optional<size_t> callee_before(Tokens code, size_t at) {
  if (at == 0 || !code[at].is("(")) return std::nullopt;
  size_t name = at - 1;
  if (code[name].is(">")) {
    while (name > 0 && !is_one_of(code[name], {"<", "(", ")", ";"})) --name;
    if (name == 0 || !code[name].is("<")) return std::nullopt;
    --name;
  }
  const bool is_keyword = is_one_of(code[name], {"if", "for", "while", "switch", "return", "constexpr"});
  return code[name].kind == Token::Kind::identifier && !is_keyword ? std::optional(name) : std::nullopt;
}

// Functions, lambdas and macros, each with its body.
Bodies named_bodies(Tokens code) {
  Bodies bodies;
  for (size_t at = 0; at + 2 < code.size(); ++at) {
    if (code[at].starts_directive() && code[at + 1].is("define"))
      bodies.emplace_back(code[at + 2].text, directive_at(code, at));
    const auto name = spells(code, at + 1, {"=", "["}) ? std::optional(at) : callee_before(code, at);
    if (!name) continue;
    size_t body = closing_of(code, at, "(", ")") + 1;
    while (body < code.size() && !is_one_of(code[body], {"{", "}", "(", ")", ";", ","})) ++body;
    if (spells(code, body, {"{"}))
      bodies.emplace_back(code[*name].text, code.subspan(body, closing_of(code, body, "{", "}") - body));
  }
  return bodies;
}

// These names, and those whose bodies lead to one of them.
Names with_users(Names names, const Bodies& bodies) {
  for (size_t known = 0; std::exchange(known, names.size()) != names.size();)
    for (const auto& [name, body] : bodies)
      if (std::ranges::any_of(body, [&](const Token& token) { return names.contains(token.text); }))
        names.insert(name);
  return names;
}

Names names_with_effects(const Bodies& bodies) {
  return with_users(
      {"scanf", "fscanf", "getchar", "getchar_unlocked", "getc", "fgetc", "fread", "read", "cin", "printf",
       "putchar", "putchar_unlocked", "puts", "fwrite", "write", "cout", "rand"},
      bodies);
}

// Functions such as `int mod() { return m; }`, which assign nothing and call only their like.
Names names_of_getters(const Bodies& bodies) {
  Names getters{"size", "int", "unsigned", "long", "static_cast", "sizeof"};
  for (const auto& [name, body] : bodies)
    if (body.front().is("{")) getters.insert(name);
  Names writers{
      "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--", "new", "delete"};
  for (const auto& [name, body] : bodies)
    for (size_t at = 0; at < body.size(); ++at) {
      const auto callee = callee_before(body, at);
      const bool calls_a_value = at > 0 && body[at].is("(") && body[at - 1].is("]");
      if (calls_a_value || (callee && !getters.contains(body[*callee].text))) writers.insert(name);
    }
  for (const auto name : with_users(std::move(writers), bodies)) getters.erase(name);
  return getters;
}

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
BracketLevel level_opened_at(Tokens code, size_t at, const Names& with_effects, const Names& getters) {
  const auto name = callee_before(code, at);
  if (!name) return {};
  if (with_effects.contains(code[*name].text)) return {.is_call = true, .access = Access::writes};
  const bool is_member = *name > 0 && is_one_of(code[*name - 1], {".", "->", "::"});
  if (is_member || !spells(code, at, {"(", ")"})) return {.is_call = true};
  return {.is_call = true, .access = getters.contains(code[*name].text) ? Access::reads : Access::writes};
}

}  // namespace

std::optional<int> line_with_open_order(Tokens code) {
  const Bodies bodies = named_bodies(code);
  const Names with_effects = names_with_effects(bodies), getters = names_of_getters(bodies);
  std::vector<BracketLevel> levels(1);
  for (size_t at = 0; at < code.size(); ++at) {
    const Token& token = code[at];
    if (at > 0 && code[at - 1].in_directive && token.starts_line) levels.back().unordered = Access::none;
    levels.back().meet(token);
    if (is_one_of(token, {"(", "[", "{"})) {
      levels.push_back(level_opened_at(code, at, with_effects, getters));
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
