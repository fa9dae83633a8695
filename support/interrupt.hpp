// Ctrl-C as an exception, so that destructors kill children and remove temporary files.
#pragma once

#include <chrono>
#include <exception>

namespace pond {

struct Interrupted : std::exception {
  const char* what() const noexcept override { return "interrupted"; }
};

// After this, SIGINT, SIGTERM and SIGHUP only raise a flag. The same signal again ends the process.
void catch_interrupts();

// Whatever waits or loops for long calls this.
void throw_if_interrupted();

void sleep_for(std::chrono::nanoseconds duration);

}  // namespace pond
