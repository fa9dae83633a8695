// Jobs and their results as JSON, from which they are read back exactly. fields.hpp lists what is written.
#pragma once

#include <functional>

#include "runner/job.hpp"
#include "support/json.hpp"

namespace pond {

struct PackedJob;

Json to_json(const JobContext& context);
Json to_json(const Job& job);
Json to_json(const PackedJob& packed);
Json to_json(const JobResult& result);

// JSON of any other shape, as another version of pond would write it, is a ToolError.
Job job_from_json(const Json& json);
PackedJob packed_job_from_json(const Json& json);
JobResult result_from_json(const Json& json);

// A digest of that shape. Two ponds that agree on it can exchange jobs.
std::string job_format();

// Replaces each path in the job that is not empty.
void change_paths(Job& job, const std::function<fs::path(const fs::path&)>& change);

}  // namespace pond
