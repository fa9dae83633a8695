// Jobs as Slurm job arrays. Nodes differ, so a comparison times both of its sources on one node.
#pragma once

#include <memory>

#include "runner/runner.hpp"

namespace pond {

// The nodes must see the workspace, the problem and pond at the same paths. Jobs that time nothing are done
// here. An array that gives no result for `patience_ns` is cancelled, and the rest of its jobs are lost.
std::unique_ptr<Runner> make_slurm_runner(const Workspace& workspace, int64_t patience_ns);

// One job of the array whose files are in `folder`.
void do_slurm_job(const Workspace& workspace, const fs::path& folder);

}  // namespace pond
