// The far end of `--on HOST`. channel.hpp has the protocol.
#pragma once

#include "workspace/workspace.hpp"

namespace pond {

// Does the jobs that come on stdin, until it ends.
void serve_jobs(const Workspace& workspace);

}  // namespace pond
