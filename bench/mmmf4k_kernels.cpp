// Times each of mmmf4k's micro-kernels alone, on operands in L1, and then each stage of the aggregated
// product. Every figure is the least of several turns.
#include <chrono>
#include <cstdio>

#include "mmmf4k/inputs.hpp"
#include "mmmf4k/quantised/aggregated/products.hpp"
#include "mmmf4k/quantised/product.hpp"
#include "mmmf4k/quantised/tile16.hpp"
#include "mmmf4k/quantised/tile32.hpp"

namespace {

using namespace quantised;
using aggregated::Update;

constexpr int turns = 5;

template <class Work>
double seconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

template <class Work>
double least_seconds_each(int calls, Work work) {
  double least = INFINITY;
  for (int turn = 0; turn < turns; ++turn) {
    least = std::min(least, seconds_of([&] {
                       for (int call = 0; call < calls; ++call) work();
                     }));
  }
  return least / calls;
}

// From a chain of integer multiplications, which take three cycles each.
double seconds_per_cycle() {
  long product = 1;
  return least_seconds_each(100'000, [&] { asm volatile(".rept 20; imul %0, %0; .endr"
                                                        : "+r"(product)); }) /
         (3 * 20);
}

template <class Work>
void time_kernel(const char* name, int multiplications, Work work) {
  const double seconds = least_seconds_each(10'000'000 / multiplications, work);
  std::printf("| %s | %.3f |\n", name, seconds / seconds_per_cycle() / multiplications);
}

template <Update How>
void time_block(const char* name) {
  using namespace aggregated;
  static Left a, x;
  static Right b, y;
  static Product first, second;
  Pipeline pipeline;
  time_kernel(name, block_side * block_vectors,
              [&] { pipeline.push<How>({&a, &x, &b, &y}, {&first, &second}); });
}

template <class Tile>
void time_tile(const char* name) {
  constexpr int depth = 512;
  alignas(line_bytes) static Byte a[Tile::rows * depth], b[depth * Tile::columns];
  __m256i sums[Tile::rows * Tile::results];
  time_kernel(name, Tile::rows * Tile::columns * depth / vector_bytes,
              [&] { Tile::template multiply<depth, 0>(a, b, nullptr, sums); });
}

void time_stages() {
  constexpr int n = 4096;
  using Products = aggregated::Products<n>;
  alignas(4096) static float a[n * n], b[n * n], c[n * n];
  static Margins<n> margins;
  pond::Random random(1);
  make_inputs("uniform", knob::levels, n, a, b, random);
  margins.choose_weights();
  Repairs repairs;

  struct Stage {
    const char* name;
    double least = INFINITY;
    void note(double seconds) { least = std::min(least, seconds); }
  } first{"First pass"}, products{"The 49 products"}, last{"Last pass"}, repair{"Repairs"};
  for (int turn = 0; turn < turns; ++turn) {
    first.note(seconds_of([] { Expansion<n, Products::Planes>::run(a, b, margins); }));
    products.note(seconds_of(Products::run));
    last.note(seconds_of([] { Contraction<n, Products::Planes>::run(c, margins); }));
    repair.note(seconds_of([&] { Repair<n>(a, b, c, margins, repairs).run(); }));
  }
  std::puts("\n| Stage | Time |\n|---|---|");
  for (const Stage& stage : {first, products, last, repair})
    std::printf("| %s | %.1f ms |\n", stage.name, stage.least * 1e3);
}

}  // namespace

int main() {
  std::puts("\n| Micro-kernel | Cycles for each `vpmaddubsw` |\n|---|---|");
  time_block<Update::add_to_both>("A block of a pair");
  time_block<Update::add>("A block of the lone product");
  time_block<Update::subtract_low>("A correction's low digit");
  time_block<Update::subtract_high>("A correction's high digit");
  time_tile<ChosenTile16>("`ring16`'s tile");
  time_tile<Tile32<true, 4, 16, 16, 1>>("`paired`'s tile");
  time_tile<Tile32<true, 2, 32, 16, 3>>("`paired_wide`'s tile");
  time_tile<Tile32<false, 4, 16, 16, 0>>("`widening`'s tile");
  time_stages();
}
