// Characters, words and numbers, taken from and put into the buffers of glibc's own stdin and stdout, as its
// getc_unlocked and putc_unlocked do. There is no second buffer, so the library can take over at any point:
// at the end of a buffer, on an odd number, and for every function that is not here. This is C and C++11.
//
// POND_HOLDS_OUTPUT, if it is 1, says that nothing can tell when the buffers are filled and emptied.
#pragma once

#include <stdio.h>

#include "common/boost/digits.h"

#if POND_HOLDS_OUTPUT
__attribute__((constructor(101))) static void pond_enlarge_buffers(void) {
  static char buffers[2][1 << 16] __attribute__((aligned(4096)));
  if (!stdin->_IO_buf_base) setvbuf(stdin, buffers[0], _IOFBF, sizeof buffers[0]);
  if (!stdout->_IO_buf_base) setvbuf(stdout, buffers[1], _IOFBF, sizeof buffers[1]);
}
#endif

POND_INLINE int pond_getc(FILE* file) {
  if (__builtin_expect(file->_IO_read_ptr >= file->_IO_read_end, 0)) return getc(file);
  return (unsigned char)*file->_IO_read_ptr++;
}

POND_INLINE int pond_putc(int byte, FILE* file) {
  if (__builtin_expect(file->_IO_write_ptr >= file->_IO_write_end, 0)) return putc(byte, file);
  *file->_IO_write_ptr++ = (char)byte;
  return (unsigned char)byte;
}

POND_INLINE int pond_fgetc(FILE* file) { return pond_getc(file); }
POND_INLINE int pond_fputc(int byte, FILE* file) { return pond_putc(byte, file); }
POND_INLINE int pond_getchar(void) { return pond_getc(stdin); }
POND_INLINE int pond_putchar(int byte) { return pond_putc(byte, stdout); }

// Each pond_scan_ function returns what scanf would for its one conversion.

POND_OUT_OF_LINE int pond_scan_spaces(void) {
  stdin->_IO_read_ptr = pond_after_spaces(stdin->_IO_read_ptr, stdin->_IO_read_end);
  return stdin->_IO_read_ptr < stdin->_IO_read_end ? 0 : scanf(" ");
}

#define POND_SCAN_NUMBER(name, type, is_signed, format)                                                 \
  POND_OUT_OF_LINE int name(void* target) {                                                             \
    return pond_take_number(&stdin->_IO_read_ptr, stdin->_IO_read_end, target, sizeof(type), is_signed) \
               ? 1                                                                                      \
               : scanf(format, (type*)target);                                                          \
  }
POND_SCAN_NUMBER(pond_scan_int, int, 1, "%d")
POND_SCAN_NUMBER(pond_scan_unsigned, unsigned, 0, "%u")
POND_SCAN_NUMBER(pond_scan_long, long long, 1, "%lld")
POND_SCAN_NUMBER(pond_scan_unsigned_long, unsigned long long, 0, "%llu")

POND_INLINE int pond_scan_character(char* target) {
  const int byte = pond_getchar();
  if (byte == EOF) return EOF;
  *target = (char)byte;
  return 1;
}

POND_OUT_OF_LINE int pond_scan_word(char* target) {
  char* to = target;
  pond_scan_spaces();
  do {
    const pond_size size = pond_after_word(stdin->_IO_read_ptr, stdin->_IO_read_end) - stdin->_IO_read_ptr;
    if (size > 0) __builtin_memcpy(to, stdin->_IO_read_ptr, size);
    to += size;
    stdin->_IO_read_ptr += size;
  } while (stdin->_IO_read_ptr == stdin->_IO_read_end && ungetc(getc(stdin), stdin) != EOF);
  if (to == target) return EOF;
  *to = '\0';
  return 1;
}

// Each pond_print_ function returns what printf would: a count of bytes, or a negative number.

POND_INLINE long pond_room_in_stdout(void) { return stdout->_IO_write_end - stdout->_IO_write_ptr; }

POND_INLINE int pond_print_text(const char* text, pond_size size) {
  if (size == 0) return 0;
  if (__builtin_expect(pond_room_in_stdout() < (long)size, 0))
    return fwrite(text, 1, size, stdout) == size ? (int)size : EOF;
  char* const to = stdout->_IO_write_ptr;
  stdout->_IO_write_ptr = to + size;
  __builtin_memcpy(to, text, size);
  return (int)size;
}

POND_OUT_OF_LINE int pond_print_string(const char* text) {
  return pond_print_text(text ? text : "(null)", __builtin_strlen(text ? text : "(null)"));
}

POND_OUT_OF_LINE int pond_print_number(pond_word value, int is_signed) {
  if (pond_room_in_stdout() < pond_number_room) return printf(is_signed ? "%lld" : "%llu", value);
  char* const start = stdout->_IO_write_ptr;
  char* const end = pond_put_number(start, value, is_signed);
  stdout->_IO_write_ptr = end;
  return (int)(end - start);
}

POND_INLINE int pond_puts(const char* text) {
  const int size = pond_print_text(text, __builtin_strlen(text));
  return size < 0 || pond_putchar('\n') == EOF ? EOF : size + 1;
}
