#include "generator/boost/effects.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "generator/boost/wording.hpp"

namespace pond::generator {
namespace {

// A function, a lambda or a macro.
struct Routine {
  std::string_view name;
  Tokens body;
  Tokens whole;  // with its parameters
};

using Routines = std::vector<Routine>;

Routines routines_in(Tokens code) {
  Routines found;
  for (size_t at = 0; at + 2 < code.size(); ++at) {
    if (code[at].starts_directive() && code[at + 1].is("define"))
      found.push_back({code[at + 2].text, directive_at(code, at), directive_at(code, at)});
    const auto name = spells(code, at + 1, {"=", "["}) ? std::optional(at) : callee_before(code, at);
    if (!name) continue;
    size_t body = closing_of(code, at, "(", ")") + 1;
    while (body < code.size() && !is_one_of(code[body], {"{", "}", "(", ")", ";", ","})) ++body;
    if (!spells(code, body, {"{"})) continue;
    const Tokens up_to_end = code.first(closing_of(code, body, "{", "}"));
    found.push_back({code[*name].text, up_to_end.subspan(body), up_to_end.subspan(at)});
  }
  return found;
}

// These names, and those whose bodies lead to one of them.
Names with_users(Names names, const Routines& routines) {
  for (size_t known = 0; std::exchange(known, names.size()) != names.size();)
    for (const Routine& each : routines)
      if (std::ranges::any_of(each.body, [&](const Token& token) { return names.contains(token.text); }))
        names.insert(each.name);
  return names;
}

Names variables_of(Tokens code, std::initializer_list<std::string_view> types) {
  Names names;
  for (size_t at = 0; at < code.size(); ++at) {
    if (!is_one_of(code[at], types)) continue;
    const size_t name = (spells(code, at + 1, {"<"}) ? closing_of(code, at, "<", ">") : at) + 1;
    if (name < code.size() && code[name].kind == Token::Kind::identifier) names.insert(code[name].text);
  }
  return names;
}

// Whether the name first occurs where it is declared, and neither as static nor as a reference. It occurs
// before the last token.
bool is_local(Tokens function, std::string_view name) {
  const size_t at = std::ranges::find(function, name, &Token::text) - function.begin();
  if (at == 0) return false;
  for (size_t before = at; before > 0 && !is_one_of(function[before], {";", "{", "}"}); --before)
    if (function[before].is("static")) return false;
  const Token& type = function[at - 1];
  const Token& next = function[at + 1];
  if (is_one_of(type, {",", ">", ">>"})) return is_one_of(next, {"=", "(", "{"});
  if (is_one_of(type, {"&", "&&"})) return next.is(":");  // an element, in a range-based for
  return type.kind == Token::Kind::identifier && !is_one_of(type, {"return", "else", "do"});
}

// Whether the variable at `at` gets a value that depends on its last one.
bool is_stepped(Tokens code, size_t at) {
  if (code[at].kind != Token::Kind::identifier || is_one_of(code[at], {"return", "operator"}) ||
      is_one_of(code[at - 1], {".", "->"}))
    return false;
  const Token& next = code[at + 1];
  if (is_one_of(code[at - 1], {"++", "--"})) return !is_one_of(next, {"[", ".", "->"});
  return is_one_of(next, {"++", "--", "+=", "-=", "*=", "^="}) ||
         spells(code, at + 1, {"=", code[at].text}) || spells(code, at + 1, {"=", "(", code[at].text});
}

// As one that gives out nodes, draws numbers or parses does.
bool steps_shared_variable(const Routine& function) {
  const Tokens body = function.body;
  if (!body.front().is("{") || std::ranges::count(body, "return", &Token::text) == 0) return false;
  for (size_t at = 1; at + 1 < body.size(); ++at)
    if (is_stepped(body, at) && !is_local(function.whole, body[at].text)) return true;
  return false;
}

Names names_of_writers(Tokens code, const Routines& routines) {
  Names names = variables_of(code, {"mt19937", "mt19937_64", "default_random_engine", "minstd_rand",
                                    "uniform_int_distribution", "uniform_real_distribution"});
  names.insert({"scanf", "fscanf", "getchar", "getchar_unlocked", "getc", "fgetc", "fread", "read", "cin",
                "printf", "putchar", "putchar_unlocked", "puts", "fwrite", "write", "cout", "rand"});
  for (const Routine& each : routines)
    if (steps_shared_variable(each)) names.insert(each.name);
  return with_users(std::move(names), routines);
}

// Functions such as `int mod() { return m; }`, which only return a value, and call only their like.
Names names_of_getters(const Routines& routines) {
  Names getters{"size", "int", "unsigned", "long", "static_cast", "sizeof"};
  Names writers{"=",   "+=",  "-=", "*=", "/=", "%=", "&=",  "|=",    "^=",
                "<<=", ">>=", "<<", ">>", "++", "--", "new", "delete"};
  for (const Routine& each : routines) {
    if (spells(each.body, 0, {"{", "return"})) {
      getters.insert(each.name);
    } else if (each.body.front().is("{")) {
      writers.insert(each.name);
    }
  }
  for (const auto& [name, body, whole] : routines)
    for (size_t at = 1; at < body.size(); ++at) {
      const auto callee = callee_before(body, at);
      const bool calls_a_value = body[at].is("(") && is_one_of(body[at - 1], {"]", ")", "}"});
      if (calls_a_value || (callee && !getters.contains(body[*callee].text))) writers.insert(name);
    }
  for (const auto name : with_users(std::move(writers), routines)) getters.erase(name);
  return getters;
}

}  // namespace

Effects effects_in(Tokens code) {
  const Routines routines = routines_in(code);
  return {names_of_writers(code, routines), names_of_getters(routines)};
}

}  // namespace pond::generator
