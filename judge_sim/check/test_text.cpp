#include "judge_sim/check/test_text.hpp"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "judge_sim/build/cache.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

Fd memory_file_of(std::string_view bytes) {
  Fd file = Fd::in_memory("test");
  file.write_all(bytes, "a test to memory");
  return file;
}

// A mapping of the file itself would change when the user saves it, and fault when that shortens it.
Fd memory_copy_of(const Fd& source, const fs::path& file) {
  Fd copy = Fd::in_memory("test");
  for (size_t left = source.size(); left > 0;) {
    const ssize_t count = TEMP_FAILURE_RETRY(sendfile(copy.get(), source.get(), nullptr, left));
    if (count < 0) throw_errno("read " + display_path(file));
    left = count == 0 ? 0 : left - count;
  }
  return copy;
}

}  // namespace

TestText::TestText(std::string_view bytes) : TestText(memory_file_of(bytes)) {}

TestText::TestText(Fd file_in_memory)
    : descriptor_(std::move(file_in_memory)), mapping_(descriptor_, Mapping::Access::read) {}

TestText TestText::exactly(const fs::path& file) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  Fd descriptor(::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!descriptor) throw InputError("cannot read {}: {}", display_path(file), std::strerror(errno));
  if (!fs::is_regular_file(file)) throw InputError("cannot read {}: not a regular file", display_path(file));
  if (descriptor.size() > size_limit)
    throw InputError("{} is larger than the limit of {} KB", display_path(file), size_limit >> 10);
  if (!is_in_cache(file)) return TestText(memory_copy_of(descriptor, file));
  TestText text(std::move(descriptor));
  text.file_ = fs::absolute(file);
  return text;
}

TestText TestText::from_file(const fs::path& file) {
  TestText text = exactly(file);
  const std::string_view bytes = text.bytes();
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    throw InputError("{} is saved as UTF-16; save it as UTF-8", display_path(file));
  const bool is_clean =
      without_bom(bytes).size() == bytes.size() && bytes.find('\r') == std::string_view::npos;
  if (is_clean || bytes.find('\0') != std::string_view::npos) return text;  // a zero byte: not text at all
  return TestText(with_line_feeds(without_bom(bytes)));
}

Fd TestText::open() const { return Fd::open(fmt::format("/proc/self/fd/{}", descriptor_.get()), O_RDONLY); }

}  // namespace pond
