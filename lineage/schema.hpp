// The SQL that makes a store, from the files beside this one.
#pragma once

#include <cstddef>
#include <iterator>

namespace pond::lineage {

inline constexpr const char* schema =
#include "schema.inc"
    ;

// Upgrade i takes a store from format i + 1 to the next. They run with foreign keys off, and renaming a table
// leaves what refers to it as it is.
inline constexpr const char* upgrades[] = {
#include "upgrade_to_2.inc"
    ,
#include "upgrade_to_3.inc"
};

inline constexpr size_t store_format = std::size(upgrades) + 1;

}  // namespace pond::lineage
