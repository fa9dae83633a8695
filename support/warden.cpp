#include "support/warden.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <climits>
#include <csignal>
#include <string_view>

#include "support/error.hpp"
#include "support/fd.hpp"

namespace pond {

struct WardEntry {
  std::atomic<bool> is_taken;
  std::atomic<pid_t> group;
  std::atomic<WhileSuspended> rule;
  std::atomic<bool> has_scratch;
};

namespace {

constexpr size_t most_wards = 2048;
constexpr int warden_look_interval_ms = 50;

// In memory that pond and the warden share. It starts as zeros, and most of its pages are never touched.
struct Roster {
  std::atomic<int64_t> suspensions;
  std::array<WardEntry, most_wards> entries;
  char scratch_folders[most_wards][PATH_MAX];  // of the entry with the same index
};

// By its /proc/PID/stat, which starts with "PID (NAME) STATE".
bool is_suspended(int stat_file) {
  char text[128];
  const std::string_view stat(text, std::max<ssize_t>(pread(stat_file, text, sizeof text, 0), 0));
  const size_t name_end = stat.rfind(") ");
  return name_end != std::string_view::npos && stat.substr(name_end + 2).starts_with('T');
}

void signal_wards(const Roster& roster, WhileSuspended rule, int signal) {
  for (const WardEntry& entry : roster.entries)
    if (const pid_t group = entry.group; group > 0 && entry.rule == rule) kill(-group, signal);
}

void watch_until_pond_ends(Roster& roster, int lifeline, int stat_file) {
  bool was_suspended = false;
  for (pollfd end{lifeline, POLLIN, 0}; poll(&end, 1, warden_look_interval_ms) <= 0;) {
    const bool suspended = is_suspended(stat_file);
    if (suspended) {
      ++roster.suspensions;
      signal_wards(roster, WhileSuspended::is_killed, SIGKILL);
    }
    if (suspended || was_suspended)
      signal_wards(roster, WhileSuspended::pauses, suspended ? SIGSTOP : SIGCONT);
    was_suspended = suspended;
  }
}

// A process that has been killed may still finish making a file.
void remove_scratch_folder(const char* folder) {
  constexpr int most_attempts = 10;
  for (int attempt = 0; attempt < most_attempts; ++attempt) {
    std::error_code error;
    std::filesystem::remove_all(folder, error);
    if (!error) return;
    poll(nullptr, 0, warden_look_interval_ms);
  }
}

[[noreturn]] void be_warden(Roster& roster, int lifeline, int stat_file) {
  setsid();
  prctl(PR_SET_NAME, "warden");  // so that `killall pond` leaves it to do its work
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) signal(number, SIG_IGN);
  // It keeps none of pond's other descriptors, for whose end somebody may be waiting.
  const int spare_stat_file = fcntl(stat_file, F_DUPFD, 2);
  dup2(lifeline, 0);
  dup2(spare_stat_file, 1);
  closefrom(2);

  watch_until_pond_ends(roster, 0, 1);
  for (const WardEntry& entry : roster.entries)
    if (const pid_t group = entry.group; group > 0) kill(-group, SIGKILL);
  for (size_t index = 0; index < most_wards; ++index)
    if (roster.entries[index].has_scratch) remove_scratch_folder(roster.scratch_folders[index]);
  _exit(0);
}

class Warden {
 public:
  static Roster& roster() {
    static const Warden warden;
    return *warden.roster_;
  }

  Warden(const Warden&) = delete;
  Warden& operator=(const Warden&) = delete;

  // At an orderly exit every ward has gone.
  ~Warden() {
    kill(pid_, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, 0));
  }

 private:
  Warden() {
    void* const pages =
        mmap(nullptr, sizeof(Roster), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) throw_errno("share memory with the warden");
    roster_ = static_cast<Roster*>(pages);
    const Fd stat_file = Fd::open("/proc/self/stat", O_RDONLY);
    pid_ = fork();
    if (pid_ < 0) throw_errno("start the warden");
    if (pid_ == 0) be_warden(*roster_, lifeline_.read_end.get(), stat_file.get());
  }

  Roster* roster_ = nullptr;
  Pipe lifeline_;  // nothing is ever written to it; it closes when pond ends
  pid_t pid_ = -1;
};

WardEntry& take_ward_entry() {
  for (WardEntry& entry : Warden::roster().entries)
    if (!entry.is_taken.exchange(true)) return entry;
  throw ToolError("pond cannot look after more than {} processes and folders at once", most_wards);
}

}  // namespace

Ward::Ward(WhileSuspended rule) : entry_(&take_ward_entry()) { entry_->rule = rule; }

Ward::Ward(const std::filesystem::path& scratch_folder) : entry_(&take_ward_entry()) {
  Roster& roster = Warden::roster();
  char* const name = roster.scratch_folders[entry_ - roster.entries.data()];
  name[scratch_folder.native().copy(name, PATH_MAX - 1)] = '\0';
  entry_->has_scratch = true;
}

Ward::~Ward() {
  entry_->group = 0;
  entry_->has_scratch = false;
  entry_->is_taken = false;
}

void Ward::set_group(pid_t leader) const { entry_->group = leader; }

int64_t suspensions_seen() { return Warden::roster().suspensions; }

}  // namespace pond
