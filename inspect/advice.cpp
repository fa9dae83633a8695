#include "inspect/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

namespace pond {
namespace {

std::string few_digits(double value) { return fmt::format("{:.{}f}", value, value < 99.95 ? 1 : 0); }

}  // namespace

std::string rough_time(double nanoseconds) {
  if (nanoseconds < 999'500) return few_digits(nanoseconds / 1e3) + " us";
  return nanoseconds < 1e10 ? few_digits(nanoseconds / 1e6) + " ms" : few_digits(nanoseconds / 1e9) + " s";
}

std::string rough_count(double count) {
  if (count < 1e6) return fmt::format("{:.0f}", count);
  return count < 1e9 ? few_digits(count / 1e6) + " million" : few_digits(count / 1e9) + " billion";
}

Advice AdviceDraft::finish(const Breakdown& breakdown) const {
  const std::string place =
      line ? fmt::format(", at {}:{}", fs::path(line->file).filename().string(), line->line) : "";
  return {kind,
          fmt::format("{} {} of {}{}; {} would save about {}", subject, rough_time(cost_ns),
                      rough_time(static_cast<double>(breakdown.time_ns)), place, cure, rough_time(saving_ns)),
          std::llround(cost_ns),
          std::llround(saving_ns),
          line ? line->file : "",
          line ? line->line : 0};
}

std::vector<Advice> advise(const Evidence& evidence) {
  constexpr double least_share = 0.01;
  std::vector<Advice> advice = advice_on_process(evidence);
  for (const HotLoop& loop : evidence.loops)
    std::ranges::move(advice_on_loop(loop, evidence), std::back_inserter(advice));
  std::erase_if(advice,
                [&](const Advice& one) { return one.saving_ns < least_share * evidence.breakdown.time_ns; });
  std::ranges::stable_sort(advice, std::greater(), &Advice::saving_ns);
  return advice;
}

}  // namespace pond
