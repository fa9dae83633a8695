#include "workflow/online/submit.hpp"

#include "history/clearance.hpp"
#include "history/naming.hpp"
#include "history/online_problems.hpp"
#include "remote/judges.hpp"
#include "support/json.hpp"
#include "support/log.hpp"
#include "support/text.hpp"
#include "workflow/online/delivery.hpp"
#include "workspace/write_guard.hpp"

namespace pond {
namespace {

constexpr std::chrono::nanoseconds usual_patience = std::chrono::minutes(10);

// Under the profile of the judge that it is to go to.
Source source_to_submit(const Workspace& workspace, const SubmitRequest& request) {
  Source source = resolve_source(workspace, request.spec, request.source);
  if (source.profile.name == usual_online_profile ||
      workspace.named_profile(request.source.profile, source.problem))
    return source;
  SourceOptions options = request.source;
  options.profile = usual_online_profile;
  return resolve_source(workspace, request.spec, options);
}

std::optional<lineage::NodeId> cleared_node(const Workspace& workspace, const Source& source, bool force) {
  auto store = read_store(workspace);
  const auto id = find_node(workspace, store, source);
  if (id)
    for (const auto& notice : dead_end_notices(store, *id)) log::warning("{}", notice);
  if (const auto objection = force ? std::nullopt : objection_to_submitting(workspace, source))
    throw InputError("{} is not Accepted here ({}); run `pond judge --profile {}` on it, or use --force",
                     source.label, *objection, source.profile.name);
  return id;
}

// The source's judge, with the session that the submission is to go under.
std::unique_ptr<remote::OnlineJudge> target_of(const Source& source, const SubmitRequest& request) {
  auto judge = judge_at(source.profile, request.site);
  if (request.anonymous && !judge->kind().takes_anonymous)
    throw InputError("{} takes no submission without an account; leave out --anonymous", judge->site());
  if (!request.anonymous) judge->set_session(remote::load_session(judge->site()).value_or(remote::Session()));
  return judge;
}

lineage::Intent intent_for(const Workspace& workspace, const Source& source, const remote::OnlineJudge& judge,
                           const SubmitRequest& request) {
  lineage::Intent intent{.node = cleared_node(workspace, source, request.force).value_or(0),
                         .judge = std::string(judge.kind().name),
                         .site = judge.site(),
                         .account = judge.session().account,
                         .site_problem = site_problem_id(source.profile, problem_of(source).id),
                         .language = source.language,
                         .bytes = submission_file(workspace, source, request.file)};
  // JSON holds only UTF-8, so other bytes do not survive the round trip. Nor would they survive the site.
  if (Json::parse(Json(intent.bytes).dump())->text() != intent.bytes)
    throw InputError("{} is not UTF-8, and the site would change it; convert it, or use --strip-comments",
                     source.label);
  return intent;
}

void confirm_sending(const lineage::Intent& intent, const Ask& confirm) {
  log::info("submitting {}: {}{}. The code becomes public.", node_name(intent.node), describe_plan(intent),
            intent.account.empty() ? ", without an account" : "");
  if (!confirm) return;
  const std::string answer = lower(trim(confirm("Submit it? [y/N] ").value_or("")));
  if (answer != "y" && answer != "yes") throw InputError("nothing was sent; answer y, or use --yes");
}

// Saves the file, and says how to go on without pond's client.
std::string advice_to_upload(const Workspace& workspace, const lineage::Intent& intent) {
  const std::string name = fmt::format("upload-{}.{}", intent.node, intent.language == "C" ? "c" : "cpp");
  const fs::path file = write_under_free_name(workspace.store_file().replace_filename(name), intent.bytes);
  return fmt::format(
      "To submit by hand, unless the site lists it already, upload {}; `pond pull` or `pond import` then "
      "stores its result.",
      display_path(file));
}

struct Delivered {
  std::string id;
  bool sent = false;  // by this run
};

Delivered deliver(const Workspace& workspace, Delivery& delivery, const lineage::Intent& intent,
                  const SubmitRequest& request) {
  try {
    if (const auto id = delivery.earlier_submission(intent, request.again)) {
      log::info("{} is already submitted as {}, so nothing is sent; --again sends it once more",
                node_name(intent.node), format_ref({intent.judge, *id}));
      return {*id, false};
    }
    confirm_sending(intent, request.confirm);
    return {delivery.send(intent), true};
  } catch (const remote::Refusal& refusal) {
    throw InputError("{}\n{}", refusal.what(), advice_to_upload(workspace, intent));
  } catch (const ToolError& error) {
    throw ToolError("{}\n{}", error.what(), advice_to_upload(workspace, intent));
  }
}

}  // namespace

lineage::Intent plan_submission(const Workspace& workspace, const SubmitRequest& request) {
  const Source source = source_to_submit(workspace, request);
  return intent_for(workspace, source, *target_of(source, request), request);
}

std::string describe_plan(const lineage::Intent& intent) {
  return printable(fmt::format("{} characters of {} to problem {} at {}{}", characters_in(intent.bytes),
                               intent.language, intent.site_problem, intent.site,
                               intent.account.empty() ? "" : ", as " + intent.account));
}

Submitted submit(const Workspace& workspace, const SubmitRequest& request) {
  const Source source = source_to_submit(workspace, request);
  const auto judge = target_of(source, request);
  lineage::Intent intent = intent_for(workspace, source, *judge, request);
  if (intent.account.empty() && !request.anonymous)
    throw InputError("you are not logged in to {}; run `pond login`{}", judge->site(),
                     judge->kind().takes_anonymous ? ", or submit without an account with --anonymous" : "");
  intent.node = node_of(workspace, source);

  Delivery delivery(workspace, *judge);
  const auto [id, sent] = deliver(workspace, delivery, intent, request);
  Submitted submitted{
      .node = intent.node, .sent = sent, .link = remote::link_to(judge->ref(id), source.profile.site)};
  try {
    submitted.submission = delivery.follow(
        id, intent.node, std::chrono::nanoseconds(request.wait_ns.value_or(usual_patience.count())));
  } catch (const remote::NeverQueued&) {
    throw;
  } catch (const Error& error) {
    throw ToolError(
        "{}\nThe code was submitted. For its result run `pond pull {}`, or save it in a browser and `pond "
        "import` that.",
        error.what(), format_ref(judge->ref(id)));
  }
  if (judge->kind().takes_anonymous && submitted.submission.author != intent.account)
    log::warning("the site lists it without your account: the login ended as it was sent");
  submitted.judge_failed = judge->is_own_failure(submitted.submission.result.verdict);
  submitted.without_spikes = without_spikes(submitted.submission.cases, judge->kind().spikes);
  return submitted;
}

}  // namespace pond
