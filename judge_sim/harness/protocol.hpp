// What pond and the harness in a solution's process say to each other. The solution can overwrite all of it,
// so pond checks the answer itself and holds the reported time against the kernel's account.
//
//   harness                                pond
//   maps and touches memory
//   writes a byte to notify_fd, waits  ->  stops the process, fills in the inputs, evicts the caches
//   starts the clock                   <-  writes a byte to go_fd
//   static constructors, then the call
//   stops the clock, writes a byte     ->  stops the process, counts its pages, kills it, checks the output
#pragma once

#include <cstdint>

namespace pond::protocol {

enum Descriptor { control_fd = 3, notify_fd, go_fd, arrays_fd };

// The oracle is the driver built with its reference in place of a solution.
enum OracleDescriptor { oracle_arrays_fd = 3, oracle_expected_fd };

enum class Mode : int32_t {
  survey,        // untimed: its written pages are counted, and it records its footprint
  timed,         // touches the footprint first, and so takes no page faults
  sampled,       // as timed, and records where the program counter is
  instrumented,  // under a sanitizer or valgrind, which manage memory and signals themselves
};

enum class Ending : int32_t { none, returned, exited, signalled };

enum class Role : int32_t { input, output, in_out, approximate };

// Pages that a run used, counted from the start of a region (static data, heap, stack), which moves each run.
struct Footprint {
  static constexpr uint32_t capacity = 1024;
  uint32_t count;
  struct Range {
    uint32_t region, first, end;
  } ranges[capacity];
};

constexpr uint64_t guard_bytes = 1 << 20;  // of unmapped addresses on each side of an array
constexpr int most_arrays = 32;
constexpr int most_frames = 32;
constexpr uint32_t most_samples = 1 << 16;

struct Control {
  // From pond.
  Mode mode;
  uint64_t memory_limit;
  uint64_t output_limit;
  uint64_t sample_interval_us;

  // From the harness.
  Ending ending;
  int32_t code;  // the exit code, or the signal
  int64_t time_ns;
  int64_t page_faults;
  uint64_t fault_address;
  uint64_t stack_pointer;  // at the fault
  uint64_t stack_bottom;
  uint64_t mapped_bytes;  // asked of mmap
  int32_t heap_exhausted;
  int32_t refused_call;  // 1 + the number of the first system call that was refused
  uint16_t trap_tag;     // the two bytes after a trap instruction
  uint32_t frame_count;
  uint64_t frames[most_frames];
  uint64_t array_addresses[most_arrays];
  uint32_t sample_count;

  Footprint footprint;  // written by a survey, read by later runs
  uint32_t samples[most_samples];

  // The harness keeps its working memory here, where it does not count as the solution's.
  unsigned char scratch[4096];
  alignas(64) char signal_stack[1 << 16];
};

}  // namespace pond::protocol
