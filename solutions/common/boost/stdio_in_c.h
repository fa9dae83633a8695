// scanf and printf for C, which reads each format at run time. One that is not plain goes to the library.
#pragma once

#include <stdarg.h>

#include "common/boost/formats.h"

// The number of conversions, or -1 if the format is not plain.
POND_INLINE int pond_count_conversions(const char* format, int is_scanned) {
  int count = 0;
  while (pond_next_conversion(&format, is_scanned ? pond_spaces_at(format) : pond_text_at(format)).length > 0)
    ++count;
  return *format == '\0' ? count : -1;
}

static inline int pond_vfscanf(FILE* file, const char* format, va_list targets) {
  int count = pond_count_conversions(format, 1);
  if (file != stdin || count < 0) return vfscanf(file, format, targets);
  pond_call call = {format, 0, 0};
  while (count-- > 0) pond_scan_next(&call, va_arg(targets, void*));
  return pond_scan_rest(&call);
}

static inline int pond_vfprintf(FILE* file, const char* format, va_list values) {
  int count = pond_count_conversions(format, 0);
  if (file != stdout || count < 0) return vfprintf(file, format, values);
  pond_call call = {format, 0, 0};
  while (count-- > 0) {
    const pond_passing passing = pond_conversion_at(call.format + pond_text_at(call.format)).printed;
    pond_print_next(&call, passing == pond_as_int ? va_arg(values, unsigned) : va_arg(values, pond_word));
  }
  return pond_print_rest(&call);
}

// The body of a function whose last named parameter is `format`.
#define POND_PASS_ON(function, file)                    \
  va_list arguments;                                    \
  va_start(arguments, format);                          \
  const int result = function(file, format, arguments); \
  va_end(arguments);                                    \
  return result

POND_OUT_OF_LINE int pond_scanf(const char* format, ...) { POND_PASS_ON(pond_vfscanf, stdin); }
POND_OUT_OF_LINE int pond_printf(const char* format, ...) { POND_PASS_ON(pond_vfprintf, stdout); }
POND_OUT_OF_LINE int pond_fscanf(FILE* file, const char* format, ...) { POND_PASS_ON(pond_vfscanf, file); }
POND_OUT_OF_LINE int pond_fprintf(FILE* file, const char* format, ...) { POND_PASS_ON(pond_vfprintf, file); }
