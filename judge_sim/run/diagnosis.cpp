#include "judge_sim/run/diagnosis.hpp"

#include <csignal>
#include <utility>

#include "judge_sim/run/judge_duck.hpp"
#include "judge_sim/run/sandbox.hpp"
#include "model/notation.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

using protocol::Boundary;
using protocol::Ending;

// The innermost frame in the user's own files; its file is empty if there is none.
SourceLine crash_place(const protocol::Control& control, const Program& program) {
  const uint32_t count = std::min<uint32_t>(control.frame_count, protocol::most_frames);
  for (const auto& lines : source_lines(program.file, {control.frames, control.frames + count}))
    if (const auto own = program.own_line(lines)) return *own;
  return {};
}

std::string bad_address(const protocol::Control& control, const Fixture& fixture) {
  constexpr auto guard = static_cast<int64_t>(protocol::guard_bytes);
  const auto places = fixture.wiring().places;
  for (size_t i = 0; i < places.size(); ++i) {
    const auto offset = static_cast<int64_t>(control.fault_address - control.array_addresses[i]);
    if (offset >= -guard && offset < static_cast<int64_t>(places[i].span) + guard)
      return "overrun: it reached " + places[i].describe(offset);
  }
  if (control.fault_address == 0) return "a null pointer, or an aligned access to a misaligned address";
  return fmt::format("bad address {:#x}", control.fault_address);
}

std::string describe_crash(const Execution& run, const Program& program, const Fixture& fixture,
                           const SourceLine& place) {
  const protocol::Control& control = run.control();
  const std::string site = place.file.empty() ? "" : fmt::format(" at {}:{}", place.file, place.line);
  if (control.code == SIGTRAP && !control.raised && control.trap_tag < program.traps.size())
    return fmt::format(
        "illegal instruction{}: the judge's CPU ({}) has no {}. Code that dispatches on CPUID sees this "
        "machine's CPU here, and may take another path there",
        site, program.cpu, program.traps[control.trap_tag]);
  std::string message = ExitStatus{0, control.code}.describe() + site;
  if (control.raised) {
    if (control.code != SIGABRT && !program.is_process())
      message += ": it raised the signal itself, which ends a program on the judge whatever its handlers are";
  } else if (control.boundary == Boundary::mmap_pool) {
    message += ": it went past the 10 MB that the judge's mmap has to give";
  } else if (control.code == SIGSEGV || control.code == SIGBUS) {
    message += ": " + bad_address(control, fixture);
  }
  return message;
}

// The line of a sanitizer's report that says what happened and where.
std::optional<std::string> sanitizer_summary(std::string_view errors) {
  for (const auto line : lines_of(errors))
    if (line.starts_with("SUMMARY: ") || line.find(": runtime error: ") != std::string_view::npos)
      return std::string(line);
  return std::nullopt;
}

bool floods(const Execution& run, const Limits& limits) {
  return std::cmp_greater(run.stdout_size(), limits.output_bytes);
}

std::optional<std::string> memory_fault(const Execution& run, const Program& program, const RunPlan& plan) {
  const protocol::Control& control = run.control();
  const int64_t limit_kb = plan.limits.memory_bytes / 1024;
  const std::string limit = format_memory(limit_kb);
  if (control.boundary == Boundary::stack) return fmt::format("its stack grew past the limit of {}", limit);
  if (control.heap_exhausted) return fmt::format("its heap grew past the limit of {}", limit);
  if (control.refused_mmap_bytes > 0 && !run.ended_well())
    return fmt::format("it asked mmap for {}, and the limit is {}",
                       format_memory(static_cast<int64_t>(control.refused_mmap_bytes / 1024)), limit);
  if (run.stopped_for == Execution::Stop::memory)
    return fmt::format("its memory grew past the limit of {}", limit);
  if (run.memory_kb > limit_kb)
    return fmt::format("it {} {}, and the limit is {}", program.is_process() ? "used" : "wrote",
                       format_memory(run.memory_kb), limit);
  if (plan.calls != protocol::Calls::imitated) return std::nullopt;
  return floods(run, plan.limits) ? std::nullopt : judge_duck::memory_fault(run, program, plan.limits);
}

std::optional<std::string> runtime_fault(const Execution& run, const Program& program, const Fixture& fixture,
                                         const SourceLine& place) {
  const protocol::Control& control = run.control();
  if (control.ending == Ending::signalled) return describe_crash(run, program, fixture, place);
  const ExitStatus status = run.own_exit.value_or(ExitStatus{control.code, 0});
  if (program.sanitized && !status.ok())
    if (auto summary = sanitizer_summary(run.stderr_text())) return summary;
  if (status.signal == SIGSYS) return "it made a system call that the sandbox forbids, such as execve";
  if (!status.ok()) return status.describe();
  if (program.is_function && control.ending != Ending::returned)
    return "it exited before the function returned";
  return std::nullopt;
}

}  // namespace

std::optional<Failure> diagnose(const Execution& run, const Program& program, const Fixture& fixture,
                                const RunPlan& plan) {
  const Limits& limits = plan.limits;
  if (run.stopped_for == Execution::Stop::refusal) return std::nullopt;
  if (auto fault = memory_fault(run, program, plan)) return Failure{Verdict::memory_limit, *fault};
  if (floods(run, limits))
    return Failure{Verdict::output_limit,
                   fmt::format("it wrote more than {}", format_memory(limits.output_bytes / 1024))};
  if (run.dialogue && !run.dialogue->stall.empty()) return Failure{Verdict::time_limit, run.dialogue->stall};
  if (run.stopped_for == Execution::Stop::time)
    return Failure{Verdict::time_limit, fmt::format("stopped after {} of CPU time; the limit is {}",
                                                    format_time(run.cpu_ns), format_time(limits.time_ns))};
  const bool crashed = run.control().ending == Ending::signalled;
  const SourceLine place = crashed ? crash_place(run.control(), program) : SourceLine();
  auto fault = runtime_fault(run, program, fixture, place);
  if (!run.started) fault = "it ended before its start-up was over: " + fault.value_or("exit code 0");
  if (!fault) return std::nullopt;
  return Failure{Verdict::runtime_error, *fault, "", place};
}

std::optional<std::string> describe_refusal(const Execution& run, const Program& program) {
  if (run.control().refused_call <= 0) return std::nullopt;
  const std::string call = system_call_name(run.control().refused_call - 1);
  if (const std::string file = file_named(run.control().refused_file); !file.empty())
    return fmt::format(
        "opening '{}' was refused: here a solution has no files but its input and its output ({} and {})",
        file, program.files.input.empty() ? "stdin" : program.files.input,
        program.files.output.empty() ? "stdout" : program.files.output);
  if (program.is_process())
    return fmt::format(
        "its call of {} was refused: here a solution is one process, with no sockets and no files but its "
        "input and its output, though the judge may allow more",
        call);
  const char* reason = "a solution gets only its memory, its clocks, stdin, stdout and stderr";
  if (call == "open" || call == "openat" || call == "creat")
    reason = "the judge has no files; use stdin and stdout";
  if (call == "socket") reason = "the judge has no sockets";
  if (call.starts_with("clone") || call.ends_with("fork")) reason = "the judge has no processes or threads";
  return fmt::format("its call of {} was refused: {}", call, reason);
}

}  // namespace pond
