// Standard input as a series of pieces, wherever its bytes come from.
#pragma once

#include "common/io/system.hpp"

namespace knob {
constexpr bool map_input = true;      // map a regular file, rather than read it
constexpr int read_bytes = 1 << 16;   // of one read()
constexpr int piece_bytes = 1 << 13;  // scanned at once, and parsed while still in L1
}  // namespace knob
static_assert(knob::piece_bytes % 64 == 0 && knob::read_bytes % 64 == 0, "text is scanned in whole lines");

namespace io {

// A word may be cut between two pieces. That needs no copying, because the `margin` bytes before a piece are
// always the text that came before it, or blanks. A piece starts a cache line, so its last line can be loaded
// whole even where the input ends with its page.
class Source {
 public:
  static constexpr int margin = 64;

  Source() {
    const std::string_view whole = input_in_memory();
    in_memory_ = !whole.empty();
    if (!in_memory_) return;
    const std::size_t head = whole.copy(buffer(), margin);  // nothing may be loaded from before the input
    pending_ = {buffer(), head};
    rest_ = whole.substr(head);
  }

  // The last piece is a newline that the input did not have. After it they are empty.
  std::string_view next_piece() {
    if (pending_.empty() && !ended_) refill();
    if (last_.empty() && pending_.substr(0, 3) == "\xEF\xBB\xBF") std::memset(buffer(), ' ', 3);  // a BOM
    last_ = pending_.substr(0, knob::piece_bytes);
    pending_.remove_prefix(last_.size());
    return last_;
  }

  // Shortens the last piece to `size`, a multiple of 64 and not 0. The next piece starts with the rest.
  std::string_view keep_of_piece(std::size_t size) {
    pending_ = {last_.data() + size, last_.size() - size + pending_.size()};
    return last_ = last_.substr(0, size);
  }

 private:
  static std::string_view input_in_memory() {
    if (const DirectBuffers* direct = direct_buffers()) return {direct->input, direct->input_size};
    struct stat status;
    // Only an unread file is mapped. Asking also rules out duck.ac, where lseek fails and mmap gives zeros.
    if (!knob::map_input || lseek(STDIN_FILENO, 0, SEEK_CUR) != 0 || fstat(STDIN_FILENO, &status) != 0)
      return {};
    void* mapped = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, STDIN_FILENO, 0);
    if (mapped == MAP_FAILED) return {};
    // Linux maps 64 KB around a fault. MAP_POPULATE would also look up each page once more.
    constexpr std::size_t mapped_by_fault = 64 << 10;
    const std::string_view text(static_cast<const char*>(mapped), status.st_size);
    for (std::size_t at = 0; at < text.size(); at += mapped_by_fault) asm volatile("" : : "r"(text[at]));
    return text;
  }

  void refill() {
    if (!rest_.empty()) {
      std::swap(pending_, rest_);
      return;
    }
    if (!last_.empty()) std::memmove(storage_, last_.data() + last_.size() - margin, margin);
    ssize_t size = 0;
    while (!in_memory_ && (size = ::read(STDIN_FILENO, buffer(), knob::read_bytes)) < 0)
      if (errno != EINTR) std::abort();
    ended_ = size == 0;
    if (ended_) buffer()[size++] = '\n';
    pending_ = {buffer(), std::size_t(size)};
  }

  static char* buffer() { return storage_ + margin; }

  // NOLINTNEXTLINE(readability-identifier-naming): a private member
  alignas(64) static inline char storage_[margin + knob::read_bytes];
  std::string_view last_, pending_, rest_;  // in the order of the input
  bool in_memory_ = false, ended_ = false;
};

}  // namespace io
