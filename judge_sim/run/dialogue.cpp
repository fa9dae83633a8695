#include "judge_sim/run/dialogue.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "judge_sim/check/checker.hpp"
#include "judge_sim/run/supervisor.hpp"
#include "model/notation.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr int64_t look_interval_ns = 20'000'000;
constexpr int looks_to_prove_deadlock = 3;

// An interactor that writes its refusal and exits may be overtaken by a solution that crashes on reading it.
// It still counts as first if it ends within this much CPU time, without being told of the crash.
constexpr int64_t tie_ns = 50'000'000;

constexpr size_t shown_line_bytes = 200;

// As Kattis and DOMjudge make them. It is also the most that Linux gives a user by default.
constexpr int dialogue_pipe_bytes = 1 << 20;

// Both programs' lines, in the order in which pond passed them on.
class Transcript {
 public:
  explicit Transcript(size_t most_bytes) : most_bytes_(most_bytes) {}

  void add(std::string_view speaker, std::string_view bytes) {
    while (!bytes.empty() && text_.size() < most_bytes_) {
      if (is_within_line() && speaker != speaker_) text_ += '\n';
      if (!is_within_line()) text_ += speaker_ = speaker;
      const size_t length = std::min(bytes.find('\n'), bytes.size() - 1) + 1;
      text_ += bytes.substr(0, length);
      bytes.remove_prefix(length);
    }
  }

  std::string take() { return std::move(text_); }

 private:
  bool is_within_line() const { return !text_.empty() && !text_.ends_with('\n'); }

  size_t most_bytes_;
  std::string text_;
  std::string_view speaker_;
};

// One direction of the dialogue: a plain pipe or, where it is recorded, two pipes with pond between them.
class Channel {
 public:
  explicit Channel(bool relayed) {
    fcntl(pipe_.write_end.get(), F_SETPIPE_SZ, dialogue_pipe_bytes);
    if (relayed) fcntl(relay_.emplace().write_end.get(), F_SETFL, O_NONBLOCK);
  }

  int speakers_end() const { return pipe_.write_end.get(); }
  int listeners_end() const { return (relay_ ? *relay_ : pipe_).read_end.get(); }

  // The listener gets the end of its input, after what has been said.
  void speaker_has_ended() { pipe_.write_end = Fd(); }

  // What is said from now on is dropped, so that the speaker neither blocks nor gets SIGPIPE.
  void listener_has_ended() {
    relay_.reset();
    pending_.clear();
    drops_ = true;
  }

  // What must be ready before step() can do anything.
  pollfd need() const {
    if (!pending_.empty()) return {relay_->write_end.get(), POLLOUT, 0};
    return {(relay_ || drops_) && !exhausted_ ? pipe_.read_end.get() : -1, POLLIN, 0};
  }

  // Returns the bytes that it took from the speaker.
  std::string step() {
    std::string taken;
    if (pending_.empty()) {
      char block[1 << 16];
      const ssize_t count = read(pipe_.read_end.get(), block, sizeof block);
      taken.assign(block, std::max<ssize_t>(count, 0));
      exhausted_ = count == 0;
      if (!relay_) return taken;
      if (exhausted_) relay_->write_end = Fd();
      pending_ = taken;
    }
    if (!pending_.empty())
      pending_.erase(0,
                     std::max<ssize_t>(write(relay_->write_end.get(), pending_.data(), pending_.size()), 0));
    return taken;
  }

 private:
  Pipe pipe_;
  std::optional<Pipe> relay_;
  std::string pending_;
  bool drops_ = false;
  bool exhausted_ = false;
};

std::string describe_stall(Activity solution, Activity interactor) {
  if (solution == Activity::reading && interactor == Activity::reading)
    return "deadlock: the solution and the interactor were both waiting to read. Flush stdout after each "
           "line, with fflush(stdout) or std::endl, and read no further than the reply";
  if (solution == Activity::writing && interactor == Activity::writing)
    return "deadlock: the solution and the interactor were both waiting to write, with both pipes full. "
           "Flush stdout and read the replies before writing more";
  if (interactor != Activity::reading) return "the solution waited past the time limit";
  return "the solution was idle past the time limit, while the interactor was waiting to read. Flush stdout "
         "after each line, with fflush(stdout) or std::endl";
}

