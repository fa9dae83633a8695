// The submissions/ folder of a Kattis package, and what the package expects of each solution in it.
#include <fnmatch.h>

#include <algorithm>

#include "formats/kattis/package.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

// Of the format's own names for verdicts, and of those in DOMjudge's @EXPECTED_RESULTS@.
std::vector<Verdict> kattis_verdicts(const Words& names) {
  using enum Verdict;
  std::vector<Verdict> verdicts;
  const auto add = [&](std::string_view spellings, std::initializer_list<Verdict> meant) {
    if (std::ranges::any_of(words_of(spellings),
                            [&](std::string_view word) { return has_word(names, word); }))
      verdicts.insert(verdicts.end(), meant);
  };
  add("ac accepted correct", {accepted});
  add("wa wrong_answer wrong-answer no-output rejected partially_accepted", {wrong_answer, output_limit});
  add("tle time_limit_exceeded timelimit rejected partially_accepted brute_force", {time_limit});
  add("rte run_time_error run-error rejected partially_accepted brute_force",
      {runtime_error, memory_limit, output_limit});
  return verdicts;
}

enum class GlobReach { itself, also_below };

// "{a,b}/*" as fnmatch spells it: "@(a|b)/*".
bool matches_kattis_glob(const std::string& glob, const std::string& name,
                         GlobReach reach = GlobReach::also_below) {
  std::string pattern;
  for (const char c : glob)
    if (c != ' ') pattern += c == '{' ? "@(" : std::string(1, c);
  std::ranges::replace(pattern, ',', '|');
  std::ranges::replace(pattern, '}', ')');
  const int below = reach == GlobReach::also_below ? FNM_LEADING_DIR : 0;
  return fnmatch(pattern.c_str(), name.c_str(), FNM_PATHNAME | FNM_EXTMATCH | below) == 0;
}

// What `rules` expect of the cases and groups that `scope` matches; of all, if it is empty.
Expectation read_expectation(const YamlReader& rules, const std::string& scope, const Problem& problem) {
  Expectation expectation{.scope = scope,
                          .permitted = kattis_verdicts(words_at(rules, "permitted")),
                          .required = kattis_verdicts(words_at(rules, "required"))};
  for (const Case& test : problem.cases)
    if (scope.empty() || matches_kattis_glob(scope, test.name)) expectation.cases.push_back(test.name);
  for (const CaseGroup& group : problem.groups)
    if (matches_kattis_glob(scope, group.name, GlobReach::itself)) expectation.groups.push_back(group.name);
  if (const Words score = words_at(rules, "score"); !score.empty()) {
    expectation.least_score = parse_number<double>(score.front());
    expectation.most_score = parse_number<double>(score.back());
  }
  const std::string use = lower(rules.text("use_for_time_limit").value_or(""));
  if (use == "upper" && expectation.required.empty()) expectation.required = {Verdict::time_limit};
  const bool is_never_slow =
      !expectation.permitted.empty() && std::ranges::count(expectation.permitted, Verdict::time_limit) == 0;
  expectation.sets_time_limit = use == "lower" || (is_never_slow && use != "false" && use != "upper");
  if (rules.has("message")) log::debug("{}: what 'message' expects is not checked", rules.place("message"));
  return expectation;
}

// submissions.yaml: a folder's own name replaces what is expected of it, and any other pattern narrows that.
void apply_expectations(const YamlReader& all, const std::string& name, const Problem& problem,
                        JurySolution& solution) {
  for (const auto& key : all.keys()) {
    if (!all.has_map(key) || !matches_kattis_glob(key, name)) continue;
    const YamlReader rules = all.map(key);
    Expectation whole = read_expectation(rules, "", problem);
    if (key == solution.expected && rules.has("permitted")) solution.allowed = whole.permitted;
    if (key == solution.expected && rules.has("required")) solution.required.clear();
    if (rules.has("permitted"))
      std::erase_if(solution.allowed,
                    [&](Verdict one) { return std::ranges::count(whole.permitted, one) == 0; });
    if (rules.has("use_for_time_limit") && !whole.sets_time_limit) solution.sets_time_limit = false;
    solution.expectations.push_back(std::move(whole));
    for (const auto& scope : rules.keys_besides("authors"))
      if (rules.has_map(scope))
        solution.expectations.push_back(read_expectation(rules.map(scope), scope, problem));
  }
}

Words expected_results_in(const fs::path& file) {
  constexpr std::string_view tag = "@expected_results@:";
  const std::string text = fs::is_regular_file(file) ? lower(read_file(file)) : "";
  const size_t at = text.find(tag);
  if (at == std::string::npos) return {};
  std::string line = text.substr(at + tag.size(), text.find('\n', at) - at - tag.size());
  std::ranges::replace(line, ',', ' ');
  const auto words = words_of(line);
  return {words.begin(), words.end()};
}

// What its folder, or a comment in it, expects.
JurySolution read_submission(const fs::path& path, const KattisPackage& package) {
  JurySolution solution{.program = package.program_at(path),
                        .expected = path.parent_path().filename(),
                        .verdict_suffices = package.is_legacy() || package.is_draft()};
  Words names = expected_results_in(path);
  if (names.empty()) names = {solution.expected};
  solution.required = kattis_verdicts(names);
  solution.allowed = solution.required.empty() ? all_failures() : solution.required;
  solution.sets_time_limit = !package.is_legacy() || has_word(names, "accepted");
  if (package.is_legacy() && has_word(names, "time_limit_exceeded"))
    solution.allowed.push_back(Verdict::wrong_answer);
  if (package.is_legacy() && has_word(names, "run_time_error")) solution.allowed = all_failures();
  solution.is_partial = has_word(names, "partially_accepted");
  if (solution.is_partial)
    solution.required.clear();  // the validator may accept every case, with a low score
  return solution;
}

bool can_be_reference(const JurySolution& solution) {
  const fs::path extension = solution.program.path.extension();
  return solution.allowed.empty() && (extension == ".cpp" || extension == ".cc");
}

}  // namespace

void read_kattis_submissions(const KattisPackage& package) {
  Problem& problem = package.problem;
  const auto submissions = find_entry(problem.folder, "submissions");
  if (!submissions) return;
  const auto file = find_entry(*submissions, "submissions.yaml");
  const YamlReader expectations = file ? YamlReader(*file) : YamlReader();
  for (const auto& folder : visible_entries(*submissions))
    for (const auto& path : visible_entries(folder)) {
      JurySolution solution = read_submission(path, package);
      apply_expectations(expectations, path.lexically_relative(*submissions), problem, solution);
      if (std::ranges::count(solution.allowed, Verdict::time_limit) > 0) solution.sets_time_limit = false;
      std::erase(solution.allowed, Verdict::accepted);
      if (std::ranges::count(solution.required, Verdict::accepted) > 0) solution.required.clear();
      if (!problem.reference && !problem.interactor && can_be_reference(solution))
        problem.reference = with_included(solution.program, problem);
      problem.solutions.push_back(std::move(solution));
    }
}

}  // namespace pond
