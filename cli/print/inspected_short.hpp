// `pond inspect --short`, for a reader with little room.
#pragma once

#include "support/json.hpp"
#include "workflow/measure/inspect/inspect.hpp"

namespace pond {

// Their lists are cut until they fit 3 KB.
Json short_inspection_json(const Inspection& report);
Json short_pair_json(const PairInspection& inspected);

}  // namespace pond
