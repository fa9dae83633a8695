// What the next editor of a problem's source needs to know. Nothing here runs anything, or makes a store.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "lineage/notes.hpp"
#include "lineage/queries.hpp"
#include "workspace/source_options.hpp"

namespace pond {

struct Brief {
  struct Gain {
    lineage::NodeId node = 0;
    lineage::NodeId over = 0;
    std::string message;
    std::optional<lineage::TimeChange> change;
  };

  struct Rival {
    lineage::NodeId node = 0;
    std::string author;
    int64_t time_ns = 0;       // on the judge
    int64_t threshold_ns = 0;  // the slowest time that ranks above it
    std::string comment;       // that opens its source
  };

  struct Header {
    std::string name;  // as it is included
    std::string about;
  };

  Problem problem;
  Profile profile;
  std::string language;
  std::string signature;
  std::optional<fs::path> statement;
  std::vector<Header> headers;

  std::optional<lineage::Node> best;
  std::vector<fs::path> best_files;
  std::optional<double> tolerance;  // of its first case that has one, which a driver may compute
  std::optional<int64_t> floor_ns;
  std::vector<std::string> findings;  // where the best's time goes, and what to do about it
  std::optional<Rival> rival;
  std::vector<Gain> gains;  // the latest first, as are the dead ends
  std::vector<lineage::Note> dead_ends;
};

// `name` is a problem, or a SRC that has one.
Brief brief_on(const Workspace& workspace, const std::string& name, const SourceOptions& options);
Brief brief_on(const Workspace& workspace, const Source& source, const SourceOptions& options);

}  // namespace pond
