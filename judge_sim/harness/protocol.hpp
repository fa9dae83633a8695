// What pond and the harness in a solution's process say to each other. The solution can overwrite all of it,
// so pond checks the answer itself and holds the reported time against the kernel's account.
//
//   harness                                pond
//   maps and touches memory
//   writes a byte to notify_fd, waits  ->  stops the process, fills in the inputs, evicts the caches
//   starts the clock                   <-  writes a byte to go_fd
//   static constructors, then the call
//   stops the clock, writes a byte     ->  stops the process, counts its pages, kills it, checks the output
//
// An ordinary process has only the last step: its inputs are ready, and its clock starts, before the exec.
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
  checked,       // for its verdict alone: nothing is prepared
  instrumented,  // under a sanitizer or valgrind, which manage memory and signals themselves
};

// Who answers a preloaded program's system calls.
enum class Calls : int32_t {
  native,    // Linux
  imitated,  // the harness, as JudgeDuck would; it notes the quirks that the program meets
};

// The ways in which JudgeDuck differs from Linux: a bit each.
enum Quirk : uint32_t {
  mapped_file = 1 << 0,
  small_mmap_pool = 1 << 1,
  no_wall_clock = 1 << 2,
  cpu_clock_origin = 1 << 3,
  no_signals = 1 << 4,
  missing_call = 1 << 5,
  missing_hint = 1 << 6,  // as missing_call, for one whose failure a program rarely notices
  system_call_instruction = 1 << 7,
};

constexpr uint64_t duck_mmap_pool = 10 << 20;

// int $0x81, which is as long as `syscall`, and raises SIGSEGV.
constexpr char marked_system_call[] = "\xCD\x81";

// JudgeDuck's record for direct I/O, whose address getauxval gives.
struct DirectIo {
  struct Stream {
    uint64_t address, capacity, size;
  };

  uint64_t version;
  uint64_t input_address, input_size;
  Stream output, errors;
  uint64_t driver_buffers[4];
  uint64_t ticks_per_second;
};

enum class Ending : int32_t { none, returned, exited, signalled };

// What a crash ran into, where the harness can tell.
enum class Boundary : int32_t { none, stack, mmap_pool };

enum class Role : int32_t { input, output, in_out, approximate };

// Pages that a run used, counted from the start of a region (static data, heap, stack), which moves each run.
struct Footprint {
  static constexpr uint32_t capacity = 1024;
  uint32_t uses_direct_io;
  uint32_t count;
  struct Range {
    uint32_t region, first, end;
  } ranges[capacity];
};

constexpr uint64_t guard_bytes = 1 << 20;  // of unmapped addresses on each side of an array
constexpr int most_arrays = 32;
constexpr int most_frames = 32;
constexpr uint32_t most_samples = 1 << 15;

// What the program was doing when the profiler's timer fell due.
struct Sample {
  enum class Place : uint8_t { user, page_fault, system_call };
  static constexpr int most_callers = 24;
  static constexpr int16_t unknown_call = -1;

  uint64_t counter;
  uint32_t ran_us;  // these two are since the sample before
  uint32_t page_faults;
  Place place;
  uint8_t caller_count;
  int16_t call;                    // a system call's number,
  int16_t descriptor;              // the descriptor that it may have been given, or -1,
  int64_t result;                  // and its result
  uint32_t callers[most_callers];  // possible return addresses, from the program's start, innermost first
};

struct Progress {
  int64_t wall_ns, cpu_ns, page_faults;
};

using FileName = char[200];  // the start of a path

struct Control {
  // From pond.
  Mode mode;
  Calls calls;
  bool flushes_caches;  // of its own pages, once they are touched
  bool waits_to_start;  // an ordinary process does so only for a profiler
  bool leaves_calls;    // an ordinary process installs no filter, and so does not report its exit
  bool opens_files;     // Landlock keeps an ordinary process to its own
  uint64_t memory_limit;
  uint64_t stack_limit;  // 0: none
  uint64_t output_limit;
  uint64_t sample_interval_us;

  int64_t start_ns;  // on the monotonic clock

  int64_t exec_cpu_ns;  // on the first thread's clock

  // From the harness.
  int64_t loaded_cpu_ns;  // on that clock, once an ordinary process's loader has finished
  Ending ending;
  int32_t code;  // the exit code, or the signal
  int64_t time_ns;
  int64_t set_up_cpu_ns;  // what the harness took of an ordinary process's time
  int64_t page_faults;
  bool slept;   // it gave up its core of its own accord
  bool raised;  // it sent itself a signal
  bool heap_exhausted;
  uint64_t refused_mmap_bytes;
  uint64_t heap_bytes;   // of addresses, written or not
  uint64_t stack_bytes;  // a survey's: how deep it went
  uint64_t early_bytes;  // of thread-local data, which the C library writes before the harness starts
  uint32_t quirks;
  int32_t missing_call;   // 1 + the number of the first system call that JudgeDuck lacks
  int32_t refused_call;   // 1 + the number of the first that the sandbox refused
  FileName refused_file;  // that this call was to open
  FileName missed_file;   // the first that it wanted to read, and may well do without
  bool opened_named_file;
  uint64_t fault_address;
  Boundary boundary;
  uint16_t trap_tag;  // the two bytes after a trap instruction
  uint32_t frame_count;
  uint64_t frames[most_frames];  // as the program's file has them, wherever it was loaded
  uint64_t array_addresses[most_arrays];
  uint32_t sample_count;
  DirectIo direct_io;  // its version is 0 unless the program asked for it

  Footprint footprint;  // written by a survey, read by later runs
  Progress last_progress;
  Sample samples[most_samples];

  // The harness keeps its working memory here, where it does not count as the solution's.
  unsigned char scratch[4096];
  alignas(64) char signal_stack[1 << 16];
};

}  // namespace pond::protocol
