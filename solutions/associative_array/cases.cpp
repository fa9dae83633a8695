// Prints a case. Arguments: QUERIES PERCENT_READS KEYS [STRIDE], of which every key is a multiple.
#include <cstdlib>

#include "inputs.hpp"

int main(int argc, char** argv) {
  if (argc < 4) return 1;
  pond::Random random(1);
  print_input(random, std::atoi(argv[1]), std::atoi(argv[2]), std::atoi(argv[3]),
              argc > 4 ? std::atoll(argv[4]) : 1);
}
