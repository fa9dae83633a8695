#include "support/text.hpp"
#include "tests/helpers/adding.hpp"

namespace pond::test {

TEST_CASE(
    "climb runs a real editor with the brief and its arguments, stops one that hangs, and prints a line a "
    "turn") {
  const Adding adding;
  const auto sleeping = [](int milliseconds) {
    return "#include <unistd.h>\n" + Adding::program(fmt::format("usleep({} * 1000);", milliseconds));
  };
  adding.write("main.cpp", sleeping(12));
  adding.write("next.cpp", sleeping(0));
  fs::permissions(adding.write("edit.sh", R"(#!/bin/sh
grep -q '^## Your turn' || exit 1
test -e next.cpp || { echo half >main.cpp; sleep 100; }
mv next.cpp "$1"
printf 'thinking\r\n%s\r\n\r\n' "$2"
)"),
                  fs::perms::owner_all);
  const Reply reply = adding.pond({"climb", "main.cpp", "-p", "add", "--editor", "edit.sh", "--turns", "2",
                                   "--editor-timeout", "1s", "--json", "--", "main.cpp", "--sleep $less"});
  REQUIRE_MESSAGE(reply.code == 0, reply.err);
  const auto lines = lines_of(reply.out);
  REQUIRE(lines.size() == 2);
  const Json gain = Json::parse(lines[0])->strict(), hang = Json::parse(lines[1])->strict();
  CHECK(gain["decision"].text() == "better");
  CHECK(gain["message"].text() == "--sleep $less");
  CHECK(gain["ratio"].number() < 1);
  CHECK(hang["decision"].text() == "editor_failed");
  CHECK(hang["end"].text() == "turns");
  CHECK(read_file(adding / "main.cpp") == sleeping(0));

  CHECK(adding.pond_json({"brief", "main.cpp"})["gains"].items().at(0)["message"].text() == "--sleep $less");
  CHECK(adding.pond_json({"checkout", "@1"})["files"].items().at(0).text() == "main.cpp");
  CHECK(adding.pond({"show", "@1", "--source"}).out == read_file(adding / "main.cpp"));
  CHECK(adding.pond({"climb", "main.cpp", "--editor", "no-such-editor"}).code == 2);
}

}  // namespace pond::test
