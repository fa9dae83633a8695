#include "workflow/measure/boost/boost.hpp"

#include "judge_sim/run/machine.hpp"
#include "runner/kept_programs.hpp"
#include "runner/local_runner.hpp"
#include "tests/helpers/fake_work.hpp"
#include "workspace/build.hpp"
#include "workspace/snapshot.hpp"

namespace pond::test {
namespace {

using boosting::Declined;
using boosting::Draft;
using boosting::Original;
using boosting::Proposal;

// A step after which a fake source takes that long.
template <int Microseconds, bool FailsLastCase = false>
Proposal become_fake(const Original&, Draft draft) {
  draft.body = fake_source({Microseconds}, FailsLastCase ? "last" : "");
  return draft;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): every step has this signature
Proposal decline_always(const Original&, Draft) { return Declined{"it is unsure"}; }

struct FakeBoosting : FakeWork {
  FakeBoosting() {
    for (const auto& [name, input] : {std::pair("p/3", "third"), std::pair("p/4", "last")}) {
      write(std::string(name) + ".in", input);
      write(std::string(name) + ".out", "");
    }
  }

  Boosted boost(const std::vector<boosting::Step>& steps, const std::string& fails_on = "") {
    const std::string spec = file("main", fake_source({1000, 900, 800, 700}, fails_on));
    return boost_source(workspace, runner, {.spec = spec, .source = options(), .output = output}, steps);
  }

