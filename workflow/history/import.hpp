// Storing a source or a saved submission from a file, with its citations and its result.
#pragma once

#include <string>
#include <vector>

#include "lineage/comments.hpp"
#include "lineage/store.hpp"
#include "model/submission.hpp"
#include "workspace/workspace.hpp"

namespace pond {

// An empty field is left to what the file says.
struct ImportRequest {
  std::string file;
  std::string problem;
  std::string ref;  // JUDGE:ID
  std::string author;
  std::string language;
  std::string profile;
  std::string message;
  bool force = false;  // although the source looks truncated
};

struct Imported {
  lineage::NodeId node = 0;
  Submission submission;
  std::vector<lineage::Citation> citations;
};

Imported import_file(const Workspace& workspace, const ImportRequest& request);

}  // namespace pond
