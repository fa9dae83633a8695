#include "workspace/conditions.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "formats/problem_reach.hpp"
#include "judge_sim/check/test_text.hpp"
#include "model/notation.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"
#include "workspace/build.hpp"

namespace pond {
namespace {

bool names_any(const std::vector<std::string>& patterns) {
  return std::ranges::any_of(patterns, std::not_fn(&std::string::empty));
}

std::vector<std::string> names_matching(const Problem& problem, const std::string& pattern) {
  const bool is_glob = pattern.find_first_of("*?[") != std::string::npos &&
                       std::ranges::count(problem.cases, pattern, &Case::name) == 0;
  if (!is_glob) return {problem.find_case(pattern).name};
  std::vector<std::string> names;
  for (const Case& test : problem.cases)
    if (fnmatch(pattern.c_str(), test.name.c_str(), FNM_CASEFOLD) == 0) names.push_back(test.name);
  if (names.empty())
    throw InputError("no case of {0} matches '{1}'; `pond problems {0}` lists them", problem.id, pattern);
  return names;
}

// In the driver, or in a header beside it.
bool is_quoted_beside(const fs::path& driver, const std::string& name) {
  return std::ranges::any_of(entries_of(driver.parent_path()), [&](const fs::path& file) {
    return (file == driver || file.extension().string().starts_with(".h")) &&
           read_file(file).find('"' + name + '"') != std::string::npos;
  });
}

void log_origins(const Conditions& given, const Problem& problem) {
  const auto origin = [&](bool is_given, const char* flag) -> std::string {
    if (is_given) return fmt::format("from {}", flag);
    return fs::exists(problem.file) ? "from " + display_path(problem.file) + " or its format's default"
                                    : "by default";
  };
  const Limits& limits = problem.limits;
  if (!problem.time_limit_rule)
    log::debug("time limit: {}, {}", format_time(limits.time_ns),
               origin(given.time_limit.has_value(), "--time-limit"));
  log::debug("memory limit: {}, {}", format_memory(limits.memory_bytes >> 10),
             origin(given.memory_limit.has_value(), "--memory-limit"));
  log::debug("output limit: {}, {}", format_memory(limits.output_bytes >> 10),
             origin(given.output_limit.has_value(), "--output-limit"));
  if (problem.checker)
    log::debug("checker: {}, from {}", display_path(problem.checker->path),
               given.checker.empty() ? "the problem" : "--checker");
}

}  // namespace

std::vector<Case> choose_cases(const Problem& problem, std::vector<std::string> patterns) {
  std::erase(patterns, "");
  std::set<std::string> named;
  for (const auto& pattern : patterns)
    std::ranges::copy(names_matching(problem, pattern), std::inserter(named, named.end()));
  std::vector<Case> cases = problem.cases;
  std::erase_if(cases, [&](const Case& test) {
    return named.empty() ? test.role == Case::Role::extra : !named.contains(test.name);
  });
  if (cases.empty())
    throw InputError("{} has no test cases; {}", display_path(problem.folder),
                     problem.is_function()
                         ? "add a [[cases]] entry to its problem.toml"
                         : "add NAME.in beside NAME.out or NAME.ans, there or in its tests/ folder");
  for (const Case& test : cases)
    for (const fs::path* file : {&test.input, &test.answer}) require_size_within(*file, TestText::size_limit);
  return cases;
}

std::pair<std::string, std::string> parse_param(const Problem& problem, std::string_view text) {
  if (!problem.is_function())
    throw InputError("--param sets a parameter of a driver, and {} has none", problem.id);
  const size_t equals = std::min(text.find('='), text.size());
  const std::string name(trim(text.substr(0, equals)));
  if (name.empty() || equals + 1 >= text.size()) throw InputError("--param takes NAME=VALUE, not '{}'", text);
  // A misspelt name would be ignored in silence. No case need list one that has a fallback in the driver.
  std::set<std::string> listed;
  for (const Case& test : problem.cases)
    for (const auto& [key, value] : test.params) listed.insert(key);
  if (!listed.contains(name) && !is_quoted_beside(problem.driver, name))
    throw_unknown("parameter", name, {listed.begin(), listed.end()});
  return {name, std::string(trim(text.substr(equals + 1)))};
}

void Conditions::apply(Source& source, bool runs_here) const {
  problem_of(source);
  Problem& problem = *source.problem;
  std::map<std::string, std::string> given_params;
  for (const auto& text : params) {
    const auto [name, value] = parse_param(problem, text);
    given_params[name] = value;
  }
  problem.cases = choose_cases(problem, cases);
  problem.seed = seed.value_or(problem.seed);
  if (time_limit) problem.time_limit_rule.reset();
  problem.limits = {time_limit.value_or(problem.limits.time_ns),
                    memory_limit.value_or(problem.limits.memory_bytes),
                    output_limit.value_or(problem.limits.output_bytes)};
  for (Case& test : problem.cases) {
    if (tolerance) test.tolerance = tolerance;
    if (time_limit) test.time_limit_ns.reset();
    if (memory_limit) test.memory_limit_bytes.reset();
    if (names_any(cases)) test.role = Case::Role::timed;
    for (const auto& [name, value] : given_params) test.params[name] = value;
  }
  if (tolerance && !checker.empty()) throw InputError("give --tolerance or --checker, not both");
  if (tolerance) problem.checker.reset();
  if (!checker.empty()) {
    if (problem.is_function())
      throw InputError("--checker is for problems on stdin and stdout; {} has a driver", problem.id);
    if (!fs::is_regular_file(checker)) throw InputError("there is no checker '{}'", checker);
    problem.checker = JuryProgram{fs::canonical(checker), source.include_folders};
    problem.checker->reach = reach_of_folder(problem.checker->path.parent_path());
  }
  log_origins(*this, problem);
  if (runs_here) require_cpu_features(source);
}

bool Conditions::are_the_judges() const { return !names_any(cases) && params.empty() && keep_the_rules(); }

bool Conditions::keep_the_rules() const {
  return !time_limit && !memory_limit && !output_limit && !tolerance && checker.empty();
}

}  // namespace pond
