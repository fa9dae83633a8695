#include "judge_sim/check/stock_checkers.hpp"

#include <algorithm>
#include <cmath>

#include "judge_sim/check/hydro_check.hpp"
#include "judge_sim/check/text_check.hpp"
#include "model/stock_checkers.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

using StockWords = std::vector<std::string_view>;

constexpr size_t quoted_stock_bytes = 60;

// With no plus sign, no leading zero, and no "-0".
bool is_plain_integer(std::string_view word) {
  const std::string_view digits = word.substr(word.starts_with('-') ? 1 : 0);
  return word == "0" || (!digits.empty() && digits[0] != '0' &&
                         digits.find_first_not_of("0123456789") == std::string_view::npos);
}

std::optional<long double> decimal_in(std::string_view word) {
  if (word.find_first_not_of("0123456789.eE+-") != std::string_view::npos) return std::nullopt;
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  if (const auto value = parse_number<double>(word)) return value;
  return parse_number<long double>(word);  // slower, for magnitudes past a double's
}

bool is_of_kind(std::string_view word, StockChecker::Word kind) {
  using enum StockChecker::Word;
  switch (kind) {
    case int32: return is_plain_integer(word) && parse_number<int32_t>(word);
    case int64: return is_plain_integer(word) && parse_number<int64_t>(word);
    case integer: return is_plain_integer(word);
    case yes_or_no: return lower(word) == "yes" || lower(word) == "no";
    case real: return decimal_in(word).has_value();
    default: return true;
  }
}

// Why the checker cannot read these words, or "".
std::string misfit_among(const StockWords& words, const StockChecker& checker) {
  const auto misfit =
      std::ranges::find_if_not(words, [&](auto word) { return is_of_kind(word, checker.word); });
  if (misfit == words.end()) return "";
  return fmt::format("{} cannot read word {}, '{}'", checker.name, misfit - words.begin() + 1,
                     shortened(*misfit, quoted_stock_bytes));
}

Check stock_refusal(std::string fault) { return {std::move(fault), Verdict::wrong_answer}; }

// A line that the output lacks is an empty one. Only white space may follow the answer's last line.
Check compare_stock_lines(std::string_view output, std::string_view answer, bool by_words) {
  StockWords ours = lines_of(output);
  StockWords theirs = lines_of(answer);
  if (!theirs.empty() && theirs.back().empty()) theirs.pop_back();
  ours.resize(std::max(ours.size(), theirs.size()));
  for (size_t index = 0; index < ours.size(); ++index) {
    const bool is_past_answer = index >= theirs.size();
    const std::string_view right = is_past_answer ? "" : theirs[index];
    if (ours[index] == right || ((by_words || is_past_answer) && words_of(ours[index]) == words_of(right)))
      continue;
    return stock_refusal(fmt::format("line {}: found '{}', expected '{}'", index + 1,
                                     shortened(ours[index], quoted_stock_bytes),
                                     shortened(right, quoted_stock_bytes)));
  }
  return {};
}

Check compare_in_any_order(StockWords ours, StockWords theirs) {
  if (ours.size() != theirs.size())
    return stock_refusal(fmt::format("found {}, expected {}", counted(ours.size(), "number"), theirs.size()));
  std::ranges::sort(ours);
  std::ranges::sort(theirs);
  const auto [our, their] = std::ranges::mismatch(ours, theirs);
  if (our == ours.end()) return {};
  return stock_refusal(*our < *their ? fmt::format("the output has {} too often", *our)
                                     : fmt::format("the output lacks a {}", *their));
}

TokenRule token_rule_of(const StockChecker& checker) {
  constexpr double slack = 1e-15;  // that testlib adds to each tolerance
  const auto widened = [](std::optional<double> tolerance) {
    return tolerance ? std::optional(*tolerance + slack) : std::nullopt;
  };
  return {.case_sensitive = checker.word != StockChecker::Word::yes_or_no,
          .absolute_tolerance = widened(checker.absolute_tolerance),
          .relative_tolerance = widened(checker.relative_tolerance)};
}

}  // namespace

Check check_by_stock(const Case& test, std::string_view output, std::string_view answer) {
  using enum StockChecker::Method;
  const StockChecker& checker = *find_stock_checker(test.token_rule.value().stock_checker);
  output = without_bom(output);
  if (checker.method == exact_lines || checker.method == words_of_lines)
    return compare_stock_lines(output, answer, checker.method == words_of_lines);

  const bool reads_one_word = checker.method != all_words && checker.method != any_order;
  StockWords theirs = words_of(answer);
  if (reads_one_word) theirs.resize(1);
  if (const auto misfit = misfit_among(theirs, checker); !misfit.empty())
    throw ToolError("the answer of the case {} is not for its checker: {}", test.name, misfit);
  StockWords ours = words_of(output);
  if (reads_one_word && checker.method != first_word) ours.resize(1);
  if (const auto misfit = misfit_among(ours, checker); !misfit.empty()) return stock_refusal(misfit);

  if (checker.method == any_order) return compare_in_any_order(std::move(ours), std::move(theirs));
  if (checker.method == no_points) return stock_refusal("pointsinfo gives no output any points");
  if (checker.method == distance_as_points) {
    const auto distance =
        static_cast<double>(std::abs(decimal_in(ours[0]).value() - decimal_in(theirs[0]).value()));
    return read_hydro_words("checker", fmt::format("points {:.10f} ", distance), test);
  }
  return check_tokens(output, reads_one_word ? theirs[0] : answer, token_rule_of(checker));
}

}  // namespace pond
