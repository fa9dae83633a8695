#include "model/profile.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {

std::string_view to_string(RunModel model) {
  constexpr std::string_view words[] = {"preloaded", "judgeduck", "process"};
  return words[static_cast<int>(model)];
}

std::string Profile::find_language(std::string_view language) const {
  std::vector<std::string> known;
  for (const auto& [spelling, unused] : languages) {
    if (lower(spelling) == lower(language)) return spelling;
    known.push_back(spelling);
  }
  throw_unknown(name + " language", language, known);
}

std::string Profile::language_of(const std::filesystem::path& file) const {
  if (file.extension() != ".c") return default_language;
  for (const auto& spelling : {default_language, std::string("C")})
    if (languages.contains(spelling) && languages.at(spelling).is_c) return spelling;
  for (const auto& [spelling, language] : languages)
    if (language.is_c) return spelling;
  return "C";
}

}  // namespace pond
