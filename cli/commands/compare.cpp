#include "workflow/measure/compare.hpp"

#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/print/compared.hpp"
#include "cli/print/ratio.hpp"

namespace pond {
namespace {

class CompareCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("A", request_.specs[0], "The baseline: any SRC");
    options.argument("B", request_.specs[1], "The source that the result is said of");
    declare_flags(options, request_.source);
    declare_flags(options, request_.conditions);
    declare_flags(options, request_.measuring);
    options.flag("--unchecked", request_.unchecked,
                 "Time them even if their output is wrong; nothing is ranked or decided");
  }

  Outcome run(Workspace& workspace) override {
    const ComparedSources result = compare_sources(workspace, request_);
    if (result.compared.interrupted) return present_interrupted(compared_text(result), compared_json(result));
    return present(result, compared_text, compared_json,
                   result.compared.failed() ? ExitCode::found_fault : ExitCode::done);
  }

 private:
  CompareRequest request_;
};

const Registration<CompareCommand> compare_registration(
    {"compare", Group::measure, "Time two sources in pairs, and compare their outputs",
     "pond compare mmmf4k/ring16 mmmf4k/ring16:unroll=32"});

}  // namespace
}  // namespace pond
