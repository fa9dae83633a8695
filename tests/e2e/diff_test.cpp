#include "tests/helpers/judging.hpp"

namespace pond::test {

TEST_CASE("with a problem, diff says whether the machine code is the same, constants included") {
  const Arena arena;
  const auto kernel = [](const std::string& name, const char* last) {
    return Arena::twice("b[0] = " + name + "[n & 3];", "const int " + name + "[] = {0, 1, 2, " + last + "};");
  };
  arena.write("a.cpp", kernel("table", "3"));
  arena.write("renamed.cpp", "// another name\n" + kernel("lookup", "3"));
  arena.write("changed.cpp", kernel("table", "4"));
  const Reply renamed = arena.pond({"diff", "a.cpp", "renamed.cpp", "-p", "twice", "--json"});
  CHECK(renamed.code == 0);
  CHECK(renamed.json()["code_hunks"].integer() == 0);
  CHECK(renamed.json()["renames"].dump(-1) == R"([{"from":"table","to":"lookup","count":2}])");
  CHECK(renamed.json()["same_machine_code"].boolean() == true);
  const Reply changed = arena.pond({"diff", "a.cpp", "changed.cpp", "-p", "twice", "--json"});
  CHECK(changed.code == 1);
  CHECK(changed.json()["same_machine_code"].boolean() == false);
  CHECK(arena.pond_json({"diff", "a.cpp", "changed.cpp"})["same_machine_code"].is_null());
}

TEST_CASE("diff lists changed knobs, and points into the user's files") {
  const Playground playground;
  playground.write("tile.hpp", "#pragma once\n\nnamespace knob {\nconstexpr int rows = 4;\n}\n");
  playground.write("k.cpp", "#include \"tile.hpp\"\n");
  const Reply reply = playground.pond({"diff", "k.cpp", "k.cpp:rows=6"});
  CHECK_CONTAINS(reply.out, "rows: 4 -> 6");
  CHECK_CONTAINS(reply.out, "@@ tile.hpp:4 -> tile.hpp:4");
}

}  // namespace pond::test
