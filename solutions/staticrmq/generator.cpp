// Inputs for `pond stress`: ranges within a block and across many, and more of them than one batch.
#include <pond/generator.hpp>

#include "inputs.hpp"

void generate(pond::Random& random) {
  const int size = int(random.between(1, 2 << random.below(12))), queries = int(random.between(1, 3000));
  const int widest = int(random.between(1, size)), most = int(random.between(0, greatest_value));
  print_input(random, size, queries, widest, most);
}
