#include "cli/print/spikes.hpp"

#include <fmt/format.h>

#include "model/notation.hpp"
#include "support/text.hpp"

namespace pond {

std::string describe_spikes(const SpikeFreeTime& clean) {
  return printable(fmt::format("{} {} spiked, and such a submission escapes spikes {:.0f}% of the time",
                               shortened(join(clean.spiked_cases, ", "), 80),
                               clean.spiked_cases.size() == 1 ? "looks" : "look", 100 * clean.clean_chance));
}

std::string spike_notice(const OnlineResult& result, const std::optional<SpikeFreeTime>& clean) {
  if (!clean || clean->spiked_cases.empty() || clean->time_ns >= result.time_ns) return "";
  return fmt::format(
      "Without the judge's spikes it takes {}, as an estimate: {}. Only --again sends it once more.\n",
      format_time(clean->time_ns), describe_spikes(*clean));
}

Json spike_free_json(const std::optional<SpikeFreeTime>& clean) {
  if (!clean) return {};
  return Json::object({{"time_ns", clean->time_ns},
                       {"estimated", true},
                       {"spiked_cases", clean->spiked_cases},
                       {"clean_chance", clean->clean_chance}});
}

}  // namespace pond