  fs::path output = path() / "fast.cpp";
};

TEST_CASE("boost keeps the steps that gain, and the result is a child of the source that meets the best") {
  FakeBoosting work;
  const Boosted boosted = work.boost({{"half", "", 1, become_fake<500>},
                                      {"worse", "", 1, become_fake<700>},
                                      {"unsure", "", 1, decline_always},
                                      {"tenth", "", 1, become_fake<450>}});
  std::vector<std::string> reasons;
  reasons.reserve(boosted.steps.size());
  for (const auto& step : boosted.steps) reasons.push_back(step.reason);
  CHECK(join(reasons, "; ") == "it is faster; it is slower; it is unsure; it is faster");
  CHECK(boosted.steps[3].ratio->median == doctest::Approx(0.9).epsilon(0.01));
  CHECK(boosted.tried->meeting.ratio()->median == doctest::Approx(0.45).epsilon(0.01));
  CHECK(work.best() == boosted.tried->judged.node);
  CHECK(work.column("SELECT parent || '>' || child FROM edges") == "1>2");
  CHECK_CONTAINS(read_file(work.output), "{450}");
  CHECK_THROWS_AS(boost_source(work.workspace, work.runner, {.spec = work.output, .source = work.options()}),
                  InputError);
}

TEST_CASE("a step that fails a case outside the race gives way to the one before it") {
  FakeBoosting work;
  const Boosted boosted =
      work.boost({{"half", "", 1, become_fake<500>}, {"wrong", "", 1, become_fake<100, true>}});
  CHECK(boosted.steps[0].kept);
  CHECK(!boosted.steps[1].kept);
  CHECK(boosted.steps[1].reason == "it gets Wrong Answer on 4");
  CHECK_CONTAINS(read_file(work.output), "{500}");
}

TEST_CASE("boost writes no file if nothing helps, or if the source is not accepted") {
  FakeBoosting work;
  CHECK(work.boost({{"worse", "", 1, become_fake<1100>}, {"wrong", "", 1, become_fake<10, true>}})
            .file.empty());
  CHECK(work.boost({{"half", "", 1, become_fake<500>}}, "first").steps.empty());
  CHECK(!fs::exists(work.output));
  work.output = work / "main.cpp";
  CHECK_THROWS_AS(work.boost({}), InputError);
}

TEST_CASE("a budget too short for an interval still gives the file, but no new best") {
  FakeBoosting work;
  const std::string spec = work.file("main", fake_source({1000, 900, 800, 700}));
  BoostRequest request{.spec = spec, .source = work.options(), .output = work.output};
  request.measuring.budget_ns = 1;
  const Boosted boosted =
      boost_source(work.workspace, work.runner, request, {{"half", "", 1, become_fake<500>}});
  CHECK(boosted.tried->meeting.ratio()->pairs == 1);
  CHECK_CONTAINS(read_file(work.output), "{500}");
  CHECK(work.best() == boosted.original.node);
}

TEST_CASE("without any budget, the steps that promise much are tried until one is kept") {
  FakeBoosting work;
  const std::string spec = work.file("main", fake_source({1000, 900, 800, 700}));
  BoostRequest request{.spec = spec, .source = work.options(), .output = work.output};
  request.measuring.budget_ns = 1;
  constexpr auto much = boosting::Promise::much;
  const Boosted boosted = boost_source(work.workspace, work.runner, request,
                                       {{"worse", "", 1, become_fake<2000>, much},
                                        {"unlikely", "", 1, become_fake<100>},
                                        {"half", "", 1, become_fake<500>, much},
                                        {"quarter", "", 1, become_fake<250>, much}});
  CHECK(boosted.steps[1].reason == "the budget has no room for it");
  CHECK(boosted.steps[3].reason == "the budget has no room for it");
  CHECK_CONTAINS(read_file(work.output), "{500}");
}

TEST_CASE("no case both trains a profile and times it") {
  Problem problem;
  std::vector<CaseResult> judged;
  for (int size = 1; size <= 7; ++size) {
    problem.cases.push_back({.name = std::to_string(size)});
    judged.push_back({.name = std::to_string(size), .time_ns = size});
  }
  constexpr int64_t ample_ns = 1'000'000;
  const auto names_of = [](const std::vector<Case>& cases) {
    std::string names;
    for (const Case& test : cases) names += test.name;
    return names;
  };
  CHECK(names_of(boosting::split_cases(problem, judged, ample_ns).racing) == "75");
  CHECK(names_of(boosting::split_cases(problem, judged, ample_ns).training) == "643");
  CHECK(boosting::split_cases(problem, {judged[0]}, ample_ns).training.empty());

  INFO("a short budget takes fewer cases, and smaller ones unless they are far smaller");
  CHECK(names_of(boosting::split_cases(problem, judged, 400).racing) == "4");
  CHECK(names_of(boosting::split_cases(problem, judged, 400).training) == "3");
  judged.back().time_ns = 100;
  CHECK(names_of(boosting::split_cases(problem, judged, 400).racing) == "7");
}

TEST_CASE("a race on some of the cases does not take the other generators for deleted") {
  const Playground folder;
  const Workspace workspace(folder.path());
  for (const char* file : {"p/first.cpp", "p/second.cpp", "p/reference.cpp"})
    folder.write(file, "int main() {}");
  folder.write("p/problem.toml",
               "reference = 'reference.cpp'\n[[cases]]\nname = 'a'\ngenerator = 'first.cpp'\n[[cases]]\nname "
               "= 'b'\ngenerator = 'second.cpp'\n");
  Source source =
      resolve_source(workspace, folder.write("main.cpp", "int main() {}"), {.problem = folder / "p"});
  keep_snapshot(workspace, source);
  source.problem->cases.pop_back();
  const Job job = job_for(workspace, Task::compare, source);
  CHECK(ProgramWatch(job.context).matched_snapshot());
  fs::remove(folder / "p/second.cpp");
  CHECK(!ProgramWatch(job.context).matched_snapshot());
}

// Real steps on a real source, whose two cases ask for a sum.
struct RealSteps : Playground {
  RealSteps(const std::string& text, const char* profile = "local", const char* name = "main.cpp")
      : source(resolve(text, profile, name)), habits(builder_for(workspace, source), source) {}

  Source resolve(const std::string& text, const char* profile, const char* name) const {
    write("p/1.in", "1 2\n");
    write("p/1.out", "3\n");
    write("p/2.in", "-40 2");
    write("p/2.out", "-38\n");
    return resolve_source(workspace, write(name, text), {.problem = path() / "p", .profile = profile});
  }

  Proposal propose(const boosting::Step& step, const Draft& draft) const {
    return step.propose({workspace, source, habits, 0, {source.problem->cases[0]}}, draft);
  }

  // Its reason, or the prelude that it adds.
  std::string answer_of(const boosting::Step& step) const {
    const Proposal proposal = propose(step, boosting::first_draft(source));
    const auto* declined = std::get_if<Declined>(&proposal);
    return declined ? declined->reason : std::get<Draft>(proposal).prelude;
  }

  // Every step must apply.
  Source source_after(const std::vector<boosting::Step>& steps) const {
    Draft draft = boosting::first_draft(source);
    for (const auto& step : steps) {
      const Proposal proposal = propose(step, draft);
      if (const auto* declined = std::get_if<Declined>(&proposal)) FAIL(declined->reason);
      draft = std::get<Draft>(proposal);
    }
    return boosting::source_of(workspace, source, draft).value();
  }

