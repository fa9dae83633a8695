// Inputs for `pond stress`: several levels of the tree, and more values and queries than one batch.
#include <pond/generator.hpp>

#include "inputs.hpp"

void generate(pond::Random& random) {
  const int size = int(random.between(1, 2 << random.below(13))), queries = int(random.between(1, 3000));
  print_input(random, size, queries, int(random.between(0, greatest_value)));
}
