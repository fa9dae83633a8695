// The problem package format of Kattis and the ICPC: legacy, 2023-07-draft and 2025-09. This file reads
// problem.yaml, and finds the package's programs.
#include "formats/kattis/package.hpp"

#include <algorithm>
#include <cmath>

#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr int64_t mebibyte = 1 << 20;

void warn_of_unknown(const YamlReader& map, const std::string& key) {
  log::warning("{}: '{}' is no key of the format, and is not used", map.place(key), key);
}

// The English name, or else the first.
std::string kattis_title(const YamlReader& yaml) {
  if (!yaml.has_map("name")) return yaml.has_text("name") ? *yaml.text("name") : "";
  const YamlReader names = yaml.map("name");
  std::string title;
  for (const auto& language : names.keys())
    if (names.has_text(language) && (title.empty() || language == "en")) title = *names.text(language);
  return title;
}

// A constant is a value, or a map of a value and other ways to write it.
std::map<std::string, std::string> kattis_constants(const YamlReader& map) {
  std::map<std::string, std::string> constants;
  const auto add = [&](const std::string& name, const YamlReader& holder, const std::string& key) {
    if (holder.has_text(key)) constants["{{" + name + "}}"] = *holder.text(key);
  };
  for (const auto& name : map.keys()) {
    add(name, map, name);
    add(name + ".value", map, name);
    if (!map.has_map(name)) continue;
    const YamlReader variants = map.map(name);
    add(name, variants, "value");
    for (const auto& variant : variants.keys()) add(fmt::format("{}.{}", name, variant), variants, variant);
  }
  return constants;
}

// Those in the folder and below it. Code in other languages is passed over.
void add_included_sources(const fs::path& folder, std::vector<fs::path>& sources) {
  for (const auto& path : visible_entries(folder)) {
    if (fs::is_directory(fs::symlink_status(path))) {
      add_included_sources(path, sources);
    } else if (is_c_or_cpp_source(path)) {
      sources.push_back(path);
    } else if (!is_header(path) &&
               !has_word({".py", ".java", ".kt", ".rs", ".md"}, lower(path.extension().string()))) {
      throw InputError("{} is a file for the running solution, which pond does not support",
                       display_path(path));
    }
  }
}

class KattisReader {
 public:
  explicit KattisReader(Problem& problem)
      : package_{problem, fs::exists(problem.file) ? YamlReader(problem.file) : YamlReader()} {
    package_.version = lower(yaml_.text("problem_format_version").value_or("legacy"));
    for (const char* key : {"type", "validation"})
      std::ranges::copy(words_at(yaml_, key), std::back_inserter(package_.traits));
    package_.constants = kattis_constants(yaml_.map("constants"));
  }

  void read() {
    problem_.title = kattis_title(yaml_);
    refuse_unsupported();
    read_validator();
    read_included("c", "include/c");
    read_included("c++", "include/cpp");
    read_limits();
    read_kattis_groups(package_, read_kattis_cases(package_));
    read_grader();
    read_kattis_submissions(package_);
  }

 private:
  void refuse_unsupported() const {
    const std::string& version = package_.version;
    if (!package_.is_legacy() && version != "draft" && !version.starts_with("2023-07") &&
        !version.starts_with("2025-09"))
      yaml_.refuse("problem_format_version", fmt::format("version {} of the format", version));
    for (const char* key : {"type", "validation"})
      for (const auto& word : words_at(yaml_, key))
        if (!has_word({"pass-fail", "scoring", "interactive", "default", "custom", "score"}, lower(word)))
          yaml_.refuse(key, fmt::format("a {} problem", word));
    if (yaml_.is_true("allow_file_writing")) yaml_.refuse("allow_file_writing", "solutions that write files");
    if (yaml_.has("validator")) yaml_.refuse("validator", "a format older than legacy");
    if (const auto languages = yaml_.words("languages"); languages && !has_word(*languages, "all") &&
                                                         !has_word(*languages, "cpp") &&
                                                         !has_word(*languages, "c"))
      yaml_.refuse("languages", "languages other than C and C++");
    for (const auto& key : yaml_.keys_besides("problem_format_version type name uuid version author credits "
                                              "source source_url license rights_owner "
                                              "embargo_until embargo-until limits validation validator_flags "
                                              "grading scoring keywords languages "
                                              "allow_file_writing constants"))
      warn_of_unknown(yaml_, key);
  }

