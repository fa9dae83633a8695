// Where an account stands on a problem's board, by what the store knows. Nothing here makes a request.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "history/resolve.hpp"
#include "lineage/inspections.hpp"
#include "lineage/standing.hpp"

namespace pond {

struct StandingRequest {
  std::string problem;
  std::string spec;     // the SRC whose online time to estimate; empty for the fastest that is not submitted
  std::string account;  // in place of the one that is logged in
  std::string site;     // in place of the one that the problem was last pulled from
  SourceOptions source;
  bool needs_account = true;  // if not, and none is known, every entry is a rival's
};

struct Standing {
  std::string problem;
  std::string account;
  std::optional<lineage::Entry> mine;
  std::optional<lineage::Entry> rival;

  // For a new submission, which is later than any rival's. It holds however the rival's time was rounded.
  std::optional<int64_t> threshold_ns;
  int64_t rival_rounding_ns = 0;      // how far the rival's true time can be from the one shown
  std::optional<int64_t> gap_ns;      // my best less the threshold
  std::optional<double> gap_percent;  // of my best
  // My best already ranks above the rival's, given which came first. Unset if rounding hides the answer.
  std::optional<bool> ahead;

  // Estimates, on a judge that has spikes. The ranking above is by the times that the site shows.
  std::optional<SpikeFreeTime> mine_without_spikes;
  std::optional<SpikeFreeTime> rival_without_spikes;

  std::optional<lineage::StoredFloor> floor;  // on this machine

  std::optional<lineage::Node> local;
  lineage::Estimate estimate;

  // Whether the local tests are the ones that the site had at the last pull; unset unless both have a
  // version.
  std::optional<bool> same_tests;
};

Standing standing_on(const Workspace& workspace, const StandingRequest& request);

struct OnlineRanking {
  lineage::Board board;
  std::vector<lineage::Node> nodes;  // `remote` is the entry that ranks each
};

// The accepted nodes of one judge and site, in that judge's order. `profile` may be empty.
OnlineRanking rank_online(const Workspace& workspace, lineage::Store& store, const std::string& problem,
                          const std::string& profile, size_t limit);

}  // namespace pond
