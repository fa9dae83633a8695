// The least that a solution on stdin and stdout must do: it maps the input, reads each of its cache lines,
// and writes as many bytes as its argument says.
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

int main(int argc, char** argv) {
  constexpr long line_bytes = 64, buffer_bytes = 1 << 16;
  static char buffer[buffer_bytes];
  struct stat input;
  if (argc != 2 || fstat(STDIN_FILENO, &input) != 0) return 1;
  void* mapped = mmap(nullptr, input.st_size, PROT_READ, MAP_PRIVATE, STDIN_FILENO, 0);
  if (mapped == MAP_FAILED) return 1;
  for (long i = 0; i < input.st_size; i += line_bytes) buffer[0] ^= static_cast<volatile char*>(mapped)[i];
  for (long left = std::atol(argv[1]); left > 0; left -= buffer_bytes)
    if (write(STDOUT_FILENO, buffer, std::min(left, buffer_bytes)) < 0) return 1;
}
