// One whole turn of the loop: judge a source, compare it with the best so far, and record the decision.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "lineage/decisions.hpp"
#include "workflow/measure/compare.hpp"
#include "workflow/measure/judge.hpp"

namespace pond {

struct TryRequest {
  JudgeRequest judging;
  Measuring measuring;
  std::string against;               // a SRC to meet besides the best
  bool confirms_narrow_win = false;  // on new runs, which then decide

  // The ratio is wanted, and not only the decision, so slow runs are timed to their end. All comparisons
  // share the budget, and pass it only for a first round.
  bool measures_within_budget = false;

  JudgeRequest for_judging() const;  // on the runner of the measuring
};

// The source, against one other.
struct Meeting {
  lineage::Decision decision = lineage::Decision::first;
  std::optional<lineage::NodeId> against{};
  std::optional<ComparedSources> comparison{};  // A is `against`

  std::optional<Ratio> ratio() const {
    return comparison ? comparison->compared.conclusion.overall : std::nullopt;
  }
  bool has_won() const {
    return decision == lineage::Decision::first || decision == lineage::Decision::better;
  }
};

struct Tried {
  Judged judged;
  Objective objective = Objective::max;
  Meeting meeting;                   // with the rival that was named, or else with the best
  std::optional<Meeting> with_best;  // besides that with a named rival
  std::string figure;                // of a dead end

  // Afterwards. `plain_best` is what "@best" gives without flags, which may be of another setting.
  std::optional<lineage::NodeId> best;
  std::optional<lineage::NodeId> plain_best;
  std::optional<lineage::NodeId> contender;  // see unmet_contender
};

using JudgedListener = std::function<void(const Judged&)>;

// The source is prepared. Ctrl-C leaves the run and the comparison so far in the store, and no decision.
Tried try_source(const Workspace& workspace, Runner& runner, const Source& source, const TryRequest& request,
                 const JudgedListener& on_judged = {});

}  // namespace pond
