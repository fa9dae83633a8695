// The walk over a plain format: one whose conversions are %d and %u, with l, ll or z, and %s and %c. A plain
// format of scanf has only white space between them. This is C and C++11.
#pragma once

#include "common/boost/files.h"

#ifdef __cplusplus
POND_INLINE pond_size pond_spaces_at(const char* format) { return __builtin_strspn(format, " \t\n\v\f\r"); }
POND_INLINE pond_size pond_text_at(const char* format) { return __builtin_strcspn(format, "%"); }
#else
POND_INLINE pond_size pond_spaces_at(const char* format) {
  pond_size size = 0;
  while (pond_is_space(format[size])) ++size;
  return size;
}
POND_INLINE pond_size pond_text_at(const char* format) {
  pond_size size = 0;
  while (format[size] != '\0' && format[size] != '%') ++size;
  return size;
}
#endif

// How an argument is passed.
typedef enum { pond_as_other, pond_as_int, pond_as_long, pond_as_pointer } pond_passing;

typedef struct {
  char letter;
  int length;            // in the format
  pond_passing printed;  // pond_as_other if it is not plain
} pond_conversion;

POND_INLINE pond_conversion pond_conversion_at(const char* format) {
  pond_conversion found = {'\0', 0, pond_as_other};
  if (format[0] != '%') return found;
  const int modifiers = format[1] == 'l' ? 1 + (format[2] == 'l') : format[1] == 'z';
  found.letter = format[1 + modifiers];
  if (found.letter == 'd' || found.letter == 'u') found.printed = modifiers ? pond_as_long : pond_as_int;
  if (found.letter == 'c' && !modifiers) found.printed = pond_as_int;
  if (found.letter == 's' && !modifiers) found.printed = pond_as_pointer;
  if (found.printed != pond_as_other) found.length = 2 + modifiers;
  return found;
}

// Moves past `skipped` bytes of the format, and the conversion after them.
POND_INLINE pond_conversion pond_next_conversion(const char** format, pond_size skipped) {
  const pond_conversion found = pond_conversion_at(*format + skipped);
  *format += skipped + found.length;
  return found;
}

// A call under way.
typedef struct {
  const char* format;  // what is left of it
  int result;
  int has_failed;
} pond_call;

POND_INLINE int pond_scan_conversion(pond_conversion conversion, void* target) {
  const int is_long = conversion.printed == pond_as_long;
  switch (conversion.letter) {
    case 'd': return is_long ? pond_scan_long(target) : pond_scan_int(target);
    case 'u': return is_long ? pond_scan_unsigned_long(target) : pond_scan_unsigned(target);
    case 's': return pond_scan_word((char*)target);
    default: return pond_scan_character((char*)target);
  }
}

POND_INLINE void pond_scan_next(pond_call* call, void* target) {
  const pond_size spaces = pond_spaces_at(call->format);
  const pond_conversion conversion = pond_next_conversion(&call->format, spaces);
  if (call->has_failed) return;
  if (spaces > 0 && conversion.letter == 'c') pond_scan_spaces();
  const int result = pond_scan_conversion(conversion, target);
  call->has_failed = result != 1;
  if (result != EOF || call->result == 0) call->result += result;
}

POND_INLINE int pond_scan_rest(const pond_call* call) {
  if (!call->has_failed && *call->format != '\0') pond_scan_spaces();
  return call->result;
}

POND_INLINE void pond_count_printed(pond_call* call, int result) {
  call->result += result;
  call->has_failed |= result < 0;
}

POND_INLINE int pond_print_conversion(pond_conversion conversion, pond_word bits) {
  const int is_long = conversion.printed == pond_as_long;
  switch (conversion.letter) {
    case 'd': return pond_print_number(is_long ? bits : (pond_word)(int)bits, 1);
    case 'u': return pond_print_number(is_long ? bits : (unsigned)bits, 0);
    case 's': return pond_print_string((const char*)bits);
    default: return pond_putchar((int)bits) == EOF ? EOF : 1;
  }
}

POND_INLINE void pond_print_next(pond_call* call, pond_word bits) {
  const pond_size text = pond_text_at(call->format);
  pond_count_printed(call, pond_print_text(call->format, text));
  pond_count_printed(call, pond_print_conversion(pond_next_conversion(&call->format, text), bits));
}

POND_INLINE int pond_print_rest(pond_call* call) {
  pond_count_printed(call, pond_print_text(call->format, pond_text_at(call->format)));
  return call->has_failed ? EOF : call->result;
}
