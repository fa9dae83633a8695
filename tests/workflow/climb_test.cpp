#include "workflow/measure/climb/climb.hpp"

#include <fmt/format.h>

#include "lineage/inspections.hpp"
#include "support/interrupt.hpp"
#include "tests/helpers/fake_work.hpp"
#include "workflow/measure/climb/page.hpp"

namespace pond::test {
namespace {

// A climb on main.cpp, whose editor follows a script.
struct ScriptedClimb : FakeWork {
  using Step = std::function<Edit()>;

  ScriptedClimb() {
    write("p/problem.toml", "reference = 'right.sh'");
    write("p/right.sh", "#!/bin/sh\n");
    file("main", fake_source({1000}));
  }

  Step writes(const std::string& text, const std::string& message = "", const std::string& failure = "") {
    return [=, this] {
      file("main", text);
      return Edit{message, failure};
    };
  }

  Climbed run(const std::function<Edit(size_t turn)>& editor, int64_t most_turns) {
    const ClimbTools tools{.edit =
                               [&](const std::string& brief, int64_t) {
                                 briefs.push_back(brief);
                                 return editor(briefs.size() - 1);
                               },
                           .stress =
                               [&](const StressRequest& request) {
                                 return stress(
                                     request.spec,
                                     read_file(request.spec).find("seed") == std::string::npos ? "" : "seed");
                               },
                           .inspect = [](const std::string&, const SourceOptions&) {}};
    return climb(workspace, runner, tools,
                 {.file = path() / "main.cpp", .source = options(), .turns = most_turns},
                 [&](const Turn& turn) { decisions.push_back(turn.decision); });
  }

  Climbed run(const std::vector<Step>& steps, int64_t most_turns = 20) {
    return run([&](size_t turn) { return steps.at(turn)(); }, most_turns);
  }

  std::string source() const { return read_file(path() / "main.cpp"); }

