// An ordinary process's calls on files. Linux answers them, and Landlock decides which files it may open: its
// own input and output, by any name, and a few that describe the machine. The harness notes what is refused,
// and makes the calls that Landlock does not govern out of ones that it does.
#pragma once

#include <fcntl.h>

#include "report.hpp"

namespace pond::harness {

inline bool starts_with(const char* text, const char* start) {
  return __builtin_strncmp(text, start, __builtin_strlen(start)) == 0;
}

// The C library looks for a few files by itself, and does without them.
inline bool is_system_file(const char* path) {
  return starts_with(path, "/proc/") || starts_with(path, "/sys/") || starts_with(path, "/etc/") ||
         starts_with(path, "/usr/");
}

inline void note_first(protocol::FileName& note, const char* path) {
  if (note[0] != 0) return;
  for (size_t i = 0; i + 1 < sizeof note && path[i] != 0; ++i) note[i] = path[i];
}

inline long try_to_open(long folder, const char* path, long flags, long mode = 0) {
  return control().opens_files ? system_call(SYS_openat, folder, path, flags, mode) : -EACCES;
}

inline long open_file(long folder, const char* path, long flags, long mode = 0) {
  const long file = try_to_open(folder, path, flags, mode);
  if (file >= 0 && path[0] != '/') control().opened_named_file = true;
  if (file != -EACCES && file != -EPERM && file != -ENOENT) return file;
  const bool only_reads = (flags & (O_ACCMODE | O_CREAT)) == O_RDONLY;
  if (only_reads && (file == -ENOENT || is_system_file(path))) {
    note_first(control().missed_file, path);
    return -ENOENT;
  }
  if (control().refused_call == 0) note_first(control().refused_file, path);
  return refuse(SYS_openat);
}

template <class Use>
long with_file(long folder, const char* path, long access, Use use) {
  const long file = open_file(folder, path, access | O_NONBLOCK);
  if (file < 0) return file;
  const long result = use(file);
  system_call(SYS_close, file);
  return result;
}

inline long file_status(long folder, const char* path, long status) {
  return with_file(folder, path, O_RDONLY, [&](long file) { return system_call(SYS_fstat, file, status); });
}

inline long file_access(long folder, const char* path, long mode) {
  return with_file(folder, path, mode & W_OK ? O_WRONLY : O_RDONLY, [](long) { return 0; });
}

// A program that maps its output first makes that far longer than it needs, and cuts it back at the end. So a
// length past the output limit is granted, and only writing there passes the limit.
inline long longest_file() { return control().output_limit + 1; }

inline long resize_file(long file, long length) {
  return system_call(SYS_ftruncate, file, length < longest_file() ? length : longest_file());
}

inline long allocate_in_file(long file, long mode, long start, long length) {
  if (start >= longest_file()) return 0;
  const long room = longest_file() - start;
  return system_call(SYS_fallocate, file, mode, start, length < room ? length : room);
}

// 0, 1 or 2 if `path` leads to that descriptor's file, and otherwise -1.
inline int stream_at(long folder, const char* path) {
  const long file = try_to_open(folder, path, O_RDONLY | O_NONBLOCK);
  if (file < 0) return -1;
  struct stat found{};
  system_call(SYS_fstat, file, &found);
  system_call(SYS_close, file);
  for (int stream = 0; stream <= 2; ++stream) {
    struct stat own{};
    system_call(SYS_fstat, stream, &own);
    if (own.st_dev == found.st_dev && own.st_ino == found.st_ino) return stream;
  }
  return -1;
}

// On a judge, /proc/self/fd/1 is a link to a file that can be opened. A file in memory has no such name, so
// one of its names under /proc stands for that, and is said to be no link.
inline long read_link(long folder, const char* path, char* target, size_t room) {
  const int stream = stream_at(folder, path);
  if (stream < 0) return system_call(SYS_readlinkat, folder, path, target, room);
  if (starts_with(path, "/proc/thread-self/") || __builtin_strstr(path, "/task/")) return -EINVAL;
  char name[] = "/proc/thread-self/fd/0";
  const size_t length = sizeof name - 1;
  name[length - 1] += stream;
  const size_t given = length < room ? length : room;
  __builtin_memcpy(target, name, given);
  return given;
}

// Any other call is refused.
inline long answer_file_call(int call, const Registers& registers) {
  const auto number = [&](int i) { return registers.argument(i); };
  const auto text = [&](int i) { return reinterpret_cast<char*>(registers.argument(i)); };
  switch (call) {
#ifdef SYS_open
    case SYS_open: return open_file(AT_FDCWD, text(0), number(1), number(2));
    case SYS_creat: return open_file(AT_FDCWD, text(0), O_WRONLY | O_CREAT | O_TRUNC, number(1));
    case SYS_stat:
    case SYS_lstat: return file_status(AT_FDCWD, text(0), number(1));
    case SYS_access: return file_access(AT_FDCWD, text(0), number(1));
    case SYS_readlink: return read_link(AT_FDCWD, text(0), text(1), number(2));
#endif
    case SYS_openat: return open_file(number(0), text(1), number(2), number(3));
    case SYS_newfstatat: return file_status(number(0), text(1), number(2));
#ifdef SYS_statx
    case SYS_statx:
      return with_file(number(0), text(1), O_RDONLY, [&](long file) {
        constexpr int empty_path = 0x1000;  // AT_EMPTY_PATH, which old headers lack
        return system_call(SYS_statx, file, "", empty_path, number(3), number(4));
      });
#endif
#ifdef SYS_faccessat2
    case SYS_faccessat2:
#endif
    case SYS_faccessat: return file_access(number(0), text(1), number(2));
    case SYS_readlinkat: return read_link(number(0), text(1), text(2), number(3));
    case SYS_truncate:
      return with_file(AT_FDCWD, text(0), O_WRONLY, [&](long file) { return resize_file(file, number(1)); });
    case SYS_ftruncate: return resize_file(number(0), number(1));
    case SYS_fallocate: return allocate_in_file(number(0), number(1), number(2), number(3));
    default: return refuse(call);
  }
}

}  // namespace pond::harness
