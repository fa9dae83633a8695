// A solution on stdin and stdout, with a generator and a reference.
#include "history/resolve.hpp"
#include "judge_sim/check/checker.hpp"
#include "judge_sim/check/jury_build.hpp"
#include "judge_sim/check/test_data.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"
#include "workflow/measure/stress/input_generator.hpp"
#include "workflow/measure/stress/target.hpp"
#include "workspace/build.hpp"
#include "workspace/saved_cases.hpp"

namespace pond {
namespace {

constexpr size_t quoted_input_bytes = 300;

// A user's generator finds the headers that the problem's own programs find, such as testlib.h.
JuryProgram generator_for(const Workspace& workspace, const Problem& problem, const StressRequest& request) {
  if (request.generator.empty() && !problem.generator)
    throw InputError("name a program that prints random inputs with --generator");
  JuryProgram program = problem.generator.value_or(problem.checker.value_or(JuryProgram()));
  if (!request.generator.empty()) {
    if (!fs::exists(request.generator)) throw InputError("there is no generator '{}'", request.generator);
    program.path = fs::canonical(request.generator);
    program.reach = workspace.reach_of(program.path.parent_path());
  }
  auto& folders = program.include_folders;
  std::ranges::copy(request.source.search_path(workspace), std::back_inserter(folders));
  folders.push_back(workspace.installed("harness"));
  return program;
}

class ProgramTarget : public StressTarget {
 public:
  ProgramTarget(const Workspace& workspace, const Source& source, const StressRequest& request)
      : problem_(*source.problem),
        generator_(generator_for(workspace, problem_, request)),
        checker_(std::make_shared<const Checker>(problem_)),
        solution_(build_or_throw(builder_for(workspace, source, request.sanitize), source)) {
    choose_reference(workspace, source, request);
    if (problem_.validator) validator_ = build_jury(*problem_.validator, "validator");
    generator_.check_use_of_seed(problem_.seed);
  }

  Example make(uint64_t seed) const override { return generator_.make(seed); }

  std::optional<Example> replay(uint64_t seed, const std::vector<int64_t>& draws) const override {
    return generator_.replay(seed, draws);
  }

  std::optional<Finding> test(uint64_t seed, const Example& example) const override {
    const TestText answer = answer_to(seed, example);
    const auto fixture =
        make_stdio_fixture(checker_, rules(), {TestText(example.input), TestText(answer.bytes())});
    auto finding = find_fault(solution_, *fixture, problem_.limits);
    if (!finding) return std::nullopt;
    require_valid(seed, example);
    finding->answer = answer.bytes();
    return finding;
  }

  fs::path save(const Workspace& workspace, const Example& example, const Finding& finding) const override {
    return save_case(workspace, problem_, example.input, finding.answer);
  }

 private:
  const Case& rules() const { return problem_.cases.front(); }

  void choose_reference(const Workspace& workspace, const Source& source, const StressRequest& request) {
    if (problem_.interactor) {
      if (!request.against.empty())
        log::warning("--against is not needed: the interactor of {} judges each run", problem_.id);
    } else if (!request.against.empty()) {
      const Source against = resolve_beside(workspace, request.against, request.source, source);
      against_name_ = "the reference " + against.label;
      against_ = build_or_throw(builder_for(workspace, against), against);
    } else if (problem_.reference) {
      reference_ = build_jury(*problem_.reference, "reference");
    } else {
      throw InputError("name a solution that is known to be right with --against");
    }
  }

  TestText answer_to(uint64_t seed, const Example& example) const {
    if (reference_) {
      const Fd input = TestText(example.input).open();
      JuryRun run = reference_->run({.input = input.get()});
      if (!run.ok()) blame(reference_->name(), seed, example, run.failure());
      return std::move(run.out);
    }
    if (!against_) return TestText();
    // A plain solution may need more than the problem allows.
    constexpr int reference_slowdown = 10;
    Limits limits = problem_.limits;
    limits.time_ns *= reference_slowdown;
    limits.memory_bytes = std::max(limits.memory_bytes, int64_t{1} << 30);
    const auto fixture = make_stdio_fixture(nullptr, rules(), {TestText(example.input), TestText()});
    CaseRun case_run(*against_, *fixture, limits);
    if (case_run.check()) return TestText(case_run.stdout_text());
    const CaseResult result = case_run.result();
    blame(against_name_, seed, example, fmt::format("{}: {}", to_string(result.verdict), result.message));
  }

  // Only an input on which something has failed is validated, since that costs a run.
  void require_valid(uint64_t seed, const Example& example) const {
    if (!validator_) return;
    const Fd input = TestText(example.input).open();
    const JuryRun run = validator_->run({.input = input.get()});
    if (run.ok()) return;
    validator_->throw_if_broken(run, example.input);
    throw InputError("{} printed an input for seed {} that {} refuses: {}", generator_.name(), seed,
                     validator_->name(), run.failure());
  }

  [[noreturn]] void blame(std::string_view reference, uint64_t seed, const Example& example,
                          std::string_view cause) const {
    require_valid(seed, example);
    throw InputError("{} failed on seed {}, so there is no answer to check: {}\nThe input was:\n{}",
                     reference, seed, trim(cause),
                     printable(shortened(trim(example.input), quoted_input_bytes)));
  }

  Problem problem_;
  InputGenerator generator_;
  std::shared_ptr<const Checker> checker_;
  Program solution_;
  std::optional<Jury> validator_;
  std::optional<Jury> reference_;  // the problem's
  std::optional<Program> against_;
  std::string against_name_;
};

}  // namespace

std::unique_ptr<StressTarget> make_program_target(const Workspace& workspace, const Source& source,
                                                  const StressRequest& request) {
  return std::make_unique<ProgramTarget>(workspace, source, request);
}

}  // namespace pond
