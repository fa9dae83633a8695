// A Kattis package while it is read. Each function adds its part to the problem, in this order.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "formats/format.hpp"
#include "formats/yaml_reader.hpp"

namespace pond {

struct KattisPackage {
  Problem& problem;
  YamlReader yaml;  // problem.yaml
  std::string version{};
  Words traits{};                                  // the words of `type` and of `validation`
  std::map<std::string, std::string> constants{};  // "{{name}}" -> its value

  bool is_legacy() const { return version.starts_with("legacy"); }
  bool is_draft() const { return !is_legacy() && !version.starts_with("2025"); }
  bool is_scored() const { return has_word(traits, "scoring"); }
  bool has_validator() const { return problem.checker || problem.interactor; }

  // With the constants that it names.
  JuryProgram program_at(const fs::path& path) const;
};

// data/, or a folder below it.
struct DataFolder {
  std::string name;  // its path in data/
  bool has_settings = false;
  std::vector<YamlReader> settings{};  // its own, and then those of the folders around it

  const YamlReader& own() const { return settings.front(); }
  const YamlReader& nearest_with(std::string_view key) const;  // or its own, if none has the key
  std::string parent() const { return fs::path(name).parent_path(); }
};

// Each case's group is its folder. Returns the folders, each before those in it.
std::vector<DataFolder> read_kattis_cases(const KattisPackage& package);

void read_kattis_groups(const KattisPackage& package, const std::vector<DataFolder>& folders);

// The solutions in submissions/, what the package expects of each, and the reference.
void read_kattis_submissions(const KattisPackage& package);

inline Words words_at(const YamlReader& map, std::string_view key) {
  return map.words(key).value_or(Words());
}

}  // namespace pond
