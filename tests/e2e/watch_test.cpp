#include <poll.h>
#include <unistd.h>

#include <csignal>

#include "support/fd.hpp"
#include "tests/helpers/adding.hpp"

namespace pond::test {
namespace {

class Watching {
 public:
  Watching(const Playground& playground, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {pond_binary(), "watch", "--runs", "1", "--json"});
    Launch launch = playground.launch(arguments);
    launch.descriptors = {-1, lines_.write_end.get(), -1};
    child_.emplace(launch);
    lines_.write_end = Fd();
  }

  Json next() const {
    constexpr int patience_ms = 200'000;
    std::string line;
    pollfd readable{lines_.read_end.get(), POLLIN, 0};
    for (char c = 0; c != '\n'; line += c)
      REQUIRE((poll(&readable, 1, patience_ms) == 1 && read(readable.fd, &c, 1) == 1));
    return Json::parse(line).value().strict();
  }

  void interrupt() const { kill(child_->pid(), SIGINT); }

 private:
  Pipe lines_;
  std::optional<Child> child_;
};

TEST_CASE("watch judges at each save of the source or a header, and outlives a broken one") {
  const Adding adding;
  adding.write("lib/step.h", "#define STEP\n");
  adding.write("a.cpp", "#include \"lib/step.h\"\n" + Adding::program("STEP"));
  const Watching watching(adding, {"a.cpp", "-p", "add"});
  CHECK(watching.next()["verdict"].text() == "Accepted");

  fs::rename(adding.write("lib/step.h~", "#define STEP ++a;\n"), adding / "lib/step.h");
  CHECK(watching.next()["verdict"].text() == "Wrong Answer");

  adding.write("a.cpp", "#include \"new.h\"\n" + Adding::program(""));
  CHECK_CONTAINS(*watching.next()["error"].text(), "new.h");
  adding.write("new.h", "");
  CHECK(watching.next()["verdict"].text() == "Accepted");
}

TEST_CASE("watch sees a header appear in a new folder, that folder replaced, and a test saved") {
  const Adding adding;
  adding.write("a.cpp", "#include \"lib/step.h\"\n" + Adding::program("STEP"));
  const Watching watching(adding, {"a.cpp", "-p", "add"});
  const auto next_verdict = [&] {
    for (Json turn = watching.next();;
         turn = watching.next())  // a turn may fall between two steps of an edit
      if (turn.has("verdict")) return *turn["verdict"].text();
  };
  CHECK_CONTAINS(*watching.next()["error"].text(), "lib/step.h");
  adding.write("lib/step.h", "#define STEP\n");
  CHECK(next_verdict() == "Accepted");

  fs::remove_all(adding / "lib");
  CHECK_CONTAINS(*watching.next()["error"].text(), "lib/step.h");
  adding.write("lib/step.h", "#define STEP ++a;\n");
  CHECK(next_verdict() == "Wrong Answer");
  adding.write("add/1.out", "4\n");
  CHECK(next_verdict() == "Accepted");
}

TEST_CASE("watch cancels a run that a newer save has outdated") {
  const Adding adding;
  adding.write("a.cpp", Adding::program("++a;"));
  const Watching watching(adding, {"a.cpp", "-p", "add", "--time-limit", "10min"});
  CHECK(watching.next()["verdict"].text() == "Wrong Answer");
  adding.write("a.cpp", Adding::program("for (volatile int v = 1; v;) {}"));
  sleep(2);  // any moment of its compilation or its run will do
  adding.write("a.cpp", Adding::program(""));
  CHECK(watching.next()["verdict"].text() == "Accepted");
}

TEST_CASE("the error that ends watch takes one line, as its other objects do") {
  const Adding adding;
  adding.write("a.cpp", Adding::program(""));
  const Watching watching(adding, {"a.cpp", "-p", "add"});
  CHECK(watching.next()["verdict"].text() == "Accepted");
  watching.interrupt();
  CHECK(watching.next()["exit_code"].integer() == 130);
}

}  // namespace
}  // namespace pond::test
