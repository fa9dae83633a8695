// What local judging found.
#pragma once

#include "lineage/settings.hpp"
#include "model/result.hpp"

namespace pond::lineage {

using RunId = int64_t;

struct Run {
  RunId id = 0;
  Verdict verdict = Verdict::accepted;
  std::optional<int64_t> time_ns;
  std::optional<int64_t> memory_kb;
  bool official = false;
  bool cut_short = false;        // it stopped at a failure, and would else have been official
  bool relies_on_linux = false;  // as only a run of format 2 can
  uint64_t seed = 0;
  std::string message;
  std::string created;
  StoredSetting setting;
};

// An official result with skipped cases is stored as cut short: it does not rank, and its failure ends the
// node's rank. Must run inside Store::write.
RunId add_run(Store& store, NodeId node, const JudgeResult& result, std::string_view message);

// The run by which the node counts in the setting, with what the store keeps of its cases. Unset if it does
// not.
std::optional<JudgeResult> counting_run(Store& store, NodeId node, SettingId setting);

// The nodes that count in the setting with this machine code, or with the tokens of this text. Newest first.
std::vector<NodeId> counting_with_code(Store& store, SettingId setting, std::string_view code_sha256);
std::vector<NodeId> counting_with_tokens(Store& store, SettingId setting, std::string_view text);

// Newest first.
std::vector<Run> runs_of(Store& store, NodeId node);

// A case's median over the node's accepted official runs in a setting.
struct CaseTime {
  std::string name;
  int64_t time_ns = 0;
  int64_t least_ns = 0;  // of its samples
  int64_t most_ns = 0;
};

// The timed cases, in the problem's order.
std::vector<CaseTime> case_times(Store& store, NodeId node, SettingId setting);

// The cases that failed in it, in the problem's order.
std::vector<std::string> failed_cases(Store& store, RunId run);

// Notes that this was the kernel file's last run on the problem. The file must have a head.
void set_last_run(Store& store, std::string_view problem, std::string_view kernel, RunId run);
void forget_last_runs(Store& store, std::string_view kernel);
// The node of the last run of all, and of the kernel file's last run on any problem.
std::optional<NodeId> last_judged_node(Store& store);
std::optional<NodeId> last_judged_node(Store& store, std::string_view kernel);
// The cases that failed in the kernel file's last run on the problem.
std::vector<std::string> last_failed_cases(Store& store, std::string_view problem, std::string_view kernel);

}  // namespace pond::lineage
