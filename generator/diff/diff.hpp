// What really changed between two sources. Comments and layout do not count.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pond {

constexpr size_t largest_diffed_source = size_t{1} << 20;

struct Replacement {
  std::string from;
  std::string to;
  int count = 0;
};

struct Hunk {
  struct Side {
    std::string file;  // from #line directives, or empty
    int line = 0;
    std::vector<std::string> statements;
  };

  Side removed;
  Side added;
  std::string function;
  bool only_substitutions = false;  // SourceDiff::substitutions says all there is to it
};

struct SourceDiff {
  std::vector<Replacement> renames;        // of names that the source declares; they make no hunks
  std::vector<Replacement> substitutions;  // other replacements that recur within the hunks
  std::vector<Hunk> hunks;
};

SourceDiff diff_sources(std::string_view a, std::string_view b);

}  // namespace pond
