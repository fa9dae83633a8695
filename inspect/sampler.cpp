#include "inspect/sampler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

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
    if (fields.size() < 6 || fields[1][2] != 'x') continue;
    const auto range = split(fields[0], '-');
    loaded.push_back({number(range[0]), number(range[1]), number(fields[2]),
                      line.ends_with(program) ? "" : fs::path(fields.back()).filename().string()});
  }
  return loaded;
}

// The harness has room for a run that lasts the whole time limit, up to a minute.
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
  if (counters)
    for (const auto& [name, count] : counters->read()) counts_[name].push_back(count);
}

void Sampler::sample() {
  std::vector<LoadedCode> loaded;
  const auto addresses =
      case_run_.sample(interval_us_, [&](pid_t process) { loaded = code_loaded_in(process); });
  ++sampled_runs_;
  for (const uint64_t address : addresses) {
    ++samples_;
    const auto code = std::ranges::find_if(
        loaded, [&](const LoadedCode& stretch) { return stretch.start <= address && address < stretch.end; });
    if (code == loaded.end()) continue;
    if (code->library.empty())
      file_offsets_.push_back(address - code->start + code->file_offset);
    else
      ++in_libraries_[code->library];
  }
}

std::map<std::string, double> Sampler::counts() const {
  std::map<std::string, double> medians;
  for (const auto& [name, counts] : counts_) medians[name] = median(counts);
  return medians;
}

double Sampler::time_ns() const { return times_ns_.empty() ? 0 : median(times_ns_); }

double Sampler::sample_ns() const {
  if (samples_ == 0) return 0;
  const double even_share = time_ns() / samples_, by_the_timer = 1000.0 * interval_us_ / sampled_runs_;
  return case_run_.program().is_process() ? std::min(even_share, by_the_timer) : even_share;
}

}  // namespace pond
