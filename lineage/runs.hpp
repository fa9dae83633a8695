// What judging on this machine found.
#pragma once

#include "lineage/store.hpp"
#include "model/result.hpp"

namespace pond::lineage {

struct Run {
  int64_t id = 0;
  std::string verdict;
  std::optional<int64_t> time_ns;
  std::optional<int64_t> memory_kb;
  bool official = false;
  std::string machine;
  std::string profile;
  std::string compiler;
  std::string language;
  uint64_t seed = 0;
  std::string message;
  std::string created;
};

// Must run inside Store::write.
void add_run(Store& store, NodeId node, const JudgeResult& result, std::string_view message);

// Newest first.
std::vector<Run> runs_of(Store& store, NodeId node);

}  // namespace pond::lineage