  std::string accepted_text(const Source& boosted) const {
    Job job = job_for(workspace, Task::judge, boosted);
    job.judge_plan.runs = 1;
    job.lints = true;
    const JudgeResult result = LocalRunner(workspace).perform(job).judged;
    CHECK_MESSAGE(result.verdict == Verdict::accepted, result.compiler_output);
    return boosted.text;
  }

  std::string boosted_by(const std::vector<boosting::Step>& steps) const {
    return accepted_text(source_after(steps));
  }

  Workspace workspace{path()};
  Source source;
  boosting::Habits habits;
};

TEST_CASE("a step that cannot be sure declines, with its reason") {
  const RealSteps threaded(R"(#include <pthread.h>
    #include <stdio.h>
    #include <math.h>
    void* work(void* x) { printf("%f", sin(*(double*)x)); return 0; }
    int main() { pthread_t t; delete new pthread_t(pthread_create(&t, 0, work, new double)); })");
  CHECK(threaded.answer_of(boosting::io_step) == "it starts threads");
  CHECK(threaded.answer_of(boosting::memory_step) == "it starts threads");
  CHECK_CONTAINS(threaded.answer_of(boosting::o3_step), "it calls sin");
  CHECK_CONTAINS(threaded.answer_of(boosting::gcc_step), "it calls sin");

  RealSteps direct(R"(#include <stdio.h>
    #include <unistd.h>
    #define getchar() 0
    struct Out { int* volatile p = new int; ~Out() { delete p; if (write(1, "\n", 1)) puts(""); } } out;
    int main() { return getchar(); })");
  CHECK_CONTAINS(direct.answer_of(boosting::exit_step), "~Out");
  CHECK_CONTAINS(direct.answer_of(boosting::io_step), "POND_HOLDS_OUTPUT 0");
  CHECK(direct.answer_of(boosting::io_step).find("pond_getchar") == std::string::npos);
  direct.source.problem->limits.memory_bytes = 16 << 20;
  CHECK(direct.answer_of(boosting::memory_step) == "it is too near the memory limit");
}

TEST_CASE("options that could change a fused sum are not set" *
          doctest::skip(!missing_features({"fma"}).empty())) {
  const RealSteps fused("double f(double a, double b, double c) { return a * b + c; }\nint main() {}");
  CHECK_CONTAINS(fused.answer_of(boosting::unroll_step), "fuses");
}

Proposal inline_product(const Original&, Draft draft) {
  draft.prelude += "#define noinline always_inline\n";
  return draft;
}

TEST_CASE("a prelude is dropped if it changes what is fused, though no case shows it" *
          doctest::skip(!missing_features({"fma"}).empty())) {
  const RealSteps work(R"(#include <stdio.h>
    __attribute__((noinline)) inline double product(double a, double b) { return a * b; }
    volatile double one = 1;
    int main() { int a, b; scanf("%d%d", &a, &b); printf("%d\n", int(product(a, one) + b)); })");
  LocalRunner runner(work.workspace);
  BoostRequest request{
      .spec = work / "main.cpp", .source = {.problem = work / "p"}, .output = work / "fast.cpp"};
  request.measuring.budget_ns = 1;
  const Boosted boosted = boost_source(work.workspace, runner, request, {{"inline", "", 1, inline_product}});
  CHECK(boosted.steps.at(0).reason == "it changes which floating-point operations are fused");

  const RealSteps fused(R"(#include <stdio.h>
    int main() { double a, b; scanf("%lf%lf", &a, &b); printf("%d\n", int(a * b + a)); })");
  const Source with_io = fused.source_after({boosting::io_step});
  CHECK(fused.habits.fuses_like(boosting::Habits(builder_for(fused.workspace, with_io), with_io)));
}

TEST_CASE("C is boosted, and keeps its flushes on an interactive problem") {
  RealSteps steps(
      "\xEF\xBB\xBF#include <stdio.h>\r\nint main(void) { int a, b; scanf(\"%d%d\", &a, &b);\r\n"
      "printf(\"%d\\n\", a + b + __LINE__ - 3); }  // 和",
      "local", "main.c");
  CHECK_CONTAINS(steps.boosted_by({boosting::io_step, boosting::memory_step, boosting::o3_step}),
                 "POND_HOLDS_OUTPUT 1");
  CHECK_CONTAINS(steps.boosted_by({boosting::io_step, boosting::gcc_step}), "with a profile");
  steps.source.problem->interactor.emplace();
  CHECK_CONTAINS(steps.answer_of(boosting::io_step), "POND_HOLDS_OUTPUT 0");
}

constexpr const char* contestants_sum = R"(#include <iostream>
#include <set>
#define int long long
using namespace std;
signed main() {
  ios::sync_with_stdio(false);
  multiset<int> terms;
  for (int term; cin >> term;) terms.insert(term);
  cout << *terms.begin() + *terms.rbegin() << endl;
  return 0;
}
)";

bool lacks_clang() {
  return Toolchain(Profile{.compiler = "clang-22/bin/x86_64-conda-linux-gnu-clang++"}).stands_in();
}

TEST_CASE("clang's passes vectorise remainders, or'ed indices and trial division, and change no result" *
          doctest::skip(lacks_clang() || !missing_features({"avx2", "fma"}).empty())) {
  const fs::path programs = test_file("solutions/programs/boost");
  std::string text = read_file(programs / "passes.cpp");
  const std::string include = "#include \"inputs.h\"";
  text.replace(text.find(include), include.size(), read_file(programs / "inputs.h"));
  const std::string boosted = RealSteps(text, "yosupo").boosted_by({boosting::clang_step});
  const std::string assembly = boosted.substr(boosted.find("__asm__(\".pushsection"));
  CHECK_CONTAINS(assembly, "vfm");
  CHECK_CONTAINS(assembly, "vdivpd");
  const size_t mix = assembly.find("\\n_Z3mixIjEjPT_PKS0_iii:");
  CHECK_CONTAINS(assembly.substr(mix, assembly.find(".cfi_endproc", mix) - mix), "vmovdqu");
}

TEST_CASE("clang's assembly of a boosted source builds with duck.ac's compiler, beside the original" *
          doctest::skip(lacks_clang())) {
  const std::string text = RealSteps(contestants_sum, "duck")
                               .boosted_by({boosting::io_step, boosting::memory_step, boosting::exit_step,
                                            boosting::clang_pgo_step});
  CHECK_CONTAINS(text, "with a profile");
  CHECK_CONTAINS(text, contestants_sum);
}

TEST_CASE("the steps of the prelude and the options work together") {
  RealSteps(contestants_sum)
      .boosted_by({boosting::io_step, boosting::memory_step, boosting::exit_step, boosting::unroll_step});
}

TEST_CASE(
    "on duck.ac unused streams are not constructed, and AVX2 is turned on" *
    doctest::skip(Toolchain(Profile{.compiler = "gcc-9.3.0/bin/x86_64-conda-linux-gnu-g++"}).stands_in() ||
                  !missing_features({"avx2"}).empty())) {
  const RealSteps steps(R"(#include <cstdio>
    #include <iostream>
    int main() { int a, b; std::scanf("%d%d", &a, &b); std::printf("%d\n", a + b); })",
                        "duck");
  const Source boosted = steps.source_after({boosting::io_step, boosting::start_step, boosting::isa_step});
  CHECK_CONTAINS(steps.accepted_text(boosted), "avx2");
  CHECK(steps.habits.uses({"std::ios_base::Init::Init"}));
  CHECK(
      !boosting::Habits(builder_for(steps.workspace, boosted), boosted).uses({"std::ios_base::Init::Init"}));
}

TEST_CASE("pond boost exits with 1 and names no file if it keeps no step") {
  const RealSteps work(
      "#include <stdio.h>\nint main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\\n\", a + b); }");
  const Reply reply =
      work.pond({"boost", "main.cpp", "-p", "p", "--skip", "io,memory,O3,unroll,gcc,clang", "--json"});
  CHECK(reply.code == 1);
  CHECK(reply.json()["file"].is_null());
  CHECK(reply.json()["steps"].items().at(0)["reason"].text() == "it was skipped on request");
  CHECK(!fs::exists(work / "main.boosted.cpp"));
  CHECK(work.pond({"boost", "main.cpp", "-p", "p", "--skip", "fast-math"}).code == 2);
  for (const char* flag : {"--define=LOCAL", "--flag=-O1"}) {
    const Reply refused = work.pond({"boost", "main.cpp", "-p", "p", flag});
    CHECK(refused.code == 2);
    CHECK_CONTAINS(refused.err, "the judge gets a file and no flags");
  }
}

}  // namespace
}  // namespace pond::test
