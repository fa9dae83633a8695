// Getting a source to an online judge exactly once, although a judge takes duplicates, and its reply can be
// lost or may give no id.
//
// An intent is on disk before the POST. It is closed only when the site has certainly not got the code, or in
// the transaction that stores the submission's id. Whatever run finds an open intent looks for its source
// among the newer submissions on the site before it sends anything.
#pragma once

#include "lineage/submissions.hpp"
#include "remote/online_judge.hpp"
#include "support/fd.hpp"
#include "workspace/workspace.hpp"

namespace pond {

class Delivery {
 public:
  // Waits while another process of this workspace is between its look and its POST.
  Delivery(const Workspace& workspace, remote::OnlineJudge& judge);

  // Settles what earlier runs left open. Then gives the id under which this account has already submitted
  // the node in this language, if it has. With `again` it gives none, unless a run was cut short.
  std::optional<std::string> earlier_submission(const lineage::Intent& wanted, bool again);

  // Sends it, and returns its id.
  std::string send(lineage::Intent intent);

  // Polls until the result is final, and stores it. An entry that the site never queued is NeverQueued.
  Submission follow(const std::string& id, lineage::NodeId node, std::chrono::nanoseconds patience);

 private:
  std::optional<std::string> look_for(const lineage::Intent& intent);
  void settle(const lineage::Intent& intent, const std::string& id);
  bool was_never_queued(const std::string& id, lineage::NodeId node);
  std::string listed_account(const lineage::Intent& intent) const;
  void record(const Submission& submission, lineage::NodeId node);

  remote::OnlineJudge& judge_;
  lineage::Store store_;
  Fd lock_;
};

}  // namespace pond
