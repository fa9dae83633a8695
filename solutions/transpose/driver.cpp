#include <pond/driver.hpp>

// b[j * ldb + i] = a[i * lda + j] for i < rows and j < columns. The rest of b stays as it is.
POND_SOLUTION void transpose(int rows, int columns, const float* a, int lda, float* b, int ldb);

struct Driver {
  long rows = pond::param("rows"), columns = pond::param("columns"), gap = pond::param("gap", "0");
  long lda = columns + gap, ldb = rows + gap;
  pond::Misaligned start{sizeof(float) * pond::param("offset", "0")};
  pond::Input<float> a{"a", std::size_t(rows* lda - gap), start};
  pond::InOut<float> b{"b", std::size_t(columns* ldb - gap), start};

  void generate(pond::Random& random) {
    for (float& value : a) value = random.uniform(-1, 1);
    for (float& value : b) value = 2;
  }
  void call() { transpose(rows, columns, a, lda, b, ldb); }
  void reference() {
    for (long i = 0; i < rows; ++i)
      for (long j = 0; j < columns; ++j) b[j * ldb + i] = a[i * lda + j];
  }
};

POND_DRIVER(Driver)
