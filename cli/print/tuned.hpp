#pragma once

#include <string>

#include "support/json.hpp"
#include "workflow/measure/tune/tune.hpp"

namespace pond {

std::string tuned_text(const Tuned& tuned);
Json tuned_json(const Tuned& tuned);

}  // namespace pond
