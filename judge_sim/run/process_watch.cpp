#include "judge_sim/run/process_watch.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "support/fd.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

// Empty if this kernel lacks the file, or the process is gone.
std::string read_proc_file(const fs::path& path) {
  const Fd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  char block[8192];
  for (ssize_t count = 0; (count = read(file.get(), block, sizeof block)) > 0;) text.append(block, count);
  return text;
}

std::string read_proc_file(pid_t pid, const char* name) {
  return read_proc_file(fmt::format("/proc/{}/{}", pid, name));
}

// The figure in a line such as "Anonymous:  120 kB".
std::optional<int64_t> figure_after(std::string_view text, std::string_view label) {
  const size_t at = text.find(label);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view rest = trim(text.substr(at + label.size()));
  return parse_number<int64_t>(rest.substr(0, rest.find_first_of(" \n")));
}

// The process may end while they are listed.
std::vector<fs::path> open_descriptors_of(pid_t pid) {
  std::vector<fs::path> descriptors;
  std::error_code ended;
  for (fs::directory_iterator entry(fmt::format("/proc/{}/fd", pid), ended); !ended && entry != end(entry);
       entry.increment(ended))
    descriptors.push_back(*entry);
  return descriptors;
}

Activity activity_of(const fs::path& thread) {
  const std::string stat = read_proc_file(thread / "stat");
  const size_t name_end = stat.rfind(") ");
  if (name_end == std::string::npos) return Activity::waiting;
  if (stat[name_end + 2] == 'R' || stat[name_end + 2] == 'D') return Activity::running;
  const std::string call = read_proc_file(thread / "syscall");  // its number, and then its arguments
  const auto is_call = [&](int number, const char* descriptor = "") {
    return call.starts_with(fmt::format("{} {}", number, descriptor));
  };
  if (call.starts_with("running")) return Activity::running;
  if (is_call(SYS_nanosleep) || is_call(SYS_clock_nanosleep)) return Activity::sleeping;
  if (is_call(SYS_read, "0x0 ") || is_call(SYS_readv, "0x0 ")) return Activity::reading;
  return is_call(SYS_write, "0x1 ") || is_call(SYS_writev, "0x1 ") ? Activity::writing : Activity::waiting;
}

}  // namespace

int64_t read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

std::optional<Schedule> read_schedule(int file) {
  char text[128] = {};
  if (pread(file, text, sizeof text - 1, 0) <= 0) return std::nullopt;
  char* rest = text;
  return Schedule{std::strtoll(rest, &rest, 10), std::strtoll(rest, &rest, 10)};
}

ProcessWatch::ProcessWatch(pid_t pid) : pid_(pid) {
  if (clockid_t clock{}; clock_getcpuclockid(pid, &clock) == 0) cpu_clock_ = clock;
}

Activity ProcessWatch::activity() const {
  Activity activity = Activity::waiting;
  for (const auto& thread : entries_of(fmt::format("/proc/{}/task", pid_)))
    activity = std::min(activity, activity_of(thread));
  return activity;
}

std::optional<Schedule> ProcessWatch::schedule() const {
  const Fd file(open(fmt::format("/proc/{}/schedstat", pid_).c_str(), O_RDONLY | O_CLOEXEC));
  return read_schedule(file.get());
}

// The kernel's totals do not tell it from the files in memory that pond gives the process, such as stdin.
int64_t ProcessWatch::shared_anonymous_kb() const {
  constexpr std::string_view its_name = " /dev/zero (deleted)\n";
  if (read_proc_file(pid_, "maps").find(its_name) == std::string::npos) return 0;  // smaps visits every page
  const std::string mappings = read_proc_file(pid_, "smaps");
  int64_t total = 0;
  for (size_t at = mappings.find(its_name); at != std::string::npos; at = mappings.find(its_name, at + 1))
    total += figure_after(std::string_view(mappings).substr(at), "\nRss:").value_or(0);
  return total;
}

std::optional<int64_t> ProcessWatch::peak_kb() const {
  const std::string status = read_proc_file(pid_, "status");
  const auto peak = figure_after(status, "\nVmHWM:");
  if (!peak) return std::nullopt;
  const int64_t shared_kb = figure_after(status, "\nRssShmem:").value_or(0);
  const int64_t given_kb = shared_kb - std::min(shared_kb, shared_anonymous_kb());
  return *peak - figure_after(status, "\nRssFile:").value_or(0) - given_kb;
}

std::optional<int64_t> ProcessWatch::written_kb() const {
  const auto private_kb = can_count_pages()
                              ? figure_after(read_proc_file(pid_, "smaps_rollup"), "\nAnonymous:")
                              : figure_after(read_proc_file(pid_, "status"), "\nRssAnon:");
  return private_kb ? std::optional(*private_kb + shared_anonymous_kb()) : std::nullopt;
}

std::vector<pid_t> ProcessGroup::members() const {
  std::vector<pid_t> found;
  for (const auto& entry : entries_of("/proc"))
    if (const auto pid = parse_number<pid_t>(entry.filename().string()); pid && getpgid(*pid) == leader_)
      found.push_back(*pid);
  return found;
}

Activity ProcessGroup::activity() const {
  Activity activity = Activity::waiting;
  for (const pid_t member : members()) activity = std::min(activity, ProcessWatch(member).activity());
  return activity;
}

int64_t ProcessGroup::cpu_ns() const {
  int64_t total = 0;
  for (const pid_t member : members()) total += ProcessWatch(member).cpu_ns();
  return total;
}

ProcessGroup::Holdings ProcessGroup::holdings(const fs::path& folder) const {
  Holdings held;
  std::set<ino_t> counted_files;
  for (const pid_t member : members()) {
    const std::string status = read_proc_file(member, "status");
    for (const char* label : {"\nRssAnon:", "\nRssShmem:"})
      held.memory_kb += figure_after(status, label).value_or(0);
    for (const fs::path& descriptor : open_descriptors_of(member)) {
      struct stat file{};
      std::error_code closed;
      if (stat(descriptor.c_str(), &file) == 0 && file.st_nlink == 0 &&
          is_within(fs::read_symlink(descriptor, closed), folder) && counted_files.insert(file.st_ino).second)
        held.deleted_bytes += file.st_blocks * S_BLKSIZE;
    }
  }
  return held;
}

bool can_count_pages() {
  static const bool exact = fs::exists("/proc/self/smaps_rollup");
  return exact;
}

}  // namespace pond
