// Comparing a program's text with an answer. A fault names the first place that differs, with both values.
#pragma once

#include <string_view>

#include "judge_sim/check/fixture.hpp"

namespace pond {

// The judge's rule: line by line, ignoring spaces at the end of a line and blank lines at the end.
Check check_text(std::string_view output, std::string_view answer, bool ignore_case = false);

// Word by word. A number passes when its absolute or its relative error is at most `tolerance`; NaN never
// does. Accuracy then holds the smaller of the two errors.
Check check_numbers(std::string_view output, std::string_view answer, double tolerance,
                    bool ignore_case = false);

// Kattis's default check.
Check check_tokens(std::string_view output, std::string_view answer, const TokenRule& rule);

// A byte of UTF-8 that is not the first of its character.
inline bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

void add_word_difference(std::string_view a, std::string_view b, OutputDifference& difference);

}  // namespace pond
