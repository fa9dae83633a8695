// The judge maps every page beforehand, so a run there takes no page faults. Touching a whole memory limit
// would take a second a run. Instead a survey run records which pages it used, and timed runs touch those.
#pragma once

#include <elf.h>
#include <sys/auxv.h>

#include "heap.hpp"
#include "system.hpp"

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): the linker defines them
extern "C" char __ehdr_start[], __data_start[], _end[];

namespace pond::harness {

inline size_t page_size() { return getauxval(AT_PAGESZ); }

// Makes every page present, writable and dirty, without changing it.
inline void touch_for_writing(void* start, size_t bytes) {
  constexpr int populate_write = 23;  // MADV_POPULATE_WRITE: twice as fast as faults, where the kernel has it
  const size_t page = page_size();
  const auto address = reinterpret_cast<uintptr_t>(start);
  const uintptr_t first = address / page * page;
  system_call(SYS_madvise, first, address + bytes - first, populate_write);
  for (uintptr_t at = first; at < address + bytes; at += page)
    __atomic_fetch_or(reinterpret_cast<volatile char*>(at), 0, __ATOMIC_RELAXED);
}

inline void touch_program_image() {
  const auto* header = reinterpret_cast<const Elf64_Ehdr*>(__ehdr_start);
  const auto* segments = reinterpret_cast<const Elf64_Phdr*>(__ehdr_start + header->e_phoff);
  const size_t page = page_size();
  const uintptr_t shift = header->e_type == ET_EXEC ? 0 : reinterpret_cast<uintptr_t>(header);
  for (const auto* segment = segments; segment != segments + header->e_phnum; ++segment) {
    if (segment->p_type != PT_LOAD) continue;
    for (uintptr_t at = segment->p_vaddr / page * page; at < segment->p_vaddr + segment->p_filesz; at += page)
      static_cast<void>(*reinterpret_cast<const volatile char*>(shift + at));
  }
}

class Regions {
 public:
  // Call from the frame that is nearest to the top of the stack.
  void locate() {
    page_ = page_size();
    const auto data = reinterpret_cast<uintptr_t>(__data_start) / page_ * page_;
    const auto stack_top = round_up(reinterpret_cast<uintptr_t>(__builtin_frame_address(0)), page_);
    const size_t limit = round_up(control().memory_limit, page_);
    regions_[0] = {data, reinterpret_cast<uintptr_t>(_end) - data};
    regions_[1] = {reinterpret_cast<uintptr_t>(heap.start), heap.start ? limit : 0};
    regions_[2] = {stack_top - limit, limit};
    control().stack_bottom = stack_top - limit;
    *reinterpret_cast<volatile char*>(stack_top - limit - 1) = 0;  // the kernel extends the stack's mapping
  }

  void record(protocol::Footprint& footprint) const {
    auto& resident = control().scratch;
    for (uint32_t index = 0; index < region_count; ++index) {
      const size_t pages = pages_in(index);
      for (size_t first = 0; first < pages; first += sizeof resident) {
        const size_t count = pages - first < sizeof resident ? pages - first : sizeof resident;
        if (system_call(SYS_mincore, regions_[index].start + first * page_, count * page_, resident) != 0)
          continue;
        for (size_t i = 0; i < count; ++i)
          if (resident[i] & 1) add(footprint, index, first + i);
      }
    }
  }

  void touch(const protocol::Footprint& footprint) const {
    for (uint32_t i = 0; i < footprint.count && i < protocol::Footprint::capacity; ++i) {
      const auto& range = footprint.ranges[i];
      if (range.region >= region_count) continue;
      const size_t first = range.first > margin ? range.first - margin : 0;
      const size_t end =
          range.end + margin < pages_in(range.region) ? range.end + margin : pages_in(range.region);
      if (first < end)
        touch_for_writing(reinterpret_cast<char*>(regions_[range.region].start + first * page_),
                          (end - first) * page_);
    }
  }

 private:
  static constexpr uint32_t region_count = 3;
  static constexpr uint32_t margin = 4;  // pages: the stack's place within its page differs from run to run

  size_t pages_in(uint32_t region) const { return round_up(regions_[region].bytes, page_) / page_; }

  // Near ranges merge, and all do once the list is almost full.
  static void add(protocol::Footprint& footprint, uint32_t region, uint32_t page) {
    auto* last = footprint.count > 0 ? &footprint.ranges[footprint.count - 1] : nullptr;
    const bool full = footprint.count + region_count >= protocol::Footprint::capacity;
    if (last && last->region == region && (full || page <= last->end + 2 * margin)) {
      last->end = page + 1;
    } else {
      footprint.ranges[footprint.count++] = {region, page, page + 1};
    }
  }

  struct {
    uintptr_t start;
    size_t bytes;
  } regions_[region_count];
  size_t page_;
};

}  // namespace pond::harness
