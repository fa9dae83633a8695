#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/judging.hpp"

namespace pond {
namespace {

class JudgeCommand : public Command {
 public:
  void declare(Options& options) override {
    declare_flags(options, request_);
    options.integer("--seeds", request_.seeds, 1, 10'000,
                    "Judge this many different inputs, once each, and report the margin");
    options.flag("--sanitize", request_.sanitize, sanitize_help);
    options.flag("--fail-fast", request_.fail_fast, fail_fast_help);
    declare_flags(options, request_.runner_choice);
  }

  Outcome run(Workspace& workspace) override {
    return judge_with_rows(workspace, source_to_judge(workspace, request_), request_, wants_json);
  }

 private:
  JudgeRequest request_;
};

const Registration<JudgeCommand> judge_registration(
    {"judge", Group::measure, "Compile, run and check a source as the judge would, and record it",
     "pond judge mmmf4k/ring16 -D unroll=16 -m \"deeper unrolling\""});

}  // namespace
}  // namespace pond
