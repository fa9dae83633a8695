#include "runner/ssh/worker.hpp"

#include <poll.h>
#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "runner/job_file.hpp"
#include "runner/local_runner.hpp"
#include "runner/ssh/channel.hpp"
#include "runner/ssh/received_files.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"

namespace pond {
namespace {

// sshd sends no signal to a command without a terminal; it only closes its input.
void interrupt_when_input_ends() {
  std::thread([main_thread = pthread_self()] {
    pollfd input{STDIN_FILENO, POLLRDHUP, 0};
    TEMP_FAILURE_RETRY(poll(&input, 1, -1));
    pthread_kill(main_thread, SIGINT);
  }).detach();
}

class JobServer {
 public:
  explicit JobServer(const Workspace& workspace)
      : runner_(workspace, [this](const JudgeResult& judging, const CaseResult& ended) {
          JobResult so_far{.judged = judging};
          so_far.judged.cases = {ended};
          reply(Json::object({{"case", to_json(so_far)}}));
        }) {}

  [[noreturn]] void serve() {
    channel_.write(fmt::format("\n{}{} {}\n", worker_greeting, job_format(), runner_.batch_size()));
    while (true) {
      const Json request = channel_.receive();
      try {
        const JobResult result = runner_.perform(fetch(packed_job_from_json(request["packed"])));
        if (!result.compared.interrupted) throw_if_interrupted();  // a job that was cut short has no verdict
        const Uninterrupted shield;
        reply(Json::object({{"result", to_json(result)}}));
      } catch (const InputError& error) {
        reply(Json::object({{"error", error.what()}, {"bad_input", true}}));
      } catch (const std::runtime_error& error) {
        reply(Json::object({{"error", error.what()}, {"bad_input", false}}));
      }
    }
  }

 private:
  Job fetch(const PackedJob& packed) {
    const ReceivedFiles& received = received_ ? *received_ : received_.emplace();
    std::vector<std::string> wanted;
    for (const auto& digest : packed.digests())
      if (!received.has(digest)) wanted.push_back(digest);
    channel_.send(Json::object({{"wanted", wanted}}));

    // Even after a failure, such as a full disk, all must be read before the sender will listen.
    std::string failure;
    for (const auto& digest : wanted) {
      const std::string bytes = channel_.read_bytes(*channel_.receive().strict()["bytes"].integer());
      try {
        received.add(digest, bytes);
      } catch (const std::runtime_error& error) {
        failure = error.what();
      }
    }
    if (!failure.empty()) throw ToolError("{}", failure);
    tree_ = received.tree_of(packed);
    return received.unpack(packed);
  }

  // Without the tree's own folder, a path in a message is the one that the sender knows.
  void reply(const Json& message) const {
    std::string line = message.dump(-1) + "\n";
    for (size_t at = 0; !tree_.empty() && (at = line.find(tree_, at)) != std::string::npos;)
      line.erase(at, tree_.size());
    channel_.write(line);
  }

  Channel channel_{STDIN_FILENO, STDOUT_FILENO};
  LocalRunner runner_;
  std::optional<ReceivedFiles> received_;  // opened by the first job, so that its failure can be told
  std::string tree_;
};

}  // namespace

void serve_jobs(const Workspace& workspace) {
  fs::current_path("/proc");  // no file is under it, so messages give every path in full
  interrupt_when_input_ends();
  try {
    JobServer(workspace).serve();
  } catch (const Hangup&) {
    return;
  } catch (const Interrupted&) {
    return;
  }
}

}  // namespace pond
