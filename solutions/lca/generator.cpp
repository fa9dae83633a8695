// Inputs for `pond stress`: trees from paths to bushes, and more queries than one batch.
#include <pond/generator.hpp>

#include "inputs.hpp"

void generate(pond::Random& random) {
  const int size = int(random.between(2, 2 << random.below(12))), queries = int(random.between(1, 3000));
  print_input(random, size, queries, 1 << random.below(13));
}
