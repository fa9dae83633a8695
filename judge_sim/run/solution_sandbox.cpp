#include "judge_sim/run/solution_sandbox.hpp"

#include <sys/stat.h>

#include <algorithm>

namespace pond {
namespace {

// What an ordinary process may learn of itself and of the machine, as it may on a judge.
constexpr const char* describing_files[] = {"/dev/random",
                                            "/dev/urandom",
                                            "/etc/localtime",
                                            "/proc/cpuinfo",
                                            "/proc/meminfo",
                                            "/proc/self/maps",
                                            "/proc/self/stat",
                                            "/proc/self/statm",
                                            "/proc/self/status",
                                            "/proc/sys/vm/overcommit_memory",
                                            "/sys/devices/system/cpu",
                                            "/sys/kernel/mm/transparent_hugepage"};

Sandbox::Calls calls_allowed_to(const Program& program, const RunPlan& plan) {
  if (plan.mode == protocol::Mode::instrumented) return Sandbox::Calls::instrumented;
  if (!program.is_process()) return Sandbox::Calls::preloaded;
  return plan.leaves_calls ? Sandbox::Calls::process : Sandbox::Calls::watched_process;
}

int64_t size_of_descriptor(int fd) {
  struct stat status{};
  return fstat(fd, &status) == 0 ? status.st_size : 0;
}

// A tool such as valgrind may be installed anywhere. Only what bears its name there becomes readable.
void allow_wrapper(const fs::path& wrapper, Sandbox& sandbox) {
  const std::string name = wrapper.filename();
  for (const fs::path& program : {wrapper, fs::weakly_canonical(wrapper)}) {
    sandbox.readable.push_back(program);
    for (const char* folder : {"bin", "lib", "lib64", "libexec", "lib/x86_64-linux-gnu"})
      for (const fs::path& entry : entries_of(program.parent_path().parent_path() / folder))
        if (entry.stem() == name) sandbox.readable.push_back(entry);
  }
}

}  // namespace

Sandbox sandbox_for(const Program& program, const RunPlan& plan, const Fixture::Wiring& wiring) {
  constexpr int64_t second_ns = 1'000'000'000, megabyte_size = 1 << 20;
  const Limits& limits = plan.limits;
  Sandbox sandbox{.calls = calls_allowed_to(program, plan),
                  .loads_libraries = !program.library_folders.empty(),
                  .readable = program.library_folders,
                  .cpu_seconds = 4 * limits.time_ns / second_ns + 60,  // should pond itself be stopped
                  .address_space = Sandbox::unlimited,                 // check_memory() limits what is used
                  .stack = Sandbox::unlimited,
                  .file_size = limits.output_bytes + 1};
  sandbox.readable.push_back(program.file);
  if (program.is_process()) {
    std::ranges::copy(describing_files, std::back_inserter(sandbox.readable));
    sandbox.writable = {"/dev/null", "/dev/zero"};
  }
  if (plan.mode == protocol::Mode::instrumented) {
    std::ranges::copy(toolchain_folders(), std::back_inserter(sandbox.readable));
    sandbox.readable.emplace_back("/proc/self");
    if (!plan.wrapper.empty()) allow_wrapper(plan.wrapper[0], sandbox);
    sandbox.writable.push_back(plan.wrapper_folder);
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
