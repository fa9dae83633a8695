// The sandbox's seccomp filter. Every call that it does not list fails with EPERM, unless a harness is to
// hear of it.
#pragma once

#include <linux/filter.h>

#include <vector>

namespace pond {

enum class AllowedCalls {
  any,              // a compiler, which starts other programs
  instrumented,     // as `process`, plus what sanitizers and valgrind need: opening files, exec
  process,          // as `preloaded`, plus threads, signals to itself, huge pages, and its own files
  watched_process,  // as `process`, but any other call raises SIGSYS, for the harness to answer or to note
  preloaded,        // computing, and the descriptors that it was given
};

// For the calling process, which is about to exec `program`. Empty, with errno set, on failure.
std::vector<sock_filter> filter_for(AllowedCalls calls, bool loads_libraries, bool is_landlocked,
                                    const char* program);

}  // namespace pond
