#include "workflow/setup/listen.hpp"

#include <fmt/format.h>

#include "cli/command.hpp"
#include "remote/listener.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr int64_t usual_companion_port = 10043;  // one of those that the extension always tries

std::string received_text(const ReceivedProblem& problem) {
  const std::string folder = display_path(problem.folder);
  if (!problem.is_new) return printable(fmt::format("{} is there already, and is left as it is\n", folder));
  return printable(fmt::format("Made {} with {}: pond judge FILE -p {}\n", folder,
                               counted(problem.tests, "test"), problem.id));
}

Json received_json(const ReceivedProblem& problem) {
  return Json::object({{"id", problem.id},
                       {"title", problem.title},
                       {"folder", problem.folder.string()},
                       {"tests", problem.tests},
                       {"new", problem.is_new}});
}

class ListenCommand : public Command {
 public:
  void declare(Options& options) override {
    options.integer("--port", port_, 0, 65535,
                    "The port on loopback (10043 by default; 0 for any that is free)");
  }

  Outcome run(Workspace& workspace) override {
    const remote::Listener listener(
        static_cast<int>(port_.value_or(usual_companion_port)), [&](std::string_view message) {
          const ReceivedProblem problem = receive_problem(workspace, message);
          print(wants_json ? received_json(problem).dump(-1) + "\n" : received_text(problem));
        });
    log::info("listening on 127.0.0.1:{}; press Competitive Companion's button, or Ctrl-C to stop",
              listener.port());
    for (;;) sleep_for(std::chrono::seconds(1));
  }

  bool prints_an_object_a_line() const override { return true; }

 private:
  std::optional<int64_t> port_;
};

const Registration<ListenCommand> listen_registration(
    {"listen", Group::setup, "Make problem folders from the browser extension Competitive Companion",
     "pond listen"});

}  // namespace
}  // namespace pond
