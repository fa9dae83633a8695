#include "support/process.hpp"

#include <thread>

#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"
#include "tests/helpers/playground.hpp"

namespace pond {

TEST_CASE("arguments reach a subprocess as they are") {
  CHECK(run_process({{"printf", "%s|", "$HOME", "a b", "; x"}}).out == "$HOME|a b|; x|");
  CHECK(run_process({{"cat"}}, {.input = std::string(1 << 20, 'x'), .keep = 10}).out == "xxxxxxxxxx");
  CHECK(run_process({{"false"}}).failure() == "exit code 1");
}

TEST_CASE("a subprocess that hangs is killed, and one that cannot start is an error") {
  CHECK(run_process({{"sleep", "100"}}, {.timeout = std::chrono::milliseconds(1)}).timed_out);
  CHECK_THROWS_AS(run_process({{"no-such-program"}}), ToolError);
  CHECK_THROWS_WITH(run_process({{"/dev/null"}}), "cannot run /dev/null: Permission denied");
}

TEST_CASE("an interrupt ends a write that cannot finish") {
  const Pipe pipe;
  const Cancellation interrupt;
  const std::jthread user([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      interrupt.request();
      std::this_thread::yield();
    }
  });
  CHECK_THROWS_AS(pipe.write_end.write_all(std::string(1 << 20, 'x'), "to a full pipe"), Interrupted);
}

TEST_CASE("a subprocess's text cannot drive the terminal") {
  CHECK(printable("a\x1b[2J\xC2\x9B"
                  "b\r\n中\r") == "a?[2J?b\n中?");
  // GBK, an overlong escape, a surrogate, and a character that is cut short
  CHECK(printable("\xD6\xD0 \xC0\x9B \xED\xA0\x80 😀 \xE4\xB8") == "?? ?? ??? 😀 ??");
  CHECK(shortened("中文", 4) == "中...");
}

}  // namespace pond
