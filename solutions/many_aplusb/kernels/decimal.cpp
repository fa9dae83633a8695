// Adds in decimal, a digit to a byte, so that nothing is converted to binary and back.
#include "common/io/early_start.hpp"
#include "common/io/reader.hpp"
#include "common/io/writer.hpp"
#include "many_aplusb/carries.hpp"

namespace knob {
constexpr int batch = 256;  // lines, at most
constexpr int lag = 16;     // lines between finding a sum and copying it out
}  // namespace knob

namespace {

constexpr int record_bytes = 32;

// Sums as lines of text, each at the end of its record and after leading zeros.
struct Sums {
  alignas(32) char records[knob::batch + 1][record_bytes];
  std::uint64_t leading_zeros[knob::batch];

  INLINE void store(std::ptrdiff_t line, __m256i digits) {
    constexpr long long eight_zeros = 0x3030'3030'3030'3030, zeros_and_newline = 0x0A30'3030'3030'3030;
    constexpr long long always_printed = -(1LL << 48);  // the units and the newline
    avx2::store(records[line], digits | _mm256_setr_epi64x(0, eight_zeros, eight_zeros, zeros_and_newline));
    const __m256i printed = _mm256_cmpgt_epi8(digits, _mm256_setr_epi64x(0, 0, 0, always_printed));
    leading_zeros[line] = _tzcnt_u32(_mm256_movemask_epi8(printed));
  }

  // Returns the line's end. A whole record's bytes change.
  INLINE char* copy(std::ptrdiff_t line, char* to) const {
    const std::uint64_t skipped = leading_zeros[line];
    avx2::store_anywhere(to, io::load_bytes(records[line] + skipped));
    return to + record_bytes - skipped;
  }
};

// Copying lags behind, so that its slow unaligned stores overlap the additions and never wait for one.
char* add_lines(io::Reader::Run terms, std::ptrdiff_t lines, char* to) {
  static Sums sums;
  if (lines == 0) return to;
  avx2::pipeline(
      lines,
      [=](std::ptrdiff_t line) INLINED {
        // The blank after each term is loaded as one more digit, whose place the newline takes.
        terms.prefetch<1>(2 * line);
        return _mm256_add_epi8(io::load_digits<true>(terms.text, terms.ends + 2 * line),
                               io::load_digits<true>(terms.text, terms.ends + 2 * line + 1));
      },
      [&](__m256i places) INLINED { return carry_digits(places); },
      [&](std::ptrdiff_t line, __m256i digits) INLINED {
        sums.store(line, digits);
        if (line >= knob::lag) to = sums.copy(line - knob::lag, to);
      });
  for (std::ptrdiff_t line = std::max<std::ptrdiff_t>(lines - knob::lag, 0); line < lines; ++line)
    to = sums.copy(line, to);
  return to;
}

}  // namespace

int main() {
  io::Reader in;
  io::Writer out;
  for (int left = in.read<int>(); left > 0 && !in.at_end();) {
    const io::Reader::Run terms = in.take(2 * std::min(left, knob::batch));
    const int lines = terms.count / 2;
    out.commit(add_lines(terms, lines, out.reserve(lines * record_bytes)));
    left -= lines;
    if (terms.count % 2 == 1) {  // the line goes on in the next piece
      const auto first = io::parse_one<std::uint64_t>(terms.text, terms.ends + 2 * lines);
      out.write(first + in.read<std::uint64_t>(), '\n');
      --left;
    }
  }
}
