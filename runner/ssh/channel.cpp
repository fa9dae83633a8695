#include "runner/ssh/channel.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <utility>

#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

// While one lives, writing to a broken pipe fails, and does not end the process.
class WithoutSigpipe {
 public:
  WithoutSigpipe() {
    sigemptyset(&sigpipe_);
    sigaddset(&sigpipe_, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &sigpipe_, &before_);
  }
  WithoutSigpipe(const WithoutSigpipe&) = delete;
  WithoutSigpipe& operator=(const WithoutSigpipe&) = delete;

  ~WithoutSigpipe() {
    const timespec no_wait{};
    sigtimedwait(&sigpipe_, nullptr, &no_wait);
    pthread_sigmask(SIG_SETMASK, &before_, nullptr);
  }

 private:
  sigset_t sigpipe_{};
  sigset_t before_{};
};

}  // namespace

void Channel::write(std::string_view bytes) const {
  const WithoutSigpipe guard;
  while (!bytes.empty()) {
    throw_if_interrupted();
    const ssize_t written = ::write(out_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) throw Hangup();
    if (written > 0) bytes.remove_prefix(written);
  }
}

void Channel::read_more() {
  constexpr int pause_ms = 200;
  pollfd input{in_, POLLIN, 0};
  do {
    throw_if_interrupted();
    if (std::chrono::steady_clock::now() > deadline_) throw Hangup();
  } while (poll(&input, 1, pause_ms) <= 0);
  char block[1 << 16];
  const ssize_t count = TEMP_FAILURE_RETRY(read(in_, block, sizeof block));
  if (count <= 0) throw Hangup();
  buffer_.append(block, count);
}

std::string Channel::read_line() {
  for (size_t searched = 0; buffer_.find('\n', searched) == std::string::npos; read_more())
    searched = buffer_.size();
  std::string line = read_bytes(buffer_.find('\n') + 1);
  line.pop_back();
  return line;
}

std::string Channel::read_bytes(size_t count) {
  buffer_.reserve(count);
  while (buffer_.size() < count) read_more();
  std::string bytes = std::exchange(buffer_, buffer_.substr(count));
  bytes.resize(count);
  return bytes;
}

Json Channel::receive() {
  const std::string line = read_line();
  const auto message = Json::parse(line);
  if (!message)
    throw ToolError("something other than pond wrote to the connection: {}", shortened(line, 200));
  return *message;
}

void Channel::set_patience(std::optional<std::chrono::seconds> patience) {
  using Clock = std::chrono::steady_clock;
  deadline_ = patience ? Clock::now() + *patience : Clock::time_point::max();
}

}  // namespace pond
