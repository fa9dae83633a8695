// scanf and printf for C++11. The walk over a literal format folds away at compile time, and leaves one call
// for each conversion. A format that is not plain, or that does not fit its arguments, goes to the library.
#pragma once

#include <cstdio>
#include <type_traits>

#include "common/boost/formats.h"

template <class T>
POND_INLINE pond_passing pond_passing_of() {
  if (std::is_pointer<T>::value) return pond_as_pointer;
  if (!std::is_integral<T>::value || sizeof(T) > sizeof(long)) return pond_as_other;
  return sizeof(T) == sizeof(long) ? pond_as_long : pond_as_int;
}

template <class T>
using pond_has_bits = std::integral_constant<bool, std::is_pointer<T>::value || std::is_integral<T>::value>;

template <class T>
POND_INLINE pond_word pond_bits_of(const T& value, std::true_type) {
  return (pond_word)value;
}
template <class T>
POND_INLINE pond_word pond_bits_of(const T&, std::false_type) {
  return 0;
}

template <class T>
POND_INLINE bool pond_can_scan(const char** format) {
  return pond_next_conversion(format, pond_spaces_at(*format)).length > 0 && std::is_pointer<T>::value;
}

template <class T>
POND_INLINE bool pond_can_print(const char** format) {
  const pond_conversion conversion = pond_next_conversion(format, pond_text_at(*format));
  return conversion.length > 0 && conversion.printed == pond_passing_of<T>();
}

// Evaluates the expression for each member of a pack, from left to right.
#define POND_FOR_EACH(...) const int in_order[] __attribute__((unused)) = {0, ((__VA_ARGS__), 0)...}

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-security"

template <class... Targets>
POND_INLINE int pond_scanf(const char* format, Targets... targets) {
  const char* rest = format;
  bool is_plain = true;
  {
    POND_FOR_EACH(is_plain &= pond_can_scan<Targets>(&rest));
  }
  if (!is_plain || rest[pond_spaces_at(rest)] != '\0') return scanf(format, targets...);
  pond_call call = {format, 0, 0};
  POND_FOR_EACH(pond_scan_next(&call, (void*)pond_bits_of(targets, pond_has_bits<Targets>())));
  return pond_scan_rest(&call);
}

template <class... Values>
POND_INLINE int pond_printf(const char* format, Values... values) {
  const char* rest = format;
  bool is_plain = true;
  {
    POND_FOR_EACH(is_plain &= pond_can_print<Values>(&rest));
  }
  if (!is_plain || rest[pond_text_at(rest)] != '\0') return printf(format, values...);
  pond_call call = {format, 0, 0};
  POND_FOR_EACH(pond_print_next(&call, pond_bits_of(values, pond_has_bits<Values>())));
  return pond_print_rest(&call);
}

template <class... Targets>
POND_INLINE int pond_fscanf(FILE* file, const char* format, Targets... targets) {
  return file == stdin ? pond_scanf(format, targets...) : fscanf(file, format, targets...);
}

template <class... Values>
POND_INLINE int pond_fprintf(FILE* file, const char* format, Values... values) {
  return file == stdout ? pond_printf(format, values...) : fprintf(file, format, values...);
}

#pragma GCC diagnostic pop

namespace std {
using ::pond_fgetc;
using ::pond_fprintf;
using ::pond_fputc;
using ::pond_fscanf;
using ::pond_getc;
using ::pond_getchar;
using ::pond_printf;
using ::pond_putc;
using ::pond_putchar;
using ::pond_puts;
using ::pond_scanf;
}  // namespace std
