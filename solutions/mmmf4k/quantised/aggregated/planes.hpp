// Which of the 49 plane products are aggregated with each other, and where they live.
#pragma once

#include "mmmf4k/quantised/aggregated/blocks.hpp"

namespace quantised::aggregated {

constexpr int pair_count = plane_count / 2;

// The planes in the order of work: 24 pairs, and then the one that is left over.
struct Order {
  int planes[plane_count] = {};
  int positions[plane_count] = {};  // the inverse

  // An entry of a plane is a sum of 1, 2 or 4 inputs. A pair's operands are added, so the planes of many
  // terms go with those of few, and no sum has more than six.
  constexpr Order() {
    for (int& position : positions) position = unplaced;
    for (int pair = 0; pair < 8; ++pair) append(4, 4), append(2, 2);
    for (int pair = 0; pair < 12; ++pair) append(4, 2), append(2, 4);
    for (int pair = 0; pair < 4; ++pair) append(4, 1), append(1, 4);
    append(4, 4);
  }

 private:
  static constexpr int unplaced = -1;

  constexpr void append(int a_terms, int b_terms) {
    int p = 0;
    while (positions[p] != unplaced || plane_terms(p, &Rule::a) != a_terms ||
           plane_terms(p, &Rule::b) != b_terms)
      ++p;
    planes[count_] = p;
    positions[p] = count_++;
  }

  int count_ = 0;
};
constexpr Order order;

// As quantised::Planes, but a pair's products overwrite the operands of the pair before it. A line of padding
// after each row spreads a block of a product over the cache's sets. Before each plane of operands there
// is room for one more row of blocks, so that it can be packed in place.
class PairedPlanes {
 public:
  using Sum = std::uint16_t;
  static constexpr int product_pitch = largest_side + line_bytes / sizeof(Sum);

  static Byte* a(int p) {
    const int heir = order.positions[p] + 2;
    return slots[heir < plane_count ? order.planes[heir] : heir] + band_bytes;
  }
  static Byte* b(int p) { return a(p) + plane_bytes + band_bytes; }
  static Sum* product(int p) { return reinterpret_cast<Sum*>(slots[p]); }

 private:
  static constexpr int plane_bytes = largest_side * largest_side, band_bytes = block_side * largest_side;
  static constexpr int product_bytes = largest_side * product_pitch * sizeof(Sum);
  static constexpr int slot_bytes = std::max(product_bytes, 2 * (band_bytes + plane_bytes)) + plane_stagger;
  alignas(4096) static inline Byte slots[plane_count + 2][slot_bytes];
};

}  // namespace quantised::aggregated
