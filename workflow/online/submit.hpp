// Sending a source to its online judge, and waiting for the verdict.
#pragma once

#include <optional>
#include <string>

#include "history/resolve.hpp"
#include "lineage/submissions.hpp"
#include "model/spikes.hpp"
#include "workflow/build/submission_file.hpp"
#include "workflow/online/online.hpp"

namespace pond {

struct SubmitRequest {
  std::string spec;
  SourceOptions source;
  FileOptions file;
  SiteOptions site;
  bool force = false;      // although it has no accepted run here
  bool again = false;      // although this account has submitted it
  bool anonymous = false;  // without an account
  std::optional<int64_t> wait_ns;
  Ask confirm;  // unset: do not ask
};

struct Submitted {
  lineage::NodeId node = 0;
  bool sent = false;  // by this run
  Submission submission;
  std::string link;
  bool judge_failed = false;
  std::optional<SpikeFreeTime> without_spikes{};  // on a judge that has them
};

// What `submit` would send, after all the checks that need no request. Its node is 0 if the source has none
// yet.
lineage::Intent plan_submission(const Workspace& workspace, const SubmitRequest& request);

// "812 characters of C++17 to problem 1001 at https://..., as alice"
std::string describe_plan(const lineage::Intent& intent);

Submitted submit(const Workspace& workspace, const SubmitRequest& request);

}  // namespace pond
