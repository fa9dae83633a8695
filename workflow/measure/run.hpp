// One run of a source on one input, for its own output. Nothing is recorded.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "history/resolve.hpp"
#include "model/result.hpp"
#include "workspace/conditions.hpp"

namespace pond {

struct RunRequest {
  std::string spec;
  SourceOptions source;
  Conditions conditions;  // with at most one case
  std::string input;      // a file; with neither this nor a case, it is pond's own stdin
  std::string keep;       // where to save a binary that runs without pond
  bool sanitize = false;
  std::string save_input{};  // where to write the input of the case
};

struct Ran {
  std::string compiler_output;
  CaseResult result;     // a Compile Error too
  bool checked = false;  // against an answer; otherwise Accepted only says that it ended well
  std::string out;
  std::string err;
  std::vector<std::string> warnings;
  std::vector<std::string> kept_command;  // that runs the kept binary
};

Ran run_source(const Workspace& workspace, const RunRequest& request);

// As resolve_source, for a source that is run whether or not it has a problem.
Source resolve_program(const Workspace& workspace, const std::string& spec, SourceOptions options);

// Gives a source that has no problem one on stdin and stdout, with generous limits and no cases.
// A problem whose time limit is to be derived gets it.
void settle_problem(const Workspace& workspace, const Conditions& conditions, Source& source);

}  // namespace pond
