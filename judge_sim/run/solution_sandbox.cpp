#include "judge_sim/run/solution_sandbox.hpp"

#include <sys/stat.h>

#include <algorithm>

namespace pond {
namespace {

int64_t size_of_descriptor(int fd) {
  struct stat status{};
  return fstat(fd, &status) == 0 ? status.st_size : 0;
}

}  // namespace

Sandbox sandbox_for(const Program& program, const RunPlan& plan, const Fixture::Wiring& wiring) {
  constexpr int64_t second_ns = 1'000'000'000, megabyte_size = 1 << 20;
  const Limits& limits = plan.limits;
  Sandbox sandbox{.calls = program.is_process() ? Sandbox::Calls::process : Sandbox::Calls::preloaded,
                  .loads_libraries = !program.library_folders.empty(),
                  .readable = program.library_folders,
                  .cpu_seconds = 4 * limits.time_ns / second_ns + 60,  // should pond itself be stopped
                  .address_space = Sandbox::unlimited,                 // check_memory() limits what is used
                  .stack = Sandbox::unlimited,
                  .file_size = limits.output_bytes + 1};
  sandbox.readable.push_back(program.file);
  if (plan.mode == protocol::Mode::instrumented) {
    sandbox.calls = Sandbox::Calls::instrumented;
    std::ranges::copy(toolchain_folders(), std::back_inserter(sandbox.readable));
    sandbox.readable.emplace_back("/proc/self");
    sandbox.writable = {plan.wrapper_folder};
    sandbox.stack = 2 * (limits.memory_bytes + megabyte_size);
  } else if (!program.is_process()) {
    // Static data, the heap, the pool of mmap and the stack may each reach the limit before pages are
    // counted.
    constexpr int regions = 5;  // with a shared C library's own heap
    sandbox.address_space = regions * limits.memory_bytes + 2 * limits.output_bytes +
                            size_of_descriptor(wiring.input) + 128 * megabyte_size;
    for (const auto& place : wiring.places) sandbox.address_space += place.span + 2 * protocol::guard_bytes;
    sandbox.stack = limits.memory_bytes + megabyte_size;
  }
  return sandbox;
}

}  // namespace pond
