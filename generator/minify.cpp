#include "generator/minify.hpp"

#include <algorithm>
#include <set>

#include "generator/source_file.hpp"
#include "support/text.hpp"

namespace pond::generator {
namespace {

bool is_notice(const Token& comment, const CreditMarks& marks) {
  constexpr std::string_view words[] = {
      "copyright", "licen",       "spdx",         "©",       "(c) 1",    "(c) 2",      "author",
      "credit",    "attribution", "written by",   "thanks",  "based on", "taken from", "adapted from",
      "http://",   "https://",    "/submission/", "版权",    "许可",     "作者",       "参考",
      "引用",      "来源",        "致谢",         "fallthr", "fall thr", "falls thr",  "fall-thr"};
  const std::string text = lower(comment.text);
  const auto is_in_text = [&](std::string_view word) { return text.find(word) != std::string::npos; };
  return std::ranges::any_of(words, is_in_text) || std::ranges::any_of(marks, is_in_text);
}

// The tokens that remain. Comments on adjacent lines of their own are one notice.
std::vector<bool> kept_tokens(Tokens tokens, const CreditMarks& marks) {
  std::vector<bool> kept(tokens.size(), true);
  const auto last_line = [](const Token& token) { return token.line + count_line_ends(token.text); };
  for (size_t begin = 0, end = 1; begin < tokens.size(); begin = end++) {
    if (!tokens[begin].is_comment()) continue;
    if (begin > 0 && tokens[begin - 1].is("\\")) continue;  // it would become a splice
    if (begin == 0 || last_line(tokens[begin - 1]) < tokens[begin].line)
      while (end < tokens.size() && tokens[end].is_comment() &&
             tokens[end].line <= last_line(tokens[end - 1]) + 1)
        ++end;
    const bool notice = std::ranges::any_of(tokens.subspan(begin, end - begin),
                                            [&](const Token& comment) { return is_notice(comment, marks); });
    for (size_t i = begin; i < end; ++i) kept[i] = notice;
  }
  return kept;
}

// Where spaces could end up in a string: in the arguments of these macros, or anywhere.
struct Stringifiers {
  std::set<std::string> macros{"assert", "__STRING", "__stringify"};
  bool anywhere = false;
};

// Once one macro uses #, any other may pass its arguments on to it.
Stringifiers find_stringifiers(std::string_view text, Tokens tokens) {
  Stringifiers harmless, all;
  bool stringifies = false;
  for (const Directive& directive : directives_in(text, tokens)) {
    if (directive.macro_defined().empty()) continue;
    all.macros.insert(directive.macro_defined());
    int depth = 0;
    for (const Token& token : directive.operands) {
      stringifies |= token.is("#") || token.is("%:") || harmless.macros.contains(token.spelling());
      depth += token.is("(") - token.is(")");
    }
    all.anywhere |= depth != 0;
  }
  return stringifies ? all : harmless;
}

// Whether two tokens might read differently with no space between them.
bool would_merge(const Token& left, const Token& right) {
  using enum Token::Kind;
  constexpr std::string_view operators = "+-*/%&|^<>=!:.#?";
  const char last = left.text.back(), first = right.text.front();
  if (left.is_comment()) return false;
  if (last == '\\' || first == '\\') return true;
  if (left.kind != punctuator && right.kind != punctuator) return !right.is_comment();
  if (left.kind == number) return first == '.' || first == '+' || first == '-';
  if (right.kind == number) return last == '.';
  return operators.find(last) != std::string_view::npos && operators.find(first) != std::string_view::npos;
}

class Minifier {
 public:
  Minifier(std::string_view text, bool keep_lines)
      : tokens_(scan(text)), stringifiers_(find_stringifiers(text, tokens_)), keep_lines_(keep_lines) {}

  std::string run(const CreditMarks& marks) {
    const auto kept = kept_tokens(tokens_, marks);
    for (size_t i = 0; i < tokens_.size(); ++i)
      if (kept[i]) write(tokens_[i]);
    return out_.empty() ? "" : out_ + (out_.ends_with('\\') ? "/**/\n" : "\n");
  }

 private:
  void write(const Token& token) {
    const bool in_arguments = depth_ > 0 || stringifiers_.anywhere;
    const bool leaves_directive = last_ && last_->in_directive && (!token.in_directive || token.starts_line);
    // A '#' that is the first thing on a line starts a directive.
    const bool joined = !token.starts_line && (token.is("#") || token.is("%:") || token.in_directive);
    const bool after_line_comment = last_ && last_->is_comment() && last_->spelling().starts_with("//");
    if (last_ && (token.starts_directive() || leaves_directive || after_line_comment)) {
      put(out_.ends_with('\\') ? "/**/\n" : "\n");
    } else if (last_ && token.spaced && (token.in_directive || in_arguments || would_merge(*last_, token))) {
      put(" ");
    }
    while (keep_lines_ && line_ < token.line)
      put(joined || !token.spaced || out_.ends_with("\\ ") ? "\\\n" : "\n");
    put(token.is_comment() ? std::string(token.text) : token.spelling());
    last_ = &token;
    if (!token.in_directive && !token.is_comment()) follow_arguments(token);
  }

  void put(std::string_view text) {
    out_ += text;
    line_ += count_line_ends(text);
  }

  // A macro's expansion may take further arguments: F(x)(y).
  void follow_arguments(const Token& token) {
    if (token.is("(") && (depth_ > 0 || after_macro_)) ++depth_;
    const bool closes = token.is(")") && depth_ > 0;
    depth_ -= closes;
    after_macro_ = closes || stringifiers_.macros.contains(token.spelling());
  }

  std::vector<Token> tokens_;
  Stringifiers stringifiers_;
  bool keep_lines_;
  std::string out_;
  int line_ = 1;
  const Token* last_ = nullptr;
  int depth_ = 0;  // of parentheses, within a stringifier's arguments
  bool after_macro_ = false;
};

}  // namespace

std::string strip_comments(std::string_view text, bool keep_lines, const CreditMarks& marks) {
  const auto tokens = scan(text);
  const auto kept = kept_tokens(tokens, marks);
  std::string out;
  size_t done = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (kept[i]) continue;
    out.append(text, done, tokens[i].begin_in(text) - done);
    done = tokens[i].end_in(text);
    for (int lines = keep_lines ? count_line_ends(tokens[i].text) : 0; lines > 0; --lines) out += "\\\n";
    const size_t next = std::min(text.find_first_not_of(" \t", done), text.size());
    if (next < text.size() && text[next] != '\n') {
      out += ' ';
      continue;
    }
    out.erase(out.find_last_not_of(" \t") + 1);
    const bool alone = out.empty() || (out.ends_with('\n') && !trim(out).ends_with('\\'));
    done = alone && !keep_lines ? std::min(next + 1, text.size()) : next;
  }
  return out.append(text, done);
}

std::string minify(std::string_view text, bool keep_lines, const CreditMarks& marks) {
  return Minifier(text, keep_lines).run(marks);
}

}  // namespace pond::generator
