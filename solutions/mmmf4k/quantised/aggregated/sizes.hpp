// Every size that aggregation blocks by, from the registers outwards. Bytes are for n = 4096.
//
//     Name        Is                                      Bytes     On the judge it stays in
//     step        4 terms of a sum                        4         a 32-bit lane
//     group       8 columns of a right factor             256       8 registers
//     strip       8 rows of a block: one pass of the loop           the cache of decoded instructions
//     block       32 × 32 of an operand                   1 K       L1: A[i,j], and two left factors, doubled
//                 32 × 32 of a product                    2 K       L1: Z[j,i]
//     slab        the blocks of Y and C for one i         96 K      L2
//     plane       32 × 32 blocks of an operand            1 M       L3: X and B
//
// A block's side is not a knob: a row is one vector, and a group takes half of the registers.
#pragma once

#include "mmmf4k/quantised/strassen.hpp"

namespace knob {
constexpr int pair_delay = 2;  // multiplications between a product and its addition to a sum
constexpr int pair_lead = 1;   // blocks of X and B by which prefetching leads
static_assert(pair_delay >= 0 && pair_delay <= 4 && pair_delay % 2 == 0,
              "products go in twos, and wait in registers");
static_assert(pair_lead > 0, "prefetching leads");
}  // namespace knob

namespace quantised::aggregated {

constexpr int block_side = vector_bytes;
constexpr int block_vectors = block_side * block_side / vector_bytes;  // of an operand
constexpr int steps = block_side / terms_per_step;
constexpr int group_columns = vector_bytes / terms_per_step;
constexpr int groups = block_side / group_columns;
constexpr int strip_rows = 8, strips = block_side / strip_rows;
constexpr int strip_pairs = strip_rows / 2, strip_vectors = groups * strip_pairs;  // of a product

}  // namespace quantised::aggregated
