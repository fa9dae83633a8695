// The problem package format of Kattis and the ICPC: legacy, 2023-07-draft and 2025-09.
#include <algorithm>
#include <cmath>

#include "formats/format.hpp"
#include "formats/kattis_submissions.hpp"
#include "formats/yaml_reader.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr int64_t mebibyte = 1 << 20;
constexpr int deepest_group = 16;

Words words_at(const YamlReader& map, std::string_view key) { return map.words(key).value_or(Words()); }

YamlReader first_yaml(const fs::path& folder, std::initializer_list<const char*> names) {
  for (const char* name : names)
    if (const auto file = find_entry(folder, name)) return YamlReader(*file);
  return {};
}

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

// What the groups of data/ pass down to those in them.
struct Inherited {
  Words flags{};
  std::string flags_origin{};
  std::string group{};
  double accept_score = 1;
  int depth = 0;
};

class KattisReader {
 public:
  explicit KattisReader(Problem& problem)
      : problem_(problem),
        yaml_(first_yaml(problem.folder, {"problem.yaml"})),
        version_(lower(yaml_.text("problem_format_version").value_or("legacy"))),
        traits_(words_at(yaml_, "type")) {
    std::ranges::copy(words_at(yaml_, "validation"), std::back_inserter(traits_));
    for (const auto& name : yaml_.map("constants").keys()) constants_.push_back("{{" + name);
  }

  void read() {
    const YamlReader names = yaml_.has_map("name") ? yaml_.map("name") : YamlReader();
    if (!yaml_.has_map("name")) problem_.title = yaml_.text("name").value_or("");
    for (const auto& language : names.keys())
      if (problem_.title.empty() || language == "en") problem_.title = names.text(language).value_or("");
    refuse_unsupported();
    read_validator();
    read_limits();
    read_data();
    read_kattis_submissions(problem_, version_, constants_);
  }

 private:
  bool is_legacy() const { return version_.starts_with("legacy"); }
  bool is_scored() const { return has_word(traits_, "scoring"); }

  void refuse_unsupported() const {
    if (!is_legacy() && version_ != "draft" && !version_.starts_with("2023-07") &&
        !version_.starts_with("2025-09"))
      yaml_.refuse("problem_format_version", fmt::format("version {} of the format", version_));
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
    for (const char* name : {"include/default", "include/cpp", "include/c", "static_validator"})
      if (const auto folder = find_entry(problem_.folder, name))
        throw InputError("{} takes part in judging every solution, which pond does not support",
                         display_path(*folder));
    for (const auto& key : yaml_.keys_besides("problem_format_version type name uuid version author credits "
                                              "source source_url license rights_owner "
                                              "embargo_until embargo-until limits validation validator_flags "
                                              "grading scoring keywords languages "
                                              "allow_file_writing constants"))
      log::warning("{}: '{}' is no key of the format, and is not used", yaml_.place(key), key);
  }

