// The variants that compete for a place in a dispatcher, and their rough times on each tuned case.
#pragma once

#include <string>
#include <vector>

#include "runner/runner.hpp"
#include "workflow/measure/dispatch/request.hpp"

namespace pond {

struct Entrant {
  Source source;
  Knobs tuned{};                 // what a sweep has set, beyond the variant's own knobs
  std::vector<double> ratios{};  // its time over the default's, on each tuned case

  std::string name() const;  // VARIANT, or VARIANT:KNOBS
};

class Field {
 public:
  // It has the problem's variants that run on this CPU, and are no dispatchers themselves.
  Field(const Workspace& workspace, const DispatchRequest& request, Runner& runner);

  // The first is the default. Their problem has all cases, of which the tuned ones are timed.
  const std::vector<Entrant>& entrants() const { return entrants_; }
  const std::vector<Case>& tuned_cases() const { return tuned_cases_; }

  // Drops the variants that fail a case or are far behind, and adds the winners of a sweep on each case.
  void tune(int64_t budget_ns);

  // B's time over A's on one case, from at least enough pairs for an interval. Unset if B fails.
  std::optional<Ratio> duel(const Source& a, const Source& b, size_t test, int64_t budget_ns);

  // For each tuned case, each entrant's ratio.
  std::vector<std::vector<double>> times() const;

 private:
  Compared compare(Job job, const Source& b, size_t rounds);
  void drop_failing_defaults();
  bool time_entrant(Entrant& entrant, size_t rounds);
  void sweep(int64_t budget_ns);
  double lag_of(const Entrant& entrant, size_t test) const;
  size_t rounds_within(int64_t budget_ns, size_t cases, size_t least, size_t most) const;

  const Workspace& workspace_;
  const DispatchRequest& request_;
  Runner& runner_;
  std::vector<Entrant> entrants_;
  std::vector<Case> tuned_cases_;

  // The least wall time that a pair of runs has taken, as a mean over the cases; ten minutes at most.
  int64_t pair_ns_ = 600'000'000'000;
};

}  // namespace pond
