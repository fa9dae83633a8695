// Hydro's problems: testdata/config.yaml, as its judge reads it (packages/hydrojudge in hydro-dev/Hydro).
#include <algorithm>

#include "formats/format.hpp"
#include "formats/loose_tests.hpp"
#include "formats/yaml_reader.hpp"
#include "model/notation.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr Limits hydro_defaults{1'000'000'000, int64_t{256} << 20};

std::optional<fs::path> find_config(const fs::path& folder) {
  if (auto file = find_entry(folder, "config.yaml")) return file;
  return find_entry(folder, "config.yml");
}

bool is_hydro(const fs::path& folder) {
  if (const auto data = find_entry(folder, "testdata"))
    return find_config(*data) || find_entry(folder, "problem.yaml");
  // The inside of testdata/, as Hydro lets one download it. Many other things have a config.yaml.
  const auto file = find_config(folder);
  if (!file) return false;
  try {
    const YamlReader config(*file);
    return std::ranges::any_of(words_of("type time memory subtasks cases checker_type filename"),
                               [&](std::string_view key) { return config.has(key); });
  } catch (const InputError&) {
    return has_loose_tests(folder);  // and reading it tells what is wrong
  }
}

// "1s", "1000ms", or a bare number of milliseconds.
int64_t hydro_time(const YamlReader& map, int64_t otherwise) {
  const auto text = map.text("time");
  if (!text) return otherwise;
  const auto time = parse_time(parse_number<double>(*text) ? *text + "ms" : *text);
  if (time <= 0) map.fail("time", "'time' must be a time such as 1s or 1000ms");
  return *time;
}

// "256m", "256MB", or a bare number of megabytes.
int64_t hydro_memory(const YamlReader& map, int64_t otherwise) {
  std::string text = lower(map.text("memory").value_or(""));
  if (text.empty()) return otherwise;
  if (parse_number<double>(text)) text += 'm';
  const auto bytes = parse_size(text.ends_with('b') ? text : text + 'b');
  if (bytes <= 0) map.fail("memory", "'memory' must be a size such as 256m");
  return *bytes;
}

Limits hydro_limits(const YamlReader& map, const Limits& otherwise) {
  return {hydro_time(map, otherwise.time_ns), hydro_memory(map, otherwise.memory_bytes)};
}

// Those of testlib's standard checkers, which Hydro supplies by name, that compare tokens.
std::optional<TokenRule> standard_checker(const std::string& name) {
  if (name == "wcmp" || name == "ncmp" || name == "icmp" || name == "hcmp")
    return TokenRule{.case_sensitive = true};
  if (name == "yesno" || name == "nyesno") return TokenRule();
  for (const auto& [known, tolerance] :
       {std::pair("rcmp4", 1e-4), {"rcmp6", 1e-6}, {"dcmp", 1e-6}, {"rcmp9", 1e-9}})
    if (name == known) return TokenRule{.absolute_tolerance = tolerance, .relative_tolerance = tolerance};
  return std::nullopt;
}

class ConfigReader {
 public:
  explicit ConfigReader(Problem& problem)
      : problem_(problem), data_(find_entry(problem.folder, "testdata").value_or(problem.folder)) {
    if (const auto file = find_config(data_)) config_ = YamlReader(problem.file = *file);
  }

  void read() {
    if (const auto file = find_entry(problem_.folder, "problem.yaml"))
      problem_.title = YamlReader(*file).text("title").value_or("");
    refuse_unsupported();
    problem_.limits = hydro_limits(config_, hydro_defaults);
    const auto rule = read_checker();
    read_cases();
    if (problem_.cases.empty()) throw InputError("{} has no test cases", display_path(data_));
    share_out_points();
    for (Case& test : problem_.cases) test.token_rule = rule;
  }

 private:
  std::string type() const { return lower(config_.text("type").value_or("default")); }

  void refuse_unsupported() const {
    if (type() != "default" && type() != "interactive")
      config_.refuse("type", fmt::format("a problem of type {}", type()));
    if (!config_.text("filename").value_or("").empty())
      config_.refuse("filename", "input and output in named files");
    if (!config_.words("user_extra_files").value_or(std::vector<std::string>()).empty())
      config_.refuse("user_extra_files", "files beside the solution");
    if (config_.number("multi_pass") > 1) config_.refuse("multi_pass", "several runs on each case");
    if (config_.has("redirect")) config_.refuse("redirect", "another problem's tests");
    for (const char* key : {"time_limit_rate", "memory_limit_rate"}) {
      const YamlReader rates = config_.map(key);
      for (const auto& language : rates.keys())
        if (const std::string family(split(language, '.').front());
            (family == "c" || family == "cc") && rates.number(language) != 1)
          config_.refuse(key, "other limits for C or C++");
    }
    if (find_entry(data_, "config.ini") && !find_config(data_))
      throw InputError("{}: pond does not read config.ini; Hydro converts it to config.yaml",
                       display_path(data_));
    for (const auto& key : config_.keys_besides(
             "type subType target score time memory filename checker_type checker interactor validator cases "
             "subtasks langs detail judge_extra_files user_extra_files multi_pass num_processes "
             "time_limit_rate memory_limit_rate"))
      log::warning("{}: '{}' is no key of Hydro's that pond knows, and is not used", config_.place(key), key);
  }

