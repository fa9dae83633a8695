// The least that a solution on stdin and stdout must do: it brings in each cache line of the input, and
// writes a given number of bytes. The judge's default language builds it, and that may be C.
//
//   PROGRAM map|read|direct BYTES
// NOLINTBEGIN(modernize-*,misc-use-anonymous-namespace)
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { line_bytes = 64, buffer_bytes = 1 << 16, duck_key = 0x6b637564 };

// The start of JudgeDuck's record for direct I/O.
struct DirectIo {
  uint64_t version;
  const char* input;
  uint64_t input_size;
  char* output;
  uint64_t output_capacity, output_size;
};

static char buffer[buffer_bytes];

static void touch_lines(const volatile char* bytes, long count) {
  for (long at = 0; at < count; at += line_bytes) buffer[0] = bytes[at];
}

static int use_direct_io(long output_bytes) {
  struct DirectIo* const io = (struct DirectIo*)getauxval(duck_key);
  if (!io) return 1;
  touch_lines(io->input, (long)io->input_size);
  memset(io->output, '0', output_bytes);
  io->output_size = output_bytes;
  return 0;
}

static int map_input(void) {
  struct stat input;
  if (fstat(STDIN_FILENO, &input) != 0) return 1;
  if (input.st_size == 0) return 0;
  const void* const bytes = mmap(0, input.st_size, PROT_READ, MAP_PRIVATE, STDIN_FILENO, 0);
  if (bytes == MAP_FAILED) return 1;
  touch_lines((const char*)bytes, input.st_size);
  return 0;
}

static int read_input(void) {
  long count = buffer_bytes;
  while (count == buffer_bytes) count = read(STDIN_FILENO, buffer, buffer_bytes);
  return count < 0;
}

int main(int argc, char** argv) {
  if (argc != 3) return 1;
  const long output_bytes = strtol(argv[2], 0, 10);
  if (strcmp(argv[1], "direct") == 0) return use_direct_io(output_bytes);
  if (strcmp(argv[1], "map") == 0 ? map_input() : read_input()) return 1;
  for (long left = output_bytes; left > 0; left -= buffer_bytes)
    if (write(STDOUT_FILENO, buffer, left < buffer_bytes ? left : (long)buffer_bytes) < 0) return 1;
  return 0;
}
// NOLINTEND(modernize-*,misc-use-anonymous-namespace)
