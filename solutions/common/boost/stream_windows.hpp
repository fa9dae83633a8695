// The bytes that a stream of libstdc++ would read or write next. While cin and cout are in step with stdio,
// those are in the buffers of stdin and stdout, and otherwise in the stream's own. Either way the library
// sees what was taken or put, so it can take over at any point.
#pragma once

#include <ext/stdio_sync_filebuf.h>

#include <iostream>

#include "common/boost/files.h"

namespace pond_streams {

struct Window {
  char*& next;
  char* end;

  long size() const { return end - next; }
};

struct Areas : std::streambuf {
  static Window get(std::streambuf* buffer) {
    return {buffer->*&Areas::_M_in_cur, buffer->*&Areas::_M_in_end};
  }
  static Window put(std::streambuf* buffer) {
    return {buffer->*&Areas::_M_out_cur, buffer->*&Areas::_M_out_end};
  }
};

// The buffer that a standard stream starts with, and the file behind it.
struct InStep {
  explicit InStep(std::streambuf* own)
      : buffer(dynamic_cast<__gnu_cxx::stdio_sync_filebuf<char>*>(own)),
        file(buffer ? buffer->file() : nullptr) {}

  __gnu_cxx::stdio_sync_filebuf<char>* buffer;
  FILE* file;
};

static InStep first_input(std::cin.rdbuf());
static InStep first_output(std::cout.rdbuf());

POND_INLINE Window window_of(std::istream& in) {
  if (in.rdbuf() != first_input.buffer) return Areas::get(in.rdbuf());
  return {first_input.file->_IO_read_ptr, first_input.file->_IO_read_end};
}

POND_INLINE Window window_of_cout() {
  if (std::cout.rdbuf() != first_output.buffer) return Areas::put(std::cout.rdbuf());
  return {first_output.file->_IO_write_ptr, first_output.file->_IO_write_end};
}

POND_INLINE bool may_stay_unflushed(const std::ostream* out) {
  return POND_HOLDS_OUTPUT && out == &std::cout;
}

// Whether no state or manipulator of the stream bears on what is read. If so, it does the sentry's flush.
POND_INLINE bool begins_plainly(std::istream& in) {
  using std::ios;
  if (!in.good() || in.width() != 0 ||
      (in.flags() & (ios::basefield | ios::skipws)) != (ios::dec | ios::skipws))
    return false;
  if (in.tie() && !may_stay_unflushed(in.tie())) in.tie()->flush();
  return true;
}

// Only cout is written to, since a number may overwrite the bytes after it.
POND_INLINE bool is_plain_cout(const std::ostream& out) {
  using std::cout;
  using std::ios;
  return &out == &cout && cout.good() && cout.width() == 0 && !cout.tie() &&
         (cout.flags() & (ios::basefield | ios::showpos | ios::unitbuf)) == ios::dec;
}

// Each of these gives false if the library is to do it.

template <class Number>
POND_INLINE bool take_number(std::istream& in, Number& value) {
  if (!begins_plainly(in)) return false;
  const Window window = window_of(in);
  return pond_take_number(&window.next, window.end, &value, sizeof value, std::is_signed<Number>::value);
}

POND_OUT_OF_LINE bool take_character(std::istream& in, char& value) {
  if (!begins_plainly(in)) return false;
  const Window window = window_of(in);
  char* const at = pond_after_spaces(window.next, window.end);
  if (at == window.end) return false;
  window.next = at + 1;
  value = *at;
  return true;
}

// Whether the window has a byte, if need be after the library has filled it.
POND_INLINE bool has_more(std::istream& in) {
  return window_of(in).size() > 0 || (in.rdbuf()->sgetc() != EOF && window_of(in).size() > 0);
}

// Only from cin, whose window is empty after a refill only at the end of the input.
template <class String>
bool take_word(std::istream& in, String& word) {
  if (&in != &std::cin || !begins_plainly(in)) return false;
  for (bool is_at_word = false; !is_at_word;) {
    if (!has_more(in)) return false;
    const Window window = window_of(in);
    window.next = pond_after_spaces(window.next, window.end);
    is_at_word = window.size() > 0;
  }
  word.clear();
  do {
    const Window window = window_of(in);
    char* const start = window.next;
    window.next = pond_after_word(start, window.end);
    word.append(start, window.next - start);
    if (window.size() > 0) return true;
  } while (has_more(in));
  in.setstate(std::ios::eofbit);
  return true;
}

POND_INLINE bool put_number(std::ostream& out, pond_word value, bool is_signed) {
  if (!is_plain_cout(out)) return false;
  const Window window = window_of_cout();
  if (window.size() < pond_number_room) return false;
  window.next = pond_put_number(window.next, value, is_signed);
  return true;
}

POND_INLINE bool put_text(std::ostream& out, const char* text, std::size_t size) {
  const std::size_t written_at_once = 1024;  // by a filebuf
  if (!is_plain_cout(out) || size >= written_at_once) return false;
  const Window window = window_of_cout();
  if (window.size() <= static_cast<long>(size)) return false;
  char* const to = window.next;
  window.next = to + size;
  __builtin_memcpy(to, text, size);
  return true;
}

}  // namespace pond_streams
