// Some of these need a cluster: scripts/slurm build/pond_tests --source-file='*slurm_test*'
#include <cstdlib>

#include "support/interrupt.hpp"
#include "support/text.hpp"
#include "tests/helpers/tuning.hpp"

namespace pond::test {

TEST_CASE("a Slurm job is followed on its cluster, without the user's filters, until its deadline") {
  SleepingArena arena;
  arena.write("k.cpp", knobbed_kernel);
  for (const auto& [name, body] :
       {std::pair("sbatch", "echo '77;north'"),
        std::pair("squeue", R"(echo "$@" > asked; [ -n "$SQUEUE_STATES" ] || echo 77_0)"),
        std::pair("scancel", R"(echo "$@" > cancelled)")})
    fs::permissions(arena.write(fs::path("bin") / name, std::string("#!/bin/sh\n") + body),
                    fs::perms::owner_all);
  arena.set_variable("PATH", (arena / "bin").string() + ":" + std::getenv("PATH"));
  arena.set_variable("SQUEUE_STATES", "RUNNING");
  const Reply reply =
      arena.pond({"judge", "k.cpp", "-p", "twice", "--runner", "slurm", "--deadline", "200ms"});
  CHECK(reply.code == 3);
  CHECK_CONTAINS(reply.err, "job 77_0 left no result by the deadline");
  CHECK_CONTAINS(read_file(arena / "asked"), "--clusters=north");
  CHECK(read_file(arena / "cancelled") == "--clusters=north 77\n");
  CHECK_FALSE(fs::exists(arena / ".pond/lineage.db"));
}

TEST_CASE("judge and compare run on Slurm too" * doctest::skip(!std::getenv("POND_TEST_SLURM"))) {
  SleepingArena arena;
  if (const char* file = std::getenv("SLURM_CONF")) arena.set_variable("SLURM_CONF", file);
  const JudgeReply judged = arena.judge_function(Arena::twice(""), {"--runner", "slurm"});
  CHECK(judged.verdict == "Accepted");
  CHECK_CONTAINS(judged.reply.err, "submitted 1 task as");
  arena.write("k.cpp", knobbed_kernel);
  const Json compared =
      arena.pond_json({"compare", "k.cpp:delay=100", "k.cpp:delay=1", "-p", "twice", "--runner", "slurm"});
  CHECK(compared["result"].text() == "faster");
  CHECK(compared["machine"].text() == judged.json["machine"].text());
}

TEST_CASE("a sweep runs as job arrays, and a lost job runs again on resume" *
          doctest::skip(!std::getenv("POND_TEST_SLURM"))) {
  SleepingArena arena;
  if (const char* file = std::getenv("SLURM_CONF")) arena.set_variable("SLURM_CONF", file);
  arena.write("k.cpp", knobbed_kernel);
  const std::vector<std::string> command{
      pond_binary(),       "tune",     "k.cpp", "-p",           "twice", "-D",
      "delay=1,2,3,20,40", "--runner", "slurm", "--time-limit", "5s",    "--json"};
  {
    const Fd out = Fd::in_memory("out");
    Launch launch = arena.launch(command);
    launch.descriptors = {-1, out.get()};
    Child pond(launch);
    std::string job;  // the node runs one task at a time, so the last one is still waiting
    while (job.empty() && !pond.has_ended()) {
      sleep_for(std::chrono::milliseconds(20));
      const std::string queue = arena.run({"squeue", "--noheader", "--format=%F"}).out;
      job = split(queue, '\n').front();
    }
    REQUIRE(arena.run({"scancel", job + "_2"}).code == 0);
    while (!pond.has_ended()) sleep_for(std::chrono::milliseconds(50));
    CHECK(pond.finish().code == 3);
    const Json sweep = Json::parse(Mapping(out, Mapping::Access::read).bytes()).value().strict();
    REQUIRE(sweep["lost"].items().size() == 1);
    CHECK_CONTAINS(sweep["lost"].dump(), job + "_2 left no result");
    CHECK(sweep["best"].is_null());
  }
  const Reply reply = arena.run(command);
  CHECK(reply.code == 0);
  CHECK_CONTAINS(reply.err, "submitted 1 variant as");
  CHECK(reply.json()["resumed"].integer() == 4);
  CHECK(reply.json()["best"]["knobs"]["delay"].text() == "1");
  CHECK(statuses_in(reply.json()) ==
        std::map<std::string, int>{{"accepted", 3}, {"failed", 1}, {"refused", 1}});
}

}  // namespace pond::test
