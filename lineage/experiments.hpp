// Paired comparisons and knob sweeps.
#pragma once

#include "lineage/store.hpp"
#include "model/knobs.hpp"

namespace pond::lineage {

struct Comparison {
  NodeId a = 0;
  NodeId b = 0;
  std::string machine;
  std::optional<double> ratio;  // b's time over a's; unset if one of them failed
  std::optional<double> low;
  std::optional<double> high;
  int64_t pairs = 0;
  std::string result;  // said of b
  bool identical_output = false;
};

void add_comparison(Store& store, const Comparison& comparison);
// Those with the node on either side, newest first.
std::vector<Comparison> comparisons_of(Store& store, NodeId node);

using SweepId = int64_t;

struct SweepVariant {
  Knobs knobs;
  std::string status;
  std::string reason;
  std::string code_sha256;
  std::optional<double> ratio;  // its time over the baseline's
  int64_t pairs = 0;
};

// The unfinished sweep with this key, or else a new one. The key must cover all that makes old rows unusable.
SweepId open_sweep(Store& store, std::string_view key, NodeId baseline, std::string_view machine);
// Adds the row for these knobs, or replaces it.
void save_variant(Store& store, SweepId sweep, const SweepVariant& variant);
// In the order in which they were first saved.
std::vector<SweepVariant> variants_of(Store& store, SweepId sweep);
void finish_sweep(Store& store, SweepId sweep, std::optional<NodeId> winner);

struct StoredSweep {
  SweepId id = 0;
  NodeId baseline = 0;
  std::optional<NodeId> winner;
  std::string created;
};

// Newest first.
std::vector<StoredSweep> sweeps_of(Store& store, std::string_view problem, size_t limit);

}  // namespace pond::lineage
