// operator new and delete for a program with one thread. Small objects have no header, and lie in slabs of
// one size each, with a list of the free ones for each size. Large ones go to malloc, and so do all once the
// slabs have taken POND_SPARE_BYTES. The library's forms for arrays call these, and its aligned forms stay as
// they are.
#pragma once

#include <new>

namespace pond_objects {

using std::size_t;

constexpr size_t grain = 16;  // the alignment of malloc
constexpr size_t largest = 256;
constexpr size_t slab_bytes = 4096;
constexpr size_t batch_bytes = 31 * slab_bytes;  // taken from malloc at once, and too few for it to map
constexpr size_t mapped_bytes = size_t{1} << 30;

struct FreeObject {
  FreeObject* next;
};

struct Span {
  char* next;
  char* end;

  bool holds(size_t bytes) const { return static_cast<size_t>(end - next) >= bytes; }
  char* take(size_t bytes) { return (next += bytes) - bytes; }
};

// Both are indexed by an object's size in grains.
static FreeObject* free_objects[largest / grain + 1];
static Span open_slabs[largest / grain + 1];

static Span open_batch;
static size_t spent_bytes;

// The size in grains of the objects in each slab around the first batch, and 0 for memory that is no slab.
static unsigned char grains_in_slab[mapped_bytes / slab_bytes];
static size_t first_mapped_slab;

static inline size_t slab_of(const void* address) {
  return reinterpret_cast<size_t>(address) / slab_bytes - first_mapped_slab;
}

static inline bool is_mapped(size_t slab) { return slab < sizeof grains_in_slab; }

static bool open_next_batch() {
  if (spent_bytes >= POND_SPARE_BYTES) return false;
  char* const batch = static_cast<char*>(__builtin_malloc(batch_bytes));
  if (!batch) return false;
  if (spent_bytes == 0) first_mapped_slab = slab_of(batch) - sizeof grains_in_slab / 2;
  if (!is_mapped(slab_of(batch)) || !is_mapped(slab_of(batch + batch_bytes))) {
    __builtin_free(batch);
    spent_bytes = POND_SPARE_BYTES;
    return false;
  }
  spent_bytes += batch_bytes;
  open_batch = {batch + -reinterpret_cast<size_t>(batch) % slab_bytes, batch + batch_bytes};
  return true;
}

__attribute__((noinline)) static void* from_malloc(size_t size) {
  while (true) {
    if (void* const block = __builtin_malloc(size)) return block;
    const std::new_handler handler = std::get_new_handler();
    if (!handler) throw std::bad_alloc();
    handler();
  }
}

__attribute__((noinline)) static void* from_new_slab(size_t grains) {
  if (!open_batch.holds(slab_bytes) && !open_next_batch()) return from_malloc(grains * grain);
  char* const slab = open_batch.take(slab_bytes);
  grains_in_slab[slab_of(slab)] = static_cast<unsigned char>(grains);
  open_slabs[grains] = {slab, slab + slab_bytes};
  return open_slabs[grains].take(grains * grain);
}

}  // namespace pond_objects

// Compilers assume that these leave a program's variables alone, so no caller may see the lists.

__attribute__((noinline)) void* operator new(std::size_t size) {
  using namespace pond_objects;
  if (size - 1 >= largest) return from_malloc(size);
  const size_t grains = (size + grain - 1) / grain;
  if (FreeObject* const object = free_objects[grains]) {
    free_objects[grains] = object->next;
    return object;
  }
  Span& slab = open_slabs[grains];
  return slab.holds(grains * grain) ? slab.take(grains * grain) : from_new_slab(grains);
}

__attribute__((noinline)) void operator delete(void* address) noexcept {
  using namespace pond_objects;
  const size_t slab = slab_of(address);
  const size_t grains = is_mapped(slab) ? grains_in_slab[slab] : 0;
  if (grains == 0) {
    __builtin_free(address);
  } else {
    free_objects[grains] = new (address) FreeObject{free_objects[grains]};
  }
}

__attribute__((noinline)) void operator delete(void* address, std::size_t) noexcept {
  operator delete(address);
}
