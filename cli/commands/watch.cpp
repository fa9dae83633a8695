#include "workflow/measure/watch.hpp"

#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/judging.hpp"
#include "cli/trying.hpp"
#include "support/error.hpp"

namespace pond {
namespace {

class WatchCommand : public Command {
 public:
  void declare(Options& options) override {
    declare_flags(options, request_);
    options.flag("--try", tries_, "Do `pond try` at each save, and not `pond judge`");
    options.flag("--fail-fast", request_.judging.fail_fast, fail_fast_help);
  }

  Outcome run(Workspace& workspace) override {
    const Measuring& measuring = request_.measuring;
    if (!tries_ &&
        (!request_.against.empty() || measuring.budget_ns || measuring.objective || measuring.as_linked))
      throw InputError("--against, --budget, --objective and --as-linked need --try");
    const JudgeRequest judging = request_.for_judging();
    const auto work = [&](const Source& source) {
      show(tries_ ? try_with_rows(workspace, source, request_, wants_json)
                  : judge_with_rows(workspace, source, judging, wants_json));
    };
    watch(workspace, judging, {work, [&](const std::exception& error) { show(outcome_of(error)); }});
  }

  bool prints_an_object_a_line() const override { return true; }

 private:
  void show(const Outcome& outcome) const {
    print((wants_json ? outcome.json().dump(-1) : outcome.safe_text()) + "\n");
  }

  TryRequest request_;
  bool tries_ = false;
};

const Registration<WatchCommand> watch_registration({"watch", Group::measure,
                                                     "Judge or try a source at each save",
                                                     "pond watch main.cpp --try"});

}  // namespace
}  // namespace pond
