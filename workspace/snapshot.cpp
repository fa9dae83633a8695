#include "workspace/snapshot.hpp"

#include <algorithm>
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
    return fingerprint(fields);
  }

 private:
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
    return fingerprint(fields);
  }

  std::string of_input(const Case& test) {
    if (!test.input_sha256.empty()) return test.input_sha256;
    if (!test.input_digest.empty()) return test.input_digest;
    if (!test.recipe) return test_file_digest(test.input);
    return fingerprint(
        {of_program(test.recipe->generator),
         fingerprint(test.recipe->arguments) + digest_of_loaded(files_named_by(*test.recipe))});
  }

  std::string of_answer(const Case& test) {
    if (!test.answer_sha256.empty()) return test.answer_sha256;
    if (!test.answer_digest.empty()) return test.answer_digest;
    return test.answer.empty() ? of_program(problem_.reference) : test_file_digest(test.answer);
  }

  std::string of_case(const Case& test) {
    const auto number = [](std::optional<double> value) { return value ? fmt::format("{}", *value) : ""; };
    std::vector<std::string> fields{test.name,
                                    test.role == Case::Role::timed ? "timed" : "untimed",
                                    of_input(test),
                                    of_answer(test),
                                    number(test.tolerance),
                                    fingerprint(test.checker_arguments)};
    if (const auto& rule = test.token_rule)
      fields.push_back(fmt::format("{} {} {} {}", rule->case_sensitive, rule->space_sensitive,
                                   number(rule->absolute_tolerance), number(rule->relative_tolerance)));
    if (test.token_rule && test.token_rule->by_lines) fields.emplace_back("by lines");
    if (test.ignore_case) fields.emplace_back("ignore case");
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
