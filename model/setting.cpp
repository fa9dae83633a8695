#include "model/setting.hpp"

#include <fmt/format.h>

namespace pond {

bool Setting::has_profile_of(const Setting& other) const {
  return profile == other.profile && language == other.language && flags == other.flags &&
         run_model == other.run_model && cpu == other.cpu;
}

std::string to_string(const Setting& setting) {
  std::string text = fmt::format("{}, profile {}", setting.machine, setting.profile);
  for (const std::string& part : {setting.compiler, setting.language})
    if (!part.empty()) text += ", " + part;
  return text;
}

}  // namespace pond
