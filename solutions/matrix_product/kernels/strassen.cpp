// Rows are parsed into the product's own layout, and printed from it.
#include "common/io/early_start.hpp"
#include "common/io/reader.hpp"
#include "common/io/writer.hpp"
#include "common/modular/matrix.hpp"

int main() {
  io::Reader in;
  const int rows = in.read<int>(), depth = in.read<int>(), columns = in.read<int>();
  modular::MatrixProduct product(rows, depth, columns);
  product.read_factors([&](modular::Residue* values, std::size_t count) { in.read(values, count); });
  io::Writer out;
  product.write_product([&](const modular::Residue* row) { out.write_padded_line(row, columns); });
}
