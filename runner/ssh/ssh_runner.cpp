#include "runner/ssh/ssh_runner.hpp"

#include <algorithm>
#include <cctype>
#include <chrono>
#include <cstdlib>
#include <vector>

#include "judge_sim/check/test_text.hpp"
#include "runner/job_file.hpp"
#include "runner/ssh/channel.hpp"
#include "runner/ssh/packed_job.hpp"
#include "runner/ssh/packer.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"
#include "support/process.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr std::chrono::seconds greeting_patience(60);
constexpr std::chrono::seconds stopping_patience(10);

bool is_plain_word(std::string_view word, std::string_view punctuation) {
  const auto is_plain = [&](unsigned char c) {
    return std::isalnum(c) || c >= 0x80 || punctuation.find(static_cast<char>(c)) != std::string_view::npos;
  };
  return !word.starts_with('-') && std::ranges::all_of(word, is_plain);
}

// The host may reach a shell through a ProxyCommand, and the command always does, so both are plain words.
std::vector<std::string> ssh_command(const std::string& host) {
  if (!is_plain_word(host, "._-+@:/%[]") || host.find("@-") != std::string::npos ||
      host.find("/-") != std::string::npos)
    throw InputError("--on takes a host as ssh names it, such as quiet or me@10.0.0.2, not '{}'", host);
  const char* asked = std::getenv("POND_REMOTE_PATH");
  const std::string pond = asked && *asked ? asked : "pond";
  if (!is_plain_word(pond, "._-+/~"))
    throw InputError("POND_REMOTE_PATH takes a path without spaces or quotes, not '{}'", pond);
  // A host's entry may be meant for logging in: with a terminal, a command of its own, or forwarded ports.
  // pond kills its ssh, so that must not be the master of the user's other connections. It still uses theirs.
  return {"ssh",
          "-T",
          "-oControlMaster=no",
          "-oRemoteCommand=none",
          "-oClearAllForwardings=yes",
          "-oConnectTimeout=20",
          "-oServerAliveInterval=10",
          "--",
          host,
          pond,
          "worker"};
}

// ssh, with pipes to the command that it runs.
class SshProcess {
 public:
  explicit SshProcess(const std::string& host)
      : child_({.arguments = ssh_command(host),
                .descriptors = {to_.read_end.get(), from_.write_end.get(), errors_.get()}}) {
    to_.read_end = Fd();
    from_.write_end = Fd();
  }
  SshProcess(const SshProcess&) = delete;
  SshProcess& operator=(const SshProcess&) = delete;
  ~SshProcess() { finish(std::chrono::seconds(1)); }

  Channel channel() const { return {from_.read_end.get(), to_.write_end.get()}; }

  void end_input() { to_.write_end = Fd(); }

  // Gives the worker time to stop what it has started.
  ExitStatus finish(std::chrono::seconds patience = stopping_patience) {
    end_input();
    const Uninterrupted shield;
    for (const Stopwatch watch;
         !child_.has_ended() && std::chrono::nanoseconds(watch.elapsed_ns()) < patience;)
      sleep_for(std::chrono::milliseconds(2));
    return child_.finish();
  }

  // The cause comes last, after any banner.
  std::string last_words() const {
    constexpr size_t most_lines = 5;
    const Mapping errors(errors_, Mapping::Access::read);
    const auto lines = lines_of(trim(errors.bytes()));
    std::string words;
    for (size_t i = lines.size() - std::min(lines.size(), most_lines); i < lines.size(); ++i)
      words += "\n" + shortened(lines[i], 300);
    return words;
  }

 private:
  Pipe to_;
  Pipe from_;
  Fd errors_ = Fd::in_memory("ssh");
  Child child_;
};

class SshRunner : public Runner {
 public:
  SshRunner(const std::string& host, CaseListener on_case)
      : host_(host), on_case_(std::move(on_case)), ssh_(host), channel_(ssh_.channel()) {
    log::progress("connecting to " + host_);
    try {
      read_greeting();
    } catch (const Hangup&) {
      throw_no_worker();
    }
  }

  size_t batch_size() const override { return batch_size_; }

