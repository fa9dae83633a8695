// The submissions that a node's comments cite.
#pragma once

#include "lineage/comments.hpp"
#include "lineage/store.hpp"

namespace pond::lineage {

// Must run inside Store::write. A citation that the node already has is left as it is.
void save_citations(Store& store, NodeId node, const std::vector<Citation>& citations);
std::vector<Citation> citations_of(Store& store, NodeId node);

}  // namespace pond::lineage
