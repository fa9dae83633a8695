#include "judge_sim/check/test_data.hpp"

#include <fcntl.h>

#include <algorithm>
#include <atomic>
#include <functional>
#include <future>
#include <list>
#include <mutex>

#include "judge_sim/check/checker.hpp"
#include "judge_sim/check/jury_build.hpp"
#include "judge_sim/parallel.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

// Its methods may run in several threads at once.
class TestMaker {
 public:
  explicit TestMaker(const Problem& problem) : problem_(problem) {}

  bool makes(const Case& test) const { return test.recipe || makes_answer(test); }
  bool makes_answer(const Case& test) const {
    return test.answer.empty() && problem_.reference && !problem_.interactor;
  }

  const Jury& generator(const Case& test) { return built(test.recipe->generator, "generator").jury; }
  const Jury& reference() { return built(*problem_.reference, "reference solution").jury; }

  bool has(const Case& test) {
    return cached(key(test), [](const fs::path&) { return false; }).has_value();
  }

  CacheEntry make(const Case& test) {
    return *cached(key(test), [&](const fs::path& folder) {
      const TestText input = make_input(test);
      keep(input, folder / "input", test.name + ".in", test.input_sha256,
           test.recipe ? test.recipe->generator.path : test.input);
      keep(make_answer(test, input), folder / "answer", test.name + ".out", test.answer_sha256,
           makes_answer(test) ? problem_.reference->path : test.answer);
      return true;
    });
  }

 private:
  struct Built {
    Jury jury;
    std::string digest = jury.digest();
  };

  const Built& built(const JuryProgram& program, const char* role) {
    std::unique_lock lock(mutex_);
    auto found = std::ranges::find(programs_, program, &Programs::value_type::first);
    if (found == programs_.end())
      found = programs_.emplace(found, program, std::async(std::launch::deferred, [=] {
                                  return Built{build_jury(program, role)};
                                }));
    const std::shared_future<Built> result = found->second;
    lock.unlock();
    return result.get();  // which programs_ keeps alive
  }

  // A case whose digests are stated is found by them, with nothing built.
  std::string key(const Case& test) {
    std::string input = test.input_sha256;
    if (input.empty() && test.recipe)
      input = built(test.recipe->generator, "generator").digest + fingerprint(test.recipe->arguments);
    if (input.empty()) input = sha256(TestText::from_file(test.input).bytes());
    std::string answer = test.answer_sha256;
    if (answer.empty() && makes_answer(test))
      answer = built(*problem_.reference, "reference solution").digest;
    if (answer.empty() && !test.answer.empty()) answer = sha256(TestText::from_file(test.answer).bytes());
    return fingerprint({"test 1", input, answer});
  }

  static TestText output_of(const Jury& jury, const JuryCall& call, const Case& test) {
    JuryRun run = jury.run(call);
    if (!run.ok()) throw ToolError("{} failed on the case {}: {}", jury.name(), test.name, run.failure());
    return std::move(run.out);
  }

  TestText make_input(const Case& test) {
    if (!test.recipe) return TestText::from_file(test.input);
    const auto& arguments = test.recipe->arguments;
    return output_of(generator(test), {.arguments = {arguments.begin(), arguments.end()}}, test);
  }

  TestText make_answer(const Case& test, const TestText& input) {
    if (!makes_answer(test)) return test.answer.empty() ? TestText() : TestText::from_file(test.answer);
    return output_of(reference(), {.input = input.open().get()}, test);
  }

  void keep(const TestText& text, const fs::path& file, const std::string& name, const std::string& stated,
            const fs::path& origin) const {
    if (const std::string digest = stated.empty() ? "" : sha256(text.bytes()); digest != stated)
      throw ToolError("{} of {}, from {}, has the SHA-256 {}, but hash.json gives {}", name, problem_.id,
                      display_path(origin), digest, stated);
    Fd::open(file, O_WRONLY | O_CREAT)
        .write_all(text.bytes(), fmt::format("{} to the cache in {}", name, cache_folder().string()));
  }

  using Programs = std::list<std::pair<JuryProgram, std::shared_future<Built>>>;

  const Problem& problem_;
  std::mutex mutex_;
  Programs programs_;
};

}  // namespace

TestData load_test(const Problem& problem, const Case& test) {
  TestMaker maker(problem);
  if (!maker.makes(test))
    return {TestText::from_file(test.input),
            test.answer.empty() ? TestText() : TestText::from_file(test.answer)};
  const CacheEntry entry = maker.make(test);
  return {TestText::exactly(entry / "input"), TestText::exactly(entry / "answer"), entry};
}

void make_tests(const Problem& problem) {
  TestMaker maker(problem);
  std::vector<const Case*> missing;
  for (const Case& test : problem.cases) {
    const bool is_stated = !test.input_sha256.empty() && !test.answer_sha256.empty();
    if (maker.makes(test) && !(is_stated && maker.has(test))) missing.push_back(&test);
  }
  if (missing.empty()) return;

  // All is built first, so that no core waits for a program that another is building.
  std::vector<std::function<void()>> tasks{[&] { const Checker checker(problem); }};
  if (problem.reference) tasks.emplace_back([&] { maker.reference(); });
  const JuryProgram* last = nullptr;
  for (const Case* test : missing) {
    if (!test->recipe || (last && *last == test->recipe->generator)) continue;
    last = &test->recipe->generator;
    tasks.emplace_back([&, test] {
      log::progress("building " + display_path(test->recipe->generator.path));
      maker.generator(*test);
    });
  }
  std::atomic<size_t> started = 0;
  for (const Case* test : missing)
    tasks.emplace_back([&, test] {
      log::progress(fmt::format("making the tests: {} of {}, {}", ++started, missing.size(), test->name));
      maker.make(*test);
    });
  in_parallel(tasks.size(), [&](size_t index) { tasks[index](); });
}

}  // namespace pond
