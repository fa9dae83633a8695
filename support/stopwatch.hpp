#pragma once

#include <chrono>
#include <cstdint>

namespace pond {

class Stopwatch {
 public:
  int64_t elapsed_ns() const {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace pond
