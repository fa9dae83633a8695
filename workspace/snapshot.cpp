#include "workspace/snapshot.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "generator/bundle.hpp"
#include "judge_sim/check/kept_files.hpp"
#include "judge_sim/check/loaded_files.hpp"
#include "judge_sim/check/program_files.hpp"
#include "lineage/comments.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

std::string test_file_digest(const fs::path& file) {
  try {
    return digest_of_file(file, Reading::as_test);
  } catch (const InputError&) {  // no run can be made on it, but the history can be read
    return "";
  }
}

// "" for no files.
std::string digest_of_loaded(const std::set<fs::path>& files) {
  std::string digests;
  for (const auto& file : files) digests += fingerprint({file.filename(), test_file_digest(file)});
  return digests;
}

std::string number_or_nothing(std::optional<double> value) { return value ? fmt::format("{}", *value) : ""; }

// No groups; or one, whose cases share 100 points as evenly as whole numbers allow. Then the tests imply the
// scoring.
bool is_evenly_scored(const Problem& problem) {
  if (problem.groups.empty()) return true;
  const auto is_plain = [](const CaseGroup& group) {
    return group.scoring == CaseGroup::Scoring::sum && group.ruling == CaseGroup::Ruling::hydro_worst;
  };
  if (problem.groups.size() > 2 || !std::ranges::all_of(problem.groups, is_plain)) return false;
  const auto count = static_cast<double>(std::ranges::count(problem.cases, false, &Case::saved));
  return problem.groups.back().points == 100 && std::ranges::all_of(problem.cases, [&](const Case& test) {
           return test.saved || std::abs(test.points - 100 / count) < 1;
         });
}

class ProblemDigester {
 public:
  ProblemDigester(const Workspace& workspace, const Problem& problem)
      : workspace_(workspace), problem_(problem) {}

  std::string digest() {
    const Limits& limits = problem_.limits;
    std::vector<std::string> fields{
        fmt::format("{} {} {}", limits.time_ns, limits.memory_bytes, limits.output_bytes),
        problem_.is_function() ? of_files(driver_of(problem_, workspace_.solution_folders())) : "",
        of_program(problem_.checker), of_program(problem_.interactor), of_program(problem_.grader)};
    if (const auto& rule = problem_.time_limit_rule)
      fields.push_back(fmt::format("{} {}", rule->multiplier, rule->step_ns));
    if (!problem_.input_file.empty() || !problem_.output_file.empty())
      fields.insert(fields.end(), {"named files", problem_.input_file, problem_.output_file});
    for (const Case& test : problem_.cases)
      if (test.role != Case::Role::extra && !test.saved) fields.push_back(of_case(test));
    if (!is_evenly_scored(problem_)) fields.push_back(of_scoring());
    for (const auto& [language, code] : problem_.included)
      fields.insert(fields.end(), {language, of_named_files(code.sources), of_named_files(code.headers)});
    return fingerprint(fields);
  }

 private:
  std::string of_named_files(const std::vector<fs::path>& files) const {
    std::vector<std::string> fields;
    for (const auto& file : files) fields.insert(fields.end(), {file.filename(), of_files({file})});
    return fingerprint(fields);
  }

  std::string of_scoring() {
    std::vector<std::string> fields{of_program(problem_.scorer)};
    for (const CaseGroup& group : problem_.groups)
      fields.insert(
          fields.end(),
          {group.name, group.parent, number_or_nothing(group.points), fingerprint(group.needs),
           group.scorer_arguments ? fingerprint(*group.scorer_arguments) : "",
           fmt::format("{} {} {} {} {}", fmt::underlying(group.scoring), fmt::underlying(group.ruling),
                       fmt::underlying(group.stop), group.one_accepted_suffices, group.lower_is_better)});
    for (const Case& test : problem_.cases)
      if (test.role != Case::Role::extra && !test.saved)
        fields.push_back(fmt::format("{} {} {} {} {}", test.group, test.points, test.points_if_failed,
                                     fmt::underlying(test.marking), number_or_nothing(test.full_marks)));
    return fingerprint(fields);
  }

  // A source counts by its tokens, with those of its own headers.
  std::string of_code(const fs::path& path, const std::vector<fs::path>& include_folders) const {
    if (fs::is_directory(path)) {
      std::vector<std::string> parts;
      for (const auto& entry : entries_of(path))
        if (!entry.filename().string().starts_with('.') && entry.filename() != "__pycache__")
          parts.push_back(of_code(entry, include_folders));
      return fingerprint(parts);
    }
    if (!is_c_or_cpp(path)) return test_file_digest(path);
    try {
      generator::IncludePath includes(path, include_folders, workspace_.root());
      includes.allow(problem_.folder);
      return lineage::token_key(
          generator::bundle(path, includes, [](const auto&) { return true; }).code.text);
    } catch (const InputError&) {  // the compiler takes includes that no submission could have
      return digest_of_loaded(files_of({path, include_folders}).code);
    }
  }

  std::string of_files(const JuryProgram& program) const {
    return of_code(program.path, program.include_folders) + digest_of_loaded(files_of(program).loaded);
  }