  // A folder with a plural name holds programs, and any other is one.
  JuryProgram program_in(const fs::path& folder) const {
    auto inside = visible_entries(folder);
    std::erase_if(inside, [](const fs::path& file) {
      return is_header(file) || lower(file.stem().string()) == "readme";
    });
    const bool has_scripts = find_entry(folder, "build") || find_entry(folder, "run");
    if (inside.size() > 1 && !has_scripts && lower(folder.filename().string()).ends_with('s'))
      throw InputError("{} holds several programs, which pond does not support", display_path(folder));
    JuryProgram program = package_.program_at(inside.size() == 1 && !has_scripts ? inside.front() : folder);
    const YamlReader limits = yaml_.map("limits");
    program.limits.time_ns = seconds(limits, "validation_time").value_or(60'000'000'000);
    program.limits.memory_bytes = std::max(program.limits.memory_bytes, size(limits, "validation_memory", 1));
    program.limits.output_bytes = std::max(program.limits.output_bytes, size(limits, "validation_output", 1));
    return program;
  }

  std::optional<fs::path> filled_folder(std::string_view name) const {
    const auto folder = find_entry(problem_.folder, name);
    return folder && !visible_entries(*folder).empty() ? folder : std::nullopt;
  }

  void read_validator() {
    const bool is_interactive = has_word(package_.traits, "interactive");
    const bool is_demanded = is_interactive || has_word(package_.traits, "custom");
    auto folder = filled_folder("output_validator");
    if (!folder && (is_demanded || !package_.is_legacy())) folder = filled_folder("output_validators");
    if (!folder && is_demanded)
      yaml_.fail(yaml_.has("validation") ? "validation" : "type",
                 "the package lacks its output_validator/ folder");
    if (!folder) return;
    JuryProgram validator = program_in(*folder);
    validator.protocol = JuryProgram::Protocol::kattis;
    (is_interactive ? problem_.interactor : problem_.checker) = validator;
  }

  void read_grader() {
    if (std::ranges::none_of(problem_.groups,
                             [](const auto& group) { return group.scorer_arguments.has_value(); }))
      return;
    const auto folder = filled_folder("graders");
    if (!folder)
      throw InputError("{} says 'grading: custom', and lacks its graders/ folder",
                       display_path(problem_.folder));
    problem_.scorer = program_in(*folder);
  }

  // A language's own folder takes the place of the default one.
  void read_included(const char* language, const char* own_folder) {
    auto folder = filled_folder(own_folder);
    if (!folder) folder = filled_folder("include/default");
    if (!folder) return;
    if (!package_.program_at(*folder).constants.empty())
      yaml_.refuse("constants", "constants to be put into the included files");
    IncludedCode& code = problem_.included[language];
    add_included_sources(*folder, code.sources);
    for (const auto& entry : visible_entries(*folder))
      if (is_header(entry) || fs::is_directory(entry)) code.headers.push_back(entry);
  }

  static std::optional<int64_t> seconds(const YamlReader& map, const char* key) {
    if (!map.has(key)) return std::nullopt;
    const auto time = nanoseconds_in(*map.number(key));
    if (!time) map.fail(key, fmt::format("'{}' must be a positive number of seconds, up to a day", key));
    return time;
  }

  static int64_t size(const YamlReader& map, const char* key, double otherwise, int64_t unit = mebibyte) {
    const double count = map.number(key).value_or(otherwise);
    if (count <= 0 || count > mebibyte)
      map.fail(key, fmt::format("'{}' must be above 0, and at most {}", key, mebibyte));
    return std::llround(count * static_cast<double>(unit));
  }

  // Kattis keeps the limit in .timelimit, and DOMjudge in domjudge-problem.ini.
  std::optional<int64_t> time_limit_beside() const {
    for (const char* name : {".timelimit", "domjudge-problem.ini"}) {
      const auto file = find_entry(problem_.folder, name);
      const std::string text = file ? lower(without_bom(read_file(*file))) : "";
      for (auto line : lines_of(text)) {
        if (trim(line).empty() || (name[0] != '.' && !trim(line).starts_with("timelimit"))) continue;
        std::string value(line.substr(line.find('=') + 1));
        std::erase_if(value, [](char c) { return c == '"' || c == '\''; });
        if (const auto time = nanoseconds_in(parse_number<double>(trim(value)).value_or(0))) return time;
        throw InputError("{}: the time limit must be a positive number of seconds", display_path(*file));
      }
    }
    return std::nullopt;
  }

  void read_limits() {
    const YamlReader limits = yaml_.map("limits");
    for (const auto& key : limits.keys_besides(
             "time_limit time_multiplier time_multipliers "
             "time_safety_margin time_resolution memory output code "
             "compilation_time compilation_memory validation_time "
             "validation_memory validation_output validation_passes generator_time visualizer_time"))
      warn_of_unknown(limits, key);
    problem_.limits.memory_bytes = size(limits, "memory", 2048);
    problem_.limits.output_bytes = size(limits, "output", 8);
    if (limits.has("code")) problem_.source_bytes = size(limits, "code", 128, 1024);
    auto time = seconds(limits, "time_limit");
    if (!time) time = time_limit_beside();
    if (time) {
      problem_.limits.time_ns = *time;
      return;
    }
    const double usual = limits.number("time_multiplier").value_or(package_.is_legacy() ? 5 : 2);
    problem_.time_limit_rule = {limits.map("time_multipliers").number("ac_to_time_limit").value_or(usual),
                                seconds(limits, "time_resolution").value_or(1'000'000'000)};
  }

  KattisPackage package_;
  Problem& problem_ = package_.problem;
  const YamlReader& yaml_ = package_.yaml;
};

bool is_kattis(const fs::path& folder) {
  return find_entry(folder, "problem.yaml") ? find_entry(folder, "data") && !find_entry(folder, "testdata")
                                            : find_entry(folder, "data/secret").has_value();
}

}  // namespace

// problemtools and BAPCtools compile every program of a package by this standard.
JuryProgram KattisPackage::program_at(const fs::path& path) const {
  JuryProgram program{.path = path, .flags = {"-std=gnu++23"}};
  for (const auto& [name, value] : constants)
    if (mentions_any(path, {name})) program.constants[name] = value;
  return program;
}

extern const Format kattis{
    "Kattis", "problem.yaml and data/", is_kattis, [](Problem& problem) {
      problem.file = find_entry(problem.folder, "problem.yaml").value_or(problem.folder / "problem.yaml");
      KattisReader(problem).read();
    }};

}  // namespace pond
