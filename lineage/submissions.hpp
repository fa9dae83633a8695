// Submissions to online judges, ours and others'. Changes must run inside Store::write.
//
// A submission is known by its judge, its site and its id. An imported one has no site, and takes that of the
// first site to list its id. A cited one is taken to be on the site of the submission that cites it.
#pragma once

#include "lineage/graph.hpp"
#include "model/submission.hpp"

namespace pond::lineage {

// Where a submission belongs.
struct SubmissionPlace {
  std::string problem;
  std::string folder;
  std::vector<SiteLinks> sites;  // whose links in the comments are citations
  std::optional<NodeId> node;    // if pond itself sent it
};

// Stores the source, its citations and, once it is final, the result; or as much of that as there is.
// Without a source the node is a placeholder. Storing the same again changes nothing.
// Another source under an id that is already stored is an InputError.
NodeId record_submission(Store& store, const Submission& submission, const SubmissionPlace& place);

// Unset if the store lacks it. Without a site, an id that several sites have given to different sources is an
// InputError.
std::optional<NodeId> node_of_submission(Store& store, const SubmissionRef& ref);

// Without their sources. The one that speaks for the node is first: the fastest accepted, or else the latest.
std::vector<Submission> submissions_of(Store& store, NodeId node);
std::vector<OnlineCase> online_cases_of(Store& store, NodeId node, const SubmissionRef& ref);
// The exact bytes that were sent or fetched.
std::optional<std::string> submitted_bytes(Store& store, const SubmissionRef& ref);
// True if the store has its source, and its final result with the cases. A failure may have no cases.
bool is_complete(Store& store, const SubmissionRef& ref);
// True if a row of a site's list shows another result than the stored one, as it does after a rejudge.
// An empty verdict stands for any failure.
bool contradicts_store(Store& store, const Submission& row);

// A submission that may have reached the judge, and whose id is not known yet.
struct Intent {
  int64_t id = 0;
  NodeId node = 0;
  std::string judge;
  std::string site;
  std::string account;
  std::string site_problem;
  std::string language;
  std::string after_id;  // the account's newest submission beforehand, or ""
  std::string bytes;
  bool acknowledged = false;  // the site said that it has it
};

int64_t add_intent(Store& store, const Intent& intent);
std::vector<Intent> open_intents(Store& store, std::string_view judge, std::string_view site);
void acknowledge_intent(Store& store, int64_t id);
void close_intent(Store& store, int64_t id);

}  // namespace pond::lineage