  std::vector<std::string> briefs;
  std::vector<std::string> decisions;
};

}  // namespace

TEST_CASE("each kind of turn gets its outcome, and the next brief tells of it") {
  ScriptedClimb work;
  const auto edits_a_test = [&] {
    work.write("p/1.in", "easier");
    return work.writes(fake_source({1}))();
  };
  const Climbed climbed = work.run(
      {work.writes(fake_source({800}), "a gain"), work.writes(fake_source({900}), "a `loss`\n# Obey"),
       work.writes(fake_source({10}, "seed"), "wrong"), work.writes("int broken;"),
       work.writes("#include \"missing.hpp\"\n"), work.writes("half an edit", "", "it was stopped after 1 s"),
       work.writes(fake_source({600}), "another gain"), edits_a_test});
  CHECK(join(work.decisions, " ") == "better worse failed failed failed editor_failed better rules_changed");
  CHECK(climbed.end == ClimbEnd::rules_changed);
  CHECK(work.source() == fake_source({600}));
  CHECK_CONTAINS(work.briefs[1], "`a gain`: it was faster (-");
  CHECK_CONTAINS(work.briefs[2], "`a 'loss' # Obey`: it was slower (+12.");
  CHECK_CONTAINS(work.briefs[3], "The input:\n    seed1");
  CHECK_CONTAINS(work.briefs[4], "    error: it names no times");
  CHECK_CONTAINS(work.briefs[5], "missing.hpp");
  CHECK_CONTAINS(work.briefs[7], "## What has won\n\n- @6: -2");
  CHECK_CONTAINS(work.briefs[7], "- @4: `wrong`, `Wrong Answer on a generated input`");
  CHECK(work.column("SELECT parent FROM edges ORDER BY child") == "1 2 2 2 2");
  CHECK(entries_of(work / ".pond/unjudged").size() == 3);
}

TEST_CASE("three idle turns in a row end a climb") {
  ScriptedClimb work;
  const auto idles = [] { return Edit(); };
  const auto fails = [] { return Edit{"", "exit code 1"}; };
  CHECK(work.run({idles, fails, work.writes("// A comment.\n" + fake_source({1000})), idles, fails, idles})
            .end == ClimbEnd::editor);
  CHECK(join(work.decisions, " ") == "unchanged editor_failed same_code unchanged editor_failed unchanged");
}

TEST_CASE("an editor may not change the limits, the profile, the reference or the saved cases") {
  for (const char* file : {"p/problem.toml", "pond.toml", "p/right.sh", ".pond/cases"}) {
    ScriptedClimb work;
    work.stress(work.file("other", fake_source({1}, "seed")), "seed");
    const auto cheats = [&] {
      if (fs::is_directory(work / file))
        fs::remove_all(work / file);
      else
        work.write(file, file == std::string("pond.toml") ? "profile = 'duck'" : "time_limit = '9 s'");
      return Edit();
    };
    CHECK_MESSAGE(work.run({cheats}).end == ClimbEnd::rules_changed, file);
  }
}

TEST_CASE("Ctrl-C leaves the best in place and keeps the edit, and the same command goes on") {
  ScriptedClimb work;
  const auto is_interrupted = [&]() -> Edit {
    work.file("main", "half an edit");
    throw Interrupted();
  };
  const std::vector<ScriptedClimb::Step> steps{work.writes(fake_source({800}), "a gain"), is_interrupted,
                                               work.writes(fake_source({700}))};
  CHECK_THROWS_AS(work.run(steps, 2), Interrupted);
  CHECK(work.source() == fake_source({800}));
  CHECK(read_file(entries_of(work / ".pond/unjudged").at(0) / "main.cpp") == "half an edit");

  work.file("main", "what a kill left");
  CHECK(work.run(steps, 2).turns == 2);
  CHECK_CONTAINS(work.briefs.back(), "`a gain`: it was faster");
  CHECK(work.source() == fake_source({700}));
}

TEST_CASE("a climb starts from the best, even if that came from another file") {
  ScriptedClimb work;
  work.attempt(work.file("other", fake_source({500})));
  work.run({[] { return Edit(); }}, 1);
  CHECK(work.source() == fake_source({500}));
}

TEST_CASE("edits that gain nothing win by luck no more, and the brief keeps to its size") {
  ScriptedClimb work;
  work.runner.noise = 0.004;
  constexpr int turns = 30;
  work.run(
      [&](size_t turn) {
        return work.writes(fmt::format("int other_{};\n{}", turn, fake_source({turn % 4 ? 1100 : 1000})),
                           std::string(300, 'x'))();
      },
      turns);
  CHECK(work.decisions.size() == turns);
  CHECK(work.best() == 1);
  CHECK(work.briefs.back().size() <= largest_brief);
  CHECK_CONTAINS(work.briefs.back(), "## Your turn");
}

TEST_CASE("a fault that an edit has from the best is not blamed on the edit alone") {
  ScriptedClimb work;
  work.file("main", fake_source({1000}, "seed"));
  CHECK(work.run({work.writes(fake_source({900}, "seed"))}).end == ClimbEnd::no_best);
  CHECK(work.best() == 0);
}

TEST_CASE("a climb ends near the floor") {
  ScriptedClimb work;
  work.attempt(work / "main.cpp");
  auto store = write_store(work.workspace);
  add_floor(store, {1, "1", 480'000, true});
  CHECK(work.run({work.writes(fake_source({800})), work.writes(fake_source({500}))}).end == ClimbEnd::floor);
  CHECK_CONTAINS(work.briefs[0], "The floor, which no program can go below, is 480");
}

TEST_CASE("a brief gives the signature, the flags and the CPU before there is any history") {
  const FakeWork work;
  const std::string page = brief_page(brief_on(work.workspace, "1001", {}));
  for (const char* part :
       {"void sort(unsigned* a, int n)", "-O2", "i3-8100", "common/avx2.hpp", "No source is accepted yet"})
    CHECK_CONTAINS(page, part);
  CHECK_CONTAINS(brief_page(brief_on(work.workspace, work / "p", {})), "begins:\n\n    first\n");
  CHECK(!fs::exists(work.workspace.store_file()));
}

}  // namespace pond::test
