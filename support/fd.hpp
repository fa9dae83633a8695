// Owners of file descriptors and of memory mappings.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string_view>

namespace pond {

class Fd {
 public:
  Fd() = default;
  explicit Fd(int fd) : fd_(fd) {}
  Fd(Fd&& other) noexcept;
  Fd& operator=(Fd&& other) noexcept;
  ~Fd();

  // Every descriptor made here closes on exec.
  static Fd open(const std::filesystem::path& path, int flags, unsigned mode = 0666);
  static Fd in_memory(const char* name, size_t size = 0);

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }
  size_t size() const;
  void write_all(std::string_view bytes, std::string_view what) const;

 private:
  int fd_ = -1;
};

struct Pipe {
  Pipe();
  Fd read_end;
  Fd write_end;
};

// A whole file, mapped shared, in small pages.
class Mapping {
 public:
  enum class Access { read, write };

  Mapping() = default;
  Mapping(const Fd& file, Access access);

  char* data() const { return data_.get(); }
  size_t size() const { return size_; }
  std::string_view bytes() const { return {data(), size_}; }

 private:
  std::shared_ptr<char> data_;
  size_t size_ = 0;
};

}  // namespace pond
