// Ends the program as a return from main would, but destroys nothing.
//
// POND_FLUSHES_STREAMS is 1 for a source that uses cout or clog.
#pragma once

#if POND_FLUSHES_STREAMS
#include <iostream>
#endif

// A build that records a profile names exit here, which writes it.
#ifndef POND_LAST_CALL
#define POND_LAST_CALL "_exit"
#endif

int pond_fflush(void* file) __asm__("fflush");
[[noreturn]] void pond_last_call(int status) __asm__(POND_LAST_CALL);

[[noreturn]] static void pond_leave() {
#if POND_FLUSHES_STREAMS
  std::cout.flush();
  std::clog.flush();
#endif
  pond_fflush(nullptr);
  pond_last_call(0);
}
