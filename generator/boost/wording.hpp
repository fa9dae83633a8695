// What a source's tokens say about how it may be boosted. No macro is expanded and no conditional evaluated,
// so each answer errs on the side of leaving the source alone.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "support/scanner.hpp"

namespace pond::generator {

bool is_one_of(const Token& token, std::initializer_list<std::string_view> words);

// Whether the tokens from `at` on are these.
bool spells(Tokens code, size_t at, std::initializer_list<std::string_view> words);

// Where the first bracket from `at` on is closed, or the number of tokens.
size_t closing_of(Tokens code, size_t at, std::string_view opening, std::string_view closing);

// The name of the function that the bracket at `at` calls or defines, past any template arguments.
std::optional<size_t> callee_before(Tokens code, size_t at);

// Whether a macro may rename this function of the library: the source names it, and neither declares anything
// of that name nor defines or tests it as a macro.
bool only_uses(Tokens code, std::string_view function);

// The class of the first destructor that the source declares.
std::optional<std::string> first_destructor(Tokens code);

// The first macro by which the source could tell clang, or another gcc, from the judge's compiler. All of
// them define __GNUC__, so only its value counts.
std::optional<std::string> first_compiler_test(Tokens code);

// The text with `statement` where main ends with success: in place of its last `return 0;`, and before its
// closing brace. Unset if main is named twice, or if macros or conditionals could move that brace.
std::optional<std::string> at_end_of_main(std::string_view text, std::string_view statement);

}  // namespace pond::generator
