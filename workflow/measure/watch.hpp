// Doing something with a source at each save of it, or of a header that it includes.
#pragma once

#include <exception>
#include <functional>

#include "workflow/measure/judge.hpp"

namespace pond {

struct WatchTurn {
  std::function<void(const Source&)> work;            // it is interrupted when a newer save outdates it
  std::function<void(const std::exception&)> failed;  // the source could not be read, or the work threw
};

// Takes one turn at once, and ends only by Ctrl-C. Bad usage is thrown before the first.
[[noreturn]] void watch(const Workspace& workspace, const JudgeRequest& request, const WatchTurn& turn);

}  // namespace pond
