// stdio SEED [input]: prints an input, or what a chain of calls makes of one. It is built with and without
// common/boost/, and both must print the same.
#include "stdio_calls.h"

int main(int argc, char** argv) {
  state = strtoull(argv[1], NULL, 10);
  if (argc > 2) {
    write_input(stdout);
    return 0;
  }
  for (int calls_at_the_end = 0; calls_at_the_end < 50; calls_at_the_end += feof(stdin) != 0) {
    scan_by_chance();
    print_by_chance();
  }
  return 0;
}
