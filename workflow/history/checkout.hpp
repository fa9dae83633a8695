// Putting back the files that a node was made from.
#pragma once

#include <string>
#include <vector>

#include "history/nodes.hpp"
#include "workspace/source_options.hpp"

namespace pond {

struct CheckoutRequest {
  std::string spec;
  SourceOptions source{};
  std::string folder{};  // empty: where the files were
  bool force = false;
};

struct CheckedOut {
  lineage::NodeId node = 0;
  std::vector<fs::path> files;  // the entry first
  Knobs knobs;                  // that the node has, and the files do not
};

// A node without files of its own gives its one file. If any file that is there holds what the store does
// not, that is an InputError, and nothing is written.
CheckedOut check_out(const Workspace& workspace, const CheckoutRequest& request);

// Writes the files, each in one step, and makes the node the parent of whatever the first is next edited
// into.
void put_back(const Workspace& workspace, lineage::NodeId node, const std::vector<OwnFile>& files);

// Whether writing the file would destroy something that the store cannot give back.
bool would_lose_content(lineage::Store& store, const OwnFile& file);

}  // namespace pond
