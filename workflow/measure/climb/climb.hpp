// The loop, unattended: brief, edit, stress, try, and keep the edit or go back to the best. It never submits.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "workflow/measure/climb/editor.hpp"
#include "workflow/measure/stress/stress.hpp"
#include "workflow/measure/try.hpp"

namespace pond {

struct ClimbRequest {
  std::string file;
  SourceOptions source{};
  std::vector<std::string> editor{};  // its command
  std::optional<int64_t> turns{};
  std::optional<int64_t> budget_ns{};  // with neither, it is an hour
  std::optional<int64_t> editor_timeout_ns{};
  RunnerChoice runner_choice{};
};

enum class ClimbEnd { turns, budget, floor, editor, rules_changed, no_best };

std::string_view to_string(ClimbEnd end);  // as it is spelled here

struct Turn {
  int64_t number = 0;
  std::string decision;  // one of try's, or else editor_failed, unchanged or rules_changed
  std::string message;   // the editor's
  std::string outcome;   // a sentence
  std::string detail;    // the compiler's messages, or the input on which the source failed
  std::optional<lineage::NodeId> node;
  std::optional<Ratio> ratio;
  lineage::NodeId best = 0;     // afterwards
  std::optional<ClimbEnd> end;  // if it is the last
};

struct Climbed {
  ClimbEnd end = ClimbEnd::turns;
  int64_t turns = 0;
  lineage::NodeId best = 0;
};

// What a climb has done for it, besides the runner's jobs.
struct ClimbTools {
  std::function<Edit(const std::string& brief, int64_t timeout_ns)> edit;
  std::function<Stressed(const StressRequest&)> stress;  // an InputError if the problem cannot be stressed so
  std::function<void(const std::string& spec, const SourceOptions&)> inspect;  // and store what is found
};

using TurnListener = std::function<void(const Turn&)>;

// However it ends, Ctrl-C and errors included, the best files are in place.
Climbed climb(const Workspace& workspace, Runner& runner, const ClimbTools& tools,
              const ClimbRequest& request, const TurnListener& on_turn);
Climbed climb(const Workspace& workspace, const ClimbRequest& request, const TurnListener& on_turn);

}  // namespace pond
