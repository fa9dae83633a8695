// What a sweep needs from outside: measurements, and a place to keep them. A variant is named by its knobs,
// and no knobs at all name the default.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/sweep.hpp"

namespace pond {

enum class SweepPart { screen, race, confirm };

// A variant against the baseline.
struct Measurement {
  std::vector<double> ratios;  // of the objective, round by round
  std::optional<Ratio> ratio;  // and as a whole
  std::vector<CaseRatio> cases;
  std::optional<Ratio> others;  // over the cases that have no interval of their own
  int64_t round_ns = 0;         // the wall time of one round
  bool identical_output = false;
  std::string failure;  // why it did not pass, if it did not
  std::string lost;     // why the job gave no result, which says nothing about the variant
};

class Measurer {
 public:
  using Report = std::function<void(size_t index, const Measurement&)>;

  virtual ~Measurer() = default;

  // How many variants it likes to be given at once.
  virtual size_t batch_size() const = 0;

  // A row for each: `accepted`, with its machine code, if it compiles.
  virtual std::vector<SweepVariant> build(std::span<const Knobs> variants) = 0;

  // Why the variant fails some case; empty if it passes all.
  virtual std::string check(const Knobs& variant) = 0;

  // Times each variant against the baseline, and reports each as soon as it is known.
  virtual void measure(const Knobs& baseline, std::span<const Knobs> variants, size_t rounds, SweepPart part,
                       const Report& report) = 0;

  // The clock that the budget is spent by.
  virtual int64_t elapsed_ns() const = 0;
};

class Notebook {
 public:
  virtual ~Notebook() = default;

  // The rows that an interrupted run of the same sweep has left.
  virtual std::vector<SweepVariant> earlier_rows() = 0;

  // Adds the row for these knobs, or replaces it.
  virtual void save(const SweepVariant& row) = 0;
};

}  // namespace pond
