// Prints a case. Arguments: SIZE QUERIES [LEAST], the least value and amount.
#include <cstdlib>

#include "inputs.hpp"

int main(int argc, char** argv) {
  if (argc < 3) return 1;
  pond::Random random(1);
  print_input(random, std::atoi(argv[1]), std::atoi(argv[2]), argc > 3 ? std::atoi(argv[3]) : 0);
}
