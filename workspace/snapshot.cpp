#include "workspace/snapshot.hpp"

#include <algorithm>
#include <map>

#include "generator/bundle.hpp"
#include "lineage/comments.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"
#include "workspace/file_digest.hpp"

namespace pond {
namespace {

std::string test_file_digest(const fs::path& file) {
  std::error_code unreadable;
  if (!fs::exists(file, unreadable)) return "";
  return remembered_digest(file, "test digest",
                           [&] { return sha256(with_line_feeds(without_bom(read_file(file, SIZE_MAX)))); });
}

bool is_c_or_cpp(const fs::path& file) {
  constexpr std::string_view extensions[] = {".c", ".cc", ".cpp", ".cxx", ".c++", ".h", ".hpp"};
  return std::ranges::count(extensions, lower(file.extension().string())) > 0;
}

class ProblemDigester {
 public:
  ProblemDigester(const Workspace& workspace, const Problem& problem)
      : workspace_(workspace), problem_(problem) {}

  std::string digest() {
    const Limits& limits = problem_.limits;
    std::vector<std::string> fields{
        fmt::format("{} {} {}", limits.time_ns, limits.memory_bytes, limits.output_bytes),
        problem_.is_function() ? of_code(problem_.driver, workspace_.solution_folders()) : "",
        of_program(problem_.checker), of_program(problem_.interactor), of_program(problem_.grader)};
    if (const auto& rule = problem_.time_limit_rule)
      fields.push_back(fmt::format("{} {}", rule->multiplier, rule->step_ns));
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
        if (!entry.filename().string().starts_with('.')) parts.push_back(of_code(entry, include_folders));
      return fingerprint(parts);
    }
    if (!is_c_or_cpp(path)) return test_file_digest(path);
    try {
      generator::IncludePath includes(path, include_folders, workspace_.root());
      includes.allow(problem_.folder);
      return lineage::token_key(
          generator::bundle(path, includes, [](const auto&) { return true; }).code.text);
    } catch (const InputError&) {  // the compiler takes includes that no submission could have
      return test_file_digest(path);
    }
  }

  std::string of_program(const std::optional<JuryProgram>& program) {
    if (!program) return "";
    auto& code = codes_[program->path];
    if (code.empty()) code = of_code(program->path, program->include_folders);
    std::vector<std::string> fields{code, fingerprint(program->flags)};
    for (const auto& [name, text] : program->headers) fields.insert(fields.end(), {name, text});
    return fingerprint(fields);
  }

  std::string of_input(const Case& test) {
    if (!test.input_sha256.empty()) return test.input_sha256;
    if (!test.recipe) return test_file_digest(test.input);
    return fingerprint({of_program(test.recipe->generator), fingerprint(test.recipe->arguments)});
  }

  std::string of_answer(const Case& test) {
    if (!test.answer_sha256.empty()) return test.answer_sha256;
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

}  // namespace pond
