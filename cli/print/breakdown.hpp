// The first screen of `pond inspect`: the advice, the breakdown with its floor, and the user's lines.
#pragma once

#include <optional>
#include <string>

#include "support/json.hpp"
#include "workflow/measure/inspect/inspection.hpp"

namespace pond {

// Empty for an inspection without a breakdown.
std::string first_screen(const Inspection& report);

// Sets the keys `breakdown`, `advice` and `lines`, with at most so many entries in each list.
Json with_first_screen(Json object, const Inspection& report, size_t most = SIZE_MAX);

Json with_line(Json object, const std::optional<SourceLine>& line);  // sets `file` and `line`
std::string short_place(const std::optional<SourceLine>& line);

}  // namespace pond
