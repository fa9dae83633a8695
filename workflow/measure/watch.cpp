#include "workflow/measure/watch.hpp"

#include <thread>

#include "support/error.hpp"
#include "support/file_watcher.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"

namespace pond {
namespace {

constexpr std::chrono::milliseconds settling_time(10);  // an editor's save can be several writes
constexpr std::chrono::milliseconds watch_period(50);   // between looks for a reason to stop watching

// Returns whether there was a save while it worked.
bool work_until_saved(FileWatcher& watcher, const Source& source, const WatchTurn& turn) {
  const Cancellation cancellation;
  bool saved = false;
  std::jthread lookout([&](const std::stop_token& stop) {
    while (!saved && !stop.stop_requested()) saved = watcher.wait(watch_period);
    if (saved) cancellation.request();
  });
  try {
    turn.work(source);
  } catch (const Interrupted&) {
    log::debug("the run of {} was cancelled", source.label);
  } catch (const std::exception& error) {
    turn.failed(error);
  }
  lookout.request_stop();
  lookout.join();
  return saved;
}

}  // namespace

void watch(const Workspace& workspace, const JudgeRequest& request, const WatchTurn& turn) {
  std::optional<Source> source = source_to_judge(workspace, request);
  if (source->kernel.empty()) throw InputError("{} is no file, so it is never saved", source->label);
  log::info("watching {}; Ctrl-C stops", source->label);
  FileWatcher watcher;
  while (true) {
    // While the source cannot be bundled, the cure may be a header that is not known yet.
    watcher.count_all_code(!source);
    if (source)
      for (const auto& file : source->inputs) watcher.add(file);
    for (bool saved = source && work_until_saved(watcher, *source, turn); !saved;
         saved = watcher.wait(watch_period))
      throw_if_interrupted();
    do {
      throw_if_interrupted();
    } while (watcher.wait(settling_time));
    try {
      source = source_to_judge(workspace, request);
    } catch (const Error& error) {
      source.reset();
      turn.failed(error);
    }
  }
}

}  // namespace pond