  // A name, or {file, lang}.
  std::string program_name(const char* key) const {
    return (config_.has_map(key) ? config_.map(key).text("file") : config_.text(key)).value_or("");
  }

  JuryProgram program(const char* key) const {
    const auto file = find_entry(data_, program_name(key));
    if (!file) config_.fail(key, fmt::format("'{}' must name a file in {}", key, display_path(data_)));
    return {*file};
  }

  // Returns the rule that holds where there is no checker, unless that is pond's own.
  std::optional<TokenRule> read_checker() {
    if (type() == "interactive") {
      problem_.interactor = program("interactor");
      return {};
    }
    const std::string kind = lower(config_.text("checker_type").value_or("default"));
    if (kind == "default") return std::nullopt;
    if (kind == "strict") return TokenRule{.by_lines = true};
    if (kind != "testlib" && kind != "kattis")
      config_.refuse("checker_type", fmt::format("the protocol of {}", kind));
    if (const std::string name = program_name("checker"); !find_entry(data_, name))
      if (const auto rule = standard_checker(name)) return rule;
    problem_.checker = program("checker");
    if (kind == "kattis") problem_.checker->protocol = JuryProgram::Protocol::kattis;
    return {};
  }

  void read_cases() {
    const Limits of_problem = problem_.limits;
    const auto subtasks = config_.maps("subtasks");
    if (config_.has("cases") && subtasks.empty()) {
      problem_.groups.push_back({"1"});
      for (const auto& test : config_.maps("cases")) add_case(test, of_problem);
    }
    for (const auto& subtask : subtasks) {
      const std::string scoring = lower(subtask.text("type").value_or("min"));
      if (scoring != "min" && scoring != "sum")
        subtask.refuse("type", fmt::format("a subtask of type {}", scoring));
      problem_.groups.push_back({subtask.text("id").value_or(std::to_string(problem_.groups.size() + 1)),
                                 subtask.number("score").value_or(0),
                                 scoring == "min" ? CaseGroup::Scoring::min : CaseGroup::Scoring::sum,
                                 subtask.words("if").value_or(std::vector<std::string>())});
      for (const auto& test : subtask.maps("cases")) add_case(test, hydro_limits(subtask, of_problem));
    }
    if (!problem_.cases.empty()) return;
    for (size_t index = 0; index < subtasks.size(); ++index)
      take_limits(subtasks[index], hydro_limits(subtasks[index], of_problem), index == 0);
    find_cases();
  }

  void take_limits(const YamlReader& map, const Limits& limits, bool is_first) {
    if (!is_first && limits != problem_.limits)
      map.refuse(limits.time_ns != problem_.limits.time_ns ? "time" : "memory",
                 "limits that differ from case to case");
    problem_.limits = limits;
  }

  void add_case(const YamlReader& map, const Limits& of_subtask) {
    take_limits(map, hydro_limits(map, of_subtask), problem_.cases.empty());
    const auto file = [&](const char* key) {
      const std::string name = map.text(key).value_or("");
      const auto found = find_entry(data_, name);
      if (!found)
        map.fail(key, fmt::format("there is no {} file '{}' in {}", key, name, display_path(data_)));
      return *found;
    };
    const bool has_answer = map.text("output").value_or("/dev/null") != "/dev/null";
    Case test{.input = file("input"),
              .answer = has_answer ? file("output") : "",
              .group = problem_.groups.back().name};
    test.name = test.input.stem();
    if (std::ranges::count(problem_.cases, test.name, &Case::name) > 0)
      test.name += fmt::format("#{}", problem_.cases.size() + 1);
    test.weight = map.number("score").value_or(1);
    problem_.cases.push_back(std::move(test));
  }

  // Where none are listed, "2-5.in" is a case of subtask 2, which is passed whole or not at all.
  void find_cases() {
    problem_.cases = find_loose_tests(data_, !problem_.interactor);
    for (Case& test : problem_.cases) {
      const size_t dash = test.name.find_last_not_of("0123456789");
      const bool in_subtask = dash != std::string::npos && dash > 0 && dash + 1 < test.name.size() &&
                              (test.name[dash] == '-' || test.name[dash] == '_') &&
                              std::isdigit(test.name[dash - 1] & 0xFF);
      const size_t start = in_subtask ? test.name.find_last_not_of("0123456789", dash - 1) + 1 : 0;
      test.group = in_subtask ? test.name.substr(start, dash - start) : "1";
      if (std::ranges::count(problem_.groups, test.group, &CaseGroup::name) == 0)
        problem_.groups.push_back(
            {test.group, 0, in_subtask ? CaseGroup::Scoring::min : CaseGroup::Scoring::sum});
    }
  }

  // Subtasks without a score share what the others leave of 100.
  void share_out_points() {
    double left = 100;
    for (const CaseGroup& group : problem_.groups) left -= group.points;
    const auto sharing = static_cast<double>(std::ranges::count(problem_.groups, 0.0, &CaseGroup::points));
    for (CaseGroup& group : problem_.groups)
      if (group.points == 0) group.points = std::max(left, 0.0) / sharing;
  }

  Problem& problem_;
  fs::path data_;
  YamlReader config_;
};

}  // namespace

extern const Format hydro{"Hydro", "testdata/config.yaml", is_hydro,
                          [](Problem& problem) { ConfigReader(problem).read(); }};

}  // namespace pond
