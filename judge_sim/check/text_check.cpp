#include "judge_sim/check/text_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "support/text.hpp"

namespace pond {
namespace {

constexpr size_t quoted_bytes = 40;

// Walks through a text of any size without copying it.
class Reader {
 public:
  explicit Reader(std::string_view text) : rest_(text) {}

  bool at_end() const { return rest_.empty(); }
  size_t line() const { return line_; }

  std::string_view next_line(const char* ignored_at_end) {
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    return line.substr(0, line.find_last_not_of(ignored_at_end) + 1);
  }

  std::string_view next_space() {
    const std::string_view before = rest_;
    for (; !rest_.empty() && is_space(rest_.front()); rest_.remove_prefix(1)) line_ += rest_.front() == '\n';
    return before.substr(0, before.size() - rest_.size());
  }

  // Empty at the end.
  std::string_view next_word() {
    next_space();
    const std::string_view word(rest_.begin(), std::ranges::find_if(rest_, is_space));
    rest_.remove_prefix(word.size());
    return word;
  }

 private:
  static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

  std::string_view rest_;
  size_t line_ = 1;
};

std::string quote(std::string_view text, std::string_view if_empty) {
  return text.empty() ? std::string(if_empty) : fmt::format("'{}'", shortened(text, quoted_bytes));
}

// The line of `text` in which `place` starts, cut down to what stands near that, which is marked ">>".
std::string excerpt_at(std::string_view text, std::string_view place) {
  constexpr size_t bytes_before = 24;
  const std::string_view head = text.substr(0, place.data() - text.data());
  const std::string_view tail = text.substr(head.size());
  std::string_view before = head.substr(head.rfind('\n') + 1);
  const bool is_cut = before.size() > bytes_before;
  if (is_cut) before.remove_prefix(before.size() - bytes_before);
  while (!before.empty() && continues_character(before.front())) before.remove_prefix(1);
  return fmt::format("line {}: {}{}>>{}", std::ranges::count(head, '\n') + 1, is_cut ? "..." : "", before,
                     shortened(tail.substr(0, tail.find_first_of("\r\n")), quoted_bytes - 10));
}

// Where to start quoting two words: at their start, unless their difference would then be cut off.
size_t start_of_quote(std::string_view found, std::string_view expected) {
  size_t at = std::ranges::mismatch(found, expected).in1 - found.begin();
  if (at <= quoted_bytes / 2) return 0;
  while (at > 0 && at < found.size() && continues_character(found[at])) --at;
  return at;
}

// `found` and `expected` lie within the output and the answer.
std::string context_of(std::string_view output, std::string_view found, std::string_view answer,
                       std::string_view expected) {
  const size_t from = start_of_quote(found, expected);
  return fmt::format("output, {}\nanswer, {}", excerpt_at(output, found.substr(from)),
                     excerpt_at(answer, expected.substr(from)));
}

std::string word_fault(const Reader& output, size_t index, std::string_view found,
                       std::string_view expected) {
  const size_t from = start_of_quote(found, expected);
  const char* const if_empty = from == 0 ? "its end" : "the end of the word";
  return fmt::format(
      "line {}, word {} of the output{}: found {}, expected {}", output.line(), index,
      from == 0 ? "" : fmt::format(", at character {}", characters_in(found.substr(0, from)) + 1),
      quote(found.substr(from), if_empty), quote(expected.substr(from), if_empty));
}

std::optional<long double> number_in(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  if (const auto value = parse_number<double>(word)) return value;
  return parse_number<long double>(word);  // slower, for magnitudes past a double's
}

// The smaller of the absolute and the relative error.
long double error_between(long double value, long double right) {
  if (value == right) return 0;
  const long double error = std::abs(value - right) / std::max(1.0L, std::abs(right));
  return std::isnan(error) ? INFINITY : error;
}

// "-001200.0e5" has "12".
std::string significant_digits(std::string_view number) {
  std::string digits(number.substr(0, number.find_first_of("eE")));
  std::erase_if(digits, [](char c) { return c < '0' || c > '9'; });
  digits.erase(0, digits.find_first_not_of('0'));
  return digits.erase(digits.find_last_not_of('0') + 1);
}

// Past 2^53, different integers are read as the same double.
bool differ_past_precision(std::string_view word, std::string_view right_word, long double right) {
  return std::abs(right) >= 0x1p53 && significant_digits(word) != significant_digits(right_word);
}

bool match_in_either_case(std::string_view a, std::string_view b) {
  return a.size() == b.size() && lower(a) == lower(b);
}

size_t first_difference(std::string_view a, std::string_view b) {
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

bool tokens_match(std::string_view word, std::string_view right_word, const TokenRule& rule) {
  if (word == right_word) return true;
  if (rule.absolute_tolerance || rule.relative_tolerance)
    if (const auto right = number_in(right_word); right && std::isfinite(*right)) {
      const auto value = number_in(word);
      const double allowed = std::max<double>(rule.absolute_tolerance.value_or(0),
                                              rule.relative_tolerance.value_or(0) * std::abs(*right));
      if (allowed == 0 && differ_past_precision(word, right_word, *right)) return false;
      return value && static_cast<double>(std::abs(*value - *right)) <= allowed;
    }
  return !rule.case_sensitive && match_in_either_case(word, right_word);
}

Check compare_lines(std::string_view output, std::string_view answer, bool is_strict, bool ignore_case) {
  const char* const ignored_at_end = is_strict ? "\r" : " \t\r";
  Reader ours(output);
  Reader theirs(answer);
  for (size_t number = 1; !ours.at_end() || !theirs.at_end(); ++number) {
    const char* const no_line = ours.at_end() ? "the end of the output" : "the end of the line";
    const char* const no_answer = theirs.at_end() ? "the end of the output" : "the end of the line";
    const bool lacks_line = ours.at_end() || theirs.at_end();
    const auto line = ours.next_line(ignored_at_end);
    const auto right = theirs.next_line(ignored_at_end);
    const bool matches = line == right || (ignore_case && match_in_either_case(line, right));
    if (matches && (!is_strict || !lacks_line)) continue;
    // Quote from the start of the word that differs, unless that is far back.
    const size_t column =
        ignore_case ? first_difference(lower(line), lower(right)) : first_difference(line, right);
    size_t from = column == 0 ? 0 : line.rfind(' ', column - 1) + 1;
    if (column - from > quoted_bytes / 2) from = column;
    while (from > 0 && from < line.size() && continues_character(line[from])) --from;
    return {.fault = fmt::format("line {}, column {}: found {}, expected {}", number,
                                 characters_in(line.substr(0, from)) + 1, quote(line.substr(from), no_line),
                                 quote(right.substr(from), no_answer)),
            .verdict = Verdict::wrong_answer,
            .context = context_of(output, line.substr(from), answer, right.substr(from))};
  }
  return {};
}

}  // namespace

Check check_tokens(std::string_view output, std::string_view answer, const TokenRule& rule) {
  if (rule.by_lines) return compare_lines(output, answer, true, false);
  Reader ours(output);
  Reader theirs(answer);
  for (size_t index = 1;; ++index) {
    const auto space = ours.next_space();
    const auto right_space = theirs.next_space();
    if (rule.space_sensitive && space != right_space)
      return {
          .fault = fmt::format("line {}: the white space before word {} of the output is not the answer's",
                               ours.line(), index),
          .verdict = Verdict::wrong_answer,
          .context = context_of(output, space, answer, right_space)};
    const auto word = ours.next_word();
    const auto right_word = theirs.next_word();
    if (word.empty() && right_word.empty()) return {};
    if (!tokens_match(word, right_word, rule))
      return {.fault = word_fault(ours, index, word, right_word),
              .verdict = Verdict::wrong_answer,
              .context = context_of(output, word, answer, right_word)};
  }
}

Check check_text(std::string_view output, std::string_view answer, bool ignore_case) {
  return compare_lines(output, answer, false, ignore_case);
}

Check check_numbers(std::string_view output, std::string_view answer, double tolerance, bool ignore_case) {
  // Decimal text is rounded when read, which must not fail an error of exactly the tolerance.
  const long double allowed = tolerance * (1 + DBL_EPSILON) + (tolerance > 0 ? 2 * DBL_EPSILON : 0);
  Check check{.over_tolerance = 0};
  Accuracy accuracy{.tolerance = tolerance};
  bool zeros_fail = false;
  bool any_nonzero = false;
  Reader ours(output);
  Reader theirs(answer);
  for (size_t index = 1;; ++index) {
    const auto word = ours.next_word();
    const auto right_word = theirs.next_word();
    if (word.empty() && right_word.empty()) break;
    const auto value = number_in(word);
    const auto right = number_in(right_word);
    bool passes = word == right_word || (ignore_case && match_in_either_case(word, right_word));
    if (value && right) {
      long double error = error_between(*value, *right);
      if (error == 0 && differ_past_precision(word, right_word, *right))
        error = std::max<long double>(1 / std::abs(*right), DBL_MIN);  // at least
      passes = error <= allowed;
      accuracy.max_abs_error = std::max<double>(accuracy.max_abs_error, error);
      accuracy.rms_error += error * error;
      ++accuracy.elements;
      zeros_fail |= error_between(0, *right) > allowed;
      any_nonzero |= *right != 0;
    }
    if (passes || (*check.over_tolerance)++ > 0) continue;
    check.verdict = Verdict::wrong_answer;
    check.fault =
        word_fault(ours, index, word, right_word) + (right ? fmt::format(" within {:g}", tolerance) : "");
    check.context = context_of(output, word, answer, right_word);
  }
  accuracy.rms_error = std::sqrt(accuracy.rms_error / std::max<int64_t>(accuracy.elements, 1));
  check.accuracy = accuracy;
  check.zeros_would_pass = any_nonzero && !zeros_fail;
  return check;
}

void add_word_difference(std::string_view a, std::string_view b, OutputDifference& difference) {
  Reader first(a);
  Reader second(b);
  for (;; ++difference.elements) {
    const auto left = first.next_word();
    const auto right = second.next_word();
    if (left.empty() && right.empty()) return;
    if (left == right) continue;
    ++difference.differing;
    if (const auto x = number_in(left), y = number_in(right); x && y)
      difference.largest = std::max<double>(difference.largest, std::abs(*x - *y));
  }
}

}  // namespace pond
