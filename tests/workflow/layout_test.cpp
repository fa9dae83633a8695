#include <fmt/format.h>

#include "history/resolve.hpp"
#include "runner/local_runner.hpp"
#include "tests/helpers/judging.hpp"
#include "workspace/conditions.hpp"

namespace pond::test {

TEST_CASE(
    "a comparison moves code through every place in a cache line, but keeps the alignment that it asks for") {
  const Arena arena;
  const Workspace workspace(arena.path());
  LocalRunner runner(workspace);
  // The source fails in a layout in which its function and its array are at places that are not `allowed`.
  const auto passes_every_layout = [&](const char* attribute, const char* allowed) {
    const std::string text = fmt::format(R"(#include <cstdio>
{0} void function() {{}}
{0} char array[16];
int main() {{
  volatile unsigned long code = (unsigned long)function, data = (unsigned long)array;
  puts({1} ? "ok" : "moved");
}})",
                                         attribute, allowed);
    Source source = resolve_source(workspace, arena.write("k.cpp", text), {.problem = arena / "ok"});
    Conditions().apply(source);
    Job job = job_for(workspace, Task::compare, source);
    job.add(source);
    job.compare_plan.rounds = layout_count;
    return !runner.run_one(job).compared.failed();
  };
  CHECK(passes_every_layout("[[gnu::aligned(256)]]", "code % 256 == 0 && data % 256 == 0"));
  // As linked, the function can be at only one of these two places.
  CHECK_FALSE(passes_every_layout("", "code % 64 != 16"));
  CHECK_FALSE(passes_every_layout("", "code % 64 != 32"));
}

}  // namespace pond::test
