// Each row is parsed into the product's own layout, and printed from it.
#include "common/io/early_start.hpp"
#include "common/io/reader.hpp"
#include "common/io/writer.hpp"
#include "common/modular/matrix.hpp"

int main() {
  io::Reader in;
  const int rows = in.read<int>(), depth = in.read<int>(), columns = in.read<int>();
  modular::MatrixProduct product(rows, depth, columns);
  const io::Pages<modular::Residue> row_of_a(depth + 8), row(columns + 8);
  for (int i = 0; i < rows; ++i) {
    in.read(row_of_a.data(), depth);
    product.set_row_of_a(i, row_of_a.data(), depth);
  }
  for (int i = 0; i < depth; ++i) {
    in.read(row.data(), columns);
    product.set_row_of_b(i, row.data(), columns);
  }
  product.multiply();
  io::Writer out;
  for (int i = 0; i < rows; ++i) {
    product.get_row_of_product(i, row.data(), columns);
    out.write_padded_line(row.data(), columns);
  }
}
