// The main program of a driver built with its reference.
//
//   oracle inputs SEED NAME=VALUE...      fills the arrays' file, and prints one line about each array
//   oracle reference SEED NAME=VALUE...   writes every checked array's right contents, one after another
#include "arrays.hpp"

using pond::harness::arrays;
using pond::protocol::Role;

namespace {

double* expected[pond::protocol::most_arrays];

void write_inputs(uint64_t seed) {
  if (ftruncate(arrays.fd, arrays.file_size()) != 0) pond::harness::fail("no memory for", "the arrays");
  pond::Random random(seed);
  pond::detail::generate(random);
  for (const auto& [declared, file_offset, span, pages] : arrays)
    std::fprintf(stdout, "pond-array %d %c %zu %zu %zu %zu %zu %.17g %s\n", static_cast<int>(declared.role),
                 declared.kind, declared.element_size, declared.count, file_offset, span,
                 declared.misalignment, declared.tolerance, declared.name);
}

void write_expected() {
  pond::detail::reference();
  std::FILE* file = fdopen(pond::protocol::oracle_expected_fd, "w");
  if (!file) pond::harness::fail("there is no file for", "the reference");
  for (const auto& [declared, file_offset, span, pages] : arrays) {
    if (declared.role == Role::input) continue;
    const char* data = pages + declared.misalignment;
    const size_t written =
        declared.role == Role::approximate
            ? std::fwrite(pond::detail::expected_values(data), sizeof(double), declared.count, file)
            : std::fwrite(data, declared.element_size, declared.count, file);
    if (written != declared.count || std::fflush(file) != 0)
      pond::harness::fail("the disk has no room for the reference of", declared.name);
  }
  std::fclose(file);
}

}  // namespace

double* pond::detail::expected_values(const void* array) {
  int i = 0;
  while (arrays.list[i].pages + arrays.list[i].declared.misalignment != array) ++i;
  if (!expected[i]) expected[i] = new double[arrays.list[i].declared.count]();
  return expected[i];
}

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  const bool inputs = std::strcmp(argv[1], "inputs") == 0;
  pond::harness::parameters = argv + 3;
  arrays.fd = pond::protocol::oracle_arrays_fd;
  arrays.sharing = inputs ? MAP_SHARED : MAP_PRIVATE;
  pond::detail::construct();
  if (inputs) {
    write_inputs(std::strtoull(argv[2], nullptr, 10));
  } else {
    write_expected();
  }
}
