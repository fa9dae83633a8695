#pragma once

#include <string>
#include <vector>

#include "workflow/history/report.hpp"

namespace pond::report {

// One page that loads nothing and runs nothing.
std::string page(const std::vector<Section>& sections, std::string_view style_sheet);

}  // namespace pond::report
