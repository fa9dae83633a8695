// Large arrays with few page faults.
#pragma once

#include "common/io/system.hpp"

namespace io {

constexpr std::size_t small_page = 4096, huge_page = 2 << 20;

constexpr std::size_t round_up(std::size_t size, std::size_t unit) { return (size + unit - 1) / unit * unit; }

// Zeros from the heap, at a multiple of `unit`.
struct Allocation {
  Allocation(std::size_t size, std::size_t unit)
      : block(static_cast<char*>(std::calloc(round_up(size, unit) + unit, 1))),
        start(block + -std::uintptr_t(block) % unit) {
    if (block == nullptr) std::abort();
    if (unit == huge_page && direct_buffers() == nullptr) madvise(start, round_up(size, unit), MADV_HUGEPAGE);
  }

  char *block, *start;
};

// Arrays of middle size share one huge page, and never give their part back. Null for any other array.
inline char* part_of_shared_page(std::size_t size) {
  constexpr std::size_t least = 4 * small_page, most = huge_page / 2;
  static char* page = nullptr;
  static std::size_t used = 0;
  if (size < least || size > std::min(most, huge_page - used) || direct_buffers() != nullptr) return nullptr;
  if (page == nullptr) page = Allocation(huge_page, huge_page).start;
  return page + std::exchange(used, used + round_up(size, small_page));
}

// An array of zeros that starts a cache line. All but small ones lie in huge pages: the system clears 2 MB in
// the time of about fifty faults on small pages, where it would take 512. Untouched pages cost nothing.
template <class T>
class Pages {
 public:
  static_assert(std::is_trivial_v<T>);

  explicit Pages(std::size_t count) : start_(part_of_shared_page(count * sizeof(T))) {
    if (start_ != nullptr) return;
    const std::size_t size = count * sizeof(T);
    const Allocation own(size, size >= huge_page / 4 ? huge_page : avx2::line_bytes);
    block_ = own.block;
    start_ = own.start;
  }
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages() { std::free(block_); }

  T* data() const { return reinterpret_cast<T*>(start_); }
  T& operator[](std::size_t i) const { return data()[i]; }

 private:
  char *start_, *block_ = nullptr;
};

}  // namespace io
