// What two ponds say to each other, over the stdin and stdout of `ssh HOST pond worker`. After the greeting,
// each message is one line of JSON.
//
//   there   pond worker FORMAT BATCH_SIZE      after whatever the login shell prints
//   here    {"packed": ...}                        a job, with a digest in place of each file
//   there   {"wanted": [DIGEST, ...]}          the files that it lacks
//   here    {"bytes": N}, and then N bytes     for each of those
//   there   {"case": ...}                      for each case that is judged
//   there   {"result": ...}, or {"error": TEXT, "bad_input": true or false}
//
// Then comes the next job. The end of the worker's input stops it as Ctrl-C would, even in the middle of a
// job, so nothing goes on running when the connection drops.
#pragma once

#include <chrono>
#include <exception>
#include <optional>
#include <string>
#include <string_view>

#include "support/json.hpp"

namespace pond {

constexpr std::string_view worker_greeting = "pond worker ";

// The other side has gone, or has been silent for too long.
struct Hangup : std::exception {
  const char* what() const noexcept override { return "the connection ended"; }
};

// It does not own the descriptors. Ctrl-C interrupts every method.
class Channel {
 public:
  Channel(int in, int out) : in_(in), out_(out) {}

  void write(std::string_view bytes) const;
  void send(const Json& message) const { write(message.dump(-1) + "\n"); }

  std::string read_line();
  std::string read_bytes(size_t count);
  Json receive();

  // From now on, reading hangs up after this long; with none, it waits for ever.
  void set_patience(std::optional<std::chrono::seconds> patience);

 private:
  void read_more();

  int in_;
  int out_;
  std::string buffer_;
  std::chrono::steady_clock::time_point deadline_ = std::chrono::steady_clock::time_point::max();
};

}  // namespace pond
