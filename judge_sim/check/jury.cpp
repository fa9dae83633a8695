#include "judge_sim/check/jury.hpp"

#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "judge_sim/build/compiler_inputs.hpp"
#include "judge_sim/check/jury_sandbox.hpp"
#include "judge_sim/check/text_check.hpp"
#include "judge_sim/run/process_watch.hpp"
#include "model/notation.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr int wall_clock_factor = 3;
constexpr int jury_look_interval_ms = 50;
constexpr int64_t jury_look_interval_ns = jury_look_interval_ms * int64_t{1'000'000};
constexpr int64_t most_scratch_bytes = int64_t{1} << 30;

// A program in any language that says one of these lacks a file that it needs.
constexpr std::string_view system_complaints[] = {"No such file or directory", "Permission denied",
                                                  "Fatal Python error"};

// A checker's verdict comes first, and an interpreter's last.
std::string start_and_end_of(std::string_view text) {
  constexpr size_t bytes_at_each_end = 1500;
  if (text.size() <= 2 * bytes_at_each_end) return std::string(text);
  std::string_view end = text.substr(text.size() - bytes_at_each_end);
  while (!end.empty() && continues_character(end.front())) end.remove_prefix(1);
  return shortened(text, bytes_at_each_end) + std::string(end);
}

std::string_view complaint_in(std::string_view err, const JuryCommand& command) {
  const auto is_in = [](std::string_view text, std::string_view words) {
    return text.find(words) != std::string_view::npos;
  };
  for (const std::string_view words : system_complaints)
    if (is_in(err, words)) return words;
  if (!command.language) return {};
  const std::string own_folder = fs::path(command.arguments.back()).parent_path();
  for (const std::string_view line : lines_of(err))
    for (const std::string_view words : command.language->complaints)
      if (is_in(line, own_folder) && is_in(line, words)) return words;
  return {};
}

}  // namespace

std::string JuryRun::failure() const {
  const std::string cause = trouble.empty() ? status.describe() : trouble;
  return trim(err).empty() ? cause : fmt::format("{}\n{}", cause, trim(err));
}

Jury::Jury(JuryCommand command, std::string name, const Limits& limits)
    : name_(std::move(name)), command_(std::move(command)), limits_(limits) {}

// Installing or upgrading a Python package changes the stamp of the folder that holds it.
std::string Jury::digest() const {
  std::vector<std::string> fields{sha256(TestText::exactly(command_.arguments.back()).bytes())};
  if (command_.arguments.size() > 1)
    fields.push_back(stamp_of(command_.arguments.front()));  // the interpreter
  for (const auto& folder : command_.readable)
    if (folder.native().ends_with("-packages")) fields.push_back(stamp_of(folder));
  return fingerprint(fields);
}

JuryRun Jury::run(const JuryCall& call) const { return JuryProcess(*this, call).wait(); }

void Jury::throw_if_broken(const JuryRun& run, std::string_view judged) const {
  const bool complains = !run.complaint.empty() && judged.find(run.complaint) == std::string_view::npos;
  if (complains || !run.trouble.empty()) throw ToolError("{} failed: {}", name_, run.failure());
}

