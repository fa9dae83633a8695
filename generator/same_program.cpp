#include "generator/same_program.hpp"

#include <algorithm>

#include "generator/source_file.hpp"
#include "support/scanner.hpp"

namespace pond::generator {
namespace {

// The # of a macro keeps the white space of its argument.
bool reads_alike(const Token& one, const Token& other) {
  const auto is_apart = [](const Token& token) { return token.spaced || token.starts_line; };
  return one.spelling() == other.spelling() && is_apart(one) == is_apart(other) &&
         one.in_directive == other.in_directive && one.starts_directive() == other.starts_directive();
}

}  // namespace

bool is_same_program(std::string_view one, std::string_view other) {
  return one == other ||
         (!sees_line_numbers(one) && std::ranges::equal(scan_code(one), scan_code(other), reads_alike));
}

}  // namespace pond::generator
