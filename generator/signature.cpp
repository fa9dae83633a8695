#include "generator/signature.hpp"

#include <algorithm>
#include <initializer_list>

#include "support/error.hpp"
#include "support/scanner.hpp"

namespace pond::generator {
namespace {

bool spells_one_of(const Token& token, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return token.is(word); });
}

bool is_integer_type(const Token& token) {
  const bool is_alias = token.text.ends_with("_t") && token.text.find("int") != std::string_view::npos;
  return is_alias ||
         spells_one_of(token, {"bool", "char", "short", "int", "long", "unsigned", "size_t", "ptrdiff_t"});
}

// `list` starts after the opening bracket. Returns each argument's tokens.
std::vector<Tokens> split_arguments(Tokens list) {
  std::vector<Tokens> arguments;
  size_t begin = 0;
  for (size_t i = 0, depth = 1; i < list.size() && depth > 0; ++i) {
    if (spells_one_of(list[i], {"(", "[", "<"})) ++depth;
    if (spells_one_of(list[i], {")", "]", ">"})) --depth;
    if (list[i].is(">>") && depth > 2) depth -= 2;
    if (depth > 1 || (depth == 1 && !list[i].is(","))) continue;
    const bool is_none = i == begin || (i == begin + 1 && list[begin].is("void"));
    if (!is_none) arguments.push_back(list.subspan(begin, i - begin));
    begin = i + 1;
  }
  return arguments;
}

// The name stands last, or before the brackets of an array or of a pointer to a function.
void add_argument(Signature& signature, Tokens argument) {
  const auto end =
      std::ranges::find_if(argument, [](const Token& t) { return spells_one_of(t, {")", "[", "="}); });
  const Tokens head(argument.begin(), end);
  if (head.size() < 2 || head.back().kind != Token::Kind::identifier || head[head.size() - 2].is("::") ||
      is_integer_type(head.back()) || spells_one_of(head.back(), {"float", "double", "const", "__restrict"}))
    throw InputError("the driver's {} gives no name to its argument '{}'", signature.name,
                     spelling_of(argument));
  signature.arguments.push_back(head.back().spelling());
  const auto rules_out = [](const Token& token) { return spells_one_of(token, {"*", "[", "<", "double"}); };
  if (std::ranges::any_of(head, is_integer_type) && std::ranges::none_of(argument, rules_out))
    signature.integer_arguments.push_back(signature.arguments.back());
}

bool is_mark(const Token& token) { return token.is("POND_SOLUTION") && !token.in_directive; }

bool ends_declaration(const Token& token) { return token.is(";"); }

}  // namespace

std::vector<std::string> solution_declarations(std::string_view driver) {
  const auto tokens = scan_code(driver);
  std::vector<std::string> declarations;
  for (auto token = tokens.begin(); token != tokens.end(); ++token)
    if (is_mark(*token))
      declarations.push_back(
          spelling_of(Tokens(token + 1, std::find_if(token, tokens.end(), ends_declaration))));
  return declarations;
}

Signature read_signature(std::string_view driver) {
  const auto tokens = scan_code(driver);
  if (const auto count = std::ranges::count_if(tokens, is_mark); count != 1)
    throw InputError("a dispatcher stands for one function, and the driver declares {} with POND_SOLUTION",
                     count);
  const auto begin = std::ranges::find_if(tokens, is_mark) + 1;
  const auto end = std::find_if(begin, tokens.end(), ends_declaration);
  const auto name = std::adjacent_find(begin, end, [](const Token& word, const Token& next) {
    return word.kind == Token::Kind::identifier && !word.is("__attribute__") && next.is("(");
  });
  if (name == end) throw InputError("no function follows the driver's POND_SOLUTION");
  Signature signature{name->spelling(), spelling_of(Tokens(begin, end))};
  for (const Tokens argument : split_arguments(Tokens(name + 2, end))) add_argument(signature, argument);
  return signature;
}

}  // namespace pond::generator
