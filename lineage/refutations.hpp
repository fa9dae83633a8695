// Saved cases that show a node to be wrong. They are no part of a setting, so such a failure holds against
// every run of the node, and of every node with the same tokens or machine code. Changes must run inside
// Store::write.
#pragma once

#include "lineage/store.hpp"

namespace pond::lineage {

// The node no longer counts under the profile or, if that is empty, under any.
void add_refutation(Store& store, NodeId node, std::string_view test, std::string_view profile);

// A saved case that refutes the node under the profile.
std::optional<std::string> refuting_case(Store& store, NodeId node, std::string_view profile);

// Once the node has passed the case, or the case is gone.
void lift_refutation(Store& store, NodeId node, std::string_view test, std::string_view profile);

}  // namespace pond::lineage
