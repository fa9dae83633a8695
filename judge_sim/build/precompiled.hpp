// <bits/stdc++.h>, precompiled once for each compiler and set of flags. Reading it takes most of an everyday
// source's time in the compiler.
//
// pond only offers the header. gcc takes it where that changes nothing, and reads the real one otherwise, as
// after a macro that the library tests. So the machine code is the same with it and without.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "judge_sim/build/toolchain.hpp"

namespace pond {

struct PrecompiledLibrary {
  CacheEntry header;
  CacheEntry include_folder;  // in which gcc finds it

  void offer_to(CompilerJob& job) const;
};

// Whether gcc may reach the header before any code, pragma or other header, as it must to take it
// precompiled.
bool opens_with_whole_library(std::string_view source);

// For a source that is compiled as C++ with these flags. Unset if this compiler, or the cache, cannot have
// it.
std::optional<PrecompiledLibrary> precompile_library(const Toolchain& toolchain,
                                                     std::vector<std::string> flags);

}  // namespace pond
