// Filling a store without compiling anything.
#pragma once

#include "lineage/graph.hpp"
#include "lineage/runs.hpp"
#include "tests/helpers/playground.hpp"

namespace pond::test {

inline lineage::Store store_in(const Playground& playground) {
  return {playground / ".pond/lineage.db", lineage::Store::Access::write};
}

inline JudgeResult official_run(int64_t time_ns, const std::string& machine = "here",
                                Verdict verdict = Verdict::accepted) {
  return {.verdict = verdict,
          .time_ns = time_ns,
          .memory_kb = 8,
          .official = true,
          .setting = {.machine = machine, .profile = "duck"}};
}

// A node of the problem "p" with one run.
inline lineage::NodeId add_judged(lineage::Store& store, const std::string& text, const JudgeResult& result,
                                  const std::vector<lineage::NodeId>& parents = {},
                                  const std::string& message = "") {
  lineage::NodeId node = 0;
  store.write([&] {
    node =
        add_node(store, lineage::NodeSource{.problem = "p", .text = text, .kernel = "k.cpp", .author = "me"});
    for (const auto parent : parents) link(store, node, parent, lineage::EdgeKind::stated);
    add_run(store, node, result, message);
  });
  return node;
}

// The ids in an array of nodes, or the numbers in an array of numbers, as "3 1".
inline std::string ids_in(const Json& array) {
  std::string text;
  for (const Json& item : array.items())
    text += (text.empty() ? "" : " ") + (item.has("id") ? item["id"] : item).dump();
  return text;
}

}  // namespace pond::test
