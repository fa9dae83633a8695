#include "inspect/charges.hpp"

#include <sys/syscall.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "inspect/function_names.hpp"
#include "support/median.hpp"

namespace pond {
namespace {

using SampledPlace = protocol::Sample::Place;

Phase phase_of_call(const protocol::Sample& sample) {
  switch (sample.call) {
    case SYS_read:
    case SYS_readv:
    case SYS_pread64: return Phase::reading;
    case SYS_write:
    case SYS_writev:
    case SYS_pwrite64: return Phase::writing;
    // These two take long only when they fault pages in beforehand.
    case SYS_madvise: return Phase::page_faults;
    case SYS_mmap:
    case protocol::Sample::unknown_call: break;
    default: return Phase::system_calls;
  }
  if (sample.descriptor >= 0) return sample.descriptor == 0 ? Phase::reading : Phase::writing;
  return sample.call == SYS_mmap || sample.page_faults > 0 ? Phase::page_faults : Phase::system_calls;
}

// `frames` are innermost first. Large ones can hide their callers from a sample.
std::optional<SourceLine> users_line(const CodeMap& code, const std::vector<const Instruction*>& frames) {
  if (frames.empty()) return std::nullopt;
  for (const Instruction* frame : frames)
    if (auto line = code.place_of(*frame).users) return line;
  const auto line = code.only_line_calling(frames.back()->function);
  return line ? line : code.place_of(*frames.front()).written;
}

// All but its time and its faults.
Charge charge_for(const Sample& sample, const CodeMap& code) {
  const Instruction* const leaf = sample.file_offset ? code.at_offset(*sample.file_offset) : nullptr;
  std::vector<const Instruction*> frames = code.calls_behind(leaf, sample.stack_words);
  Charge charge;
  if (leaf && code.is_own(*leaf)) {
    charge = {.function = leaf->function, .instruction = leaf};
    frames.insert(frames.begin(), leaf);
  } else {
    std::string symbol = frames.empty() ? "" : code.library_function_of(*frames[0]);
    if (symbol.empty() && leaf && leaf->in_function) symbol = leaf->function;
    charge = {.phase = Phase::library,
              .function = symbol.empty() ? sample.library : library_function(symbol)};
  }
  charge.line = users_line(code, frames);
  if (sample.seen.place == SampledPlace::page_fault) charge.phase = Phase::page_faults;
  if (sample.seen.place == SampledPlace::system_call) {
    charge.phase = phase_of_call(sample.seen);
    if (sample.seen.call != SYS_mmap) charge.bytes = std::max<int64_t>(sample.seen.result, 0);
  }
  return charge;
}

// How long a sample takes to arrive if the kernel does not hold it up: the interval, and the signal's delay.
double usual_arrival_ns(const std::vector<const Sample*>& samples, double interval_ns) {
  std::vector<double> arrivals_ns;
  for (const Sample* sample : samples)
    if (sample->seen.place == SampledPlace::user) arrivals_ns.push_back(1000.0 * sample->seen.ran_us);
  return arrivals_ns.empty() ? interval_ns : median(arrivals_ns);
}

// The timer stands still until the kernel lets the program go, so a sample there stands for that time too.
double held_up_ns(const Sample& sample, double arrival_ns) {
  return sample.seen.place == SampledPlace::user ? 0
                                                 : std::max(1000.0 * sample.seen.ran_us - arrival_ns, 0.0);
}

// Each interval loses some time to the signal. What is left of it follows from the whole.
double net_interval_ns(const std::vector<const Sample*>& samples, const Measurements& measured,
                       double running_ns, double arrival_ns) {
  double left_ns = running_ns * measured.sampled_runs;
  for (const Sample* sample : samples) left_ns -= held_up_ns(*sample, arrival_ns);
  return std::clamp(left_ns / samples.size(), 0.75 * measured.interval_ns, measured.interval_ns);
}

std::vector<Charge> sampled_charges(const Measurements& measured, const CodeMap& code,
                                    const MachineCosts& costs, double running_ns) {
  std::vector<const Sample*> samples;  // without those that found it asleep, or waiting for its core
  for (const Sample& sample : measured.samples)
    if (sample.seen.ran_us > 0) samples.push_back(&sample);
  if (samples.empty()) return {{.time_ns = running_ns}};

  const double arrival_ns = usual_arrival_ns(samples, measured.interval_ns);
  const double interval_ns = net_interval_ns(samples, measured, running_ns, arrival_ns),
               runs = measured.sampled_runs;
  std::vector<Charge> charges;
  double unplaced_faults = 0;  // they go to the next sample that is in one
  for (const Sample* sample : samples) {
    Charge charge = charge_for(*sample, code);
    charge.time_ns = (interval_ns + held_up_ns(*sample, arrival_ns)) / runs;
    const double faults = sample->seen.page_faults / runs;
    unplaced_faults += faults;
    if (charge.phase == Phase::reading && charge.bytes > 0 && faults > 0) {  // into memory that was untouched
      const double faulting_ns = std::min(faults * costs.small_page_ns, 0.75 * charge.time_ns);
      charges.push_back({Phase::page_faults, faulting_ns, charge.function, charge.line, nullptr,
                         std::exchange(unplaced_faults, 0)});
      charge.time_ns -= faulting_ns;
    } else if (charge.phase == Phase::page_faults || (charge.phase == Phase::reading && faults > 0)) {
      charge.page_faults = std::exchange(unplaced_faults, 0);
    }
    charges.push_back(std::move(charge));
  }
  return charges;
}

// Makes the charges add up to `running_ns`. perf's figure for the user's time moves the split, within bounds:
// it has noise of its own, which must not blow up a few samples of either kind.
void scale_charges(std::vector<Charge>& charges, double running_ns, std::optional<double> clocked_user_ns) {
  constexpr double most_correction = 0.2;
  double user_ns = 0, kernel_ns = 0;
  for (const Charge& charge : charges)
    (runs_outside_kernel(charge.phase) ? user_ns : kernel_ns) += charge.time_ns;
  if (user_ns + kernel_ns <= 0) return;
  const double sampled_user_ns = running_ns * user_ns / (user_ns + kernel_ns);
  const double slack_ns =
      most_correction * std::max(std::min(sampled_user_ns, running_ns - sampled_user_ns), 0.0);
  const double wanted_user_ns = std::clamp(clocked_user_ns.value_or(sampled_user_ns),
                                           sampled_user_ns - slack_ns, sampled_user_ns + slack_ns);
  for (Charge& charge : charges)
    charge.time_ns *= runs_outside_kernel(charge.phase) ? wanted_user_ns / user_ns
                                                        : (running_ns - wanted_user_ns) / kernel_ns;
}

}  // namespace

std::vector<Charge> charge_time(const Measurements& measured, const CodeMap& code,
                                const MachineCosts& costs) {
  const double cpu_ns = measured.time_ns - measured.waiting_ns;
  const double running_ns = std::max(cpu_ns - measured.start_ns - measured.exit_ns, 0.0);
  std::vector<Charge> charges = sampled_charges(measured, code, costs, running_ns);
  scale_charges(charges, running_ns,
                measured.user_share ? std::optional(*measured.user_share * cpu_ns) : std::nullopt);
  charges.push_back({Phase::start, measured.start_ns});
  charges.push_back({Phase::waiting, measured.waiting_ns});
  charges.push_back({Phase::exit, measured.exit_ns});
  return charges;
}

Breakdown breakdown_of(const Measurements& measured, const std::vector<Charge>& charges) {
  constexpr double least_named_share = 0.005;
  std::map<std::string, double> by_function;
  for (const Charge& charge : charges)
    if (charge.phase == Phase::library) by_function[charge.function] += charge.time_ns;
  std::map<std::pair<Phase, std::string>, double> times;
  for (const Charge& charge : charges) {
    const bool is_named = charge.phase == Phase::library &&
                          by_function[charge.function] >= least_named_share * measured.time_ns;
    times[{charge.phase, is_named ? charge.function : ""}] += charge.time_ns;
  }

  Breakdown breakdown{.time_ns = std::llround(measured.time_ns), .page_faults = measured.page_faults};
  for (const auto& [key, time_ns] : times) {
    const auto& [phase, function] = key;
    if (time_ns < 1) continue;
    const bool is_clocked = phase == Phase::start || phase == Phase::waiting || phase == Phase::exit;
    breakdown.parts.push_back({phase, function, std::llround(time_ns), !is_clocked});
    if (phase != Phase::waiting)
      (runs_outside_kernel(phase) ? breakdown.user_ns : breakdown.kernel_ns) += std::llround(time_ns);
  }
  std::ranges::stable_sort(breakdown.parts, {},
                           [](const Breakdown::Part& part) { return std::pair(part.phase, -part.time_ns); });
  return breakdown;
}

}  // namespace pond
