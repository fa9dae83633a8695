// A sweep's surroundings, without a compiler, a clock or a store.
#pragma once

#include <map>

#include "judge_sim/stats/paired.hpp"
#include "support/interrupt.hpp"
#include "tune/measurer.hpp"

namespace pond::test {

// Each round takes one millisecond.
struct FakeMeasurer : Measurer {
  Knobs defaults;
  std::function<double(const Knobs&, SweepPart)> time;  // not positive: the variant fails
  std::function<bool(const Knobs&)> is_refused = [](const Knobs&) { return false; };
  std::function<bool(const Knobs&)> is_lost = [](const Knobs&) { return false; };
  std::function<std::string(const Knobs&)> code = [](const Knobs& knobs) { return to_string(knobs); };
  int64_t interrupted_at = INT64_MAX;  // in rounds

  int64_t rounds_run = 0;
  std::vector<Knobs> screened;

  Knobs in_full(Knobs knobs) const {
    knobs.insert(defaults.begin(), defaults.end());
    return knobs;
  }

  size_t batch_size() const override { return 4; }
  int64_t elapsed_ns() const override { return rounds_run * 1'000'000; }

  std::vector<SweepVariant> build(std::span<const Knobs> variants) override {
    std::vector<SweepVariant> rows;
    for (const Knobs& knobs : variants)
      rows.push_back(is_refused(in_full(knobs))
                         ? SweepVariant{knobs, VariantStatus::refused, "a constraint"}
                         : SweepVariant{.knobs = knobs, .code_sha256 = code(in_full(knobs))});
    return rows;
  }

  std::string check(const Knobs& variant) override {
    return time(in_full(variant), SweepPart::screen) > 0 ? "" : "Wrong Answer";
  }

  void measure(const Knobs& baseline, std::span<const Knobs> variants, size_t rounds, SweepPart part,
               const Report& report) override {
    for (size_t i = 0; i < variants.size(); ++i) {
      if (rounds_run >= interrupted_at) throw Interrupted();
      if (part == SweepPart::screen) screened.push_back(variants[i]);
      rounds_run += static_cast<int64_t>(rounds);
      Measurement found{.round_ns = 1'000'000,
                        .failure = check(variants[i]),
                        .lost = is_lost(variants[i]) ? "no result" : ""};
      if (found.failure.empty() && found.lost.empty()) {
        for (size_t round = 0; round < rounds; ++round)
          found.ratios.push_back(time(variants[i], part) / time(in_full(baseline), part));
        found.ratio = estimate_ratio(found.ratios);
      }
      report(i, found);
    }
  }
};

struct FakeNotebook : Notebook {
  std::map<Knobs, SweepVariant> rows;

  std::vector<SweepVariant> earlier_rows() override {
    std::vector<SweepVariant> all;
    all.reserve(rows.size());
    for (const auto& [knobs, row] : rows) all.push_back(row);
    return all;
  }

  void save(const SweepVariant& row) override { rows[row.knobs] = row; }
};

}  // namespace pond::test
