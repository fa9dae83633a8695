#include "workflow/measure/watch.hpp"

#include <algorithm>
#include <set>
#include <thread>
#include <utility>
#include <vector>

#include "generator/include_path.hpp"
#include "judge_sim/build/header_search.hpp"
#include "judge_sim/check/program_files.hpp"
#include "support/error.hpp"
#include "support/file_watcher.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"

namespace pond {
namespace {

constexpr std::chrono::milliseconds settling_time(10);  // an editor's save can be several writes
constexpr std::chrono::milliseconds watch_period(50);   // between looks for a reason to stop watching

std::set<fs::path> files_that_decide(const Workspace& workspace, const Source& source) {
  const Problem& problem = problem_of(source);
  std::set<fs::path> files{problem.archive};
  if (problem.archive.empty()) {
    files = program_files(problem, workspace.solution_folders());
    files.insert(problem.file);
    for (const Case& test : problem.cases) files.insert({test.input, test.answer});
  }
  files.insert(source.inputs.begin(), source.inputs.end());
  files.erase("");
  return files;
}

class Watching {
 public:
  Watching(const Workspace& workspace, const JudgeRequest& request, const WatchTurn& turn)
      : workspace_(workspace), request_(request), turn_(turn) {}

  [[noreturn]] void run() {
    std::optional<Source> source = first_source();
    log::info("watching {}; Ctrl-C stops", request_.spec);
    while (true) {
      const bool was_cancelled = source && work_until_saved(*source);
      if (was_cancelled) {
        await_quiet();
      } else {
        await_change();
      }
      try {
        source = next_source();
      } catch (const std::runtime_error& error) {
        source.reset();
        turn_.failed(error);
      }
    }
  }

 private:
  void await_quiet() {
    do {
      throw_if_interrupted();
    } while (watcher_.wait(settling_time));
  }

  // An event that changed no file, such as a folder being made or the late end of a save, starts no turn.
  void await_change() {
    do {
      while (!watcher_.wait(watch_period)) throw_if_interrupted();
      await_quiet();
      watcher_.add(watched_);
    } while (std::ranges::all_of(stamps_, &FileStamps::are_current));
  }

  void watch_files(const std::set<fs::path>& files) {
    watched_.insert(files.begin(), files.end());
    watcher_.add(files);
    stamps_.emplace_back(files);
  }

  // Bad usage ends the command at once, but a missing header may yet appear.
  std::optional<Source> first_source() {
    if (fs::is_regular_file(request_.spec)) kernel_ = fs::absolute(request_.spec);
    try {
      return next_source();
    } catch (const InputError& error) {
      if (!misses_header_) throw;
      turn_.failed(error);
      return std::nullopt;
    }
  }

  // Files are watched before they are read, so that no save falls in between.
  Source next_source() {
    stamps_.clear();
    watch_files(watched_);
    watch_headers();
    Source source = source_to_judge(workspace_, request_);
    if (source.kernel.empty()) throw InputError("{} is no file, so it is never saved", source.label);
    if (kernel_.empty()) {
      kernel_ = source.kernel;
      watch_headers();
    }
    watch_files(files_that_decide(workspace_, source));
    return source;
  }

  // Each place in which the source's headers are looked for, whether or not one is there.
  void watch_headers() {
    if (kernel_.empty()) return;
    const auto folders =
        generator::with_environment(request_.source.search_path(workspace_), kernel_.extension() == ".c");
    for (std::set<fs::path> found;;) {
      HeaderSearch search;
      search.add(kernel_, folders);
      watch_files(search.found());
      watch_files(search.absent());
      misses_header_ = search.misses_quoted_header();
      if (std::exchange(found, search.found()) == search.found()) return;
    }
  }

  // Returns whether there was a save while it worked.
  bool work_until_saved(const Source& source) {
    const Cancellation cancellation;
    bool saved = false;
    std::jthread lookout([&](const std::stop_token& stop) {
      while (!saved && !stop.stop_requested()) saved = watcher_.wait(watch_period);
      if (saved) cancellation.request();
    });
    try {
      turn_.work(source);
    } catch (const Interrupted&) {
      log::debug("the run of {} was cancelled", source.label);
    } catch (const std::exception& error) {
      turn_.failed(error);
    }
    lookout.request_stop();
    lookout.join();
    return saved;
  }

  const Workspace& workspace_;
  const JudgeRequest& request_;
  const WatchTurn& turn_;
  FileWatcher watcher_;
  fs::path kernel_;
  std::set<fs::path> watched_;
  std::vector<FileStamps> stamps_;  // of those files, from before the last turn read them
  bool misses_header_ = false;
};

}  // namespace

void watch(const Workspace& workspace, const JudgeRequest& request, const WatchTurn& turn) {
  Watching(workspace, request, turn).run();
}

}  // namespace pond
