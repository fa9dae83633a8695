// One node in full, as `pond show` prints it.
#pragma once

#include "support/json.hpp"
#include "workflow/history/browse.hpp"

namespace pond {

std::string shown_text(const ShownNode& shown);
Json shown_json(const ShownNode& shown);

}  // namespace pond
