#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/print/generated.hpp"

namespace pond {
namespace {

class ProbeCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("SRC", request_.spec, source_help);
    declare_flags(options, request_.source);
    options.text("--case", "NAME", plan_.case_name, "The case to time, in place of the first");
    options.integer("--seed", plan_.seed, 0, INT64_MAX, "Make the inputs from this seed");
    options.time("--budget", plan_.budget_ns,
                 "Stop timing after this long (600ms); there is always one call");
    options.text("-o,--output", "FILE", request_.output, "Write it here, and not to stdout");
    declare_flags(options, request_.file);
  }

  Outcome run(Workspace& workspace) override {
    return verbatim(present(generate_probe(workspace, request_, plan_), generated_text, generated_json));
  }

 private:
  GenerateRequest request_;
  ProbePlan plan_;
};

const Registration<ProbeCommand> probe_registration(
    {"probe", Group::online, "Make a program that times a source, for the judge's custom-test page",
     "pond probe mmmf4k/ring16 --case n1024 -o probe.cpp"});

}  // namespace
}  // namespace pond
