#include "support/standard_input.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"

namespace pond {

std::string read_standard_input(std::string_view what, size_t limit) {
  if (isatty(STDIN_FILENO)) log::info("reading {} from the terminal; end it with Ctrl-D", what);
  constexpr size_t stream_limit = size_t{256} << 20;
  struct stat status{};
  const bool is_file = fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode);
  const bool file_has_more_room = !is_file && limit > stream_limit;
  const size_t most = file_has_more_room ? stream_limit : limit;
  const auto require_room_for = [&](size_t size) {
    if (size > most)
      throw InputError("{} on stdin is larger than the limit of {} MB{}", what, most >> 20,
                       file_has_more_room ? fmt::format("; a file may have {} MB", limit >> 20) : "");
  };
  const size_t expected = is_file ? status.st_size : most;
  require_room_for(expected);
  std::string bytes;
  bytes.reserve(expected);  // growing by steps would copy it, and only the pages that are written count
  char block[1 << 16];
  while (const ssize_t count = read(STDIN_FILENO, block, sizeof block)) {
    throw_if_interrupted();
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw InputError("cannot read {} from stdin: {}", what, std::strerror(errno));
    require_room_for(bytes.size() + count);
    bytes.append(block, count);
  }
  return bytes;
}

}  // namespace pond
