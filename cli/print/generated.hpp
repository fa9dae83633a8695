#pragma once

#include <string>

#include "support/json.hpp"
#include "workflow/build/generate.hpp"

namespace pond {

// The file itself, unless it was written somewhere.
std::string generated_text(const Generated& generated);
Json generated_json(const Generated& generated);

}  // namespace pond
