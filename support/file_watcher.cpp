#include "support/file_watcher.hpp"

#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "support/error.hpp"

namespace pond {

FileWatcher::FileWatcher() : events_(inotify_init1(IN_CLOEXEC | IN_NONBLOCK)) {
  if (!events_) throw_errno("watch files");
}

void FileWatcher::add(const std::set<fs::path>& files) {
  std::map<fs::path, std::set<fs::path>> names;  // by folder, and so each folder comes before those in it
  const auto add_way_to = [&](fs::path path) {
    while (path.has_relative_path() && names[path.parent_path()].insert(path.filename()).second)
      path = path.parent_path();
  };
  for (const auto& file : files) {
    add_way_to(fs::absolute(file));
    if (std::error_code broken; fs::is_symlink(file, broken)) add_way_to(fs::weakly_canonical(file, broken));
  }
  for (auto& [path, wanted] : names) {
    constexpr uint32_t changes = IN_CLOSE_WRITE | IN_CREATE | IN_DELETE | IN_MOVE;
    const int watch = inotify_add_watch(events_.get(), path.c_str(), changes | IN_ONLYDIR);
    if (watch < 0 && (errno == ENOSPC || errno == ENOMEM)) throw_errno("watch " + display_path(path));
    if (watch < 0) continue;  // the folder above tells when it appears
    folders_[watch].path = path;
    folders_[watch].names.merge(wanted);
  }
}

bool FileWatcher::wait(std::chrono::milliseconds patience) {
  using namespace std::chrono;
  const auto deadline = steady_clock::now() + patience;
  while (!read_events()) {
    pollfd ready{events_.get(), POLLIN, 0};
    const auto left = ceil<milliseconds>(deadline - steady_clock::now()).count();
    if (left <= 0 || poll(&ready, 1, static_cast<int>(left)) <= 0) return false;
  }
  return true;
}

bool FileWatcher::read_events() {
  bool saved = false;
  alignas(inotify_event) char block[1 << 14];
  for (ssize_t size = 0; (size = read(events_.get(), block, sizeof block)) > 0;)
    for (const char* at = block; at < block + size;) {
      const auto& event = *reinterpret_cast<const inotify_event*>(at);
      const fs::path name = event.len > 0 ? event.name : "";
      const Folder& folder = folders_[event.wd];
      if (folder.names.contains(name)) {
        // A new regular file is still being written, and counts when it is closed.
        std::error_code gone;
        saved |=
            !(event.mask & IN_CREATE) || !fs::is_regular_file(fs::symlink_status(folder.path / name, gone));
      }
      saved |= (event.mask & IN_Q_OVERFLOW) != 0;
      at += sizeof event + event.len;
    }
  return saved;
}

}  // namespace pond
