// The cases in a Kattis package's data/ folder.
#include <algorithm>

#include "formats/kattis/package.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr size_t deepest_data_folder = 16;

// The default validator's flags. `origin` is where they were given.
TokenRule rule_from_flags(const Words& flags, const std::string& origin) {
  TokenRule rule;
  for (size_t index = 0; index < flags.size(); ++index) {
    const std::string flag = lower(flags[index]);
    const bool absolute = flag == "float_tolerance" || flag == "float_absolute_tolerance";
    const bool relative = flag == "float_tolerance" || flag == "float_relative_tolerance";
    if (flag == "case_sensitive") {
      rule.case_sensitive = true;
    } else if (flag == "space_change_sensitive") {
      rule.space_sensitive = true;
    } else if (absolute || relative) {
      const auto tolerance = ++index < flags.size() ? parse_number<double>(flags[index]) : std::nullopt;
      if (!(tolerance >= 0)) throw InputError("{}: {} must be followed by a number", origin, flag);
      if (absolute) rule.absolute_tolerance = tolerance;
      if (relative) rule.relative_tolerance = tolerance;
    } else {
      throw InputError("{}: the default validator has no flag '{}'", origin, flags[index]);
    }
  }
  return rule;
}

// Since 2025-09, a judge must act as if a file with any other name were not there.
bool is_valid_kattis_name(const std::string& name) {
  return !name.starts_with('-') && std::ranges::all_of(name, [](unsigned char c) {
    return std::isalnum(c) || c == '_' || c == '.' || c == '-';
  });
}

class DataReader {
 public:
  explicit DataReader(const KattisPackage& package)
      : package_(package),
        data_(find_entry(package.problem.folder, "data").value_or(package.problem.folder / "data")) {}

  std::vector<DataFolder> read() {
    add_folder(data_, {});
    if (package_.problem.cases.empty())
      throw InputError("{} has no test cases in sample/ or secret/", display_path(data_));
    return std::move(folders_);
  }

 private:
  YamlReader read_settings(const fs::path& file) const {
    YamlReader settings(file, package_.constants);
    if (!words_at(settings, "args").empty()) settings.refuse("args", "arguments for the solution");
    if (settings.has("static_validation_score"))
      settings.refuse("static_validation_score", "a validator of the solution's source");
    return settings;
  }

  void add_folder(const fs::path& path, const std::vector<YamlReader>& around) {
    if (around.size() > deepest_data_folder)
      throw InputError("{} is nested too deeply, or links to itself", display_path(path));
    auto file = find_entry(path, "test_group.yaml");
    if (!file) file = find_entry(path, "testdata.yaml");
    DataFolder folder{path == data_ ? "" : path.lexically_relative(data_).string(), file.has_value(), around};
    folder.settings.insert(folder.settings.begin(), file ? read_settings(*file) : YamlReader());
    folders_.push_back(folder);
    for (const auto& entry : visible_entries(path)) {
      const bool is_folder = fs::is_directory(entry);
      if (!is_folder && lower(entry.extension().string()) != ".in") continue;
      if (!is_part_of_tests(entry, is_folder)) continue;
      if (is_folder) {
        add_folder(entry, folder.settings);
      } else {
        add_case(entry, folder);
      }
    }
  }

  bool is_part_of_tests(const fs::path& entry, bool is_folder) const {
    const std::string name = lower(entry.filename().string());
    if (!package_.is_legacy() && !package_.is_draft() && !is_valid_kattis_name(name)) {
      log::warning("the format does not allow the name of {}, so it is left out", display_path(entry));
      return false;
    }
    if (!is_folder || entry.parent_path() != data_ || name == "sample" || name == "secret") return true;
    if (name != "bad" && !name.starts_with("invalid_") && !name.starts_with("valid_"))
      log::warning("{} is neither sample/ nor secret/, so its tests are left out", display_path(entry));
    return false;
  }

  void add_case(const fs::path& input, DataFolder folder) {
    const fs::path path = input.parent_path();
    const std::string stem = input.stem();
    if (const fs::path files = path / (stem + ".files"); fs::exists(files))
      throw InputError("{} holds files for the solution, which pond does not support", display_path(files));
    if (const fs::path own = path / (stem + ".yaml"); fs::exists(own))
      folder.settings.insert(folder.settings.begin(), read_settings(own));
    if (!fs::is_regular_file(input))
      throw InputError("{} is not a regular file, or a link to one", display_path(input));
    Case test{.name = fs::path(folder.name) / stem,
              .input = input,
              .answer = find_entry(path, stem + ".ans").value_or(""),
              .group = folder.name};
    if (test.answer.empty() && !package_.problem.interactor)
      throw InputError("{} has no answer; add {}.ans beside it", display_path(input), stem);
    add_validator_arguments(folder.settings, test);
    package_.problem.cases.push_back(std::move(test));
  }

  // Those of problem.yaml, and then those of the nearest file that has any.
  void add_validator_arguments(const std::vector<YamlReader>& settings, Case& test) const {
    test.checker_arguments = words_at(package_.yaml, "validator_flags");
    std::string origin = package_.yaml.place("validator_flags");
    for (const YamlReader& file : settings) {
      const char* const key =
          file.has("output_validator_args") ? "output_validator_args" : "output_validator_flags";
      if (!file.has(key)) continue;
      std::ranges::copy(file.has_map(key) ? words_at(file.map(key), "flags") : words_at(file, key),
                        std::back_inserter(test.checker_arguments));
      origin = file.place(key);
      break;
    }
    if (!package_.has_validator()) test.token_rule = rule_from_flags(test.checker_arguments, origin);
  }

  const KattisPackage& package_;
  fs::path data_;
  std::vector<DataFolder> folders_;
};

}  // namespace

const YamlReader& DataFolder::nearest_with(std::string_view key) const {
  const auto found = std::ranges::find_if(settings, [&](const YamlReader& file) { return file.has(key); });
  return found == settings.end() ? own() : *found;
}

std::vector<DataFolder> read_kattis_cases(const KattisPackage& package) { return DataReader(package).read(); }

}  // namespace pond
