#include "judge_sim/build/toolchain.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <csignal>

#include "judge_sim/build/compiler_inputs.hpp"
#include "judge_sim/run/machine.hpp"
#include "judge_sim/run/sandbox.hpp"
#include "model/notation.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr int64_t compiler_file_size = int64_t{256} << 20;
constexpr int64_t usual_stack = 8 << 20;
constexpr uintmax_t full_disk_bytes = 1 << 20;

int64_t nanoseconds(timespec time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; }

std::optional<fs::path> find_compiler(const fs::path& name) {
  if (!name.has_parent_path()) return find_program(name);
  const fs::path path = xdg_folder("XDG_DATA_HOME", ".local/share") / "pond/toolchains" / name;
  return fs::exists(path) ? std::optional(path) : std::nullopt;
}

// A judge limits the memory that the compiler uses, which is well below the addresses that it reserves.
int64_t compiler_addresses(const CompilerLimits& limits) { return limits.memory_bytes + (int64_t{1} << 30); }

std::optional<std::string> passed_limit(const ProcessResult& result, const CompilerLimits& limits) {
  if (result.peak_bytes > limits.memory_bytes)
    return fmt::format("the compiler took {}, and its limit is {}\n", format_memory(result.peak_bytes >> 10),
                       format_memory(limits.memory_bytes >> 10));
  if (!result.ok() && result.err.find("CPU time limit exceeded") != std::string::npos)
    return fmt::format("the compiler did not finish within its limit of {}\n", format_time(limits.time_ns));
  return std::nullopt;
}

// Why the compiler failed, if the cause lies with this machine. What it says is taken at its word only if it
// cannot be quoting the source.
std::optional<std::string> machines_fault(const ProcessResult& result, const CompilerJob& job,
                                          const fs::path& folder) {
  const auto says = [&](std::initializer_list<const char*> phrases) {
    return std::ranges::any_of(phrases, [&](const char* phrase) {
      return result.err.find(phrase) != std::string::npos && job.text.find(phrase) == std::string::npos;
    });
  };
  std::error_code unknown;
  if (says({"No space left on device", "Disk quota exceeded"}) ||
      fs::space(folder, unknown).available < full_disk_bytes)
    return fmt::format("the disk that holds {} is full", cache_folder().string());
  if (says({"Input/output error", "Read-only file system", "Too many open files",
            "Resource temporarily unavailable", "Stale file handle"}))
    return fmt::format("the system failed it: {}", shortened(trim(result.err), 1000));
  if (result.timed_out) return "it got too little of a core to finish; try again on a quieter machine";
  if (result.status.signal != 0 && result.status.signal != SIGXCPU)
    return "it was ended by " + result.status.describe();
  if (says({"Killed signal terminated", "Terminated signal terminated", "Interrupt signal terminated",
            "Hangup signal terminated", "[Killed]", "[Terminated]", "unable to execute command: Killed"}))
    return "it was killed from outside; the machine may be out of memory, or `ulimit -Ht` too low";
  if (says({"File size limit exceeded", "File too large"}))
    return limit_below(RLIMIT_FSIZE, compiler_file_size);
  if (!says({"out of memory", "memory exhausted", "Cannot allocate memory", "failed to map segment",
             "internal compiler error", "terminated with signal"}))
    return std::nullopt;
  const int64_t addresses = compiler_addresses(job.limits);
  for (const auto& [resource, needed] : {std::pair(RLIMIT_AS, addresses), std::pair(RLIMIT_DATA, addresses),
                                         std::pair(RLIMIT_STACK, usual_stack)})
    if (auto low = limit_below(resource, needed)) return low;
  return std::nullopt;
}

}  // namespace

std::string file_stamp(const fs::path& file) { return stamp_of(file); }

