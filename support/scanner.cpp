#include "support/scanner.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace pond {
namespace {

constexpr int end_of_source = -1;
constexpr size_t longest_raw_delimiter = 16;

bool is_digit(int c) { return c >= '0' && c <= '9'; }
bool is_letter(int c) {
  return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '$' || c >= 0x80;
}
bool is_blank(int c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\0'; }
bool is_line_end(int c) { return c == '\n' || c == '\r'; }

// The first place from `at` that starts no splice. gcc allows blanks between the backslash and the line end.
size_t past_splices(std::string_view text, size_t at) {
  while (at < text.size() && text[at] == '\\') {
    size_t end = at + 1;
    while (end < text.size() && is_blank(text[end])) ++end;
    if (end == text.size() || !is_line_end(text[end])) break;
    at = end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
  }
  return at;
}

std::string without_splices(std::string_view text) {
  std::string result;
  for (size_t at = 0; (at = past_splices(text, at)) < text.size(); ++at) result += text[at];
  return result;
}

// A place in the source that reads through splices. Copy it to look ahead.
struct Cursor {
  std::string_view source;
  size_t at = 0;
  bool spliced = false;

  size_t next_place() const {
    return at < source.size() && source[at] == '\\' ? past_splices(source, at) : at;
  }
  int peek() const {
    const size_t next = next_place();
    return next < source.size() ? static_cast<unsigned char>(source[next]) : end_of_source;
  }
  int take() {
    const size_t next = next_place();
    if (next == source.size()) return end_of_source;
    spliced |= next != at;
    at = next + 1;
    return static_cast<unsigned char>(source[next]);
  }
  bool take(std::string_view word) {
    Cursor ahead = *this;
    for (const char c : word)
      if (ahead.take() != c) return false;
    *this = ahead;
    return true;
  }
  bool at_line_end() const { return peek() == end_of_source || is_line_end(peek()); }
  // The first loop is the quick one: it stops where a splice might start.
  void take_while(auto wanted) {
    while (at < source.size() && source[at] != '\\' && wanted(static_cast<unsigned char>(source[at]))) ++at;
    while (peek() != end_of_source && wanted(peek())) take();
  }
  void take_word() {
    do {
      take_while([](int c) { return is_letter(c) || is_digit(c); });
    } while (peek() == '\\' && (take("\\u") || take("\\U")));
  }
};

class Scanner {
 public:
  explicit Scanner(std::string_view source) : in_{source, source.size() - without_bom(source).size()} {}

  std::vector<Token> run() {
    tokens_.reserve(in_.source.size() / 3);  // about what real code needs
    size_t counted_to = 0;
    int line = 1;
    while (true) {
      const bool spaced = skip_space() || (!tokens_.empty() && tokens_.back().is_comment());
      const size_t begin = in_.at = in_.next_place();
      if (begin == in_.source.size()) return std::move(tokens_);
      line += count_line_ends(in_.source.substr(counted_to, begin - counted_to));
      counted_to = begin;
      in_.spliced = unterminated_ = false;
      const Token::Kind kind = take_token();
      add({.text = in_.source.substr(begin, in_.at - begin),
           .line = line,
           .kind = kind,
           .spaced = spaced,
           .spliced = in_.spliced,
           .unterminated = unterminated_});
    }
  }

 private:
  using enum Token::Kind;

  bool skip_space() {
    const size_t before = in_.at;
    for (int c = in_.peek(); is_blank(c) || is_line_end(c); c = in_.peek()) {
      if (!is_line_end(in_.take())) continue;
      on_line_ = 0;
      in_directive_ = wants_header_ = false;
    }
    return in_.at != before;
  }

  void add(Token token) {
    if (!token.is_comment()) {
      token.starts_line = ++on_line_ == 1;
      if (token.starts_line) in_directive_ = token.is("#") || token.is("%:");
      if (in_directive_) {
        const bool includes = token.is("include") || token.is("include_next") || token.is("import");
        wants_header_ = (on_line_ == 2 && includes) || (after_has_include_ && token.is("("));
        after_has_include_ = token.is("__has_include") || token.is("__has_include_next");
      }
    }
    token.in_directive = in_directive_;
    tokens_.push_back(token);
  }

  Token::Kind take_token() {
    const int first = in_.peek();
    if (first == '/' && take_comment()) return comment;
    if (wants_header_ && (first == '<' || first == '"') && take_header_name()) return header_name;
    if (first == '"' || first == '\'') return take_quoted();
    if (is_letter(first)) return take_word_or_literal();
    Cursor rest = in_;
    rest.take();
    const int second = rest.peek();
    if (is_digit(first) || (first == '.' && is_digit(second))) return take_number();
    if (first == '\\' && (second == 'u' || second == 'U')) return take_word_or_literal();
    return take_punctuator(first, second);
  }

  bool take_comment() {
    if (in_.take("//")) {
      in_.take_while([](int c) { return !is_line_end(c); });
      return true;
    }
    if (!in_.take("/*")) return false;
    while (!in_.take("*/") && !unterminated_) unterminated_ = in_.take() == end_of_source;
    return true;
  }

  bool take_header_name() {
    if (in_.at < unclosed_until_) return false;
    Cursor ahead = in_;
    const char close = ahead.take() == '<' ? '>' : '"';
    while (!ahead.at_line_end()) {
      if (ahead.take() != close) continue;
      in_ = ahead;
      return true;
    }
    unclosed_until_ = ahead.at;  // so that a line of openers is not searched once for each
    return false;
  }

  Token::Kind take_word_or_literal() {
    Cursor prefix = in_;
    if (const int first = in_.peek(); first == 'u' || first == 'U' || first == 'L') {
      if (prefix.take() == 'u') prefix.take("8");
    }
    if (prefix.peek() == '"' || prefix.peek() == '\'') {
      in_ = prefix;
      return take_quoted();
    }
    if (prefix.take("R\"")) {
      in_ = prefix;
      return take_raw_string();
    }
    in_.take_word();
    return identifier;
  }

  Token::Kind take_quoted() {
    const int quote = in_.take();
    for (int c = 0; c != quote && !(unterminated_ = in_.at_line_end());) {
      c = in_.take();
      if (c == '\\' && !in_.at_line_end()) in_.take();
    }
    take_suffix();
    return quote == '"' ? string : character;
  }

  // Between its quotes a backslash-newline is text.
  Token::Kind take_raw_string() {
    const std::string_view rest = in_.source.substr(in_.at);
    const size_t open = rest.substr(0, longest_raw_delimiter + 1).find_first_of("() \\\t\v\f\r\n");
    size_t close = std::string_view::npos;
    if (open != std::string_view::npos && rest[open] == '(')
      close = rest.find(")" + std::string(rest.substr(0, open)) + '"', open);
    unterminated_ = close == std::string_view::npos;
    in_.at += unterminated_ ? rest.size() : close + open + 2;
    take_suffix();
    return string;
  }

  void take_suffix() {
    if (is_letter(in_.peek())) in_.take_word();
  }

  Token::Kind take_number() {
    for (int last = in_.take();; last = in_.take()) {
      const int c = in_.peek();
      const bool exponent = (last | 0x20) == 'e' || (last | 0x20) == 'p';
      if (is_letter(c) || is_digit(c) || c == '.' || (exponent && (c == '+' || c == '-'))) continue;
      Cursor ahead = in_;
      if (!ahead.take("'") || !(is_letter(ahead.peek()) || is_digit(ahead.peek()))) return number;
    }
  }

  // The longest that fits. A stray byte counts as one too.
  Token::Kind take_punctuator(int first, int second) {
    static constexpr std::string_view compounds[] = {
        "%:%:", "<<=", ">>=", "<=>", "->*", "...", "::", "->", "++", "--", "<<",
        ">>",   "<=",  ">=",  "==",  "!=",  "&&",  "||", "+=", "-=", "*=", "/=",
        "%=",   "&=",  "|=",  "^=",  "##",  ".*",  "<:", ":>", "<%", "%>", "%:"};
    const bool ends_here = is_blank(second) || is_line_end(second) || is_letter(second) || is_digit(second);
    Cursor ahead = in_;
    const bool opens_template = ahead.take("<::") && ahead.peek() != ':' && ahead.peek() != '>';
    if (!ends_here && !opens_template)
      for (const std::string_view compound : compounds)
        if (compound[0] == first && in_.take(compound)) return punctuator;
    in_.take();
    return punctuator;
  }

  Cursor in_;
  std::vector<Token> tokens_;
  size_t on_line_ = 0;  // tokens so far on this logical line
  size_t unclosed_until_ = 0;
  bool in_directive_ = false;
  bool wants_header_ = false;
  bool after_has_include_ = false;
  bool unterminated_ = false;
};

// Removes what follows a backslash from `rest`, and adds its value.
void take_escape(std::string_view& rest, std::string& value) {
  constexpr std::string_view letters = "abefnrtv", meanings = "\a\b\x1B\f\n\r\t\v";
  const bool hex = rest.starts_with('x');
  const std::string_view digits = hex ? rest.substr(1) : rest.substr(0, 3);
  unsigned code = 0;
  const char* const begin = digits.data();
  const char* const end = std::from_chars(begin, begin + digits.size(), code, hex ? 16 : 8).ptr;
  if (end != begin) {
    value += static_cast<char>(code);
    rest.remove_prefix(end - rest.data());
    return;
  }
  if (rest[0] == 'u' || rest[0] == 'U') value += '\\';
  const size_t known = letters.find(rest[0]);
  value += known == std::string_view::npos ? rest[0] : meanings[known];
  rest.remove_prefix(1);
}

}  // namespace

bool Token::is_raw_string() const {
  return kind == Kind::string && text.substr(0, text.find('"')).find('R') != std::string_view::npos;
}

std::string Token::spelling() const {
  if (!spliced) return std::string(text);
  if (!is_raw_string()) return without_splices(text);
  const size_t open = text.find('"'), close = unterminated ? text.size() : text.rfind('"');
  return without_splices(text.substr(0, open)) + std::string(text.substr(open, close - open)) +
         without_splices(text.substr(close));
}

std::vector<Token> scan(std::string_view source) { return Scanner(source).run(); }

std::vector<Token> scan_code(std::string_view source) {
  auto tokens = scan(source);
  std::erase_if(tokens, [](const Token& token) { return token.is_comment(); });
  return tokens;
}

Tokens directive_at(Tokens tokens, size_t at) {
  size_t end = at + 1;
  while (end < tokens.size() && tokens[end].in_directive && !tokens[end].starts_line) ++end;
  return tokens.subspan(at, end - at);
}

std::string_view text_of(Tokens tokens) { return {tokens.front().text.begin(), tokens.back().text.end()}; }

std::string spelling_of(Tokens tokens) {
  std::string result;
  for (const Token& token : tokens) {
    if (token.is_comment()) continue;
    if (token.spaced && !result.empty()) result += ' ';
    result += token.spelling();
  }
  return result;
}

std::string comment_text(const Token& comment) {
  const std::string whole = comment.spelling();
  const size_t closer = whole.starts_with("/*") && !comment.unterminated ? 2 : 0;
  return std::string(trim(std::string_view(whole).substr(2, whole.size() - 2 - closer)));
}

std::string string_value(const Token& literal) {
  const std::string whole = literal.spelling();
  const size_t open = whole.find('"') + 1;
  std::string_view rest = std::string_view(whole).substr(open);
  if (!literal.unterminated) rest = rest.substr(0, rest.rfind('"'));
  if (literal.is_raw_string()) {
    const size_t margin = literal.unterminated ? 0 : rest.find('(') + 1;
    return std::string(rest.substr(margin, rest.size() - 2 * margin));
  }
  std::string value;
  while (!rest.empty()) {
    const char c = rest[0];
    rest.remove_prefix(1);
    if (c == '\\' && !rest.empty()) {
      take_escape(rest, value);
    } else {
      value += c;
    }
  }
  return value;
}

int count_line_ends(std::string_view text) {
  int count = 0;
  for (size_t i = 0; i < text.size(); ++i)
    count += text[i] == '\n' || (text[i] == '\r' && (i + 1 == text.size() || text[i + 1] != '\n'));
  return count;
}

}  // namespace pond
