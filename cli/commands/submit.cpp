#include "workflow/online/submit.hpp"

#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/print/nodes.hpp"
#include "cli/print/spikes.hpp"
#include "cli/print/submissions.hpp"
#include "cli/prompt.hpp"
#include "model/notation.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

std::string submitted_text(const Submitted& submitted) {
  const Submission& entry = submitted.submission;
  return fmt::format("{}\n{}: {} is {}, {}\n{}", online_cases_table(entry.cases),
                     online_result_text(entry.result), node_name(submitted.node), format_ref(entry.ref),
                     submitted.link, spike_notice(entry.result, submitted.without_spikes));
}

Json submitted_json(const Submitted& submitted) {
  return submission_json(submitted.submission)
      .set("node", submitted.node)
      .set("sent", submitted.sent)
      .set("without_spikes", spike_free_json(submitted.without_spikes));
}

ExitCode exit_code_for(const Submitted& submitted) {
  if (submitted.submission.result.accepted()) return ExitCode::done;
  return submitted.judge_failed ? ExitCode::tool_failed : ExitCode::found_fault;
}

std::string plan_text(const lineage::Intent& plan) {
  return fmt::format("Would send {}. The code would become public.\n", describe_plan(plan));
}

Json plan_json(const lineage::Intent& plan) {
  return Json::object({{"node", plan.node ? Json(plan.node) : Json()},
                       {"sent", false},
                       {"site", plan.site},
                       {"site_problem", plan.site_problem},
                       {"language", plan.language},
                       {"characters", characters_in(plan.bytes)}});
}

class SubmitCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("SRC", request_.spec, "What to submit");
    declare_flags(options, request_.source);
    declare_flags(options, request_.file);
    options.flag("-y,--yes", yes_, "Do not ask first");
    options.flag("--dry-run", dry_run_, "Make the checks here, and send nothing");
    options.flag("--force", request_.force, "Submit it although it has no accepted run here");
    options.flag("--again", request_.again, "Submit it although this account already has");
    options.flag("--anonymous", request_.anonymous, "Submit it without an account (Library Checker)");
    options.time("--wait", request_.wait_ns, "How long to wait for the verdict (10min by default)");
    declare_flags(options, request_.site);
  }

  Outcome run(Workspace& workspace) override {
    if (dry_run_) return present(plan_submission(workspace, request_), plan_text, plan_json);
    if (!yes_) request_.confirm = ask;
    Submitted submitted = submit(workspace, request_);
    const ExitCode code = exit_code_for(submitted);
    return present(std::move(submitted), submitted_text, submitted_json, code);
  }

 private:
  SubmitRequest request_;
  bool yes_ = false;
  bool dry_run_ = false;
};

const Registration<SubmitCommand> submit_registration(
    {"submit", Group::online, "Send a source to the online judge, and wait for its verdict",
     "pond submit mmmf4k/ring16"});

}  // namespace
}  // namespace pond
