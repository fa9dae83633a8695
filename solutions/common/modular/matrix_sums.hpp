// The sums of one level of Strassen's method, in Winograd's form and with the names of Boyer, Dumas, Pernet
// and Zhou. A quadrant is `size` adjacent residues.
//
// Before the product, one quadrant of each factor is replaced by a sum of three, at every level. Each factor
// of the seven products is then a quadrant or one sum of two, so a level takes six sums in place of eight.
// This is the alternative basis of Karstadt and Schwartz.
#pragma once

#include "common/modular/matrix_leaf.hpp"

namespace modular {

template <class T>
struct Quadrants {
  T *top_left, *top_right, *bottom_left, *bottom_right;
};

template <class T>
Quadrants<T> quadrants(T* matrix, std::size_t size) {
  return {matrix, matrix + size, matrix + 2 * size, matrix + 3 * size};
}

// Sets z to x + Sign·y, all centred, and returns it. Each array has a pointer of its own, since a shared
// index would cost issue slots.
template <int Sign>
__attribute__((noinline)) const Residue* combine(const Residue* x, const Residue* y, Residue* z,
                                                 std::size_t size) {
  constexpr int step = 64;
  for (const Residue* end = x + size; x != end; x += step, y += step, z += step) {
    asm("" : "+r"(x), "+r"(y), "+r"(z));
    UNROLLED for (int i = 0; i < step; i += 8)
        store(z + i, centre(load(x + i) + Residue(Sign) * load(y + i)));
  }
  return z - size;
}
constexpr auto add = combine<1>, subtract = combine<-1>;

enum class Factor { a, b };

// a21 becomes s2 = a21 + a22 - a11, and b12 becomes t2 = b22 - b12 + b11.
template <Factor Which>
void change_basis(Residue* matrix, std::size_t area, int levels) {
  if (levels == 0) return;
  const std::size_t size = area / 4;
  const auto [first, top_right, bottom_left, last] = quadrants(matrix, size);
  Residue* const changed = Which == Factor::a ? bottom_left : top_right;
  _Pragma("GCC unroll 4") for (std::size_t i = 0; i < size; i += 8) {
    const Words difference = load(changed + i) - load(first + i);
    store(changed + i, centre(shrink(load(last + i) + (Which == Factor::a ? difference : -difference))));
  }
  for (Residue* quadrant : {first, top_right, bottom_left, last})
    change_basis<Which>(quadrant, size, levels - 1);
}

struct SevenProducts {
  const Residue *p1, *p2, *p3, *p4, *p5, *p6, *p7;
};

// Makes the four quadrants of c in one pass. The products may lie in them. All entries are in [0, 2p).
inline void gather(SevenProducts products, Residue* c, std::size_t size) {
  const auto sum = [&](Words x, Words y) INLINED { return lower<2 * p>(x + y); };
  const auto [p1, p2, p3, p4, p5, p6, p7] = products;
  const auto [c11, c12, c21, c22] = quadrants(c, size);
  for (std::size_t i = 0; i < size; i += 8) {
    const Words first = load(p1 + i), fifth = load(p5 + i);
    const Words shared = sum(first, load(p6 + i)), bottom = sum(shared, load(p7 + i));
    const Words top_left = sum(first, load(p2 + i)), top_right = sum(sum(shared, fifth), load(p3 + i));
    const Words bottom_left = lift<2 * p>(bottom - load(p4 + i));
    store(c11 + i, top_left);
    store(c12 + i, top_right);
    store(c21 + i, bottom_left);
    store(c22 + i, sum(bottom, fifth));
  }
}

}  // namespace modular
