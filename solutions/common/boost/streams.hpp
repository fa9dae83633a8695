// Fast >> and << for integers, characters and strings, and endl. They are specialisations of libstdc++'s own
// templates, so cin and cout keep their types, and a source's own operators get them too. Each first tries
// the stream's window, and else does what the library does. It must come before any other header of the
// streams.
#pragma once

// A specialisation must be declared before these two files instantiate the templates.
#define _ISTREAM_TCC 1
#define _OSTREAM_TCC 1
#include <istream>
#undef _ISTREAM_TCC
#undef _OSTREAM_TCC

#define POND_FOR_WIDE_NUMBERS(apply) \
  apply(long) apply(unsigned long) apply(long long) apply(unsigned long long)
#define POND_DECLARE_OPERATORS(Number)          \
  template <>                                   \
  inline istream& istream::operator>>(Number&); \
  template <>                                   \
  inline ostream& ostream::operator<<(Number);

namespace std {
POND_DECLARE_OPERATORS(int)
POND_DECLARE_OPERATORS(unsigned)
POND_FOR_WIDE_NUMBERS(POND_DECLARE_OPERATORS)
#if POND_HOLDS_OUTPUT  // versions of the library differ in when a character empties a full buffer
template <>
inline ostream& operator<<(ostream&, char);
#endif
template <>
inline ostream& operator<<(ostream&, const char*);
template <>
inline ostream& endl(ostream&);
}  // namespace std

// clang-format off: in this order
#include <bits/ostream.tcc>
#include <bits/istream.tcc>
// clang-format on

#include "common/boost/stream_windows.hpp"

#define POND_DEFINE_EXTRACTOR(Number)                                           \
  template <>                                                                   \
  inline istream& istream::operator>>(Number& value) {                          \
    return pond_streams::take_number(*this, value) ? *this : _M_extract(value); \
  }
#define POND_DEFINE_INSERTER(Number)                                                                    \
  template <>                                                                                           \
  inline ostream& ostream::operator<<(Number value) {                                                   \
    return pond_streams::put_number(*this, value, is_signed<Number>::value) ? *this : _M_insert(value); \
  }

namespace std {

POND_DEFINE_EXTRACTOR(unsigned)
POND_FOR_WIDE_NUMBERS(POND_DEFINE_EXTRACTOR)
POND_FOR_WIDE_NUMBERS(POND_DEFINE_INSERTER)

// The standard has an int read as a long. One out of range fails, and becomes the nearest int. That happens
// before any exception that the stream was asked to throw.
template <>
inline istream& istream::operator>>(int& value) {
  if (pond_streams::take_number(*this, value)) return *this;
  const iostate throwing = _M_exception;
  _M_exception &= badbit;
  long wide = value;
  _M_extract(wide);
  _M_exception = throwing;
  const long largest = __INT_MAX__;
  value = static_cast<int>(std::max(-largest - 1, std::min(wide, largest)));
  setstate(value == wide ? goodbit : failbit);
  return *this;
}

template <>
inline ostream& ostream::operator<<(int value) {
  if (pond_streams::put_number(*this, value, true)) return *this;
  const fmtflags base = flags() & basefield;
  return _M_insert(base == oct || base == hex ? long{static_cast<unsigned>(value)} : long{value});
}

template <>
inline ostream& ostream::operator<<(unsigned value) {
  return *this << static_cast<unsigned long>(value);
}

#if POND_HOLDS_OUTPUT
template <>
inline ostream& operator<<(ostream& out, char value) {
  return pond_streams::put_text(out, &value, 1) ? out : __ostream_insert(out, &value, 1);
}
#endif

template <>
inline ostream& operator<<(ostream& out, const char* text) {
  if (!text) {
    out.setstate(ios::badbit);
    return out;
  }
  const size_t size = __builtin_strlen(text);
  return pond_streams::put_text(out, text, size) ? out : __ostream_insert(out, text, size);
}

template <>
inline ostream& endl(ostream& out) {
  if (!pond_streams::put_text(out, "\n", 1)) out.put('\n');
  return pond_streams::may_stay_unflushed(&out) ? out : out.flush();
}

// These three are overloads that are more special than the templates of the library, which stay callable.

template <class Traits, class = typename enable_if<is_same<Traits, char_traits<char>>::value>::type>
basic_istream<char, Traits>& operator>>(basic_istream<char, Traits>& in, char& value) {
  return pond_streams::take_character(in, value) ? in : operator>> <char, Traits>(in, value);
}

template <class Allocator>
istream& operator>>(istream& in, basic_string<char, char_traits<char>, Allocator>& word) {
  return pond_streams::take_word(in, word) ? in : operator>> <char, char_traits<char>, Allocator>(in, word);
}

template <class Allocator>
ostream& operator<<(ostream& out, const basic_string<char, char_traits<char>, Allocator>& text) {
  if (pond_streams::put_text(out, text.data(), text.size())) return out;
  return __ostream_insert(out, text.data(), text.size());
}

}  // namespace std
