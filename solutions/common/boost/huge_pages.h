// Asks for huge pages for the static arrays, glibc's heap and the stack, before any constructor of the source
// runs. The system clears one in the time of about a hundred faults on small pages, where it would take 512.
// This is C and C++11. It declares what it calls under names of its own, so that it takes none from the
// source.
//
// POND_SPARE_BYTES bounds the arrays and the heap that get them, and half as much bounds the stack. So it
// bounds what half-used pages can add to the peak. POND_GROWS_HEAP is 0 for a source that calls calloc, which
// would have to clear a heap that has grown early.
#pragma once

extern char pond_statics_start[] __asm__("__bss_start");
extern char pond_statics_end[] __asm__("_end");
int pond_madvise(unsigned long start, unsigned long size, int advice) __asm__("madvise");
int pond_mallopt(int option, int value) __asm__("mallopt");
int pond_getrlimit(int resource, unsigned long* soft_and_hard) __asm__("getrlimit");

enum { pond_huge_page = 2 << 20 };

static inline unsigned long pond_next_huge_page(const void* address) {
  return ((unsigned long)address + pond_huge_page - 1) / pond_huge_page * pond_huge_page;
}

// For the whole huge pages within the range. Returns their size.
static inline unsigned long pond_ask_for_huge_pages(const char* start, unsigned long size) {
  const int madv_hugepage = 14;
  const unsigned long first = pond_next_huge_page(start);
  const unsigned long last = ((unsigned long)start + size) / pond_huge_page * pond_huge_page;
  if (first >= last) return 0;
  pond_madvise(first, last - first, madv_hugepage);
  return last - first;
}

// Grows the heap by one block, and gives back all of that but the part before its first huge page.
static inline void pond_grow_heap(unsigned long size) {
  const int m_trim_threshold = -1, m_mmap_threshold = -3, m_mmap_max = -4;
  const int largest_mmap_threshold = 32 << 20, usual_mmap_max = 65536, least_block = 64;
  pond_mallopt(m_trim_threshold, __INT_MAX__);
  pond_mallopt(m_mmap_threshold, largest_mmap_threshold);
  pond_mallopt(m_mmap_max, 0);
  char* const block = (char*)__builtin_malloc(size);
  pond_mallopt(m_mmap_max, usual_mmap_max);
  if (!block) return;
  pond_ask_for_huge_pages(block, size);
  static void* volatile filler __attribute__((unused));
  filler = __builtin_realloc(block, pond_next_huge_page(block + least_block) - (unsigned long)block);
}

// A stack grows by small pages, unless its far end has been touched. A system call does that here, since it
// fails where a store would crash.
static inline void pond_grow_stack(unsigned long most) {
  const int rlimit_stack = 3;
  unsigned long limits[2];
  if (pond_getrlimit(rlimit_stack, limits) != 0) return;
  const unsigned long size = (limits[0] / 2 < most ? limits[0] / 2 : most) / pond_huge_page * pond_huge_page;
  unsigned long* const far_end = (unsigned long*)((unsigned long)limits - size);
  if (size > 0 && pond_getrlimit(rlimit_stack, far_end) == 0) pond_ask_for_huge_pages((char*)far_end, size);
}

__attribute__((constructor(102))) static void pond_use_huge_pages(void) {
  const unsigned long statics = (unsigned long)pond_statics_end - (unsigned long)pond_statics_start;
  const unsigned long for_heap = POND_GROWS_HEAP ? POND_SPARE_BYTES / 4 : 0;  // at least
  const unsigned long for_statics = POND_SPARE_BYTES - for_heap;
  const unsigned long taken =
      pond_ask_for_huge_pages(pond_statics_start, statics < for_statics ? statics : for_statics);
  if (POND_GROWS_HEAP) pond_grow_heap(POND_SPARE_BYTES - taken);
  pond_grow_stack(POND_SPARE_BYTES / 2);
}
