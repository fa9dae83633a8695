// Finding a node by what a user calls it.
#pragma once

#include "lineage/graph.hpp"

namespace pond::lineage {

// The node of "@ID", "@TAG" or "JUDGE:ID", or an InputError.
NodeId node_named(Store& store, std::string_view name);

// Its source. For a placeholder that is an InputError, which calls the node `name`.
NodeSource required_source(Store& store, NodeId node, std::string_view name);

}  // namespace pond::lineage
