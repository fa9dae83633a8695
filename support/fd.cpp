#include "support/fd.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "support/error.hpp"
#include "support/interrupt.hpp"

namespace pond {

Fd::Fd(Fd&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}

Fd& Fd::operator=(Fd&& other) noexcept {
  std::swap(fd_, other.fd_);
  return *this;
}

Fd::~Fd() {
  if (fd_ >= 0) close(fd_);
}

Fd Fd::open(const std::filesystem::path& path, int flags, unsigned mode) {
  Fd file(::open(path.c_str(), flags | O_CLOEXEC, mode));
  if (!file) throw_errno("open " + path.string());
  return file;
}

Fd Fd::in_memory(const char* name, size_t size) {
  Fd file(memfd_create(name, MFD_CLOEXEC));
  if (!file || ftruncate(file.get(), static_cast<off_t>(size)) != 0) throw_errno("make a file in memory");
  return file;
}

size_t Fd::size() const {
  struct stat status{};
  if (fstat(fd_, &status) != 0) throw_errno("read a file's size");
  return status.st_size;
}

void Fd::write_all(std::string_view bytes, std::string_view what) const {
  while (!bytes.empty()) {
    const ssize_t written = write(fd_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) throw_errno(fmt::format("write {}", what));
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
    if (!bytes.empty()) throw_if_interrupted();  // a pipe that nobody reads would hold it for ever
  }
}

Pipe::Pipe() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) throw_errno("make a pipe");
  read_end = Fd(ends[0]);
  write_end = Fd(ends[1]);
}

Mapping::Mapping(const Fd& file, Access access) : size_(file.size()) {
  if (size_ == 0) return;
  const int protection = access == Access::write ? PROT_READ | PROT_WRITE : PROT_READ;
  void* const start = mmap(nullptr, size_, protection, MAP_SHARED, file.get(), 0);
  if (start == MAP_FAILED) throw_errno("map a file");
  madvise(start, size_, MADV_NOHUGEPAGE);
  data_.reset(static_cast<char*>(start), [size = size_](char* data) { munmap(data, size); });
}

}  // namespace pond
