// Writes integers and text to standard output, or straight into duck.ac's direct buffer.
//
//   io::Writer out;
//   out.write(values.size(), '\n');
//   out.write_line(values.data(), values.size());  // several times faster than one by one
//
// A program has one Writer, and flushes it before writing to stdout in any other way. Its destructor flushes.
#pragma once

#include "common/io/columns.hpp"
#include "common/io/pages.hpp"

namespace knob {
constexpr int write_bytes = 1 << 18;  // of one write()
}
static_assert(knob::write_bytes >= 16384, "the buffer must hold a batch of numbers");

namespace io {

class Writer {
 public:
  Writer() = default;
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer() { flush(); }

  void write(std::string_view text) {
    while (!text.empty()) {
      const std::size_t size = std::min<std::size_t>(text.size(), knob::write_bytes);
      next_ = std::copy_n(text.data(), size, reserve(size));
      text.remove_prefix(size);
    }
  }

  // A number, and the separator after it.
  template <class T>
  void write(T value, char separator) {
    static_assert(is_number<T>, "a 32-bit or 64-bit integer");
    constexpr int longest = 32;
    char* to = reserve(longest);
    *to = '-';
    to = format_one(value < 0 ? -std::uint64_t(value) : value, value < 0 ? to + 1 : to);
    *to = separator;
    next_ = to + 1;
  }

  // Numbers, with the separator after each.
  template <class T>
  void write(const T* values, std::size_t count, char separator) {
    static_assert(is_number<T>, "a 32-bit or 64-bit integer");
    while (count >= lanes<T>) {
      const std::size_t batch = std::min(count / lanes<T> * lanes<T>, batch_size);
      write_batch(values, batch, separator);
      values += batch;
      count -= batch;
    }
    for (std::size_t i = 0; i < count; ++i) write(values[i], separator);
  }

  // Numbers with spaces between them, and a newline.
  template <class T>
  void write_line(const T* values, std::size_t count) {
    write(values, count, ' ');
    if (count == 0) write("\n");
    next_[-1] = '\n';
  }

  // A line for a checker that compares tokens: each number is below 10^9, and has spaces in front of it up to
  // nine characters.
  void write_padded_line(const std::uint32_t* values, std::size_t count) {
    for (std::size_t at = 0; at < count; at += column_batch)
      write_columns(values + at, std::min(count - at, column_batch));
    if (count == 0) write("\n");
    next_[-1] = '\n';
  }

  // For a formatter of your own: room for `size` bytes, at most knob::write_bytes. Then commit the text's
  // end.
  char* reserve(std::size_t size) {
    if (std::size_t(limit_ - next_) < size) make_room(size);
    return next_;
  }
  void commit(char* end) { next_ = end; }

  void flush() {
    if (begin_ == buffer_.data()) {
      send(next_ - begin_);
    } else if (begin_ != nullptr) {
      direct_->output_size += next_ - begin_;
    }
    begin_ = next_ = limit_ = nullptr;
  }

 private:
  static constexpr std::size_t batch_size = 256, column_batch = 1024;
  static constexpr std::size_t buffer_bytes = knob::write_bytes + small_page;

  template <class T>
  static INLINE auto load_magnitudes(const T* values) {
    using Lanes = std::conditional_t<sizeof(T) == 8, Longs, Words>;
    const auto bits = Lanes(load_bytes(values));
    const Lanes negative = std::is_signed_v<T> ? -(bits >> (8 * sizeof(T) - 1)) : Lanes{};
    return (bits ^ negative) - negative;
  }

  // Two loops, because one would be a chain of steps longer than the processor looks ahead.
  template <class T>
  void write_batch(const T* values, std::size_t count, char separator) {
    decltype(find_places(load_magnitudes(values))) places[batch_size / lanes<T>];
    for (std::size_t i = 0; i < count; i += lanes<T>) {
      avx2::prefetch<1>(values + i + 2 * batch_size);
      const auto found = find_places(load_magnitudes(values + i));
      places[i / lanes<T>].top = found.top;
      places[i / lanes<T>].rest = found.rest;
    }
    char scratch[(batch_size + 1) * 4 * sizeof(T)];
    Backwards text(std::end(scratch), separator);
    for (std::size_t vector = count / lanes<T>; vector-- > 0;) {
      __m256i records[4];
      spell(places[vector], records);
      std::uint32_t significant[4];
      UNROLLED for (int j = lanes<T> - 1; j >= 0; --j) {
        if (j >= 4) significant[j % 4] = Backwards::significant<16>(records[j % 4]);
        if (sizeof(T) == 4) text.prepend_half(records[j % 4], significant[j % 4], j / 4);
        if (sizeof(T) == 8) text.prepend(records[j % 4]);
        if (std::is_signed_v<T>) text.prepend_minus(values[vector * lanes<T> + j] < 0);
      }
    }
    write({text.start(), std::size_t(std::end(scratch) - text.start())});
  }

  void write_columns(const std::uint32_t* values, std::size_t count) {
    char* const to = reserve(round_up(count, columns_at_once) * column_bytes);
    const std::size_t whole = count / columns_at_once * columns_at_once;
    if (whole > 0) format_columns(values, whole, to);
    if (whole < count) {
      std::uint32_t last[columns_at_once] = {};
      std::copy(values + whole, values + count, last);
      format_columns(last, columns_at_once, to + whole * column_bytes);
    }
    next_ = to + count * column_bytes;
  }

  __attribute__((noinline)) void make_room(std::size_t size) {
    char* const buffer = buffer_.data();
    if (begin_ == buffer) {  // whole pages, so that the system fills each page of the file once
      const std::size_t held = next_ - begin_, kept = held % small_page;
      send(held - kept);
      std::memmove(buffer, next_ - kept, kept);
      next_ = buffer + kept;
      return;
    }
    flush();
    const bool direct = direct_ != nullptr && direct_->output_size + size <= direct_->output_capacity;
    begin_ = next_ = direct ? direct_->output + direct_->output_size : buffer;
    limit_ = direct ? direct_->output + direct_->output_capacity : buffer + buffer_bytes;
  }

  void send(std::size_t size) const {
    for (std::size_t sent = 0; sent < size;) {
      const ssize_t written = ::write(STDOUT_FILENO, buffer_.data() + sent, size - sent);
      if (written == 0 || (written < 0 && errno != EINTR)) std::abort();
      sent += std::max<ssize_t>(written, 0);
    }
  }

  Pages<char> buffer_{buffer_bytes};
  DirectBuffers* direct_ = direct_buffers();
  char *begin_ = nullptr, *next_ = nullptr, *limit_ = nullptr;
};

}  // namespace io
