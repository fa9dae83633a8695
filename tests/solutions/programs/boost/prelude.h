// All that the steps of `pond boost` may put before a source, with few spare bytes, so that they run out.
#define POND_SPARE_BYTES (8UL << 20)
#define POND_GROWS_HEAP 1
#include "common/boost/huge_pages.h"

#ifdef __cplusplus
#undef POND_SPARE_BYTES
#define POND_SPARE_BYTES (256UL << 10)
// clang-format off: the streams come first
#include "common/boost/streams.hpp"
#include "common/boost/small_objects.hpp"
#include "common/boost/stdio.hpp"
// clang-format on
#else
#include "common/boost/stdio_in_c.h"
#endif

#define scanf pond_scanf
#define printf pond_printf
#define fscanf pond_fscanf
#define fprintf pond_fprintf
#define getchar pond_getchar
#define putchar pond_putchar
#define puts pond_puts
#define getc pond_getc
#define fgetc pond_fgetc
#define putc pond_putc
#define fputc pond_fputc
