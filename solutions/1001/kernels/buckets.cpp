// Three passes deal the values out by their top three bytes, and sorting networks order the last byte.
// Nothing is counted first: each bucket has room for an even share and some more. Values that overfill one
// get a radix sort.
#include "common/shuffles.hpp"
#include "common/sort/network.hpp"
#include "common/sort/radix.hpp"

namespace knob {
constexpr int write_ahead = 64;   // bytes by which prefetching leads each bucket of the first pass
constexpr int deal_ahead = 32;    // the same for the second; 0 for none
constexpr int read_ahead = 1024;  // bytes by which it leads a pass's source
}  // namespace knob

namespace {

using Byte = std::uint8_t;
using Short = std::uint16_t;
using sorting::table_rows;

constexpr int fewest = 1 << 23, most = 110'000'000;  // values for which the passes pay, and fit
constexpr int group_room = 2048 + 32;                // values that share two bytes; an odd number of lines
constexpr int batch = 1 << 16;                       // values between looks for an overfull bucket
constexpr int slack = 1 << 12;

// Calls `deal` with each index below `count`, and `between` before every 16.
template <class Between, class Deal>
INLINE void for_each_index(long count, Between between, Deal deal) {
  long i = 0;
  for (; i + 16 <= count; i += 16) {
    between(i);
    UNROLLED for (int k = 0; k < 16; ++k) deal(i + k);
  }
  for (; i < count; ++i) deal(i);
}

// Sorts up to group_room values that share their top two bytes.
class GroupSorter {
 public:
  GroupSorter() { std::memset(table_, 255, table_rows * 256); }

  // Writes up to 16 values past the end.
  void sort(const Short* group, long count, unsigned top, unsigned* out) {
    for (unsigned column = 0; column < 256; ++column) next_[column] = column;
    for_each_index(
        count, [&](long i) { avx2::prefetch<1>(out + i); },
        [&](long i) {
          const unsigned value = group[i], at = next_[value >> 8];
          table_[at] = value;
          next_[value >> 8] = at + 256;
        });
    for (int first = 0; first < 256; first += 32) out = write_columns(first, top, out);
  }

 private:
  INLINE unsigned* write_columns(int first, unsigned top, unsigned* out) {
    __m256i rows[table_rows];
    sorting::sort_columns(table_ + first, 256, rows);
    UNROLLED for (int r = 0; r < table_rows; ++r) avx2::store(table_ + r * 256 + first, _mm256_set1_epi8(-1));
    avx2::transpose_halves<16>(rows);
    avx2::Words prefix = avx2::Words{} + (top | first << 8);
    UNROLLED for (int c = 0; c < 32; ++c, prefix += 256) {
      const Byte* keys = reinterpret_cast<const Byte*>(rows + c % 16) + c / 16 * 16;
      UNROLLED for (int v = 0; v < 16; v += 8) {
        const __m128i eight = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(keys + v));
        avx2::store_anywhere(out + v, _mm256_cvtepu8_epi32(eight) | __m256i(prefix));
      }
      const unsigned count = next_[first + c] >> 8;
      if (__builtin_expect(count > table_rows, 0)) finish_column(first + c, count, top, out);
      out += count;
    }
    return out;
  }

  __attribute__((noinline)) void finish_column(int column, int count, unsigned top, unsigned* out) const {
    for (int r = table_rows; r < count; ++r) out[r] = top | column << 8 | table_[r * 256 + column];
    std::sort(out, out + count);
  }

  alignas(64) Byte table_[group_room * 256];  // a column for each third byte, holding last bytes
  unsigned next_[256];
};

// Sorts the values that share a top byte, each stored in three bytes.
class BucketSorter {
 public:
  explicit BucketSorter(long most_values)
      : groups_(new Short[256 * group_room + most_values]), spare_(new unsigned[most_values]) {}

  // Writes nothing at or past `end`.
  void sort(const Byte* bucket, long count, unsigned top, unsigned* out, const unsigned* end) {
    Short* next[256];
    for (int g = 0; g < 256; ++g) next[g] = group(g);
    for_each_index(
        count, [&](long i) { avx2::prefetch<1>(bucket + 3 * i + knob::read_ahead); },
        [&](long i) {
          Short* to = next[bucket[3 * i + 2]]++;
          std::memcpy(to, bucket + 3 * i, 2);
          if (knob::deal_ahead) __builtin_prefetch(to + knob::deal_ahead / 2, 1);
        });
    for (int g = 0; g < 256; ++g) {
      if (next[g] - group(g) <= group_room) continue;
      for (long i = 0; i < count; ++i)
        out[i] = top | bucket[3 * i + 2] << 16 | bucket[3 * i + 1] << 8 | bucket[3 * i];
      sorting::radix_sort(out, count, spare_.get());
      return;
    }
    for (int g = 0; g < 256; ++g) {
      const long size = next[g] - group(g);
      unsigned last[group_room + 16];
      const bool fits = end - out >= size + 16;
      groups_sorter_.sort(group(g), size, top | g << 16, fits ? out : last);
      if (!fits) std::copy_n(last, size, out);
      out += size;
    }
  }

 private:
  Short* group(int g) const { return groups_.get() + g * group_room; }

  std::unique_ptr<Short[]> groups_;  // an overfull group runs on into the next ones
  std::unique_ptr<unsigned[]> spare_;
  GroupSorter groups_sorter_;
};

// False, with `a` unchanged, if a bucket is overfull.
bool sort_evenly_spread(unsigned* a, int n, Byte* buckets) {
  const long room = n / 256 * 9 / 8 + slack, pitch = ((3 * room / 64 + 1) | 1) * 64;
  Byte* next[256];
  for (int b = 0; b < 256; ++b) next[b] = buckets + b * pitch;
  for (const unsigned* from = a; from < a + n; from += batch) {
    for_each_index(
        std::min<long>(batch, a + n - from),
        [&](long i) { avx2::prefetch<1>(from + i + knob::read_ahead / 4); },
        [&](long i) {
          const unsigned value = from[i];
          Byte* to = next[value >> 24];
          std::memcpy(to, &value, 4);  // the next value overwrites the fourth byte
          next[value >> 24] = to + 3;
          __builtin_prefetch(to + knob::write_ahead, 1);
        });
    for (int b = 0; b < 256; ++b)
      if (next[b] - buckets > b * pitch + 3 * room) return false;
  }
  const auto sorter = std::make_unique<BucketSorter>(room);
  unsigned* out = a;
  for (unsigned b = 0; b < 256; ++b) {
    const long count = (next[b] - buckets - b * pitch) / 3;
    sorter->sort(buckets + b * pitch, count, b << 24, out, a + n);
    out += count;
  }
  return true;
}

}  // namespace

void sort(unsigned* a, int n) {
  const std::unique_ptr<unsigned[]> spare(new unsigned[n]);
  if (n < fewest || n > most || !sort_evenly_spread(a, n, reinterpret_cast<Byte*>(spare.get())))
    sorting::radix_sort(a, n, spare.get());
}
