// Splits C or C++ source into preprocessing tokens and comments, as gcc does: line splices, raw strings,
// digit separators, digraphs, header names, and LF, CRLF or CR. It expands nothing and takes any bytes.
// Whatever lies between two tokens is white space, a splice, or the byte-order mark. Trigraphs are not
// translated.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pond {

struct Token {
  enum class Kind : uint8_t { identifier, number, string, character, header_name, punctuator, comment };

  std::string_view text;  // its bytes in the source, with any splices, prefix, quotes and suffix
  int line = 0;           // on which it starts, from 1
  Kind kind = Kind::punctuator;
  bool starts_line : 1 = false;   // only comments come before it on its logical line; never a comment
  bool spaced : 1 = false;        // it follows white space or a comment
  bool in_directive : 1 = false;  // from the '#' to the end of that logical line
  bool spliced : 1 = false;       // `text` holds a backslash-newline that is no part of the token
  bool unterminated : 1 = false;  // a literal runs to the line's end, a comment or raw string to the file's

  std::string spelling() const;  // `text` without its splices
  bool is(std::string_view word) const { return spliced ? spelling() == word : text == word; }
  bool is_comment() const { return kind == Kind::comment; }
  bool is_raw_string() const;
  bool starts_directive() const { return starts_line && in_directive; }

  // Where it lies in the source that was scanned.
  size_t begin_in(std::string_view source) const { return text.data() - source.data(); }
  size_t end_in(std::string_view source) const { return begin_in(source) + text.size(); }
};

using Tokens = std::span<const Token>;

// The tokens point into `source`. Time is linear, and nothing is thrown.
std::vector<Token> scan(std::string_view source);
std::vector<Token> scan_code(std::string_view source);  // without the comments

// The directive whose '#' is tokens[at].
Tokens directive_at(Tokens tokens, size_t at);

// The bytes from the first token to the last; there must be one.
std::string_view text_of(Tokens tokens);

// The spellings on one line, with one space wherever the source has any.
std::string spelling_of(Tokens tokens);

// What a comment says: no markers, no splices, no white space around it.
std::string comment_text(const Token& comment);

// The bytes that a string literal stands for. Numeric escapes keep their low byte; \u is left as written.
std::string string_value(const Token& literal);

// Line ends in `text`: LF, CRLF or a lone CR.
int count_line_ends(std::string_view text);

}  // namespace pond
