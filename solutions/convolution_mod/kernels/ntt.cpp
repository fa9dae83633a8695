// Parses straight into the arrays that are transformed, and prints from one of them.
#include "common/io/early_start.hpp"
#include "common/io/reader.hpp"
#include "common/io/writer.hpp"
#include "common/modular/convolution.hpp"

int main() {
  io::Reader in;
  const auto n = in.read<std::size_t>(), m = in.read<std::size_t>();
  const io::Pages<modular::Residue> a(modular::room_for(n, m)), b(modular::room_for(n, m));
  in.read(a.data(), n);
  in.read(b.data(), m);
  modular::convolve(a.data(), n, b.data(), m);
  io::Writer().write_padded_line(a.data(), n + m - 1);
}
