// A solution on stdin and stdout, with a generator and a reference.
#include <algorithm>

#include "judge_sim/check/checker.hpp"
#include "judge_sim/check/jury_build.hpp"
#include "judge_sim/check/test_data.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"
#include "workflow/measure/stress/answer_key.hpp"
#include "workflow/measure/stress/input_generator.hpp"
#include "workflow/measure/stress/package_generators.hpp"
#include "workflow/measure/stress/target.hpp"
#include "workspace/build.hpp"
#include "workspace/remembered_generator.hpp"
#include "workspace/saved_cases.hpp"

namespace pond {
namespace {

constexpr size_t quoted_input_bytes = 300;

// The one that is named now, or was last time, or else the problem's; empty if there is none.
fs::path generator_file(const Workspace& workspace, const Source& source, const StressRequest& request) {
  if (!request.generator.empty()) {
    if (!fs::exists(request.generator)) throw InputError("there is no generator '{}'", request.generator);
    return fs::canonical(request.generator);
  }
  if (const auto last = remembered_generator(workspace, source)) {
    log::info("the generator is {}, as last time", display_path(*last));
    return *last;
  }
  return source.problem->generator.value_or(JuryProgram()).path;
}

// A user's generator finds the headers that the problem's own programs find, such as testlib.h.
JuryProgram generator_at(const fs::path& file, const Workspace& workspace, const Problem& problem,
                         const StressRequest& request) {
  JuryProgram program = problem.generator.value_or(problem.checker.value_or(JuryProgram()));
  if (program.path == file && !problem.archive.empty()) return program;  // which gets none of the workspace
  if (program.path != file) program.reach = workspace.reach_of(file.parent_path());
  program.path = file;
  auto& folders = program.include_folders;
  std::ranges::copy(request.source.search_path(workspace), std::back_inserter(folders));
  folders.push_back(workspace.installed("harness"));
  return program;
}

class ProgramTarget : public StressTarget {
 public:
  ProgramTarget(const Workspace& workspace, const Source& source, const StressRequest& request,
                const std::vector<Case>& own_cases)
      : problem_(*source.problem) {
    const fs::path file = generator_file(workspace, source, request);
    if (file.empty() &&
        std::ranges::none_of(own_cases, [](const Case& test) { return test.recipe.has_value(); }))
      throw InputError("name a program that prints random inputs with --generator");
    solution_ = build_or_throw(builder_for(workspace, source, request.sanitize), source);
    answers_.emplace(workspace, source, request);
    checker_ = std::make_shared<const Checker>(problem_);
    if (problem_.validator) validator_ = build_jury(*problem_.validator, "validator");
    if (file.empty()) {
      package_.emplace(problem_, own_cases, validator_);
      return;
    }
    generator_.emplace(generator_at(file, workspace, problem_, request));
    generator_->check_use_of_seed(problem_.seed);
    if (!request.generator.empty()) remember_generator(workspace, source, file);
  }

  Example make(uint64_t seed) const override {
    return generator_ ? generator_->make(seed) : Example{package_->make(seed)};
  }

  std::optional<Example> replay(uint64_t seed, const std::vector<int64_t>& draws) const override {
    return generator_ ? generator_->replay(seed, draws) : std::nullopt;
  }

  std::optional<Finding> test(uint64_t seed, const Example& example) const override {
    const auto [answer, failure] = answers_->answer_to(example.input);
    if (!failure.empty()) blame_reference(seed, example, failure);
    const auto fixture = make_stdio_fixture(checker_, problem_.cases.front(),
                                            {TestText(example.input), TestText(answer.bytes())});
    auto finding = find_fault(*solution_, *fixture, problem_.limits);
    if (!finding) return std::nullopt;
    require_valid(seed, example);
    finding->answer = answer.bytes();
    return finding;
  }

  fs::path save(const Workspace& workspace, const Example& example, const Finding& finding) const override {
    return save_case(workspace, problem_, example.input, finding.answer);
  }

 private:
  // Only an input on which something has failed is validated, since that costs a run. A package's generators
  // give valid ones only.
  void require_valid(uint64_t seed, const Example& example) const {
    if (!validator_ || !generator_) return;
    const Fd input = TestText(example.input).open();
    const JuryRun run = validator_->run({.input = input.get()});
    if (run.ok()) return;
    validator_->throw_if_broken(run, example.input);
    throw InputError("{} printed an input for seed {} that {} refuses: {}", generator_->name(), seed,
                     validator_->name(), run.failure());
  }

  [[noreturn]] void blame_reference(uint64_t seed, const Example& example, std::string_view cause) const {
    require_valid(seed, example);
    throw InputError("{} failed on seed {}, so there is no answer to check: {}\nThe input was:\n{}",
                     answers_->name(), seed, trim(cause),
                     printable(shortened(trim(example.input), quoted_input_bytes)));
  }

  Problem problem_;
  std::optional<Program> solution_;
  std::optional<AnswerKey> answers_;
  std::shared_ptr<const Checker> checker_;
  std::optional<Jury> validator_;
  std::optional<InputGenerator> generator_;  // one of these two
  std::optional<PackageGenerators> package_;
};

}  // namespace

std::unique_ptr<StressTarget> make_program_target(const Workspace& workspace, const Source& source,
                                                  const StressRequest& request,
                                                  const std::vector<Case>& own_cases) {
  return std::make_unique<ProgramTarget>(workspace, source, request, own_cases);
}

}  // namespace pond
