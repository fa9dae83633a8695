#include "tests/helpers/adding.hpp"

namespace pond::test {
namespace {

// Sleeping takes the same time on a busy machine.
std::string adding_after_sleep(int milliseconds, std::string_view step = "") {
  return "#include <unistd.h>\n" + Adding::program(fmt::format("usleep({} * 1000); {}", milliseconds, step));
}

TEST_CASE("try decides, records the decision, and moves @best only to a winner") {
  const Adding adding;
  adding.write("pond.toml", "profile = \"local\"\n");
  const auto attempt = [&](const std::string& code, const std::string& decision,
                           std::vector<std::string> more = {}) {
    adding.write("a.cpp", code);
    more.insert(more.begin(), {"try", "a.cpp", "--runs", "1", "--as-linked", "--json"});
    const Reply reply = adding.pond(more);
    CHECK(reply.json()["decision"].text() == decision);
    CHECK(reply.code == (decision == "first" || decision == "better" ? 0 : 1));
    return reply.json();
  };
  const auto best = [&] { return adding.pond_json({"show", "@best"})["id"].integer(); };

  CHECK(attempt(adding_after_sleep(60), "first", {"-p", "add"})["against"].is_null());
  CHECK(attempt("// a comment\n" + adding_after_sleep(60), "same_code")["ratio"].is_null());
  CHECK(best() == 1);

  const Json better = attempt(adding_after_sleep(0), "better");
  CHECK(better["against"].integer() == 1);
  CHECK(better["high"].number() < 1);
  CHECK(best() == better["node"].integer());

  const Json worse = attempt(adding_after_sleep(70), "worse", {"-m", "sleep on it"});
  CHECK(worse["low"].number() > 1);
  const std::string shown = adding.pond({"show", fmt::format("@{}", *worse["node"].integer())}).out;
  CHECK_CONTAINS(shown, "sleep on it");
  CHECK_CONTAINS(shown, *worse["dead_end"].text());

  CHECK_CONTAINS(*attempt(adding_after_sleep(0, "++a;"), "failed")["dead_end"].text(), "Wrong Answer");
  CHECK(best() == better["node"].integer());
}

TEST_CASE("@best is built in its setting's language, and lends its problem's profile to a new file") {
  const Adding adding;
  adding.write("add/problem.toml", "profile = \"yosupo\"\n");
  REQUIRE(judge_with(adding, {"right.cpp", "-p", "add", "--profile", "local"}).verdict == "Accepted");
  CHECK(adding.pond_json({"try", "right.cpp", "--runs", "1"})["decision"].text() == "first");
  CHECK(adding.pond_json({"try", "right.cpp", "--runs", "1"})["decision"].text() == "same_code");
  adding.write("new.cpp", "// New.\n" + Adding::program(""));
  CHECK(adding.pond_json({"diff", "@best", "new.cpp"})["same_machine_code"].boolean() == true);
}

TEST_CASE("tune --save never writes into a package") {
  const Adding adding;
  adding.write("package/problem.yaml", "name: Add\n");
  adding.write("package/data/secret/1.in", "1 2\n");
  adding.write("package/data/secret/1.ans", "3\n");
  adding.write("k.cpp", "namespace knob { constexpr int k = 0; }\n" + Adding::program(""));
  const Reply reply = adding.pond({"tune", "k.cpp", "-p", "package", "-D", "k=0,1", "--save", "quick"});
  CHECK(reply.code == 2);
  CHECK_CONTAINS(reply.err, "never written to");
}

TEST_CASE("try needs a rival by name where its runs would not rank") {
  const Adding adding;
  const Reply reply = adding.pond({"try", "right.cpp", "-p", "add", "--time-limit", "1s"});
  CHECK(reply.code == 2);
  CHECK_CONTAINS(reply.err, "--against");
}

}  // namespace
}  // namespace pond::test