  void read_validator() {
    auto program = find_entry(problem_.folder, "output_validator");
    if (!program) program = find_entry(problem_.folder, "output_validators");
    const bool is_interactive = has_word(traits_, "interactive");
    const bool is_demanded = is_interactive || has_word(traits_, "custom");
    if (program && visible_entries(*program).empty()) program.reset();
    if (!program && is_demanded)
      yaml_.fail(yaml_.has("validation") ? "validation" : "type",
                 "the package lacks its output_validator/ folder");
    if (!program ||
        (!is_demanded && is_legacy() && lower(program->filename().string()) != "output_validator"))
      return;
    auto inside = visible_entries(*program);
    std::erase_if(inside, [](const fs::path& file) { return file.extension().string().starts_with(".h"); });
    if (inside.size() > 1 && lower(program->filename().string()) == "output_validators")
      throw InputError("{} holds several validators, which pond does not support", display_path(*program));
    if (inside.size() == 1 && inside.front().filename() != "build") program = inside.front();
    if (mentions_any(*program, constants_))
      yaml_.refuse("constants", "constants to be put into the validator");
    JuryProgram validator{.path = *program, .protocol = JuryProgram::Protocol::kattis};
    if (!is_legacy()) validator.flags = {"-std=gnu++20"};
    const YamlReader limits = yaml_.map("limits");
    validator.limits.time_ns = seconds(limits, "validation_time").value_or(60'000'000'000);
    validator.limits.memory_bytes =
        std::max(validator.limits.memory_bytes, size(limits, "validation_memory", 1));
    (is_interactive ? problem_.interactor : problem_.checker) = validator;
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
    for (const auto& key : limits.keys_besides("time_limit time_multiplier time_multipliers "
                                               "time_safety_margin time_resolution memory output code "
                                               "compilation_time compilation_memory validation_time "
                                               "validation_memory validation_output validation_passes"))
      limits.refuse(key, "a limit that the format does not have");
    problem_.limits.memory_bytes = size(limits, "memory", 2048);
    problem_.limits.output_bytes = size(limits, "output", 8);
    if (limits.has("code")) problem_.source_bytes = size(limits, "code", 128, 1024);
    auto time = seconds(limits, "time_limit");
    if (!time) time = time_limit_beside();
    if (time) {
      problem_.limits.time_ns = *time;
      return;
    }
    const double usual = limits.number("time_multiplier").value_or(is_legacy() ? 5 : 2);
    problem_.time_limit_rule = {limits.map("time_multipliers").number("ac_to_time_limit").value_or(usual),
                                seconds(limits, "time_resolution").value_or(1'000'000'000)};
  }

  // A group's file, or a case's.
  void apply(const YamlReader& settings, Inherited& inherited) const {
    if (!words_at(settings, "args").empty()) settings.refuse("args", "arguments for the solution");
    if (lower(settings.text("grading").value_or("default")) != "default")
      settings.refuse("grading", "a custom grader");
    for (const char* flag : {"always_accept", "accept_if_any_accepted"})
      if (!is_scored() && has_word(words_at(settings, "grader_flags"), flag))
        settings.refuse("grader_flags", flag);
    for (const char* key : {"output_validator_flags", "output_validator_args"}) {
      if (!settings.has(key)) continue;
      inherited.flags =
          settings.has_map(key) ? words_at(settings.map(key), "flags") : words_at(settings, key);
      inherited.flags_origin = settings.place(key);
      if (!constants_.empty() && join(inherited.flags, " ").find("{{") != std::string::npos)
        yaml_.refuse("constants", "constants to be put into the validator's arguments");
    }
    inherited.accept_score = settings.number("accept_score").value_or(inherited.accept_score);
  }

  void add_case(const fs::path& input, const fs::path& data, Inherited inherited) {
    const fs::path folder = input.parent_path();
    const std::string stem = input.stem();
    const auto beside = [&](const char* extension) {
      return fs::exists(folder / (stem + extension)) ? folder / (stem + extension) : fs::path();
    };
    if (!beside(".files").empty())
      throw InputError("{} holds files for the solution, which pond does not support",
                       display_path(beside(".files")));
    if (!beside(".yaml").empty()) apply(YamlReader(beside(".yaml")), inherited);
    if (!fs::is_regular_file(input))
      throw InputError("{} is not a regular file, or a link to one", display_path(input));
    Case test{.name = (folder / stem).lexically_relative(data),
              .input = input,
              .answer = find_entry(folder, stem + ".ans").value_or(""),
              .group = inherited.group,
              .checker_arguments = words_at(yaml_, "validator_flags")};
    if (test.answer.empty() && !problem_.interactor)
      throw InputError("{} has no answer; add {}.ans beside it", display_path(input), stem);
    std::ranges::copy(inherited.flags, std::back_inserter(test.checker_arguments));
    if (!problem_.checker && !problem_.interactor)
      test.token_rule =
          rule_from_flags(test.checker_arguments,
                          inherited.flags.empty() ? yaml_.place("validator_flags") : inherited.flags_origin);
    problem_.cases.push_back(std::move(test));
  }

  // `sample`, `secret`, and each folder in `secret` are scored as groups.
  void add_group(const fs::path& folder, const fs::path& data, Inherited inherited) {
    if (++inherited.depth > deepest_group)
      throw InputError("{} is nested too deeply, or links to itself", display_path(folder));
    const YamlReader settings = first_yaml(folder, {"test_group.yaml", "testdata.yaml"});
    apply(settings, inherited);
    const bool is_scored_group = inherited.depth <= 2;
    if (is_scored_group) inherited.group = folder.lexically_relative(data);
    for (const auto& entry : visible_entries(folder)) {
      if (lower(entry.extension().string()) == ".in" && !fs::is_directory(entry))
        add_case(entry, data, inherited);
      if (fs::is_directory(entry)) add_group(entry, data, inherited);
    }
    if (is_scored_group && is_scored()) score_group(settings, inherited);
  }

  void score_group(const YamlReader& settings, const Inherited& inherited) {
    const auto size = static_cast<double>(std::ranges::count(problem_.cases, inherited.group, &Case::group));
    const YamlReader draft = settings.map("scoring");
    const std::string usual = is_legacy() || inherited.depth == 1 ? "sum" : "min";
    const std::string aggregation =
        settings.text("score_aggregation").value_or(draft.text("aggregation").value_or(usual));
    const bool is_sum = lower(aggregation) == "sum" && !has_word(words_at(settings, "grader_flags"), "min");
    auto stated = parse_number<double>(settings.text("max_score").value_or(draft.text("score").value_or("")));
    if (const Words range = words_at(settings, "range"); range.size() == 2)
      stated = parse_number<double>(range.back());
    if (stated && !std::isfinite(*stated)) stated.reset();
    const double points = stated.value_or(inherited.accept_score * (is_sum ? size : 1));
    problem_.groups.push_back({inherited.group, lower(inherited.group).starts_with("sample") ? 0 : points,
                               is_sum ? CaseGroup::Scoring::sum : CaseGroup::Scoring::min,
                               words_at(settings, "require_pass")});
    for (Case& test : problem_.cases)
      if (test.group == inherited.group && stated && !is_legacy())
        test.full_marks = is_sum ? points / size : points;
  }

  void read_data() {
    const fs::path data = find_entry(problem_.folder, "data").value_or(problem_.folder / "data");
    Inherited inherited;
    apply(first_yaml(data, {"test_group.yaml", "testdata.yaml"}), inherited);
    for (const auto& entry : visible_entries(data)) {
      const std::string name = lower(entry.filename().string());
      if (name.ends_with(".in")) add_case(entry, data, inherited);
      if (name == "sample" || name == "secret") {
        add_group(entry, data, inherited);
      } else if (fs::is_directory(entry) && name != "bad" && !name.starts_with("invalid_") &&
                 !name.starts_with("valid_")) {
        log::warning("{} is neither sample/ nor secret/, so its tests are left out", display_path(entry));
      }
    }
    if (problem_.cases.empty())
      throw InputError("{} has no test cases in sample/ or secret/", display_path(data));
  }

  Problem& problem_;
  YamlReader yaml_;
  std::string version_;
  Words traits_;     // the words of `type` and of `validation`
  Words constants_;  // as a source would start to name them
};

bool is_kattis(const fs::path& folder) {
  return find_entry(folder, "problem.yaml") ? find_entry(folder, "data") && !find_entry(folder, "testdata")
                                            : find_entry(folder, "data/secret").has_value();
}

}  // namespace

extern const Format kattis{
    "Kattis", "problem.yaml and data/", is_kattis, [](Problem& problem) {
      problem.file = find_entry(problem.folder, "problem.yaml").value_or(problem.folder / "problem.yaml");
      KattisReader(problem).read();
    }};

}  // namespace pond
