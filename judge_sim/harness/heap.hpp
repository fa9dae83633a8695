// The judge's heap: one region that only grows. The linker sends sbrk, brk, mmap and munmap here (--wrap), so
// that heap pages can be touched before the clock starts, and freed ones still count as written.
#pragma once

#include <sys/types.h>

#include <cerrno>

#include "system.hpp"

namespace pond::harness {

struct Heap {
  char* start;
  size_t used;

  // Like sbrk. A request to shrink changes nothing.
  void* grow(intptr_t bytes) {
    const size_t limit = control().memory_limit;
    if (!start) start = reserve(limit, PROT_READ | PROT_WRITE);
    if (!start || (bytes > 0 && static_cast<size_t>(bytes) > limit - used)) {
      control().heap_exhausted = 1;
      errno = ENOMEM;
      return MAP_FAILED;
    }
    char* const old_end = start + used;
    if (bytes > 0) used += bytes;
    return old_end;
  }

  void* take_pages(size_t bytes) {
    constexpr size_t page = 4096;
    control().mapped_bytes += bytes;
    grow(round_up(used, page) - used);
    return grow(round_up(bytes, page));
  }

  bool holds(const void* address) const { return address >= start && address < start + used; }
};

inline Heap heap;

}  // namespace pond::harness

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, misc-definitions-in-headers)
#ifndef POND_SANITIZE
extern "C" {

void* __real_mmap(void* where, size_t bytes, int protection, int flags, int fd, off_t offset);
int __real_munmap(void* where, size_t bytes);

void* __wrap___sbrk(intptr_t bytes) { return pond::harness::heap.grow(bytes); }
void* __wrap_sbrk(intptr_t bytes) { return pond::harness::heap.grow(bytes); }

int __wrap_brk(void* end) {
  return __wrap_sbrk(static_cast<char*>(end) - static_cast<char*>(__wrap_sbrk(0))) == MAP_FAILED ? -1 : 0;
}

void* __wrap_mmap(void* where, size_t bytes, int protection, int flags, int fd, off_t offset) {
  const bool plain = (flags & MAP_ANONYMOUS) && !(flags & MAP_FIXED) && !(protection & PROT_EXEC);
  return plain ? pond::harness::heap.take_pages(bytes)
               : __real_mmap(where, bytes, protection, flags, fd, offset);
}

int __wrap_munmap(void* where, size_t bytes) {
  return pond::harness::heap.holds(where) ? 0 : __real_munmap(where, bytes);
}
}
#endif
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, misc-definitions-in-headers)
