// A driver's arrays, in the oracle and in a solution's process alike. The arrays lie one after
// another in a file in memory, each on pages of its own; each is mapped between two unmapped guards.
#pragma once

#include <unistd.h>

#include "parameters.hpp"
#include "system.hpp"

namespace pond::harness {

struct PlacedArray {
  detail::Declaration declared;
  size_t file_offset;  // of its first page
  size_t span;         // bytes in its pages
  char* pages;
};

struct Arrays {
  int fd;
  int sharing;  // MAP_SHARED, or MAP_PRIVATE to keep writes in this process
  PlacedArray list[protocol::most_arrays];
  int count;

  PlacedArray* begin() { return list; }
  PlacedArray* end() { return list + count; }
  size_t file_size() const { return count > 0 ? list[count - 1].file_offset + list[count - 1].span : 0; }
};

inline Arrays arrays;

}  // namespace pond::harness

// NOLINTBEGIN(misc-definitions-in-headers): one file of each program includes this
void* pond::detail::place(const Declaration& declared) {
  using namespace harness;
  if (arrays.count == protocol::most_arrays) fail("too many arrays, at", declared.name);
  if (declared.count > (size_t{1} << 34) / declared.element_size)
    fail("16 GB is the limit for", declared.name);
  const size_t bytes = declared.misalignment + declared.count * declared.element_size;
  const size_t span = round_up(bytes > 0 ? bytes : 1, sysconf(_SC_PAGESIZE));
  const size_t offset = arrays.file_size();
  char* const guarded = reserve(span + 2 * protocol::guard_bytes, PROT_NONE);
  char* const pages = guarded ? map(guarded + protocol::guard_bytes, span, PROT_READ | PROT_WRITE,
                                    arrays.sharing | MAP_FIXED, arrays.fd, offset)
                              : nullptr;
  if (!pages) fail("cannot map the array", declared.name);
  arrays.list[arrays.count++] = {declared, offset, span, pages};
  return pages + declared.misalignment;
}
// NOLINTEND(misc-definitions-in-headers)
