// Reads integers and words from standard input, which may be a file, a pipe or duck.ac's direct buffer.
//
//   io::Reader in;
//   std::vector<long> values(in.read<int>());
//   in.read(values.data(), values.size());  // several times faster than one by one
//
// A program has one Reader, and reads stdin in no other way. Numbers are not checked: each must be decimal
// and fit its type. Past the end of the input, numbers are 0 and words are empty.
#pragma once

#include "common/io/records.hpp"
#include "common/io/source.hpp"

namespace io {

class Reader {
 public:
  Reader() = default;
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;

  // Whether only white space is left.
  bool at_end() {
    while (next_ == last_)
      if (!scan_piece()) return true;
    return false;
  }

  template <class T>
  T read() {
    static_assert(is_number<T>, "a 32-bit or 64-bit integer");
    return at_end() ? 0 : parse_one<T>(piece_.data(), next_++);
  }

  template <class T>
  void read(T* values, std::size_t count) {
    static_assert(is_number<T>, "a 32-bit or 64-bit integer");
    T* const end = values + count;
    while (end - values >= lanes<T>) {
      if constexpr (sizeof(T) == 4) {
        if (next_ == last_ && end - values >= least_for_records) values = read_by_records(values, end);
      }
      if (at_end()) break;
      const std::ptrdiff_t room = (end - values) / lanes<T> * lanes<T>;
      const Run run = take(room);
      for (int i = 0; i < run.count; i += lanes<T>) {
        run.prefetch<128>(i);
        avx2::store_anywhere(values + i, parse_lanes<T>(run.text, run.ends + i));
      }
      values += run.count;
    }
    while (values != end) *values++ = read<T>();
  }

  // Any run of bytes above the space.
  std::string read_word() {
    const Run run = take(1);
    if (run.count == 0) return {};
    std::string word = run.ends[-1] < 0 ? cut_off_ : std::string();
    word.append(run.text + std::max(run.ends[-1], 0), run.text + run.ends[0]);
    word.erase(word.begin(), std::find_if(word.begin(), word.end(), [](unsigned char c) { return c > ' '; }));
    return word;
  }

  // Words for a parser of your own: word i ends at text + ends[i], and starts after text + ends[i - 1].
  struct Run {
    const char* text;
    const int* ends;
    int count;

    // Asks for the text that lies a piece after this word, so that it arrives while this piece is parsed.
    template <int Size>
    INLINE void prefetch(std::ptrdiff_t word) const {
      if (knob::map_input) avx2::prefetch<Size>(text + knob::piece_bytes + ends[word]);
    }
  };

  // At least one word, unless the input is at its end. They last until the next call of any method.
  Run take(std::ptrdiff_t most) {
    const int count = at_end() ? 0 : int(std::min(most, last_ - next_));
    next_ += count;
    return {piece_.data(), next_ - count, count};
  }

 private:
  static constexpr int least_for_records = 128;

  // Moves on to the next piece, whose words are not listed yet.
  bool open_piece() {
    if (last_[-1] >= 0) cut_off_.clear();
    cut_off_ += piece_.substr(std::max(last_[-1], 0));
    ends_[0] = std::max(last_[-1] - int(piece_.size()), -Source::margin);
    piece_ = source_.next_piece();
    next_ = last_ = ends_ + 1;
    return !piece_.empty();
  }

  void list_words() { last_ += find_ends(piece_.data(), int(piece_.size()), ends_ + 1); }

  __attribute__((noinline)) bool scan_piece() {
    if (!open_piece()) return false;
    list_words();
    return true;
  }

  // Takes whole lines of text while no word is listed, and leaves at least a vector of values to the list.
  // Returns the first value that it has not filled.
  template <class T>
  __attribute__((noinline)) T* read_by_records(T* values, T* end) {
    // One more line must fit, with the values that it overruns, and leave a vector.
    const T* const full = end - LineParser<T>::most_in_line - lanes<T>;
    while (values <= full && open_piece()) {
      if (piece_.size() < avx2::line_bytes) {
        list_words();
        return values;
      }
      const std::ptrdiff_t whole_lines = piece_.size() / avx2::line_bytes * avx2::line_bytes;
      const ParsedLines<T> parsed = parse_lines(piece_.data(), whole_lines, values, full);
      close_piece_at(parsed.bytes);
      values = parsed.end;
    }
    // A few lines hold the remaining values, and the text after them may be for records again.
    constexpr std::size_t few_lines = 7 * avx2::line_bytes;
    if (open_piece() && piece_.size() > few_lines) piece_ = source_.keep_of_piece(few_lines);
    if (!piece_.empty()) list_words();
    return values;
  }

  // Every word that ends before `size` has been taken, and the next one is a number.
  void close_piece_at(std::size_t size) {
    piece_ = source_.keep_of_piece(size);
    int blank = int(piece_.size()) - 1;
    while (blank > 0 && std::uint8_t(piece_[blank]) > ' ') --blank;
    ends_[0] = blank;
  }

  // The end of the word before this piece, then those in it.
  // NOLINTNEXTLINE(readability-identifier-naming): a private member
  static inline int ends_[1 + knob::piece_bytes / 2 + ends_overrun];
  const int *next_ = ends_ + 1, *last_ = ends_ + 1;
  Source source_;
  std::string_view piece_;
  std::string cut_off_;  // the text between ends_[0] and this piece, for words longer than the margin
};

}  // namespace io
