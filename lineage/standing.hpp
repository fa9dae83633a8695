// Where an account stands on an online judge, by what the store knows.
#pragma once

#include "lineage/queries.hpp"
#include "model/site.hpp"
#include "model/spikes.hpp"

namespace pond::lineage {

// One problem on one judge's site. Entries whose site is not known are on each of the judge's boards.
struct Board {
  SubmissionRef place;  // without an id; without a site, it takes in all of the judge's
  std::string problem;
};

struct Entry {
  NodeId node = 0;
  SubmissionRef ref;
  std::string author;
  int64_t time_ns = 0;
  bool listed = false;    // by the site itself, and not only imported
  bool outdated = false;  // judged on tests that the site has replaced since
};

// Fastest first, with ties in the rule's order.
std::vector<Entry> accepted_entries(Store& store, const Board& board, const Threshold& rule);

// The slowest time that ranks above the rival's.
int64_t threshold_for(const Threshold& rule, int64_t rival_ns, bool rival_is_earlier);

// The judge and the site of the problem's latest submission, or of its latest on `judge`. One that a site has
// listed goes before any other. What is not known is empty.
SubmissionRef last_place(Store& store, std::string_view problem, std::string_view judge = "");

// What the site called its tests when it was last asked, or "".
std::string site_tests(Store& store, const Board& board);
void set_site_tests(Store& store, const Board& board, std::string_view version);

// A model of the judge's time: the local time, scaled as it was for the nodes nearest to it that have both.
struct Estimate {
  static constexpr size_t fewest_pairs = 3;

  size_t pairs = 0;
  std::optional<int64_t> time_ns;  // by their median ratio; unset with too few pairs
  std::optional<int64_t> low_ns;   // by their least and greatest
  std::optional<int64_t> high_ns;
};

// The node must be accepted locally, in an official run. The estimate is of the time without spikes.
Estimate estimate_online_time(Store& store, const Board& board, const Node& node, const Spikes& spikes = {});

}  // namespace pond::lineage
