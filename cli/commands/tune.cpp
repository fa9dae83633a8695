#include "workflow/measure/tune/tune.hpp"

#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/print/ratio.hpp"
#include "cli/print/tuned.hpp"

namespace pond {
namespace {

class TuneCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("SRC", request_.spec,
                     "The default. -D K=1,2,4 sweeps a knob, in place of problem.toml's sweep");
    declare_flags(options, request_.source);
    declare_flags(options, request_.conditions);
    declare_flags(options, request_.measuring,
                  "Search only part of the space if all of it takes longer (9min)");
    options.text("--save", "NAME", request_.save_as, "Add the winner to problem.toml as this variant");
  }

  Outcome run(Workspace& workspace) override {
    const Tuned tuned = tune_source(workspace, request_);
    if (tuned.result.interrupted) return present_interrupted(tuned_text(tuned), tuned_json(tuned));
    const ExitCode failure = tuned.result.lost.empty() ? ExitCode::found_fault : ExitCode::tool_failed;
    return present(tuned, tuned_text, tuned_json, tuned.result.best ? ExitCode::done : failure);
  }

 private:
  TuneRequest request_;
};

const Registration<TuneCommand> tune_registration(
    {"tune", Group::measure, "Sweep knobs, and confirm the winner against the default",
     "pond tune mmmf4k/ring16 -D rows=2,3 -D unroll=8,16,32 --budget 2min"});

}  // namespace
}  // namespace pond
