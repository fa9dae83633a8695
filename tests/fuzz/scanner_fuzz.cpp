// A libFuzzer target for the scanner and for what is built on it. scripts/fuzz runs it.
#include <cstdlib>

#include "generator/knobs.hpp"
#include "generator/minify.hpp"
#include "generator/source_file.hpp"
#include "support/scanner.hpp"
#include "support/text.hpp"

namespace {

void require(bool holds) {
  if (!holds) std::abort();
}

// Tokens lie in the source, in order, and are never empty.
void check_tokens(std::string_view source) {
  size_t end = 0;
  for (const pond::Token& token : pond::scan(source)) {
    require(!token.text.empty() && token.begin_in(source) >= end);
    end = token.end_in(source);
    require(end <= source.size() && token.spelling().size() <= token.text.size());
    if (token.is_comment()) require(pond::comment_text(token).size() < token.text.size());
    if (token.kind == pond::Token::Kind::string)
      require(pond::string_value(token).size() < token.text.size());
  }
}

// The spellings, with the ends of directives marked. Empty if the text is not valid even as tokens.
std::string code_of(std::string_view source) {
  std::string code;
  for (const pond::Token& token : pond::scan_code(source)) {
    if (token.unterminated || token.text.find("\xEF\xBB\xBF") != std::string_view::npos) return "";
    code += token.spelling() + (token.in_directive ? "\n" : " ");
    if (token.starts_directive()) code += '\n';
  }
  return code;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  const std::string_view source(data, size);
  check_tokens(source);
  for (const auto& knob : pond::generator::find_knobs(source))
    require(knob.begin < knob.end && knob.end <= size);

  const std::string text = pond::with_line_feeds(source), code = code_of(text);
  if (pond::generator::find_defect(text) || code.empty() || code.find('\\') != std::string::npos) return 0;
  for (const bool keep_lines : {false, true}) {
    require(code_of(pond::generator::strip_comments(text, keep_lines)) == code);
    require(code_of(pond::generator::minify(text, keep_lines)) == code);
  }
  return 0;
}
