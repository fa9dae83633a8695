#pragma once

#include <span>

namespace pond::lineage {

// Script i takes a store from version i to version i + 1. A script that has been released never changes.
std::span<const char* const> migrations();

}  // namespace pond::lineage
