#include "support/scanner.hpp"

#include "tests/helpers/playground.hpp"

namespace pond::test {
namespace {

std::string spellings(std::string_view source) {
  std::string text;
  for (const Token& token : scan(source)) text += token.spelling() + '|';
  return text;
}

TEST_CASE("tokens are split as the compiler splits them") {
  CHECK(spellings("0x1'1000+'a' 1e+5 a+++b") == "0x1'1000|+|'a'|1e+5|a|++|+|b|");
  CHECK(spellings("in\\\r\nt /\\\n/ a \\\n b\nc") == "int|// a  b|c|");
  CHECK(spellings("u8R\"x()\"\\\n/*)x\"_s \"//\\\"\"") == "u8R\"x()\"\\\n/*)x\"_s|\"//\\\"\"|");
  CHECK(spellings("\xEF\xBB\xBF%:include <a//b>\nv<::t> x") == "%:|include|<a//b>|v|<|::|t|>|x|");
}

TEST_CASE("a directive runs to the end of its logical line, whatever ends the lines") {
  const auto tokens = scan("/* a\n */ # define X /* b\r\n */ 1\rx # y");
  CHECK(spelling_of(directive_at(tokens, 1)) == "# define X 1");
  CHECK(tokens.back().line == 4);
  CHECK_FALSE(tokens.back().in_directive);
}

TEST_CASE("what does not end is marked") {
  for (const char* source : {"/* a", "\"a\nb", "'", "R\"(a)"}) {
    const Token token = scan(source).at(0);
    CHECK(token.unterminated);
  }
}

}  // namespace
}  // namespace pond::test
