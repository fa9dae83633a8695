// A workspace in which the measuring commands work on a FakeRunner.
#pragma once

#include "history/naming.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "tests/helpers/fake_runner.hpp"
#include "tests/helpers/playground.hpp"
#include "workflow/measure/stress/stress.hpp"
#include "workflow/measure/try.hpp"
#include "workspace/saved_cases.hpp"

namespace pond::test {

// Its inputs are "seed1", "seed2" and so on, and it fails on those that hold `fails_on`.
struct FakeStressTarget : StressTarget {
  FakeStressTarget(Problem own_problem, std::string text)
      : problem(std::move(own_problem)), fails_on(std::move(text)) {}

  Example make(uint64_t seed) const override { return {.input = "seed" + std::to_string(seed) + "\n"}; }
  std::optional<Example> replay(uint64_t, const std::vector<int64_t>&) const override { return std::nullopt; }
  std::optional<Finding> test(uint64_t, const Example& example) const override {
    if (fails_on.empty() || example.input.find(fails_on) == std::string::npos) return std::nullopt;
    return Finding{.result = {.verdict = Verdict::wrong_answer}};
  }
  fs::path save(const Workspace& workspace, const Example& example, const Finding&) const override {
    return save_case(workspace, problem, example.input, "");
  }

  Problem problem;
  std::string fails_on;
};

// Holds the problem "p", whose two cases have the inputs "first" and "second".
struct FakeWork : Playground {
  FakeWork() {
    for (const auto& [name, input] : {std::pair("1", "first"), std::pair("2", "second")}) {
      write(fs::path("p") / name += ".in", input);
      write(fs::path("p") / name += ".out", "");
    }
  }

  SourceOptions options() const { return {.problem = path() / "p"}; }

  // Writes NAME.cpp, and returns it as a SRC.
  std::string file(const std::string& name, const std::string& text) const {
    return write(name + ".cpp", text);
  }

  Judged judge(const std::string& spec) {
    const JudgeRequest request{spec, options()};
    return judge_source(workspace, runner, source_to_judge(workspace, request), request);
  }

  Tried attempt(const std::string& spec, TryRequest request = {}) {
    request.judging.spec = spec;
    request.judging.source.problem = options().problem;
    return try_source(workspace, runner, source_to_judge(workspace, request.judging), request);
  }

  ComparedSources compare(const std::string& a, const std::string& b, bool unchecked = false) {
    return compare_sources(workspace, runner, {.specs = {a, b}, .source = options(), .unchecked = unchecked});
  }

  Stressed stress(const std::string& spec, const std::string& fails_on, bool save = true) const {
    const StressRequest request{.spec = spec, .source = options(), .most_runs = 9, .save = save};
    const Source source = resolve_source(workspace, spec, request.source);
    return stress_target(workspace, FakeStressTarget(*source.problem, fails_on), source, request);
  }

  // 0 if there is none.
  lineage::NodeId best() const {
    try {
      return stored_node(workspace, "@best", options());
    } catch (const InputError&) {
      return 0;
    }
  }

  std::string column(const std::string& query) const { return join(read_store(workspace).texts(query), " "); }

  Workspace workspace{path()};
  FakeRunner runner;
};

}  // namespace pond::test
