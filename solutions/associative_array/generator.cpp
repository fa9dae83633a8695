// Inputs for `pond stress`: from one key to a full table, with keys that differ only in their high bits too.
#include <pond/generator.hpp>

#include "inputs.hpp"

void generate(pond::Random& random) {
  const int queries = int(random.between(1, 2 << random.below(11))),
            percent_reads = int(random.between(0, 100));
  const int key_count = int(random.between(1, 4 * queries));
  print_input(random, queries, percent_reads, key_count, std::int64_t{1} << random.below(60));
}
