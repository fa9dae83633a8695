#include "inspect/floor.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "judge_sim/check/test_data.hpp"
#include "judge_sim/run/case_run.hpp"
#include "judge_sim/run/machine.hpp"
#include "support/error.hpp"
#include "support/median.hpp"
#include "support/stopwatch.hpp"

namespace pond {
namespace {

// Each way of doing the work gets this many runs, or as many as start within the time.
constexpr int floor_runs = 5;
constexpr int64_t floor_budget_ns = 300'000'000;

// A case's input with arguments for the program, and no check.
class FloorFixture : public Fixture {
 public:
  FloorFixture(Fixture& input, std::vector<std::string> arguments)
      : input_(input), arguments_(std::move(arguments)) {}

  Wiring wiring() const override { return {.arguments = arguments_, .input = input_.wiring().input}; }
  void deliver_inputs() override { input_.deliver_inputs(); }
  Check check(std::string_view) override { return {}; }
  std::string output(std::string_view text) const override { return std::string(text); }
  void add_difference(std::string_view, std::string_view, OutputDifference&) const override {}

 private:
  Fixture& input_;
  std::vector<std::string> arguments_;
};

Program build_floor(const Builder& builder, const fs::path& harness) {
  Code code{.label = "floor.cpp", .language = builder.profile().default_language};
  code.text = code.located_text = read_file(harness / code.label);
  const Build build = builder.build(code, Problem());
  if (!build.program) throw ToolError("{} does not compile:\n{}", code.label, build.messages);
  return *build.program;
}

Floor floor_of_program(const Builder& builder, const fs::path& harness, const Problem& problem,
                       const Case& test, std::optional<int64_t> written_bytes) {
  TestData data = load_test(problem, test);
  const auto answer_bytes = static_cast<int64_t>(data.answer.bytes().size());
  Floor floor{.time_ns = INT64_MAX,
              .input_bytes = static_cast<int64_t>(data.input.bytes().size()),
              .output_bytes = written_bytes.value_or(answer_bytes)};
  if (answer_bytes > 0) floor.output_bytes = std::min(floor.output_bytes, answer_bytes);
  const auto input = make_stdio_fixture(nullptr, test, std::move(data));
  const Program program = build_floor(builder, harness);
  for (const char* way : {"read", program.model == RunModel::judge_duck ? "direct" : "map"}) {
    FloorFixture fixture(*input, {way, std::to_string(floor.output_bytes)});
    CaseRun case_run(program, fixture, problem.limits);
    std::vector<double> starts_ns;
    const Stopwatch watch;
    for (int run = 0; run < floor_runs && (run == 0 || watch.elapsed_ns() < floor_budget_ns); ++run)
      if (case_run.time()) starts_ns.push_back(static_cast<double>(case_run.last_parts().start_ns));
    if (case_run.failed() || case_run.result().time_ns >= floor.time_ns) continue;
    floor.time_ns = case_run.result().time_ns.value();
    floor.start_ns = std::llround(median(starts_ns));
  }
  if (floor.time_ns == INT64_MAX) throw ToolError("the program that only reads and writes failed");
  return floor;
}

// One core reads several streams at once faster than a single one.
void touch_every_line(std::string_view bytes) {
  constexpr size_t line_bytes = 64, streams = 4;
  const volatile char* const first = bytes.data();
  const size_t stream_bytes = bytes.size() / streams;  // whole lines, since the arrays have whole pages
  for (size_t at = 0; at < stream_bytes; at += line_bytes)
    for (size_t stream = 0; stream < streams; ++stream) static_cast<void>(+first[stream * stream_bytes + at]);
}

Floor floor_of_function(Fixture& fixture) {
  const int file = fixture.wiring().arrays;
  const Mapping arrays(Fd(dup(file)), Mapping::Access::read);
  const PinnedCore core;
  const CacheEviction eviction({file});
  fixture.deliver_inputs();
  touch_every_line(arrays.bytes());  // maps the pages
  std::vector<double> times_ns;
  const Stopwatch watch;
  for (int run = 0; run < floor_runs && (run == 0 || watch.elapsed_ns() < floor_budget_ns); ++run) {
    eviction.run();
    const int64_t start_ns = read_clock(CLOCK_THREAD_CPUTIME_ID);
    touch_every_line(arrays.bytes());
    times_ns.push_back(static_cast<double>(read_clock(CLOCK_THREAD_CPUTIME_ID) - start_ns));
  }
  return {.time_ns = std::llround(median(times_ns))};
}

}  // namespace

std::optional<Floor> measure_floor(const Builder& builder, const fs::path& harness, const Problem& problem,
                                   const Case& test, Fixture& fixture, std::optional<int64_t> output_bytes) {
  if (fixture.is_interactive()) return std::nullopt;
  return problem.is_function() ? floor_of_function(fixture)
                               : floor_of_program(builder, harness, problem, test, output_bytes);
}

}  // namespace pond
