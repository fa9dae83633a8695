// What a function problem's driver is written with; docs/reference/problems.md has an example. A driver is a
// struct whose members are the function's arguments, with three methods, all defined inside the struct:
//
//   void generate(pond::Random&)   fills the inputs
//   void call()                    calls the solution; this alone is timed
//   void reference()               computes the right outputs
//
// It is compiled twice. A solution's process gets only call(), and so holds neither the reference nor its
// result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

#include "../protocol.hpp"
#include "random.hpp"

// Goes before the declaration of each function that a solution defines.
#ifdef POND_SOLUTION_IN_C
#define POND_SOLUTION extern "C"
#elif defined(POND_PROBE)
#define POND_SOLUTION __attribute__((noipa))  // as if it were compiled apart
#else
#define POND_SOLUTION
#endif

namespace pond {

// A value from the case's `params` in problem.toml. Without a fallback, a missing one is an error.
int param(const char* name, const char* fallback = nullptr);
std::int64_t long_param(const char* name, const char* fallback = nullptr);
double real_param(const char* name, const char* fallback = nullptr);
const char* text_param(const char* name, const char* fallback = nullptr);

// Starts an array this many bytes past a page boundary, where it would start otherwise.
struct Misaligned {
  size_t bytes = 0;
};

namespace detail {

struct Declaration {
  const char* name;
  protocol::Role role;
  char kind;  // 'f'loating, 's'igned or 'u'nsigned
  size_t element_size;
  size_t count;
  size_t misalignment;
  double tolerance;  // negative: problem.toml gives it
};

void* place(const Declaration& declared);
double* expected_values(const void* array);

// POND_DRIVER defines those that its build needs.
void construct();
void generate(Random& random);
void call();
void reference();

template <class T, protocol::Role role>
class Array {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "an array holds integers, floats or doubles");

 public:
  Array(const char* name, size_t count, Misaligned start = {}) : Array(name, count, -1, start) {}
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;

  operator T*() const { return data_; }
  T* data() const { return data_; }
  size_t size() const { return size_; }
  T* begin() const { return data_; }
  T* end() const { return data_ + size_; }

 protected:
  Array(const char* name, size_t count, double tolerance, Misaligned start)
      : data_(static_cast<T*>(place({name, role, kind(), sizeof(T), count, start.bytes, tolerance}))),
        size_(count) {}

 private:
  static constexpr char kind() {
    if (std::is_floating_point_v<T>) return 'f';
    return std::is_signed_v<T> ? 's' : 'u';
  }

  T* data_;
  size_t size_;
};

}  // namespace detail

// Filled by generate(). A solution may change it, but gains nothing by that.
template <class T>
using Input = detail::Array<T, protocol::Role::input>;

// Starts as zeros, and must end up bit for bit as reference() leaves it.
template <class T>
using Output = detail::Array<T, protocol::Role::output>;

// Filled by generate(), and then checked as an Output is.
template <class T>
using InOut = detail::Array<T, protocol::Role::in_out>;

// Starts as zeros, and must end up within an absolute tolerance of what reference() writes to expected().
// A tolerance in problem.toml or on the command line overrides the one given here.
template <class T>
class Approximate : public detail::Array<T, protocol::Role::approximate> {
  static_assert(std::is_floating_point_v<T>, "only floats and doubles are approximate");

 public:
  Approximate(const char* name, size_t count, double tolerance = -1, Misaligned start = {})
      : detail::Array<T, protocol::Role::approximate>(name, count, tolerance, start) {}

  double* expected() const { return detail::expected_values(this->data()); }
};

}  // namespace pond

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#ifdef POND_ORACLE
#define POND_DRIVER_STEPS                                                              \
  void pond::detail::generate(pond::Random& random) { pond_driver->generate(random); } \
  void pond::detail::reference() { pond_driver->reference(); }
#elif defined(POND_PROBE)
#define POND_DRIVER_STEPS                                                              \
  void pond::detail::generate(pond::Random& random) { pond_driver->generate(random); } \
  void pond::detail::call() { pond_driver->call(); }
#else
#define POND_DRIVER_STEPS \
  void pond::detail::call() { pond_driver->call(); }
#endif

// Ends a driver's file. The driver is not on the heap, since a solution may replace operator new.
#define POND_DRIVER(Type)                                                        \
  namespace {                                                                    \
  alignas(Type) char pond_driver_place[sizeof(Type)];                            \
  Type* pond_driver;                                                             \
  }                                                                              \
  void pond::detail::construct() { pond_driver = new (pond_driver_place) Type; } \
  POND_DRIVER_STEPS
// NOLINTEND(bugprone-macro-parentheses)