  void run(const std::vector<Job>& jobs, const Report& report) override {
    try {
      for (size_t i = 0; i < jobs.size(); ++i) report(i, perform(jobs[i]));
    } catch (const Hangup&) {
      throw_if_interrupted();
      const ExitStatus status = ssh_.finish();
      throw ToolError("the connection to {} ended before the job did (ssh: {}){}", host_, status.describe(),
                      ssh_.last_words());
    }
  }

 private:
  void read_greeting() {
    channel_.set_patience(greeting_patience);
    std::string line;
    while (!line.starts_with(worker_greeting)) line = channel_.read_line();
    channel_.set_patience(std::nullopt);
    const auto words = words_of(std::string_view(line).substr(worker_greeting.size()));
    if (words.size() != 2 || words[0] != job_format())
      throw ToolError("the pond on {} is older or newer than this one; install the same version there",
                      host_);
    batch_size_ = parse_number<size_t>(words[1]).value_or(1);
  }

  [[noreturn]] void throw_no_worker() {
    // The exit codes of ssh itself, of a shell, and of a pond that has no such command.
    constexpr int ssh_failed = 255;
    constexpr int not_found = 127;
    constexpr int bad_usage = 2;
    const ExitStatus status = ssh_.finish();
    const std::string said = ssh_.last_words();
    if (status.code == ssh_failed) throw ToolError("cannot reach {} over ssh{}", host_, said);
    if (status.code == not_found)
      throw ToolError("{} has no pond that runs; install it there, or give its path in POND_REMOTE_PATH{}",
                      host_, said);
    if (status.code == bad_usage)
      throw ToolError("the pond on {} is older than this one; install the same version there{}", host_, said);
    throw ToolError("pond did not answer on {} (ssh: {}){}", host_, status.describe(), said);
  }

  Json receive() {
    const Json message = channel_.receive();
    if (!message.has("error")) return message;
    std::string error = *message.strict()["error"].text();
    for (const auto& [digest, file] : packer_.files())
      if (const size_t at = error.find(digest); at != std::string::npos)
        error.insert(at + digest.size(), fmt::format(" (the copy of {})", display_path(file.path)));
    if (*message.strict()["bad_input"].boolean()) throw InputError("on {}: {}", host_, error);
    throw ToolError("on {}: {}", host_, error);
  }

  void send_bytes(std::string_view bytes) const {
    channel_.send(Json::object({{"bytes", bytes.size()}}));
    channel_.write(bytes);
  }

  void send(const Job& job) {
    channel_.send(Json::object({{"packed", to_json(packer_.pack(job))}}));
    const std::vector<Json> wanted = receive().strict()["wanted"].items();
    log::debug("sending {} to {}", counted(wanted.size(), "file"), host_);
    for (size_t i = 0; i < wanted.size(); ++i) {
      log::progress(fmt::format("sending file {} of {} to {}", i + 1, wanted.size(), host_));
      send_bytes(packer_.bytes_of(*wanted[i].text()).bytes());
    }
  }

  JobResult await_result() {
    while (true) {
      const Json message = receive();
      if (!message.has("case")) return result_from_json(message["result"]);
      const JudgeResult judging = result_from_json(message["case"]).judged;
      if (on_case_) on_case_(judging, judging.cases.at(0));
    }
  }

  JobResult perform(const Job& job) {
    send(job);
    const bool of_sweep = job.task == Task::build || job.compare_plan.rounds;  // which shows its own progress
    if (!of_sweep) log::progress("measuring on " + host_);
    try {
      JobResult result = await_result();
      if (result.compared.interrupted) throw ToolError("pond was stopped by a signal on {}", host_);
      return result;
    } catch (const Interrupted&) {
      if (job.task != Task::compare) throw;
      // The worker stops too, and tells what it has measured so far.
      const Uninterrupted shield;
      ssh_.end_input();
      channel_.set_patience(stopping_patience);
      return await_result();
    }
  }

  std::string host_;
  CaseListener on_case_;
  SshProcess ssh_;
  Channel channel_;
  Packer packer_;
  size_t batch_size_ = 1;
};

}  // namespace

std::unique_ptr<Runner> make_ssh_runner(const std::string& host, const CaseListener& on_case) {
  return std::make_unique<SshRunner>(host, on_case);
}

}  // namespace pond
