#pragma once

#include <string_view>

#include "support/fd.hpp"
#include "support/files.hpp"

namespace pond {

// An input, an output or an answer: bytes that pond can look at, and that another process can open. They
// never change: a file of the cache is mapped, and any other is copied into memory.
class TestText {
 public:
  static constexpr size_t size_limit = size_t{1} << 30;

  explicit TestText(std::string_view bytes = "");
  explicit TestText(Fd file_in_memory);

  // A file past the limit is refused before it is read.
  static TestText exactly(const fs::path& file);
  // As a judge would hold the file: without a byte-order mark, and with Unix line ends.
  static TestText from_file(const fs::path& file);

  std::string_view bytes() const { return mapping_.bytes(); }
  const fs::path& file() const { return file_; }  // empty if it is only in memory

  // A new descriptor, read-only and at the start.
  Fd open() const;

 private:
  Fd descriptor_;
  Mapping mapping_;
  fs::path file_;
};

}  // namespace pond
