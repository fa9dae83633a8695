// Prints a case. Arguments: VERTICES QUERIES REACH, the greatest difference between a vertex and its parent.
#include <cstdlib>

#include "inputs.hpp"

int main(int argc, char** argv) {
  if (argc < 4) return 1;
  pond::Random random(1);
  print_input(random, std::atoi(argv[1]), std::atoi(argv[2]), std::atoi(argv[3]));
}
