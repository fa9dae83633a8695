// Who is owed credit for a source.
#pragma once

#include "lineage/citations.hpp"

namespace pond::lineage {

// A source to write references for: a node, or an edit that is not recorded yet.
struct Descent {
  std::optional<NodeId> node;
  std::optional<NodeId> edited_from;  // when there is no node
  std::string author;                 // of what is made here
};

// The URL at which a person can see a submission, or "".
using LinkTo = std::function<std::string(const SubmissionRef&)>;

// The nearest submitted or imported ancestors on each path are direct. Their own ancestors, all that those
// cite, and their copyright notices are inherited.
std::string references_for(Store& store, const Descent& descent, const LinkTo& link_to);

}  // namespace pond::lineage
