#include "generator/boost/call_order.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "generator/boost/wording.hpp"

namespace pond::generator {
namespace {

using NamesWithEffects = std::set<std::string_view>;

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
std::vector<std::pair<std::string_view, Tokens>> named_bodies(Tokens code) {
  std::vector<std::pair<std::string_view, Tokens>> bodies;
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

NamesWithEffects names_with_effects(Tokens code) {
  NamesWithEffects names{"scanf", "fscanf", "getchar", "getchar_unlocked", "getc", "fgetc",  "fread", "read",
                         "cin",   "printf", "putchar", "putchar_unlocked", "puts", "fwrite", "write", "cout",
                         "rand"};
  const auto bodies = named_bodies(code);
  for (size_t known = 0; std::exchange(known, names.size()) != names.size();)
    for (const auto& [name, body] : bodies)
      if (std::ranges::any_of(body, [&](const Token& token) { return names.contains(token.text); }))
        names.insert(name);
  return names;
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

// What lies between a pair of brackets.
struct BracketLevel {
  bool is_call = false;
  bool has_effect = false;
  int unordered_effects = 0;  // since the last token that orders them

  void meet(const Token& token) {
    if (is_one_of(token, {";", "&&", "||", "?", ":", "<<", ">>"}) || token.starts_directive() ||
        (!is_call && token.is(",")))
      unordered_effects = 0;
  }
};

BracketLevel level_opened_at(Tokens code, size_t at, const NamesWithEffects& names) {
  const auto name = callee_before(code, at);
  if (!name) return {};
  const bool is_member = *name > 0 && is_one_of(code[*name - 1], {".", "->", "::"});
  const bool is_bare = !is_member && spells(code, at, {"(", ")"});
  return {.is_call = true, .has_effect = is_bare || names.contains(code[*name].text)};
}

}  // namespace

std::optional<int> line_with_open_order(Tokens code) {
  const NamesWithEffects names = names_with_effects(code);
  std::vector<BracketLevel> levels(1);
  for (size_t at = 0; at < code.size(); ++at) {
    const Token& token = code[at];
    if (at > 0 && code[at - 1].in_directive && token.starts_line) levels.back().unordered_effects = 0;
    levels.back().meet(token);
    if (is_one_of(token, {"(", "[", "{"})) {
      levels.push_back(level_opened_at(code, at, names));
      if (levels.back().is_call &&
          steps_a_repeated_name(code.first(closing_of(code, at, "(", ")")).subspan(at)))
        return token.line;
    } else if (is_one_of(token, {")", "]", "}"}) && levels.size() > 1) {
      const bool has_effect = levels.back().has_effect;
      levels.pop_back();
      BracketLevel& outer = levels.back();
      if (token.is("}") ||
          (token.is(")") && at + 1 < code.size() && code[at + 1].kind == Token::Kind::identifier)) {
        outer.unordered_effects = 0;  // a block has ended, or the head of a statement or a function
      } else if (has_effect) {
        outer.has_effect = true;
        if (++outer.unordered_effects > 1) return token.line;
      }
    }
  }
  return std::nullopt;
}

}  // namespace pond::generator
