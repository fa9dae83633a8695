// A sweep's measurements, as jobs.
#pragma once

#include "runner/runner.hpp"
#include "support/stopwatch.hpp"
#include "tune/measurer.hpp"

namespace pond {

// Screening runs each variant as linked, since a link and a survey for each layout would double its cost.
class JobMeasurer : public Measurer {
 public:
  // `start` is the default, prepared. Of `plan`, the objective and as_linked count.
  JobMeasurer(const Workspace& workspace, Runner& runner, Source start, const ComparePlan& plan);

  size_t batch_size() const override { return runner_.batch_size(); }
  std::vector<SweepVariant> build(std::span<const Knobs> variants) override;
  std::string check(const Knobs& variant) override;
  void measure(const Knobs& baseline, std::span<const Knobs> variants, size_t rounds, SweepPart part,
               const Report& report) override;
  int64_t elapsed_ns() const override { return watch_.elapsed_ns(); }

  // Of the last job that timed something, or else of the machine that builds.
  const Setting& setting() const { return setting_; }

 private:
  Job comparison(const Knobs& a, const Knobs& b, size_t rounds) const;

  Runner& runner_;
  Source start_;
  Job blank_;  // without sources
  Setting setting_;
  Stopwatch watch_;
};

}  // namespace pond
