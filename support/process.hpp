// Subprocesses, from an argument list and never through a shell. Each leads a process group of its own,
// which is killed when its owner goes, or when pond dies.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/fd.hpp"
#include "support/warden.hpp"

namespace pond {

struct Launch {
  std::vector<std::string> arguments;  // the first is the program: a path, or a name on PATH
  std::filesystem::path folder{};      // empty: the current one
  std::optional<std::vector<std::string>> environment{};  // NAME=value; unset: ours

  // descriptors[i] becomes the child's descriptor i, and -1 stands for /dev/null. It inherits no other.
  std::vector<int> descriptors{};

  // Runs in the child just before exec, in pond's own memory, while the calling thread waits. It must not
  // throw. It gets the pointer that exec will get as its path, and returns false, with errno set, to abandon
  // the launch.
  std::function<bool(const char* program)> prepare{};

  WhileSuspended while_suspended = WhileSuspended::runs;
};

struct ExitStatus {
  int code = 0;
  int signal = 0;  // the signal that ended the process, or 0

  bool ok() const { return code == 0 && signal == 0; }
  std::string describe() const;  // "exit code 3", "SIGSEGV (Segmentation fault)"
};

class Child {
 public:
  explicit Child(const Launch& launch);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  pid_t pid() const { return pid_; }

  // Kills what is left of the group and collects the status. A child that has ended keeps its own.
  ExitStatus finish();
  bool has_ended() const;

  // After finish(): the most memory that it, or any process that it waited for, has held. The kernel starts
  // this figure from pond's own peak, so it is 0 unless it is above that.
  int64_t peak_bytes() const { return peak_bytes_; }

 private:
  Ward ward_;
  pid_t pid_ = -1;
  std::optional<ExitStatus> status_;
  int64_t peak_bytes_ = 0;
};

struct ProcessResult {
  ExitStatus status;
  bool timed_out = false;
  std::string out;
  std::string err;
  int64_t peak_bytes = 0;  // as Child has it

  bool ok() const { return status.ok() && !timed_out; }
  std::string failure() const;  // why it is not ok, with what it wrote to stderr
};

struct RunOptions {
  std::string input{};
  std::chrono::nanoseconds timeout = std::chrono::minutes(10);
  size_t keep = size_t{64} << 20;  // bytes of each stream; the rest is read and dropped
};

// Runs to the end. It sets descriptors 0 to 2; those of `launch` follow from 3.
ProcessResult run_process(Launch launch, const RunOptions& options = {});

// The first executable of that name on PATH.
std::optional<std::filesystem::path> find_program(const std::string& name);

}  // namespace pond
