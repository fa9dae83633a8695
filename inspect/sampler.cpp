#include "inspect/sampler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "inspect/user_clock.hpp"
#include "support/median.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

// A stretch of a process's addresses. Programs and libraries may be loaded at other addresses in each run.
struct LoadedCode {
  uint64_t start = 0;
  uint64_t end = 0;
  uint64_t file_offset = 0;
  std::string library{};  // empty for the program itself
};

// A line of the maps reads "START-END PERMISSIONS OFFSET DEVICE INODE PATH".
std::vector<LoadedCode> code_loaded_in(pid_t process) {
  const fs::path folder = fmt::format("/proc/{}", process);
  const std::string program = fs::read_symlink(folder / "exe"), maps = read_file(folder / "maps");
  const auto number = [](std::string_view digits) { return parse_number<uint64_t>(digits, 16).value(); };
  std::vector<LoadedCode> loaded;
  for (const auto line : lines_of(maps)) {
    const auto fields = words_of(line);
    if (fields.size() < 6) continue;
    const auto range = split(fields[0], '-');
    loaded.push_back({number(range[0]), number(range[1]), number(fields[2]),
                      line.ends_with(program) ? "" : fs::path(fields.back()).filename().string()});
  }
  return loaded;
}

Sample locate_sample(const protocol::Sample& seen, const std::vector<LoadedCode>& loaded) {
  const auto stretch_at = [&](uint64_t address) {
    return std::ranges::find_if(
        loaded, [&](const LoadedCode& stretch) { return stretch.start <= address && address < stretch.end; });
  };
  const auto offset_in_program = [&](uint64_t address) -> std::optional<uint64_t> {
    const auto stretch = stretch_at(address);
    if (stretch == loaded.end() || !stretch->library.empty()) return std::nullopt;
    return address - stretch->start + stretch->file_offset;
  };
  Sample sample{seen, offset_in_program(seen.counter)};
  if (const auto stretch = stretch_at(seen.counter); stretch != loaded.end())
    sample.library = stretch->library;
  const auto program = std::ranges::find(loaded, "", &LoadedCode::library);
  if (program == loaded.end()) return sample;
  const size_t count = std::min<size_t>(seen.caller_count, protocol::Sample::most_callers);
  for (const uint32_t caller : std::span(seen.callers).first(count))
    if (const auto offset = offset_in_program(program->start + caller)) sample.stack_words.push_back(*offset);
  return sample;
}

double median_or_zero(const std::vector<double>& values) { return values.empty() ? 0 : median(values); }

// The harness has room for a run that lasts the whole time limit, up to half a minute.
int64_t sample_interval_us(const Limits& limits) {
  return std::clamp<int64_t>(limits.time_ns / 1000 / protocol::most_samples + 1, 100, 1000);
}

}  // namespace

Sampler::Sampler(CaseRun& case_run, const Limits& limits, std::vector<CounterEvent> events)
    : case_run_(case_run), events_(std::move(events)), interval_us_(sample_interval_us(limits)) {}

void Sampler::time() {
  std::optional<Counters> counters;
  StartListener start_counting;
  if (!events_.empty()) start_counting = [&](pid_t process) { counters.emplace(process, events_); };
  const auto time = case_run_.time(start_counting);
  if (!time) return;
  times_ns_.push_back(static_cast<double>(*time));
  const auto [start_ns, waiting_ns, exit_ns] = case_run_.last_parts();
  starts_ns_.push_back(static_cast<double>(start_ns));
  waits_ns_.push_back(static_cast<double>(waiting_ns));
  exits_ns_.push_back(static_cast<double>(exit_ns));
  if (counters)
    for (const auto& [name, count] : counters->read()) counts_[name].push_back(count);
}

void Sampler::sample() {
  std::vector<LoadedCode> loaded;
  const auto execution =
      case_run_.sample(interval_us_, [&](pid_t process) { loaded = code_loaded_in(process); });
  if (!execution) return;
  sampled_times_ns_.push_back(static_cast<double>(execution->time_ns));
  const protocol::Control& control = execution->control();
  for (const auto& seen :
       std::span(control.samples).first(std::min(control.sample_count, protocol::most_samples)))
    samples_.push_back(locate_sample(seen, loaded));
}

// In a run of its own, since the harness's signals would count as the kernel's time.
void Sampler::clock_user_time() {
  if (!UserClock::is_allowed()) return;
  std::optional<UserClock> clock;
  const auto execution = case_run_.sample(0, [&](pid_t process) { clock.emplace(process); });
  if (const auto user_ns = execution && clock ? clock->read_ns() : std::nullopt;
      user_ns && execution->cpu_ns > 0)
    user_shares_.push_back(static_cast<double>(*user_ns) / static_cast<double>(execution->cpu_ns));
}

std::map<std::string, double> Sampler::counts() const {
  std::map<std::string, double> medians;
  for (const auto& [name, counts] : counts_) medians[name] = median(counts);
  return medians;
}

// A program that is too slow for a timed run may still have finished a sampled one.
Measurements Sampler::measurements() const {
  return {.time_ns = median_or_zero(times_ns_.empty() ? sampled_times_ns_ : times_ns_),
          .start_ns = median_or_zero(starts_ns_),
          .waiting_ns = median_or_zero(waits_ns_),
          .exit_ns = median_or_zero(exits_ns_),
          .page_faults = case_run_.result().page_faults.value_or(0),
          .user_share = user_shares_.empty() ? std::nullopt : std::optional(median(user_shares_)),
          .interval_ns = 1000.0 * interval_us_,
          .sampled_runs = static_cast<int64_t>(sampled_times_ns_.size()),
          .samples = samples_};
}

}  // namespace pond
