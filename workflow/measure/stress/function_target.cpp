// A solution of a function problem. The driver makes the inputs and the answer, so an example is only a value
// for each parameter that has a range.
#include <algorithm>
#include <set>

#include "judge_sim/harness/pond/random.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workflow/measure/stress/target.hpp"
#include "workspace/build.hpp"
#include "workspace/saved_cases.hpp"

namespace pond {
namespace {

// The two ends first. Then their neighbours, and each power of two with its own, since vector loops and
// tiles end there.
std::vector<int64_t> edges_of(const ParamRange& range) {
  std::set<int64_t> inner;
  const auto add = [&](int64_t value) {
    if (range.low < value && value < range.high) inner.insert(value);
  };
  if (range.low == range.high) return {range.low};
  for (const int64_t value : {range.low + 1, range.high - 1, int64_t{-1}}) add(value);
  for (int bit = 0; bit < 63; ++bit)
    for (const int offset : {-1, 0, 1}) add((int64_t{1} << bit) + offset);
  std::vector<int64_t> edges{range.low, range.high};
  edges.insert(edges.end(), inner.begin(), inner.end());
  return edges;
}

class FunctionTarget : public StressTarget {
 public:
  FunctionTarget(const Workspace& workspace, const Source& source, std::vector<ParamRange> ranges,
                 bool sanitize)
      : problem_(*source.problem),
        ranges_(std::move(ranges)),
        builder_(builder_for(workspace, source, sanitize)),
        solution_(build_or_throw(builder_, source)) {
    builder_.oracle(problem_);  // once, and not in every thread
  }

  // Seeds 1, 2, 3... go through the edges in step. Later ones mix edges with any other values.
  Example make(uint64_t seed) const override {
    Random random(seed);
    std::vector<int64_t> values;
    for (const ParamRange& range : ranges_) {
      const auto edges = edges_of(range);
      const uint64_t edge = seed - 1 < edges.size() ? seed - 1 : random.below(2 * edges.size());
      values.push_back(edge < edges.size() ? edges[edge] : random.between(range.low, range.high));
    }
    return *replay(seed, values);
  }

  std::optional<Example> replay(uint64_t seed, const std::vector<int64_t>& draws) const override {
    Example example;
    for (size_t i = 0; i < ranges_.size(); ++i) {
      Choice choice{0, ranges_[i].low, ranges_[i].high};
      choice.value = choice.nearest(i < draws.size() ? draws[i] : 0);
      example.choices.push_back(choice);
    }
    for (const auto& [name, value] : case_of(seed, example).params)
      example.input += fmt::format("{}={}\n", name, value);
    return example;
  }

  std::optional<Finding> test(uint64_t seed, const Example& example) const override {
    std::unique_ptr<Fixture> fixture;
    try {
      fixture = make_function_fixture(builder_, problem_, case_of(seed, example), seed);
    } catch (const ToolError& failure) {
      throw InputError("{}\nThe seed was {}, and the parameters were:\n{}", trim(failure.what()), seed,
                       trim(example.input));
    }
    auto finding = find_fault(solution_, *fixture, problem_.limits);
    if (finding)
      for (const auto line : lines_of(example.input)) finding->params.emplace_back(line);
    return finding;
  }

  fs::path save(const Workspace& workspace, const Example& example, const Finding& finding) const override {
    return save_case(workspace, problem_, case_of(finding.result.seed, example));
  }

 private:
  Case case_of(uint64_t seed, const Example& example) const {
    Case test = problem_.cases.front();
    test.seed = seed;
    for (size_t i = 0; i < ranges_.size(); ++i)
      test.params[ranges_[i].name] = std::to_string(example.choices[i].value);
    return test;
  }

  Problem problem_;
  std::vector<ParamRange> ranges_;
  Builder builder_;
  Program solution_;
};

}  // namespace

std::unique_ptr<StressTarget> make_function_target(const Workspace& workspace, const Source& source,
                                                   std::vector<ParamRange> ranges, bool sanitize) {
  return std::make_unique<FunctionTarget>(workspace, source, std::move(ranges), sanitize);
}

}  // namespace pond