class Conversation {
 public:
  Conversation(const Program& program, Fixture& fixture, const RunPlan& plan)
      : plan_(plan),
        relayed_(plan.mode == protocol::Mode::checked || plan.mode == protocol::Mode::instrumented),
        interactor_(fixture.start_interactor(questions_.listeners_end(), replies_.speakers_end())),
        solution_(program, plan, {.input = replies_.listeners_end()},
                  {.waits_to_start = plan.on_start != nullptr, .output = questions_.speakers_end()}) {}

  Execution run() {
    const Event event = wait_for_solution();
    Execution execution = solution_.finish(event);
    execution.time_ns = std::max<int64_t>(execution.cpu_ns, 1);
    execution.lost_ns = 0;
    replies_.listener_has_ended();
    if (!dialogue_.judgement) hear_out_interactor(execution.ended_well());
    if (dialogue_.refused_first) execution.stopped_for = Execution::Stop::refusal;
    if (relayed_) execution.output = Mapping(said_, Mapping::Access::read);
    dialogue_.transcript = transcript_.take();
    execution.dialogue = std::move(dialogue_);
    return execution;
  }

 private:
  using Event = Supervisor::Event;
  using Needs = std::array<pollfd, 3>;

  Needs needs() const {
    return {questions_.need(), replies_.need(),
            pollfd{dialogue_.judgement ? -1 : interactor_->process().end_signal(), POLLIN, 0}};
  }

  // Passes on what is ready. Returns whether the interactor has ended.
  bool serve(const Needs& ready) {
    if (ready[0].revents != 0) {
      const std::string question = questions_.step();
      if (relayed_) transcript_.add("solution:   ", question);
      said_bytes_ += static_cast<int64_t>(question.size());
      if (relayed_ && said_bytes_ <= plan_.limits.output_bytes) said_.write_all(question, "the dialogue");
    }
    if (ready[1].revents != 0) {
      const std::string reply = replies_.step();
      if (relayed_) transcript_.add("interactor: ", reply);
    }
    return ready[2].revents != 0;
  }

  void take_judgement() {
    dialogue_.judgement = interactor_->finish();
    replies_.speaker_has_ended();
    questions_.listener_has_ended();
  }

  bool is_refused() const {
    return dialogue_.judgement->verdict != Verdict::accepted && dialogue_.judgement->share == 0;
  }

  Event wait_for_solution() {
    if (plan_.on_start) {
      if (const Event event = solution_.wait_until_ready(); !solution_.is_ready(event)) return event;
      plan_.on_start(solution_.pid());
      solution_.go();
    }
    for (Stopwatch since_look;;) {
      Needs ready = needs();
      const Event event =
          solution_.nap(std::max<int64_t>(look_interval_ns - since_look.elapsed_ns(), 0), ready);
      if (serve(ready)) {
        take_judgement();
        dialogue_.refused_first = is_refused();
        if (dialogue_.refused_first && event == Event::none) return solution_.stop(Event::out_of_time);
      }
      if (event != Event::none) return event;
      if (since_look.elapsed_ns() < look_interval_ns) continue;
      since_look = Stopwatch();
      if (const Event excess = look(ready); excess != Event::none) return excess;
    }
  }

