#include "judge_sim/run/sandbox.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/landlock.h>
#include <seccomp.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <memory>

#include "model/notation.hpp"
#include "support/fd.hpp"

namespace pond {
namespace {

long landlock_version() {
  return syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

bool restrict_files(const Sandbox& sandbox) {
  const long version = landlock_version();
  if (version < 1) return true;
  constexpr uint64_t truncate = 1 << 14;  // LANDLOCK_ACCESS_FS_TRUNCATE
  constexpr uint64_t listing = LANDLOCK_ACCESS_FS_READ_DIR;
  constexpr uint64_t reading = LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | listing;
  constexpr uint64_t on_files =
      LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | truncate;
  // Version 1 knows 13 rights, and versions 2 and 3 add one each.
  const uint64_t all = (uint64_t{1} << (12 + std::min(version, 3L))) - 1;
  landlock_ruleset_attr attributes{};
  attributes.handled_access_fs = all;
  const Fd rules(static_cast<int>(syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0)));
  const auto allow = [&](const fs::path& path, uint64_t rights) {
    const Fd place(open(path.c_str(), O_PATH | O_CLOEXEC));
    struct stat status{};
    if (!place || fstat(place.get(), &status) != 0) return true;
    const landlock_path_beneath_attr rule{S_ISDIR(status.st_mode) ? rights : rights & on_files, place.get()};
    return syscall(SYS_landlock_add_rule, rules.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
  };
  return rules &&
         std::ranges::all_of(sandbox.readable, [&](const auto& path) { return allow(path, reading); }) &&
         std::ranges::all_of(sandbox.writable, [&](const auto& path) { return allow(path, all); }) &&
         std::ranges::all_of(sandbox.listable, [&](const auto& path) { return allow(path, listing); }) &&
         syscall(SYS_landlock_restrict_self, rules.get(), 0) == 0;
}

// Past `value` comes a signal, and past `value + grace` a kill, for the limits that have both.
bool set_limit(int resource, int64_t value, int64_t grace = 0) {
  rlimit limit{};
  getrlimit(resource, &limit);
  const rlim_t wanted = value == Sandbox::unlimited ? RLIM_INFINITY : value;
  limit.rlim_max = std::min<rlim_t>(limit.rlim_max, wanted + grace);
  limit.rlim_cur = std::min(limit.rlim_max, wanted);
  return setrlimit(resource, &limit) == 0;
}

}  // namespace

bool Sandbox::enter(const char* program) const {
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || !restrict_files(*this)) return false;
  // Older sanitizers collide with newer kernels' random addresses. A container may refuse this, at that risk.
  if (calls == Calls::instrumented) personality(ADDR_NO_RANDOMIZE);
  // valgrind raises a soft limit on descriptors, and would believe the filter that it had succeeded.
  if (calls == Calls::instrumented && !set_limit(RLIMIT_NOFILE, 1024)) return false;
  // Nothing may be allocated after the limit on memory, which pond's own mappings may already pass.
  std::vector<sock_filter> code;
  if (calls != Calls::any) {
    code = filter_for(calls, loads_libraries, has_landlock(), program);
    if (code.empty()) return false;
  }
  if (cpu_seconds != 0 && !set_limit(RLIMIT_CPU, cpu_seconds, 1)) return false;
  for (const auto& [resource, value] :
       {std::pair(RLIMIT_STACK, stack), std::pair(RLIMIT_FSIZE, file_size),
        std::pair(RLIMIT_DATA, address_space), std::pair(RLIMIT_AS, address_space)})
    if (value != 0 && !set_limit(resource, value)) return false;
  const sock_fprog filter{static_cast<uint16_t>(code.size()), code.data()};
  return set_limit(RLIMIT_CORE, 0) &&
         (code.empty() || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
}

std::optional<int64_t> hard_limit(int resource) {
  rlimit limit{};
  getrlimit(resource, &limit);
  return limit.rlim_max > INT64_MAX ? std::nullopt : std::optional<int64_t>(limit.rlim_max);
}

std::optional<std::string> limit_below(int resource, int64_t needed) {
  static const std::map<int, std::pair<const char*, char>> names{{RLIMIT_STACK, {"the stack", 's'}},
                                                                 {RLIMIT_AS, {"address space", 'v'}},
                                                                 {RLIMIT_DATA, {"data", 'd'}},
                                                                 {RLIMIT_FSIZE, {"the size of a file", 'f'}}};
  const auto limit = hard_limit(resource);
  if (!limit || *limit >= needed) return std::nullopt;
  const auto& [what, option] = names.at(resource);
  return fmt::format(
      "this shell's hard limit on {} (ulimit -H{}) is only {}; run pond from a shell without it", what,
      option, format_memory(*limit / 1024));
}

std::vector<fs::path> toolchain_folders(const fs::path& prefix) {
  std::vector<fs::path> folders{"/etc/ld.so.cache"};
  for (const fs::path& root : {fs::path("/"), fs::path("/usr"), fs::path("/usr/local"), prefix}) {
    for (const char* name : {"bin", "include", "lib", "lib64", "libexec"}) folders.push_back(root / name);
    for (const auto& entry : entries_of(root))
      if (entry.filename().string().find("-linux-") != std::string::npos)
        folders.push_back(entry);  // a sysroot
  }
  return folders;
}

bool has_landlock() { return landlock_version() >= 1; }

bool has_seccomp() { return seccomp_api_get() >= 3; }

std::string system_call_name(int number) {
  const std::unique_ptr<char, void (*)(void*)> name(
      seccomp_syscall_resolve_num_arch(SCMP_ARCH_NATIVE, number), free);
  return name ? name.get() : std::to_string(number);
}

}  // namespace pond
