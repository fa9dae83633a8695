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
#include "judge_sim/check/kept_files.hpp"
#include "judge_sim/check/program_files.hpp"
#include "judge_sim/check/reference.hpp"
#include "judge_sim/parallel.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

KeptFile stored_input(const Case& test) {
  return test.input.empty() ? KeptFile{TestText()}
                            : kept_file(test.input, test.input_digest, Reading::as_test);
}

KeptFile stored_answer(const Case& test) {
  return test.answer.empty() ? KeptFile{TestText()}
                             : kept_file(test.answer, test.answer_digest, Reading::as_test);
}

// A program that makes tests, and a digest of all that decides what it prints.
struct MakingProgram {
  MakingProgram(const JuryProgram& program, const char* role)
      : files(files_of(program)),
        code_stamps(files.code),
        loaded_stamps(files.loaded),
        jury(build_jury(program, role)) {
    const bool is_one_source =
        compiled_language(program.path).has_value();  // its executable stands for its code
    digest =
        jury.digest() + digest_of_files(files.loaded) + (is_one_source ? "" : digest_of_files(files.code));
  }

  TestText output(JuryRun run, const Case& test) const {
    if (!code_stamps.are_current() || !loaded_stamps.are_current())
      throw ToolError("{} changed while it made the case {}; run it again", jury.name(), test.name);
    if (!run.ok()) throw ToolError("{} failed on the case {}: {}", jury.name(), test.name, run.failure());
    return std::move(run.out);
  }

  TestText file_written(const fs::path& file, const Case& test) const {
    if (!fs::is_regular_file(fs::symlink_status(file)))
      throw ToolError("{} wrote no file {} on the case {}", jury.name(), file.filename().string(), test.name);
    return TestText(TestText::exactly(file).bytes());  // a copy, since the folder goes
  }

  ProgramFiles files;
  FileStamps code_stamps, loaded_stamps;
  Jury jury;
  std::string digest;
};

// Its methods may run in several threads at once.
class TestMaker {
 public:
  explicit TestMaker(const Problem& problem) : problem_(problem) {}

  bool makes(const Case& test) const { return test.recipe || makes_answer(test); }
  bool makes_answer(const Case& test) const { return test.answer.empty() && problem_.makes_answers(); }

  const MakingProgram& generator(const Case& test) { return built(test.recipe->generator, "generator"); }
  const MakingProgram& reference() { return built(as_reference(*problem_.reference), "reference solution"); }
  const MakingProgram& interactor() { return built(*problem_.interactor, "interactor"); }

  bool has(const Case& test) {
    return cached(key(test), [](const fs::path&) { return false; }).has_value();
  }

  CacheEntry make(Case test) {
    // Without a snapshot, this holds the files to the bytes that the key is made of.
    if (!test.recipe && test.input_digest.empty())
      test.input_digest = digest_of_file(test.input, Reading::as_test);
    if (!test.answer.empty() && test.answer_digest.empty())
      test.answer_digest = digest_of_file(test.answer, Reading::as_test);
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
  const MakingProgram& built(const JuryProgram& program, const char* role) {
    std::unique_lock lock(mutex_);
    auto found = std::ranges::find(programs_, program, &Programs::value_type::first);
    if (found == programs_.end())
      found = programs_.emplace(
          found, program, std::async(std::launch::deferred, [=] { return MakingProgram(program, role); }));
    const std::shared_future<MakingProgram> result = found->second;
    lock.unlock();
    return result.get();  // which programs_ keeps alive
  }

  // A case whose digests are stated is found by them, with nothing built.
  std::string key(const Case& test) {
    std::string input = test.input_sha256;
    if (input.empty() && test.recipe)
      input = generator(test).digest + fingerprint(test.recipe->arguments) + test.recipe->written_file +
              digest_of_files(files_named_by(*test.recipe));
    if (input.empty()) input = test.input_digest;
    std::string answer = test.answer_sha256;
    if (answer.empty() && makes_answer(test))
      answer = reference().digest + problem_.input_file + problem_.output_file;
    if (makes_answer(test) && problem_.interactor) answer += interactor().digest;
    if (answer.empty()) answer = test.answer_digest;
    return fingerprint({"test 1", input, answer});
  }

  TestText make_input(const Case& test) {
    if (!test.recipe) return stored_input(test).text;
    const auto& arguments = test.recipe->arguments;
    const MakingProgram& maker = generator(test);
    const std::string& file = test.recipe->written_file;
    JuryProcess process(maker.jury, {.arguments = {arguments.begin(), arguments.end()}});
    TestText printed = maker.output(process.wait(), test);
    return file.empty() ? std::move(printed) : maker.file_written(process.folder() / file, test);
  }

  TestText make_answer(const Case& test, const TestText& input) {
    if (!makes_answer(test)) return stored_answer(test).text;
    if (problem_.interactor) return answer_by_dialogue(test, input);
    return reference().output(run_reference(reference().jury, problem_, input), test);
  }

  // What the interactor writes for the checker when it has talked to the reference.
  TestText answer_by_dialogue(const Case& test, const TestText& input) {
    Pipe questions;
    Pipe replies;
    JuryProcess asking(interactor().jury, {.arguments = {&input, "answer"},
                                           .input = replies.read_end.get(),
                                           .output = questions.write_end.get()});
    JuryProcess replying(reference().jury,
                         {.input = questions.read_end.get(), .output = replies.write_end.get()});
    for (Pipe* pipe : {&questions, &replies}) {
      pipe->read_end = Fd();
      pipe->write_end = Fd();
    }
    interactor().output(asking.wait(), test);
    reference().output(replying.wait(), test);
    return interactor().file_written(asking.folder() / "answer", test);
  }

  void keep(const TestText& text, const fs::path& file, const std::string& name, const std::string& stated,
            const fs::path& origin) const {
    if (const std::string digest = stated.empty() ? "" : sha256(text.bytes()); digest != stated)
      throw ToolError("{} of {}, from {}, has the SHA-256 {}, but hash.json gives {}", name, problem_.id,
                      display_path(origin), digest, stated);
    Fd::open(file, O_WRONLY | O_CREAT)
        .write_all(text.bytes(), fmt::format("{} to the cache in {}", name, cache_folder().string()));
  }

  using Programs = std::list<std::pair<JuryProgram, std::shared_future<MakingProgram>>>;

  const Problem& problem_;
  std::mutex mutex_;
  Programs programs_;
};

}  // namespace

TestData load_test(const Problem& problem, const Case& test) {
  TestMaker maker(problem);
  if (!maker.makes(test)) {
    KeptFile input = stored_input(test), answer = stored_answer(test);
    return {std::move(input.text), std::move(answer.text), input.entry ? input.entry : answer.entry};
  }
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
