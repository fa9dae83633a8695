#include "generator/knobs.hpp"

#include <algorithm>
#include <set>

#include "generator/source_file.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond::generator {
namespace {

int nesting_change(const Token& token) {
  return (token.is("(") || token.is("[") || token.is("{")) -
         (token.is(")") || token.is("]") || token.is("}"));
}

bool is_name(const Token& token) { return token.kind == Token::Kind::identifier; }

class KnobFinder {
 public:
  explicit KnobFinder(std::string_view text) : text_(text), tokens_(scan(text)) {}

  std::vector<Knob> run() {
    code_.reserve(tokens_.size());
    std::ranges::copy_if(tokens_, std::back_inserter(code_),
                         [](const Token& token) { return !token.is_comment() && !token.in_directive; });
    for (size_t i = 0; i + 2 < code_.size(); ++i)
      if (code_[i].is("namespace") && code_[i + 1].is("knob") && code_[i + 2].is("{"))
        i = read_namespace(i + 3);
    read_defaults();
    std::ranges::sort(knobs_, {}, &Knob::begin);
    return std::move(knobs_);
  }

 private:
  // Returns the place of the closing brace.
  size_t read_namespace(size_t at) {
    bool constant = false;  // the statement so far says so
    for (int depth = 0; at + 1 < code_.size() && depth + nesting_change(code_[at]) >= 0; ++at) {
      const Token& token = code_[at];
      depth += nesting_change(token);
      if (depth > 0) continue;
      if (token.is("constexpr") || token.is("const")) {
        constant = true;
      } else if (token.is(";") || token.is(")") || token.is("}") || token.is("template")) {
        constant = false;
      } else if (constant && starts_declarator(at)) {
        at = read_value(at);
      }
    }
    return at;
  }

  bool starts_declarator(size_t at) const {
    return at + 2 < code_.size() && is_name(code_[at]) && (code_[at + 1].is("=") || code_[at + 1].is("{"));
  }

  // Returns the place of the declarator's last token.
  size_t read_value(size_t name) {
    size_t end = name + 1;
    for (int depth = 0; end < code_.size() && depth >= 0; depth += nesting_change(code_[end++]))
      if (depth == 0 && (code_[end].is(";") || (code_[end].is(",") && starts_declarator(end + 1)))) break;
    const size_t first = name + 2, last = code_[name + 1].is("{") ? end - 1 : end;
    if (first < last) add(code_[name], Tokens(code_).subspan(first, last - first), code_[name].line);
    return end - 1;
  }

  void read_defaults() {
    const auto directives = directives_in(text_, tokens_);
    std::set<std::string> plainly_defined;
    for (size_t i = 0; i < directives.size(); ++i) {
      const std::string macro = directives[i].macro_defined();
      const Tokens operands = directives[i].operands;
      if (directives[i].name == "undef") plainly_defined.erase(spelling_of(operands));
      if (macro.empty()) continue;
      const bool is_default = i > 0 && i + 1 < directives.size() && operands.size() > 1 &&
                              operands[1].spaced && directives[i - 1].macro_tested_absent() == macro &&
                              directives[i + 1].name == "endif" &&
                              !has_code_between(directives[i - 1].begin, directives[i + 1].begin);
      if (!is_default) {
        plainly_defined.insert(macro);
        continue;
      }
      Knob& knob = add(operands[0], operands.subspan(1), directives[i - 1].line);
      knob.is_macro = true;
      knob.overridden = plainly_defined.contains(macro);
    }
  }

  bool has_code_between(size_t begin, size_t end) const {
    const auto next =
        std::ranges::lower_bound(code_, begin, {}, [&](auto& token) { return token.begin_in(text_); });
    return next != code_.end() && next->begin_in(text_) < end;
  }

  Knob& add(const Token& name, Tokens value, int first_line) {
    return knobs_.emplace_back(Knob{.name = name.spelling(),
                                    .value = spelling_of(value),
                                    .comment = comment_for(first_line, value.back().line),
                                    .begin = value.front().begin_in(text_),
                                    .end = value.back().end_in(text_)});
  }

  std::string comment_for(int first_line, int last_line) const {
    const auto after = std::ranges::upper_bound(tokens_, last_line, {}, &Token::line);
    if (after[-1].is_comment()) return comment_text(after[-1]);
    const auto first = std::ranges::lower_bound(tokens_, first_line, {}, &Token::line);
    if (first == tokens_.begin() || !first[-1].is_comment() || first[-1].line != first_line - 1) return "";
    return first - 1 == tokens_.begin() || first[-2].line < first[-1].line ? comment_text(first[-1]) : "";
  }

  std::string_view text_;
  std::vector<Token> tokens_;
  std::vector<Token> code_;
  std::vector<Knob> knobs_;
};

void check_value(const Knob& knob, const std::string& value) {
  bool plain = printable(value) == value && value.find('\n') == std::string::npos && !trim(value).empty();
  int depth = 0;
  for (const Token& token : scan(value)) {
    depth += nesting_change(token);
    const bool ends_it = token.is(";") || (!knob.is_macro && depth == 0 && token.is(","));
    plain = plain && depth >= 0 && !ends_it && !token.is_comment() && !token.unterminated &&
            !token.is("\\") && !token.is("#") && !token.is("%:");
  }
  if (!plain || depth != 0 || value.find("?\?/") != std::string::npos)
    throw InputError("'{}' is not a value for the knob {}; give one expression", value, knob.name);
}

}  // namespace

std::vector<Knob> find_knobs(std::string_view text) { return KnobFinder(text).run(); }

std::string set_knobs(std::string_view text, const Knobs& values) {
  if (values.empty()) return std::string(text);
  const auto knobs = find_knobs(text);
  std::set<std::string> names;
  for (const Knob& knob : knobs) names.insert(knob.name);
  for (const auto& [name, value] : values)
    if (!names.contains(name)) throw_unknown("knob", name, {names.begin(), names.end()});

  std::string result;
  size_t done = 0;
  for (const Knob& knob : knobs) {
    const auto value = values.find(knob.name);
    if (value == values.end() || knob.begin < done) continue;
    if (knob.overridden)
      throw InputError("a plain #define of {} comes before its default, so -D cannot set it", knob.name);
    if (value->second == knob.value) continue;
    check_value(knob, value->second);
    result.append(text, done, knob.begin - done).append(value->second);
    for (int lines = count_line_ends(text.substr(knob.begin, knob.end - knob.begin)); lines > 0; --lines)
      result += knob.is_macro ? " \\\n" : "\n";
    done = knob.end;
  }
  return result.append(text, done);
}

}  // namespace pond::generator
