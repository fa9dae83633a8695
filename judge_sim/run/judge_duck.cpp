#include "judge_sim/run/judge_duck.hpp"

#include <fmt/format.h>

#include "judge_sim/run/sandbox.hpp"
#include "model/notation.hpp"

namespace pond::judge_duck {
namespace {

struct QuirkText {
  protocol::Quirk quirk;
  bool always;
  const char* text;  // {} stands for the missing call
};

constexpr QuirkText quirk_texts[] = {
    {protocol::mapped_file, true,
     "it maps a file, and the judge's mmap ignores the descriptor and gives zeros; take stdin with read, or "
     "through getauxval(0x6b637564)"},
    {protocol::small_mmap_pool, true,
     "it takes more than 10 MB through mmap, which is all that the judge's pool has; use static arrays or "
     "malloc"},
    {protocol::no_wall_clock, true,
     "it reads a clock that the judge lacks (CLOCK_MONOTONIC or CLOCK_REALTIME, as steady_clock, "
     "system_clock, time and gettimeofday do); use differences of clock(), or of CLOCK_PROCESS_CPUTIME_ID"},
    {protocol::missing_call, true, "it calls {}, which always fails on the judge; do without it"},
    {protocol::system_call_instruction, true,
     "it has a syscall instruction of its own, which is a trap on the judge; call the C library's function"},
    {protocol::cpu_clock_origin, false,
     "it reads the CPU clock, which does not start at zero on the judge; use differences only"},
    {protocol::no_signals, false, "it sets a signal handler, which the judge never calls; do without it"},
    {protocol::missing_hint, false,
     "it calls madvise, mlock, setrlimit or the like, which fail on the judge; ignore their results"},
};

// The pool of mmap is a static array of the judge's library, and so part of every program. A smaller limit
// than this would leave no program any room, so there the judge's range must be larger than the limit.
int64_t room_of_pool(const Limits& limits) {
  constexpr int64_t least_limit_with_pool = 16 << 20;
  return limits.memory_bytes < least_limit_with_pool ? 0 : protocol::duck_mmap_pool;
}

}  // namespace

std::vector<std::string> describe_quirks(const Execution& run, bool all) {
  const protocol::Control& control = run.control();
  std::vector<std::string> lines;
  for (const auto& [quirk, always, text] : quirk_texts)
    if ((control.quirks & quirk) != 0 && (always || all))
      lines.push_back(fmt::format(fmt::runtime(text), system_call_name(control.missing_call - 1)));
  return lines;
}

std::optional<int64_t> memory_kb(const Execution& run) {
  const auto in_pages = [](std::string_view text) {
    return static_cast<int64_t>(text.size() + 4095) / 4096 * 4;
  };
  if (!run.memory_kb) return std::nullopt;
  return *run.memory_kb + in_pages(run.stdout_text()) + in_pages(run.stderr_text());
}

std::optional<std::string> memory_fault(const Execution& run, const Program& program, const Limits& limits) {
  const std::string limit = format_memory(limits.memory_bytes / 1024);
  if (memory_kb(run) > limits.memory_bytes / 1024)
    return fmt::format("it wrote {} with its output, which the judge counts as memory, and the limit is {}",
                       format_memory(memory_kb(run)), limit);
  const auto heap = static_cast<int64_t>(run.control().heap_bytes);
  const auto stack = static_cast<int64_t>(run.control().stack_bytes);
  const int64_t pool = room_of_pool(limits);
  if (program.image.bytes + pool + heap + stack <= limits.memory_bytes) return std::nullopt;
  return fmt::format(
      "its code and static data ({}), {}heap ({}) and stack ({}) share one range of {} on the judge, written "
      "or not; make the arrays smaller",
      format_memory(program.image.bytes / 1024), pool > 0 ? "the library's pool for mmap (10 MB), " : "",
      format_memory(heap / 1024), format_memory(stack / 1024), limit);
}

}  // namespace pond::judge_duck
