// What `pond try` and `pond watch --try` share.
#pragma once

#include "cli/command.hpp"
#include "workflow/measure/try.hpp"

namespace pond {

void declare_flags(Options& options, TryRequest& request);

// In text, each case's row is printed as soon as it is known.
Outcome try_with_rows(const Workspace& workspace, const Source& source, const TryRequest& request,
                      bool wants_json);

}  // namespace pond
