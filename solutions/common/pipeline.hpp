// Software pipelining, for loops whose steps are longer chains than the processor looks ahead.
#pragma once

#include "common/avx2.hpp"

// For a lambda that a pipeline calls from several places.
#define INLINED __attribute__((always_inline))

namespace avx2 {

// The compiler moves no instruction past this.
INLINE void keep_order() { asm volatile(""); }

// Does finish(i, work(start(i))) for each i below `count`, which is not 0. One pass of the loop finishes a
// step, works on the next and starts a third, so each stage finds its operands ready.
template <class Start, class Work, class Finish>
INLINE void pipeline(std::ptrdiff_t count, Start start, Work work, Finish finish) {
  auto worked = work(start(0));
  if (count > 1) {
    auto started = start(1);
    for (std::ptrdiff_t i = 2; i < count; ++i) {
      finish(i - 2, worked);
      keep_order();
      worked = work(started);
      keep_order();
      started = start(i);
    }
    finish(count - 2, worked);
    worked = work(started);
  }
  finish(count - 1, worked);
}

// One operation of a skewed loop. It is done for the item that lies `Lag` behind the newest.
template <int Lag, class Work>
struct Stage {
  Work work;
};

template <int Lag, class Work>
INLINE Stage<Lag, Work> stage(Work work) {
  return {work};
}

// Takes `Count` items through all stages, fully unrolled. The last stage comes first. With lags that cover
// the latencies, no operation waits in the processor's scheduler.
template <int Count, int... Lags, class... Works>
INLINE void skewed(Stage<Lags, Works>... stages) {
  constexpr int steps = Count + std::max({Lags...});
#pragma GCC unroll 256
  for (int newest = 0; newest < steps; ++newest)
    ((newest >= Lags && newest - Lags < Count ? stages.work(newest - Lags) : void()), ...);
}

}  // namespace avx2
