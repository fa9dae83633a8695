#include <linux/perf_event.h>
#include <unistd.h>

#include "history/resolve.hpp"
#include "inspect/sampler.hpp"
#include "tests/helpers/judging.hpp"
#include "workspace/build.hpp"

namespace pond::test {
namespace {

// The kernel counts this one itself, so it needs no hardware.
CounterEvent page_fault_event() { return {"page_faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS}; }

}  // namespace

TEST_CASE("counters follow the solution's process, and leave out an event that is refused" *
          doctest::skip(Counters(getpid(), {page_fault_event()}).read().empty())) {
  const Arena arena;
  const Workspace workspace(arena.path());
  const fs::path file = arena.write("pages.cpp", R"(#include <cstdio>
volatile char pages[300][4096];
int main() { for (auto& page : pages) page[0] = 1; puts("ok"); })");
  const Source source = resolve_source(workspace, file, {.problem = arena / "ok", .profile = "local"});
  const Builder builder = builder_for(workspace, source);
  const Problem& problem = *source.problem;
  const auto fixture = make_fixture(builder, problem, problem.cases[0], problem.seed);
  CaseRun case_run(build_or_throw(builder, source), *fixture, problem.limits);
  Sampler sampler(case_run, problem.limits, {page_fault_event(), {"unheard_of", PERF_TYPE_SOFTWARE, 9999}});
  sampler.time();
  const auto counts = sampler.counts();
  REQUIRE(counts.size() == 1);
  CHECK(counts.at("page_faults") >= 299);
  CHECK(counts.at("page_faults") < 400);
}

}  // namespace pond::test
