// Each of mmmf4k's micro-kernels alone, against its definition.
#pragma once

#include "check.hpp"
#include "mmmf4k/quantised/aggregated/pipeline.hpp"
#include "mmmf4k/quantised/aggregated/planes.hpp"
#include "mmmf4k/quantised/tile16.hpp"
#include "mmmf4k/quantised/tile32.hpp"

namespace kernels {

using namespace quantised;
using namespace quantised::aggregated;

template <int Rows, int Columns>
struct Matrix {
  int at[Rows][Columns];

  Matrix(int least, int most) {
    for (auto& row : at) {
      for (int& entry : row) entry = least + static_cast<int>(check::below(most - least + 1));
    }
  }

  void write_rows(Byte* to) const {
    for (const auto& row : at) to = std::copy_n(row, Columns, to);
  }
  void write_steps(Byte* to) const {
    for (int k = 0; k < Rows; ++k) {
      for (int j = 0; j < Columns; ++j)
        to[(k / terms_per_step * Columns + j) * terms_per_step + k % terms_per_step] = at[k][j];
    }
  }
};

template <class Tile>
void check_tile(const char* name) {
  check::context = name;
  constexpr int depth = 128;
  const Matrix<Tile::rows, depth> a(0, 127);  // no two pairs of products pass 16 bits
  const Matrix<depth, Tile::columns> b(-64, 63);
  alignas(line_bytes) Byte rows[Tile::rows * depth], strip[depth * Tile::columns];
  a.write_rows(rows), b.write_steps(strip);
  __m256i sums[Tile::rows * Tile::results];
  PrefetchList prefetches;
  Tile::template multiply<depth, 3>(rows, strip, prefetches.addresses, sums);

  using Sum = typename Tile::Sum;
  using Pieces = typename PlanesInOrder<Sum>::template PiecesOfC<Tile::columns>;
  for (int i = 0; i < Tile::rows; ++i) {
    for (int j = 0; j < Tile::columns; ++j) {
      Sum expected = 0;
      for (int k = 0; k < depth; ++k) expected += a.at[i][k] * b.at[k][j];
      const auto eight = Words(Pieces::widen(reinterpret_cast<Sum*>(sums + i * Tile::results), 0, j / 8 * 8));
      check::require(static_cast<Sum>(eight[j % 8]) == expected, "a sum is wrong");
    }
  }
}

using Square = Matrix<block_side, block_side>;

template <class Block>
Block packed(const Square& square) {
  alignas(line_bytes) Byte bytes[sizeof(Block)];
  Block::is_signed ? square.write_rows(bytes) : square.write_steps(bytes);
  Block block;
  pack(bytes, Block::is_signed ? block_side : block_side * terms_per_step, block);
  return block;
}

inline int entry(const Product& block, int i, int j) {
  const __m256i both = block.vectors[i / strip_rows][j / group_columns * strip_pairs + i % strip_rows / 2];
  return static_cast<int>(Words(unweave(both, i))[j % group_columns]);
}

// Each target's new value is a combination of both old ones and the product p.
template <Update How, class First, class Second>
void check_block(const char* name, First new_first, Second new_second) {
  check::context = name;
  const Square a(-40, 40), x(-20, 20), b(0, 150), y(0, 100);  // b + y needs all eight bits
  const auto packed_a = packed<Left>(a), packed_x = packed<Left>(x);
  const auto packed_b = packed<Right>(b), packed_y = packed<Right>(y);
  Product old[2];
  std::generate_n(reinterpret_cast<Byte*>(old), sizeof old, [] { return check::engine(); });
  Product first = old[0], second = old[1];
  Pipeline pipeline;
  pipeline.push<How>({&packed_a, &packed_x, &packed_b, &packed_y}, {&first, &second});
  pipeline.finish();

  for (int i = 0; i < block_side; ++i) {
    for (int j = 0; j < block_side; ++j) {
      int p = 0;
      for (int k = 0; k < block_side; ++k) p += (a.at[i][k] + x.at[i][k]) * (b.at[k][j] + y.at[k][j]);
      const int f = entry(old[0], i, j), s = entry(old[1], i, j);
      check::require(entry(first, i, j) == static_cast<short>(new_first(f, s, p)),
                     "the first target is wrong");
      check::require(entry(second, i, j) == static_cast<short>(new_second(s, p)),
                     "the second target is wrong");
    }
  }
}

// Its first bytes are all at one end of their range, and its second bytes at the other.
template <class Block, class Value>
void check_wide_sum(int least, int most) {
  check::context = "wide sum";
  constexpr int count = 32, stride = 2, bytes = sizeof(Block);
  static Block blocks[count * stride];
  auto* values = reinterpret_cast<Value*>(blocks);
  for (int at = 0; at < count * stride * bytes; ++at) values[at] = least + check::below(most - least + 1);
  for (int n = 0; n < count * stride; ++n) values[n * bytes] = least, values[n * bytes + 1] = most;
  WideSum<Block> sum;
  sum.assign(blocks, count, stride);
  for (int at = 0; at < bytes; ++at) {
    int expected = 0;
    for (int n = 0; n < count; ++n) expected += values[n * stride * bytes + at];
    const Value low = reinterpret_cast<Value*>(&sum.low)[at], high = reinterpret_cast<Value*>(&sum.high)[at];
    check::require(low + high * (1 << digit_bits) == expected, "the digits are not the sum");
    check::require(std::abs(+low) < 1 << digit_bits, "the low digit is too large");
  }
}

inline void check_all() {
  check_tile<ChosenTile16>("ring16's tile");
  check_tile<ChosenTile16::Row>("one row of ring16's tile");
  check_tile<Tile16<6, 16, 4, 0>>("a tall tile");
  check_tile<Tile32<false, 4, 16, 16, 0>>("widening's tile");
  check_tile<Tile32<true, 4, 16, 16, 1>>("paired's tile");
  check_tile<Tile32<true, 2, 32, 16, 3>>("paired_wide's tile");

  const auto unchanged = [](int second, int) { return second; };
  check_block<Update::add_to_both>(
      "add_to_both", [](int first, int, int p) { return first + p; },
      [](int second, int p) { return second + p; });
  check_block<Update::add>("add", [](int, int second, int p) { return second + p; }, unchanged);
  check_block<Update::subtract_low>(
      "subtract_low", [](int, int second, int p) { return second - p; }, unchanged);
  check_block<Update::subtract_high>(
      "subtract_high", [](int first, int, int p) { return first - p * (1 << digit_bits); }, unchanged);

  check_wide_sum<Left, std::int8_t>(4 * lowest, -4 * lowest);
  check_wide_sum<Right, std::uint8_t>(0, 4 * (highest - lowest));
}

}  // namespace kernels
