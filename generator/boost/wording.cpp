#include "generator/boost/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace pond::generator {
namespace {

int brace_step(const Token& token) { return int{token.is("{")} - int{token.is("}")}; }

// Whether each directive, and each branch of each conditional, closes the braces that it opens.
bool has_honest_braces(Tokens code) {
  std::vector<int> depths_at_if;
  int depth = 0;
  for (size_t at = 0; at < code.size(); ++at) {
    if (code[at].is("<%") || code[at].is("%>")) return false;
    if (!code[at].in_directive) depth += brace_step(code[at]);
    if (!code[at].starts_directive()) continue;
    const Tokens directive = directive_at(code, at);
    int own_depth = 0;
    for (const Token& token : directive) {
      own_depth += brace_step(token);
      if (own_depth < 0) return false;
    }
    if (own_depth != 0) return false;
    const std::string name = directive.size() > 1 ? directive[1].spelling() : "";
    if (name.starts_with("if")) depths_at_if.push_back(depth);
    if (!name.starts_with("el") && name != "endif") continue;
    if (depths_at_if.empty() || depths_at_if.back() != depth) return false;
    if (name == "endif") depths_at_if.pop_back();
  }
  return true;
}

bool is_tested_for_definition(Tokens code, size_t at) {
  return (at >= 1 && is_one_of(code[at - 1], {"ifdef", "ifndef", "defined"})) ||
         (at >= 2 && spells(code, at - 2, {"defined", "("}));
}

}  // namespace

bool is_one_of(const Token& token, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, token.text) > 0;
}

bool spells(Tokens code, size_t at, std::initializer_list<std::string_view> words) {
  return at + words.size() <= code.size() &&
         std::ranges::equal(code.subspan(at, words.size()), words,
                            [](const Token& token, std::string_view word) { return token.is(word); });
}

size_t closing_of(Tokens code, size_t at, std::string_view opening, std::string_view closing) {
  for (int depth = 0; at < code.size(); ++at) {
    if (code[at].is(opening)) ++depth;
    if (code[at].is(closing) && --depth == 0) break;
  }
  return at;
}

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

bool only_uses(Tokens code, std::string_view function) {
  bool is_named = false;
  for (size_t at = 0; at < code.size(); ++at) {
    if (!code[at].is(function)) continue;
    is_named = true;
    if (at == 0) continue;
    const Token& before = code[at - 1];
    if (before.in_directive && !code[at].in_directive) continue;
    if (is_tested_for_definition(code, at)) return false;
    const bool follows_macro_name = at >= 2 && code[at - 2].is("define");
    const bool follows_keyword = before.is("return") || before.is("else") || before.is("do");
    if (before.kind == Token::Kind::identifier && !follows_macro_name && !follows_keyword) return false;
  }
  return is_named;
}

std::optional<std::string> first_destructor(Tokens code) {
  for (size_t at = 0; at + 1 < code.size(); ++at)
    if (is_one_of(code[at], {"~", "compl"}) &&
        !is_one_of(code[at + 1], {"static_cast", "reinterpret_cast"}) &&
        (spells(code, at + 2, {"(", ")"}) || spells(code, at + 2, {"(", "void", ")"}) ||
         spells(code, at + 2, {"<"})))
      return code[at + 1].spelling();
  return std::nullopt;
}

std::optional<std::string> first_compiler_test(Tokens code) {
  for (size_t at = 0; at < code.size(); ++at) {
    std::string word = code[at].spelling();
    if ((word == "__GNUC__" || word == "__GNUG__") && is_tested_for_definition(code, at)) continue;
    for (const char* start : {"__GNUC", "__GNUG", "__VERSION__", "__has_", "__clang", "__llvm__"})
      if (word.starts_with(start) && word != "__has_include") return word;
  }
  return std::nullopt;
}

std::optional<std::string> at_end_of_main(std::string_view text, std::string_view statement) {
  std::vector<Token> code = scan_code(text);
  const auto is_main = [](const Token& token) { return token.is("main"); };
  if (std::ranges::count_if(code, is_main) != 1 || !has_honest_braces(code)) return std::nullopt;
  std::erase_if(code, [](const Token& token) { return token.in_directive; });
  const size_t name = std::ranges::find_if(code, is_main) - code.begin();
  if (!spells(code, name, {"main", "("})) return std::nullopt;
  const size_t opening = closing_of(code, name, "(", ")") + 1;
  if (!spells(code, opening, {"{"})) return std::nullopt;
  const size_t closing = closing_of(code, opening, "{", "}");
  if (closing == code.size()) return std::nullopt;

  std::string edited(text);
  edited.insert(code[closing].begin_in(text), fmt::format("{} ", statement));
  if (spells(code, closing - 3, {"return", "0", ";"})) {
    const std::string_view last_return = text_of(Tokens(code).subspan(closing - 3, 3));
    if (count_line_ends(last_return) == 0)
      edited.replace(code[closing - 3].begin_in(text), last_return.size(), statement);
  }
  return edited;
}

}  // namespace pond::generator