  std::string of_program(const std::optional<JuryProgram>& program) {
    if (!program) return "";
    auto& code = codes_[program->path];
    if (code.empty()) code = of_files(*program);
    std::vector<std::string> fields{code, fingerprint(program->flags)};
    for (const auto& [name, text] : program->headers) fields.insert(fields.end(), {name, text});
    for (const auto& [name, value] : program->constants) fields.insert(fields.end(), {name, value});
    if (program->protocol > JuryProgram::Protocol::kattis)  // the first two go without saying
      fields.push_back(fmt::format("protocol {}", fmt::underlying(program->protocol)));
    for (const auto* files : {&program->linked_sources, &program->working_files})
      if (!files->empty()) fields.push_back(of_named_files(*files));
    return fingerprint(fields);
  }

  std::string of_input(const Case& test) {
    if (!test.input_sha256.empty()) return test.input_sha256;
    if (!test.input_digest.empty()) return test.input_digest;
    if (!test.recipe) return test_file_digest(test.input);
    return fingerprint(
        {of_program(test.recipe->generator), fingerprint(test.recipe->arguments) + test.recipe->written_file +
                                                 digest_of_loaded(files_named_by(*test.recipe))});
  }

  std::string of_answer(const Case& test) {
    if (!test.answer_sha256.empty()) return test.answer_sha256;
    if (!test.answer_digest.empty()) return test.answer_digest;
    return test.answer.empty() ? of_program(problem_.reference) : test_file_digest(test.answer);
  }

  std::string of_case(const Case& test) {
    std::vector<std::string> fields{test.name,
                                    test.role == Case::Role::timed ? "timed" : "untimed",
                                    of_input(test),
                                    of_answer(test),
                                    number_or_nothing(test.tolerance),
                                    fingerprint(test.checker_arguments)};
    if (const auto& rule = test.token_rule)
      fields.push_back(fmt::format("{} {} {} {}", rule->case_sensitive, rule->space_sensitive,
                                   number_or_nothing(rule->absolute_tolerance),
                                   number_or_nothing(rule->relative_tolerance)));
    if (test.token_rule && test.token_rule->by_lines) fields.emplace_back("by lines");
    if (test.ignore_case) fields.emplace_back("ignore case");
    if (test.token_rule && !test.token_rule->stock_checker.empty())
      fields.push_back(test.token_rule->stock_checker);
    if (const Limits own = problem_.limits_of(test); own != problem_.limits)
      fields.push_back(fmt::format("{} {}", own.time_ns, own.memory_bytes));
    for (const auto& [name, value] : test.params) fields.insert(fields.end(), {name, value});
    return fingerprint(fields);
  }

  const Workspace& workspace_;
  const Problem& problem_;
  std::map<fs::path, std::string> codes_;  // many cases share a generator
};

}  // namespace

std::string tests_digest(const Workspace& workspace, const Problem& problem) {
  return ProblemDigester(workspace, problem).digest();
}

Objective objective_of(const Problem& problem, const Profile& profile) {
  return problem.objective.value_or(profile.objective);
}

Setting profile_setting(const Profile& profile, const std::string& language) {
  const Language own = profile.languages.contains(language) ? profile.languages.at(language) : Language();
  std::vector<std::string> flags{own.is_c ? "-xc" : "-xc++"};
  for (const auto* more : {&profile.flags, &own.flags}) flags.insert(flags.end(), more->begin(), more->end());
  const Cpu& cpu = profile.cpu;
  return {.profile = profile.name,
          .language = language,
          .flags = join(flags, " "),
          .run_model = std::string(to_string(profile.run_model)),
          .cpu = cpu.features ? fmt::format("{}+{}", cpu.march, join(*cpu.features, "+")) : cpu.march};
}

Setting take_snapshot(const Workspace& workspace, const Source& source) {
  const Problem& problem = problem_of(source);
  Setting setting = profile_setting(source.profile, source.language);
  setting.tests = tests_digest(workspace, problem);
  setting.objective = objective_of(problem, source.profile);
  return setting;
}

void keep_snapshot(const Workspace& workspace, Source& source) {
  constexpr int most_attempts = 3;
  Problem& problem = source.problem.value();
  FileKeeper keeper;
  for (Case& test : problem.cases) {
    if (!test.input.empty()) test.input_digest = keeper.keep(test.input, Reading::as_test);
    if (!test.answer.empty()) test.answer_digest = keeper.keep(test.answer, Reading::as_test);
  }
  // A program counts by its tokens and is kept by its bytes, so it is read twice.
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    const std::set<fs::path> files = program_files(problem, workspace.solution_folders());
    const FileStamps stamps(files);
    problem.program_digests.clear();
    for (const auto& file : files) problem.program_digests[file] = keeper.keep(file, Reading::exactly);
    source.setting = take_snapshot(workspace, source);
    if (stamps.are_current()) return;
  }
  throw ToolError("the programs of {} keep changing; run it again when they are saved", problem.id);
}

}  // namespace pond