JuryProcess::JuryProcess(const Jury& jury, const JuryCall& call)
    : jury_(jury), folder_(call.folder.empty() ? scratch_.emplace().path() : call.folder) {
  const JuryCommand& command = jury.command_;
  const JuryFilter& filter = JuryFilter::instance();
  Sandbox sandbox = sandbox_for_jury(jury.limits_, command.stack_bytes, folder_);
  sandbox.readable.insert(sandbox.readable.end(), command.readable.begin(), command.readable.end());
  sandbox.listable = command.listable;
  Launch launch{.arguments = command.arguments,
                .folder = folder_,
                .environment = command.environment,
                .descriptors = {call.input, call.output < 0 ? out_.get() : call.output, err_.get()},
                .prepare =
                    [&](const char* program) {
                      // An interactor must live to judge a solution that has stopped listening.
                      return signal(SIGPIPE, SIG_IGN) != SIG_ERR && sandbox.enter(program) && filter.load();
                    },
                .while_suspended = WhileSuspended::pauses};
  launch.environment->insert(launch.environment->end(),
                             {"PATH=/usr/local/bin:/usr/bin:/bin", "LC_ALL=C.UTF-8", "CCACHE_DISABLE=1",
                              "HOME=" + folder_.string(), "TMPDIR=" + folder_.string()});
  launch.descriptors.insert(launch.descriptors.end(), call.more_descriptors.begin(),
                            call.more_descriptors.end());
  if (command.language) needed_files_.emplace_back(command.arguments.back());
  if (command.python_hook) {
    needed_files_.push_back(command.python_hook->folder);
    sandbox.readable.push_back(command.python_hook->folder);
    launch.environment->push_back("PYTHONPATH=" + command.python_hook->folder.string());
  }
  std::vector<Fd> inherited;
  for (const auto& argument : call.arguments) {
    if (const auto* word = std::get_if<std::string>(&argument)) {
      launch.arguments.push_back(*word);
    } else if (const TestText* text = std::get<const TestText*>(argument); text->file().empty()) {
      launch.arguments.push_back(fmt::format("/proc/self/fd/{}", launch.descriptors.size()));
      launch.descriptors.push_back(inherited.emplace_back(text->open()).get());
    } else {
      launch.arguments.push_back(text->file());
      sandbox.readable.push_back(text->file());
      needed_files_.push_back(text->file());
    }
  }
  child_.emplace(launch);
  end_signal_ = Fd(static_cast<int>(syscall(SYS_pidfd_open, child_->pid(), 0)));
  if (!end_signal_) throw_errno("watch " + jury.name());
}

int64_t JuryProcess::patience_ns() const { return wall_clock_factor * jury_.limits_.time_ns; }

void JuryProcess::check_scratch(int64_t deleted_bytes) {
  const int64_t limit = std::min(jury_.limits_.output_bytes, most_scratch_bytes);
  if (excess_.empty() && bytes_under(folder_) > limit - deleted_bytes)
    excess_ = fmt::format("its files took more than its limit of {}", format_memory(limit >> 10));
}

void JuryProcess::hold_to_limits() {
  if (since_look_.elapsed_ns() < jury_look_interval_ns) return;
  const ProcessGroup::Holdings held = ProcessGroup(pid()).holdings(folder_);
  if (const int64_t limit_kb = jury_.limits_.memory_bytes >> 10; held.memory_kb > limit_kb)
    excess_ = fmt::format("it used more than its limit of {} of memory", format_memory(limit_kb));
  check_scratch(held.deleted_bytes);
  if (!excess_.empty()) kill(-pid(), SIGKILL);
  since_look_ = Stopwatch();
}

std::string JuryProcess::trouble_of(const ExitStatus& status, int64_t waited_ns) const {
  const Limits& limits = jury_.limits_;
  if (!excess_.empty()) return excess_;
  const bool is_killed = status.signal == SIGKILL || status.signal == SIGXCPU;
  if (is_killed && waited_ns > limits.time_ns / 2)
    return fmt::format("it did not end within its limit of {}", format_time(limits.time_ns));
  if (status.signal == SIGXFSZ)
    return fmt::format("it wrote more than its limit of {}", format_memory(limits.output_bytes >> 10));
  for (const fs::path& file : needed_files_)
    if (std::error_code unreachable; !fs::exists(file, unreachable))
      return fmt::format("{} does not exist any more", display_path(file));
  const bool died = status.code >= died_in_interpreter && status.code <= died_in_interpreter + 2;
  return jury_.command_.language && died ? "it died in its interpreter" : "";
}

JuryRun JuryProcess::wait() {
  // The looks are counted, and not the clock, since the program pauses while pond is suspended.
  int64_t waited_ns = 0;
  for (pollfd end{end_signal_.get(), POLLIN, 0};
       waited_ns <= patience_ns() && poll(&end, 1, jury_look_interval_ms) <= 0;
       waited_ns += jury_look_interval_ns) {
    throw_if_interrupted();
    hold_to_limits();
  }
  const ExitStatus status = child_->finish();
  check_scratch(0);
  JuryRun run{status, trouble_of(status, waited_ns), TestText(std::move(out_)), TestText(std::move(err_))};
  run.err = start_and_end_of(run.whole_err.bytes());
  run.complaint = complaint_in(run.err, jury_.command_);
  return run;
}

}  // namespace pond
