// Takes one source or two through the same runs, on the same case, and stores what it finds.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "inspect/sampler.hpp"
#include "workflow/measure/inspect/inspection.hpp"

namespace pond {

// Rounds go on until there are enough of them and of samples, or the budget is spent.
struct SamplingPlan {
  int64_t enough_samples;
  int enough_rounds;
  int most_rounds;
  int64_t budget_ns;
};

class Inspector {
 public:
  // Compiles and lints.
  Inspector(const Workspace& workspace, const InspectRequest& request, std::vector<Source> sources);

  bool runs() const { return request_.cache || (sources_[0].problem && !request_.lint_only); }

  // The hottest `modelled_loops` get a model, besides those that the advice needs.
  void run(const SamplingPlan& plan, size_t modelled_loops);

  const std::vector<double>& times_ns(size_t side) const {
    return sides_[side].sampler->times_ns();
  }  // by round

  std::vector<Inspection> found;

 private:
  struct Side {
    Builder builder;
    std::optional<Program> program{};
    std::optional<CaseRun> case_run{};
    std::optional<Sampler> sampler{};
    std::optional<CaseResult> wrong_answer{};  // after which its output is ignored
  };

  const Problem& problem() const { return *sources_[0].problem; }
  std::unique_ptr<Fixture> fixture_for(const Case& test) const;
  const Case& slowest_case() const;
  void start_sampling(Side& side);
  void take_rounds(const SamplingPlan& plan);
  void record(size_t side);

  const Workspace& workspace_;
  const InspectRequest& request_;
  std::vector<Source> sources_;
  std::unique_ptr<Fixture> fixture_;
  std::deque<Side> sides_;
};

}  // namespace pond
