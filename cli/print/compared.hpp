#pragma once

#include <string>

#include "support/json.hpp"
#include "workflow/measure/compare.hpp"

namespace pond {

std::string compared_text(const ComparedSources& result);
Json compared_json(const ComparedSources& result);

}  // namespace pond
