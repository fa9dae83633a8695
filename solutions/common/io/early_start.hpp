// Including this makes main() run before any library is initialised, and ends the process as main() returns.
//
// So no global object is constructed or destroyed, iostreams do not work, and nothing flushes stdio. It takes
// effect only with Library Checker's flags: that judge times the whole process.
#pragma once

#include <unistd.h>

#if defined(EVAL) && defined(ONLINE_JUDGE) && !defined(__SANITIZE_ADDRESS__)
namespace io {

int main_by_another_name() asm("main");  // C++ forbids calling main

inline void run_main_and_exit() { _exit(main_by_another_name()); }

[[gnu::section(".preinit_array"), gnu::used]] static void (*const early_start)() = run_main_and_exit;

}  // namespace io
#endif
