#include "workflow/history/checkout.hpp"

#include "tests/helpers/fake_work.hpp"
#include "workflow/build/diff.hpp"

namespace pond::test {
namespace {

// @1 and @2, of src/main.cpp with a header of the user's; @2 also has one of pond's.
struct TwoVersions : FakeWork {
  TwoVersions() {
    write("lib/time.hpp", first_header);
    attempt(write("src/main.cpp", first_entry));
    write("lib/time.hpp", fake_source({2000}));
    attempt(write("src/main.cpp", first_entry + "#include \"common/stream.hpp\"\n"));
  }

  std::string first_entry = "\xEF\xBB\xBF// \xD6\xD0\xCE\xC4\r\n#include \"../lib/time.hpp\"\r\n";
  std::string first_header = fake_source({1000});
};

}  // namespace

TEST_CASE("checkout puts back the user's files byte for byte, and the next try descends from them") {
  TwoVersions work;
  work.judge(work.file("bundle", resolve_source(work.workspace, "@1", {}).text));
  const CheckedOut result = check_out(work.workspace, {"@1"});
  CHECK(result.files == std::vector{work / "src/main.cpp", work / "lib/time.hpp"});
  CHECK(read_file(work / "src/main.cpp") == work.first_entry);
  CHECK(read_file(work / "lib/time.hpp") == work.first_header);
  work.write("lib/time.hpp", fake_source({500}));
  work.attempt(work / "src/main.cpp");
  CHECK(work.column("SELECT parent FROM edges WHERE child = 3") == "1");

  CHECK(check_out(work.workspace, {"@2", {}, work / "copy"}).files ==
        std::vector{work / "copy/src/main.cpp", work / "copy/lib/time.hpp"});
  CHECK(resolve_source(work.workspace, work / "copy/src/main.cpp", {}).problem);
  work.write("copy/lib/time.hpp", fake_source({400}));
  work.attempt(work / "copy/src/main.cpp");
  CHECK(work.column("SELECT parent FROM edges WHERE child = 4") == "2");
}

TEST_CASE("checkout overwrites nothing that the store does not hold, unless it is forced") {
  const TwoVersions work;
  const std::string entry = read_file(work / "src/main.cpp");
  work.write("lib/time.hpp", "// An hour's work.");
  CHECK_THROWS_WITH_AS(check_out(work.workspace, {"@1"}), doctest::Contains("lib/time.hpp"), InputError);
  CHECK(read_file(work / "src/main.cpp") == entry);
  check_out(work.workspace, {.spec = "@1", .force = true});
  CHECK(read_file(work / "lib/time.hpp") == work.first_header);

  write_store(work.workspace).run("UPDATE own_file SET path = '../outside.hpp' WHERE position = 1");
  CHECK_THROWS_WITH_AS(check_out(work.workspace, {"@1"}), doctest::Contains("outside the workspace"),
                       InputError);
}

TEST_CASE("a node without files of its own gives its one file") {
  const FakeWork work;
  work.write(".pond/lineage.db", read_file(test_file("cases/stores/version-2-full.db")));
  const CheckedOut result = check_out(work.workspace, {"@11", {}, work / "old"});
  CHECK(result.files == std::vector{work / "old/node-11.cpp"});
  CHECK(read_file(result.files[0]) == work.column("SELECT text FROM sources WHERE node = 11"));
}

TEST_CASE("a diff shows the user's own lines, and not a header that one of them brings in") {
  const TwoVersions work;
  size_t statements = 0;
  for (const Hunk& hunk :
       diff_two_sources(work.workspace, {.specs = {"@1", "@2"}, .no_compile = true}).diff.hunks) {
    CHECK(is_within(hunk.added.file, work.path()));
    statements += hunk.added.statements.size();
  }
  CHECK(statements == 2);
}

}  // namespace pond::test
