// pond holds its children to their limits, which it cannot do once it is killed or while it is suspended, and
// it can catch neither SIGKILL nor SIGSTOP. So the first Ward starts the warden, a small process in a session
// of its own. When pond dies, the warden kills each ward's process group and removes its scratch folder.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>

namespace pond {

// What becomes of a process group while pond is suspended.
enum class WhileSuspended { runs, pauses, is_killed };

struct WardEntry;

// A process group or a scratch folder that the warden looks after, for as long as this lives.
class Ward {
 public:
  explicit Ward(WhileSuspended rule);
  explicit Ward(const std::filesystem::path& scratch_folder);
  Ward(const Ward&) = delete;
  Ward& operator=(const Ward&) = delete;
  ~Ward();

  // 0 stands for none. It may be called between vfork and exec.
  void set_group(pid_t leader) const;

 private:
  WardEntry* entry_;
};

// It grows whenever the warden finds pond suspended. A measurement during which it grew is void.
int64_t suspensions_seen();

}  // namespace pond