Toolchain::Toolchain(const Profile& profile) {
  auto program = find_compiler(profile.compiler);
  stands_in_ = !program;
  if (!program) program = find_program("g++");
  if (!program) throw ToolError("there is no g++ on PATH; install it");
  program_ = *program;
  prefix_ = fs::canonical(program_).parent_path().parent_path();
  const auto version = run_process({{program_, "-dumpfullversion", "-dumpversion"}});
  if (!version.ok()) throw ToolError("{} does not work: {}", program_.string(), version.failure());
  const bool is_clang = program_.filename().string().find("clang") != std::string::npos;
  name_ = fmt::format("{} {}", is_clang ? "clang++" : "g++", trim(version.out));
  // The machine is in it for the sake of -march=native and home folders that machines share.
  identity_ = fingerprint({"3", name_, program_, stamp_of(program_), machine_name()});
}

const Toolchain& Toolchain::system() {
  static const Toolchain toolchain{Profile()};
  return toolchain;
}

bool Toolchain::invoke(const CompilerJob& job, const fs::path& folder, std::string& messages) const {
  const auto seconds = std::chrono::ceil<std::chrono::seconds>(std::chrono::nanoseconds(job.limits.time_ns));
  Sandbox sandbox{.readable = toolchain_folders(prefix_),
                  .writable = {folder, "/dev/null"},
                  .cpu_seconds = seconds.count(),
                  .address_space = compiler_addresses(job.limits),
                  .file_size = compiler_file_size};
  sandbox.readable.insert(sandbox.readable.end(), job.readable.begin(), job.readable.end());
  Launch launch{
      .arguments = job.arguments,
      .folder = folder,
      .environment = {{"PATH=/usr/local/bin:/usr/bin:/bin", "TMPDIR=.", "LC_ALL=C", "CCACHE_DISABLE=1"}},
      .prepare = [&](const char* program) { return sandbox.enter(program); }};
  launch.arguments.insert(launch.arguments.begin(), {program_, "-MD", "-MF", "inputs", "-o", "output"});
  if (!job.text.empty()) write_file(folder / "source", job.text);

  const auto result =
      run_process(launch, {.timeout = 3 * std::max(seconds, std::chrono::seconds(60)), .keep = 1 << 16});
  const auto excess = passed_limit(result, job.limits);
  messages = excess.value_or(result.err);  // gcc takes being stopped for a bug of its own
  if (result.ok()) return !excess;
  for (const auto& file : job.readable)
    if (is_within(file, cache_folder()) && !fs::exists(file)) throw CacheLoss();
  if (!fs::exists(folder)) throw CacheLoss();
  if (const auto cause = machines_fault(result, job, folder))
    throw ToolError("the compiler could not finish, so there is no verdict: {}", *cause);
  if (result.status.signal != 0) messages += "the compiler was stopped: " + result.failure();
  return false;
}

Compiled Toolchain::run(const CompilerJob& job) const {
  return despite_cache_loss([&] { return run_once(job); });
}

Compiled Toolchain::run_once(const CompilerJob& job) const {
  // An entry that was evicted may have been made again from other sources, and no make rule lists an object.
  std::string objects;
  for (const auto& file : job.readable)
    if (file.filename() == "output" && is_in_cache(file)) objects += stamp_of(file);
  // Entries never change. One whose inputs have changed leads on to the key of its successor.
  for (std::string key =
           fingerprint({identity_, fingerprint(job.arguments), job.text, job.depends_on, objects});
       ;) {
    Compiled compiled;
    bool fresh = false;
    compiled.entry = cached(key, [&](const fs::path& folder) {
      fresh = true;
      timespec started{};
      clock_gettime(CLOCK_REALTIME, &started);
      if (!invoke(job, folder, compiled.messages)) return false;
      note_header_search(folder, job.arguments, toolchain_folders(prefix_));
      write_file(folder / "stamps", stamps_of_inputs(folder, nanoseconds(started)));
      write_file(folder / "messages", compiled.messages);
      return true;
    });
    if (fresh) return compiled;
    const std::string stamps = stamps_of_inputs(compiled.entry->folder);
    if (stamps == read_file(*compiled.entry / "stamps"))
      return {compiled.entry, read_file(*compiled.entry / "messages")};
    key = fingerprint({key, stamps});
  }
}

}  // namespace pond
