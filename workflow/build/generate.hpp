// The files that pond writes for a judge: a submission, or a probe that times a source there.
#pragma once

#include <optional>
#include <string>

#include "history/resolve.hpp"
#include "workflow/build/submission_file.hpp"

namespace pond {

struct GenerateRequest {
  std::string spec;
  SourceOptions source;
  FileOptions file;
  std::string output;  // where to write it; empty for nowhere
};

struct Generated {
  std::string bytes;
  std::string output;  // as in the request
  Knobs knobs;         // all of the source's, with their values
};

// Knob values that break one of the kernel's constraints are an InputError.
Generated generate_submission(const Workspace& workspace, const GenerateRequest& request);

struct ProbePlan {
  std::string case_name;  // empty for the first
  std::optional<int64_t> seed;
  std::optional<int64_t> budget_ns;
};

Generated generate_probe(const Workspace& workspace, const GenerateRequest& request, const ProbePlan& plan);

}  // namespace pond
