// How `submit` and `standing` tell of a judge's spikes.
#pragma once

#include <optional>
#include <string>

#include "model/spikes.hpp"
#include "support/json.hpp"

namespace pond {

// "random_03 looks spiked, and such a submission escapes spikes 58% of the time"
std::string describe_spikes(const SpikeFreeTime& clean);

// A line, or nothing unless a spike seems to have raised the result's time.
std::string spike_notice(const OnlineResult& result, const std::optional<SpikeFreeTime>& clean);

Json spike_free_json(const std::optional<SpikeFreeTime>& clean);

}  // namespace pond
