// The checkers that come with testlib, which Hydro supplies by name. pond does their work itself.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace pond {

struct StockChecker {
  enum class Word { any, int32, int64, integer, yes_or_no, real };
  enum class Method {
    first_word,  // of the answer; the output has only one
    all_words,
    any_order,
    exact_lines,
    words_of_lines,
    distance_as_points,
    no_points,
  };

  std::string_view name;
  Method method = Method::all_words;
  Word word = Word::any;
  std::optional<double> absolute_tolerance{};
  std::optional<double> relative_tolerance{};
};

inline constexpr auto stock_checkers = [] {
  using enum StockChecker::Word;
  using enum StockChecker::Method;
  return std::to_array<StockChecker>({
      {"acmp", first_word, real, 1.5e-6},
      {"caseicmp"},
      {"casencmp"},
      {"casewcmp"},
      {"dcmp", first_word, real, 1e-6, 1e-6},
      {"fcmp", exact_lines},
      {"hcmp", first_word, integer},
      {"icmp", first_word, int32},
      {"lcmp", words_of_lines},
      {"ncmp", all_words, int64},
      {"nyesno", all_words, yes_or_no},
      {"pointscmp", distance_as_points, real},
      {"pointsinfo", no_points, real},
      {"rcmp", first_word, real, 1.5e-6},
      {"rcmp4", all_words, real, 1e-4, 1e-4},
      {"rcmp6", all_words, real, 1e-6, 1e-6},
      {"rcmp9", all_words, real, 1e-9, 1e-9},
      {"rncmp", all_words, real, 1.5e-5},
      {"uncmp", any_order, int64},
      {"wcmp"},
      {"yesno", first_word, yes_or_no},
  });
}();

inline const StockChecker* find_stock_checker(std::string_view name) {
  const auto* const found = std::ranges::find(stock_checkers, name, &StockChecker::name);
  return found == stock_checkers.end() ? nullptr : found;
}

}  // namespace pond
