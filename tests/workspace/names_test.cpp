// A name means one thing.
#include "history/problem_key.hpp"
#include "tests/helpers/packages.hpp"

namespace pond::test {

TEST_CASE("an id that two listed problems have is refused, and their paths tell them apart") {
  const Playground playground;
  playground.write("pond.toml", "problems = ['contests', 'contests/2024']");
  for (const fs::path folder : {"2023/a", "2024/a", "2024/b", "2024/B", "c", "2024/day1/C", "2024/d"})
    playground.write("contests" / folder / "problem.toml", "");
  const Workspace workspace(playground.path());
  const std::string error = error_of([&] { workspace.find_problem("a"); });
  CHECK_CONTAINS(error, "contests/2023/a");
  CHECK_CONTAINS(error, "contests/2024/a");
  CHECK_CONTAINS(error_of([&] { workspace.find_problem("c"); }), "day1/C");
  CHECK(workspace.find_problem("B").id == "B");
  CHECK(workspace.find_problem("d").id == "d");
  CHECK(workspace.place_of(workspace.find_problem(playground / "contests/2023/a")) == "contests/2023/a");
}

TEST_CASE("a folder of tests does not silently lose to a bundled problem of its name") {
  const Playground playground;
  playground.write("1001/main.cpp", "int main() {}\n");
  const auto folder_of = [&](const char* name) {
    return *playground.pond_json({"problems", name})["folder"].text();
  };
  const std::string bundled = folder_of("1001");
  CHECK(bundled != playground / "1001");

  write_files(playground, "1001", {{"1.in", ""}, {"1.out", ""}});
  for (const char* command : {"problems", "best", "gen"}) {
    const Reply reply = playground.pond({command, "1001"});
    CHECK(reply.code == 2);
    CHECK_CONTAINS(reply.err, "./1001\n  " + bundled);
  }
  CHECK(folder_of("./1001") == playground / "1001");
  CHECK(playground.pond({"problems"}).code == 0);
  CHECK(ProblemKey{"1001", ""}.location(Workspace(playground.path())) == bundled);
}

TEST_CASE("an archive with two entries of one name is refused") {
  const Playground playground;
  const Workspace workspace(playground.path());
  for (const char* twin : {"p/1.out", "p/./1.out", "p//1.out"}) {
    write_zip(playground / "p.zip", {{"p/1.in", "1"}, {"p/1.out", "1"}, {twin, "2"}});
    CHECK_CONTAINS(error_of([&] { workspace.find_problem(playground / "p.zip"); }),
                   "two entries named p/1.out");
  }
}

}  // namespace pond::test
