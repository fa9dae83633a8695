#include <algorithm>
#include <utility>

#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/print/inspected.hpp"
#include "cli/print/inspected_short.hpp"
#include "support/error.hpp"

namespace pond {
namespace {

class InspectCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("SRC", request_.specs[0], source_help);
    options.optional_argument("B", request_.specs[1],
                              "A second source, to show where the two differ and why");
    declare_flags(options, request_.source);
    declare_flags(options, request_.conditions);
    options.flag("--lint", request_.lint_only, "Only check the inline assembly; run nothing");
    options.flag("--cache", request_.cache, "Count the misses in every level of the caches, which is slow");
    options.flag("--counts", counts_, "Count passes and misses with valgrind, however long that takes");
    options.flag("--no-counts", no_counts_, "Do not run valgrind");
    options.flag("--short", short_, "Only the first screen, or JSON that fits 3 KB");
    options.integer("--loops", request_.loops, 1, 100, "How many of the hottest loops to report (6)");
    options.flag("--full", full_, "List every instruction of every reported loop");
    options.time("--budget", request_.budget_ns, "The most to spend on runs (3s, or 10s for two sources)");
  }

  Outcome run(Workspace& workspace) override {
    if (no_counts_ && (counts_ || request_.cache))
      throw InputError("--no-counts rules out --counts and --cache");
    if (short_ && full_) throw InputError("give --short or --full, not both");
    if (counts_ || no_counts_) request_.counting = counts_ ? Counting::always : Counting::never;
    Detail detail = full_ ? Detail::full : Detail::usual;
    if (short_) detail = Detail::first_screen;
    const auto code = [](bool fault) { return fault ? ExitCode::found_fault : ExitCode::done; };
    if (request_.specs[1].empty()) {
      Inspection found = inspect_source(workspace, request_);
      const bool fault = found.found_fault();
      const auto text = [detail](const Inspection& shown) { return inspection_text(shown, detail); };
      return present(std::move(found), text, short_ ? short_inspection_json : inspection_json, code(fault));
    }
    PairInspection found = inspect_pair(workspace, request_);
    const bool fault = std::ranges::any_of(found.sides, &Inspection::found_fault);
    const auto text = [detail](const PairInspection& shown) { return pair_inspection_text(shown, detail); };
    return present(std::move(found), text, short_ ? short_pair_json : pair_inspection_json, code(fault));
  }

 private:
  InspectRequest request_;
  bool full_ = false;
  bool short_ = false;
  bool counts_ = false;
  bool no_counts_ = false;
};

const Registration<InspectCommand> inspect_registration(
    {"inspect", Group::measure, "Show where the time goes and what to do next, and check inline assembly",
     "pond inspect mmmf4k/ring16 --case n1024 --cache"});

}  // namespace
}  // namespace pond
