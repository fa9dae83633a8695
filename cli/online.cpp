#include "cli/online.hpp"

#include <termios.h>
#include <unistd.h>

#include "model/notation.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

class EchoOff {
 public:
  EchoOff() : terminal_(tcgetattr(STDIN_FILENO, &saved_) == 0) {
    termios quiet = saved_;
    quiet.c_lflag = (quiet.c_lflag & ~ECHO) | ECHONL;
    if (terminal_ && tcsetattr(STDIN_FILENO, TCSANOW, &quiet) != 0)
      throw_errno("turn off the terminal's echo");
  }
  EchoOff(const EchoOff&) = delete;
  EchoOff& operator=(const EchoOff&) = delete;
  ~EchoOff() {
    if (terminal_) tcsetattr(STDIN_FILENO, TCSANOW, &saved_);
  }

 private:
  termios saved_{};
  bool terminal_;
};

}  // namespace

void SiteOptions::declare(Options& options) {
  options.text("--site", "URL", site, "The online judge, in place of the profile's");
  options.time("--timeout", timeout_ns, "For each request (30s by default)");
  options.time("--pause", pause_ns, "Between requests (250ms by default; less only on loopback)");
}

remote::OnlineJudge judge_at(const Profile& profile, const SiteOptions& options) {
  const std::string& url = options.site.empty() ? profile.site.url : options.site;
  if (url.empty())
    throw InputError("the profile '{}' has no online judge; name one with --site or --profile", profile.name);
  const std::string site = remote::canonical_site(url);
  remote::Pace pace;
  if (options.pause_ns && *options.pause_ns < pace.pause.count() && !remote::is_loopback(site))
    throw InputError("--pause must be at least {} for a site that others use too",
                     format_time(pace.pause.count()));
  if (options.timeout_ns) pace.timeout = std::chrono::nanoseconds(*options.timeout_ns);
  if (options.pause_ns) pace.pause = std::chrono::nanoseconds(*options.pause_ns);
  return {site, pace};
}

std::optional<std::string> ask(std::string_view prompt) {
  constexpr size_t longest_line = 16384;
  if (isatty(STDIN_FILENO)) fmt::print(stderr, "{}", printable(prompt));
  std::string line;
  // Byte by byte, since Ctrl-C must end the wait and the next line is another question's.
  for (char c = 0; c != '\n';) {
    throw_if_interrupted();
    const ssize_t count = read(STDIN_FILENO, &c, 1);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) break;
    line += c;
    if (line.size() > longest_line)
      throw InputError("a line of standard input is longer than {} bytes", longest_line);
  }
  const auto lines = lines_of(without_bom(line));
  return lines.empty() ? std::nullopt : std::optional<std::string>(lines[0]);
}

std::optional<std::string> ask_secret(std::string_view prompt) {
  const EchoOff echo_off;
  return ask(prompt);
}

}  // namespace pond
