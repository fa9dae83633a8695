// Submissions to the online judge, ours and others'. Changes must run inside Store::write.
//
// A submission is known by its number alone, so a workspace follows one site.
#pragma once

#include "lineage/graph.hpp"
#include "model/submission.hpp"

namespace pond::lineage {

// Where a submission belongs.
struct Filing {
  std::string problem;
  std::string folder;
  std::vector<std::string> sites;  // whose links in the comments are citations
  std::optional<NodeId> node;      // if pond itself sent it
};

// Stores the source, its citations and, once it is final, the result; or as much of that as there is.
// Without a source the node is a placeholder. Storing the same again changes nothing.
// Another source under a number that is already stored is an InputError.
NodeId record_submission(Store& store, const Submission& submission, const Filing& filing);

// Without their sources. The one that speaks for the node is first: the fastest accepted, or else the latest.
std::vector<Submission> submissions_of(Store& store, NodeId node);
std::vector<OnlineCase> online_cases_of(Store& store, NodeId node, std::optional<int64_t> sid);
// The exact bytes that were sent or fetched.
std::optional<std::string> submitted_bytes(Store& store, int64_t sid);
// True if the store has its source and its final result.
bool is_complete(Store& store, int64_t sid);

// A submission that may have reached the judge, and whose number is not known yet.
struct Intent {
  int64_t id = 0;
  NodeId node = 0;
  std::string site;
  std::string account;
  std::string site_problem;
  std::string language;
  int64_t after_sid = 0;  // the account's newest submission beforehand
  std::string bytes;
  bool acknowledged = false;  // the site said that it has it
};

int64_t add_intent(Store& store, const Intent& intent);
std::vector<Intent> open_intents(Store& store, std::string_view site);
void acknowledge_intent(Store& store, int64_t id);
void close_intent(Store& store, int64_t id);

}  // namespace pond::lineage
