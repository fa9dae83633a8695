#include "workflow/measure/stress/shrink.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <set>

#include "judge_sim/harness/pond/random.hpp"

namespace pond::test {
namespace {

// Stands for a generator of a count and that many numbers.
class ListReplayer : public Replayer {
 public:
  using Property = std::function<bool(const std::vector<int64_t>&)>;

  explicit ListReplayer(Property fails) : fails_(std::move(fails)) {}

  std::optional<Example> replay(const std::vector<int64_t>& draws) override {
    Example example;
    const auto draw = [&](int64_t low, int64_t high) {
      const size_t at = example.choices.size();
      Choice choice{0, low, high};
      choice.value = choice.nearest(at < draws.size() ? draws[at] : 0);
      example.choices.push_back(choice);
      example.input += fmt::format("{} ", choice.value);
      return choice.value;
    };
    for (int64_t left = draw(1, 300); left > 0; --left) draw(-1000, 1000);
    return example;
  }

  bool still_fails(const Example& example) override {
    std::vector<int64_t> values;
    for (size_t at = 1; at < example.choices.size(); ++at) values.push_back(example.choices[at].value);
    return fails_(values);
  }

  bool is_out_of_time() const override { return false; }

  std::string shrunk_from(uint64_t seed) {
    Random random(seed);
    while (true) {
      std::vector<int64_t> draws{random.between(100, 300)};
      std::generate_n(std::back_inserter(draws), 300, [&] { return random.between(-1000, 1000); });
      if (const Example example = *replay(draws); still_fails(example)) return shrink(example, *this).input;
    }
  }

 private:
  Property fails_;
};

TEST_CASE("shrinking reaches the smallest failing list") {
  ListReplayer has_large([](const auto& values) { return std::ranges::max(values) >= 900; });
  ListReplayer has_twins(
      [](const auto& values) { return std::set(values.begin(), values.end()).size() < values.size(); });
  ListReplayer is_long([](const auto& values) { return values.size() >= 5; });
  ListReplayer sums_high([](const auto& values) { return std::reduce(values.begin(), values.end()) > 1500; });
  for (uint64_t seed = 1; seed <= 5; ++seed) {
    CAPTURE(seed);
    CHECK(has_large.shrunk_from(seed).size() == std::string("1 900 ").size());
    CHECK(has_twins.shrunk_from(seed) == "2 0 0 ");
    CHECK(is_long.shrunk_from(seed) == "5 0 0 0 0 0 ");
    CHECK(sums_high.shrunk_from(seed).size() <= std::string("3 500 500 501 ").size());
  }
}

}  // namespace
}  // namespace pond::test