  // Holds the solution to its limits. It may wait for the interactor as long as that is busy; any other wait
  // counts against its time limit.
  Event look(const Needs& ready) {
    if (!dialogue_.judgement) interactor_->process().hold_to_limits();
    const int64_t cpu_before = std::exchange(cpu_ns_, solution_.cpu_ns());
    if (cpu_ns_ > solution_.allowed_ns()) return solution_.stop(Event::out_of_time);
    const Activity own = solution_.process().activity();
    const bool relaying = ready[0].revents != 0 || ready[1].revents != 0;
    const bool is_still = cpu_ns_ == cpu_before && !relaying;
    still_looks_ = is_still ? still_looks_ + 1 : 0;
    const bool talks = own == Activity::reading || own == Activity::writing;
    if (own == Activity::running || (talks && !is_still)) return solution_.check_memory();

    const Activity other =
        dialogue_.judgement ? Activity::waiting : ProcessGroup(interactor_->process().pid()).activity();
    if (own != Activity::sleeping && (other == Activity::running || other == Activity::sleeping)) {
      still_looks_ = 0;
      awaited_ns_ += look_interval_ns;
      if (awaited_ns_ > interactor_->process().patience_ns())
        throw ToolError("there is no verdict: the interactor kept the solution waiting for {}",
                        format_time(awaited_ns_));
      return Event::none;
    }
    idle_ns_ += look_interval_ns;
    const bool deadlocked = talks && own == other && still_looks_ >= looks_to_prove_deadlock;
    if (!deadlocked && cpu_ns_ + idle_ns_ <= solution_.allowed_ns() + look_interval_ns)
      return solution_.check_memory();
    dialogue_.stall = describe_stall(own, other);
    return solution_.stop(Event::out_of_time);
  }

  // Serves the pipes until the interactor ends, or until `gives_up` says so at a quiet moment.
  template <class GivesUp>
  bool serve_interactor(const GivesUp& gives_up) {
    constexpr int quiet_ms = 2;
    while (true) {
      throw_if_interrupted();
      interactor_->process().hold_to_limits();
      Needs ready = needs();
      const bool quiet = poll(ready.data(), ready.size(), quiet_ms) == 0;
      if (serve(ready)) return true;
      if (gives_up(quiet)) return false;
    }
  }

  void hear_out_interactor(bool solution_ended_well) {
    const Stopwatch watch;
    const auto is_overdue = [&](bool) { return watch.elapsed_ns() > interactor_->process().patience_ns(); };
    if (solution_ended_well) {
      questions_.speaker_has_ended();
      if (!serve_interactor(is_overdue))
        throw ToolError("there is no verdict: the interactor did not end within {} of the solution",
                        format_time(watch.elapsed_ns()));
      take_judgement();
      return;
    }
    const ProcessGroup group(interactor_->process().pid());
    const int64_t cpu_before = group.cpu_ns();
    // A process that has just ended is not running either.
    int quiet_looks = 0;
    const auto is_behind = [&](bool quiet) {
      quiet_looks = quiet && group.activity() != Activity::running ? quiet_looks + 1 : 0;
      return quiet_looks > 1 || group.cpu_ns() - cpu_before > tie_ns;
    };
    if (!serve_interactor(is_behind)) return;
    take_judgement();
    dialogue_.refused_first = is_refused();
  }

  const RunPlan& plan_;
  bool relayed_;  // a timed run is not, so that it goes at the speed of plain pipes
  Channel questions_{relayed_};
  Channel replies_{relayed_};
  std::unique_ptr<Interaction> interactor_;
  Supervisor solution_;
  Transcript transcript_{static_cast<size_t>(plan_.limits.output_bytes)};
  Fd said_ = Fd::in_memory("stdout");
  int64_t said_bytes_ = 0;
  Dialogue dialogue_;
  int64_t cpu_ns_ = 0;
  int64_t idle_ns_ = 0;
  int64_t awaited_ns_ = 0;
  int still_looks_ = 0;
};

}  // namespace

Execution execute_dialogue(const Program& program, Fixture& fixture, const RunPlan& plan) {
  return Conversation(program, fixture, plan).run();
}

std::string end_of_transcript(std::string_view transcript) {
  constexpr size_t shown_lines = 6;
  const auto lines = lines_of(transcript);
  std::string text;
  for (size_t i = lines.size() - std::min(lines.size(), shown_lines); i < lines.size(); ++i)
    text += shortened(lines[i], shown_line_bytes) + "\n";
  return text;
}

void log_transcript(std::string_view transcript) {
  constexpr size_t lines_at_each_end = 500;
  const auto lines = lines_of(transcript);
  for (size_t i = 0; i < lines.size(); ++i) {
    if (i < lines_at_each_end || i + lines_at_each_end >= lines.size())
      log::debug("{}", shortened(lines[i], shown_line_bytes));
    else if (i == lines_at_each_end)
      log::debug("... {} ...", counted(lines.size() - 2 * lines_at_each_end, "more line"));
  }
}

}  // namespace pond
