#include "workflow/online/delivery.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <set>

#include "history/naming.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

// pond's own word for the result of an entry that no judge will take. A rejudge replaces it.
constexpr std::string_view never_queued_verdict = "Never Queued";

// Asks often at first, as most answers come quickly, and then ever more seldom.
class Polling {
 public:
  Polling(std::chrono::nanoseconds pause, std::chrono::nanoseconds patience)
      : delay_(pause), deadline_(std::chrono::steady_clock::now() + patience) {}

  // False once the patience is spent.
  bool wait() {
    const std::chrono::nanoseconds left = deadline_ - std::chrono::steady_clock::now();
    if (left.count() <= 0) return false;
    sleep_for(std::min(delay_, left));
    delay_ = std::min<std::chrono::nanoseconds>(delay_ * 3 / 2, std::chrono::seconds(5));
    return true;
  }

 private:
  std::chrono::nanoseconds delay_;
  std::chrono::steady_clock::time_point deadline_;
};

bool same_language(const Submission& submission, const lineage::Intent& intent) {
  return submission.language.empty() || lower(submission.language) == lower(intent.language);
}

}  // namespace

Delivery::Delivery(const Workspace& workspace, remote::OnlineJudge& judge)
    : judge_(judge),
      store_(write_store(workspace)),
      lock_(Fd::open(workspace.store_file().replace_filename("submit.lock"), O_RDWR | O_CREAT)) {
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) == 0) return;
  log::info("waiting for another `pond submit` in this workspace");
  while (flock(lock_.get(), LOCK_EX) != 0) {
    if (errno != EINTR) throw_errno("lock the workspace for submitting");
    throw_if_interrupted();
  }
}

void Delivery::record(const Submission& submission, lineage::NodeId node) {
  store_.write([&] { record_submission(store_, submission, {.node = node}); });
}

void Delivery::settle(const lineage::Intent& intent, const std::string& id) {
  store_.write([&] {
    record({.ref = judge_.ref(id),
            .author = intent.account,
            .language = intent.language,
            .source = intent.bytes},
           intent.node);
    close_intent(store_, intent.id);
  });
}

// A site that takes anonymous submissions files one as such if its login ends on the way. So everyone's
// count.
std::string Delivery::listed_account(const lineage::Intent& intent) const {
  return judge_.kind().takes_anonymous ? "" : intent.account;
}

// A request that was cut off may still be on its way, so one look is not enough: this keeps looking for a
// third of the time that a request may take.
std::optional<std::string> Delivery::look_for(const lineage::Intent& intent) {
  Polling polling(judge_.pace().pause, judge_.pace().timeout / 3);
  std::set<std::string> seen;
  do {
    log::progress("looking for the submission on the site");
    for (const auto& row :
         judge_.listed_after(intent.site_problem, listed_account(intent), intent.after_id)) {
      const bool may_be_ours =
          (row.author.empty() || row.author == intent.account) && same_language(row, intent);
      if (!may_be_ours || !seen.insert(row.ref.id).second) continue;
      const Submission found = judge_.submission(row.ref.id);
      if (!same_language(found, intent) ||
          comparable_source(*found.source) != comparable_source(intent.bytes))
        continue;
      settle(intent, row.ref.id);
      return row.ref.id;
    }
  } while (polling.wait());
  return std::nullopt;
}

std::optional<std::string> Delivery::earlier_submission(const lineage::Intent& wanted, bool again) {
  std::optional<std::string> recovered;
  for (const auto& intent : open_intents(store_, wanted.judge, wanted.site)) {
    const bool same =
        intent.node == wanted.node && intent.account == wanted.account && intent.language == wanted.language;
    if (const auto id = look_for(intent)) {
      log::info("an earlier run did send {}: it is {}", node_name(intent.node), format_ref(judge_.ref(*id)));
      if (same) recovered = id;
    } else if (!intent.acknowledged || (same && again)) {
      log::info("an earlier attempt to send {} is not on the site", node_name(intent.node));
      close_intent(store_, intent.id);
    } else if (same) {
      throw ToolError(
          "the site took {} earlier, but does not list it; look there, and use --again to send it anyway",
          node_name(intent.node));
    }
  }
  if (recovered || again) return recovered;
  std::optional<std::string> newest;
  for (const auto& known : submissions_of(store_, wanted.node))
    if (known.ref.site == wanted.site && known.author == wanted.account && same_language(known, wanted))
      newest = std::max(newest.value_or(""), known.ref.id, IdOrder());
  return newest;
}

std::string Delivery::send(lineage::Intent intent) {
  intent.after_id = judge_.newest_id(intent.site_problem, listed_account(intent));
  if (judge_.revive_session()) save_session(judge_.site(), judge_.session());
  store_.write([&] { intent.id = add_intent(store_, intent); });
  std::string trouble = "the site took the submission";
  std::optional<std::string> id;
  bool is_queued = true;
  try {
    id = judge_.submit(intent.site_problem, intent.language, intent.bytes);
    acknowledge_intent(store_, intent.id);
  } catch (const remote::Refusal&) {
    close_intent(store_, intent.id);
    throw;
  } catch (const remote::NotSent&) {
    close_intent(store_, intent.id);
    throw;
  } catch (const ToolError& error) {
    trouble = error.what();
    is_queued = dynamic_cast<const remote::NeverQueued*>(&error) == nullptr;
    log::warning("{}; looking whether the submission arrived", trouble);
  }
  if (id)
    settle(intent, *id);
  else
    id = look_for(intent);
  if (id && !is_queued)
    record({.ref = judge_.ref(*id),
            .source = intent.bytes,
            .final = true,
            .result = {std::string(never_queued_verdict)}},
           intent.node);
  if (id) return *id;
  throw ToolError(
      "{}, and it is not among the submissions there. Run the same command again: it looks before it sends",
      trouble);
}

bool Delivery::was_never_queued(const std::string& id, lineage::NodeId node) {
  return std::ranges::any_of(submissions_of(store_, node), [&](const Submission& known) {
    return may_be_same(known.ref, judge_.ref(id)) && known.result.verdict == never_queued_verdict;
  });
}

Submission Delivery::follow(const std::string& id, lineage::NodeId node, std::chrono::nanoseconds patience) {
  lock_ = Fd();
  const std::string name = format_ref(judge_.ref(id));
  for (Polling polling(judge_.pace().pause, patience);;) {
    Submission submission;
    try {
      submission = judge_.submission(id);
    } catch (const remote::Outage& outage) {
      log::progress(outage.what());
      if (polling.wait()) continue;
      throw;
    }
    if (submission.final) {
      record(submission, node);
      return submission;
    }
    if (judge_.is_waiting(submission.result.verdict) && was_never_queued(id, node))
      throw remote::NeverQueued(
          "the site saved {} but never queued it, so no judge will take it; ask for a rejudge on its page, "
          "or send it once more with --again",
          name);
    log::progress(fmt::format("{}: {}", name, submission.result.verdict));
    if (!polling.wait()) throw ToolError("{} is still being judged ({})", name, submission.result.verdict);
  }
}

}  // namespace pond
