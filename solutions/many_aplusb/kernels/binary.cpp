// Parses, adds and prints a batch at a time, with the general routines of common/io/.
#include "common/io/early_start.hpp"
#include "common/io/reader.hpp"
#include "common/io/writer.hpp"

namespace knob {
constexpr int batch = 512;  // lines
}

int main() {
  io::Reader in;
  io::Writer out;
  alignas(32) static std::uint64_t terms[2 * knob::batch], sums[knob::batch];
  for (int left = in.read<int>(); left > 0; left -= knob::batch) {
    const int lines = std::min(left, knob::batch);
    in.read(terms, 2 * lines);
    for (int i = 0; i < lines; i += 4) {
      const __m256i first = avx2::load(terms + 2 * i), second = avx2::load(terms + 2 * i + 4);
      const __m256i shuffled =
          _mm256_add_epi64(_mm256_unpacklo_epi64(first, second), _mm256_unpackhi_epi64(first, second));
      avx2::store(sums + i, _mm256_permute4x64_epi64(shuffled, _MM_SHUFFLE(3, 1, 2, 0)));
    }
    out.write(sums, lines, '\n');
  }
}
