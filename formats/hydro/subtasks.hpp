// The subtasks of a Hydro problem, with their cases, limits and points.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/format.hpp"
#include "formats/yaml_reader.hpp"

namespace pond {

// These two are as the problem states them. A score of 0 counts as none.
struct HydroCase {
  fs::path input;  // either may be empty
  fs::path answer;
  Limits limits;
  std::optional<double> id{};
  double score = 0;
};

struct HydroSubtask {
  Limits limits;
  std::optional<double> id{};
  double score = 0;
  CaseGroup::Scoring scoring = CaseGroup::Scoring::min;
  Words needs{};
  std::vector<HydroCase> cases{};
};

// Those that config.yaml lists, or else those that the names of the files in `data` imply.
std::vector<HydroSubtask> hydro_subtasks_in(const YamlReader& config, const fs::path& data,
                                            bool needs_answers);

// The older config.ini: a count, and then a line "input|output|seconds|score|kilobytes" for each case.
std::vector<HydroSubtask> hydro_subtasks_in_ini(const fs::path& file);

// Orders them, shares out the points, and sets the problem's cases, groups and limits.
void add_hydro_subtasks(Problem& problem, std::vector<HydroSubtask> subtasks);

}  // namespace pond
