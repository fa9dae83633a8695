// A case's parameters, as a driver reads them.
#pragma once

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "pond/driver.hpp"

namespace pond::harness {

inline const char* const* parameters;  // NAME=VALUE, up to a null pointer

[[noreturn]] inline void fail(const char* what, const char* name) {
  std::fprintf(stderr, "%s '%s'\n", what, name);
  _exit(3);
}

}  // namespace pond::harness

// NOLINTBEGIN(misc-definitions-in-headers): one file of each program includes this
const char* pond::text_param(const char* name, const char* fallback) {
  const size_t length = std::strlen(name);
  for (const char* const* item = harness::parameters; *item; ++item)
    if (std::strncmp(*item, name, length) == 0 && (*item)[length] == '=') return *item + length + 1;
  if (!fallback) harness::fail("the case in problem.toml has no parameter", name);
  return fallback;
}

double pond::real_param(const char* name, const char* fallback) {
  const char* text = text_param(name, fallback);
  if (std::strcmp(text, "true") == 0 || std::strcmp(text, "false") == 0) return *text == 't';
  char* end = nullptr;
  const double value = std::strtod(text, &end);
  if (end == text || *end) harness::fail("a number is needed for the parameter", name);
  return value;
}

int pond::param(const char* name, const char* fallback) {
  const double value = real_param(name, fallback);
  if (!(__builtin_fabs(value) < 0x1p31) || value != static_cast<int>(value))
    harness::fail("an int is needed for the parameter", name);
  return static_cast<int>(value);
}
// NOLINTEND(misc-definitions-in-headers)
