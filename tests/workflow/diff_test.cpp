#include "workflow/build/diff.hpp"

#include "tests/helpers/history.hpp"
#include "workspace/build.hpp"

namespace pond::test {

TEST_CASE("a stored node is cited by the files and lines that it came from") {
  const RecordedWork work;
  const auto kernel = [](const std::string& factor) {
    return "#pragma once\r\n// 两倍\r\n\r\nint twice(int x) { return " + factor + " * x; }";
  };
  const fs::path header = fs::canonical(work.write("lib/twice.hpp", kernel("two")));
  const std::string entry =
      "\xEF\xBB\xBF#include \"lib/twice.hpp\"\nnamespace knob { constexpr int n = 1; }\nint main() { return "
      "oops; }\n";
  const Source original = work.source(entry);
  work.record(original, official_run(1));
  work.write("lib/twice.hpp", "\n\n" + kernel("2"));
  work.record(entry, 1);
  fs::remove(header);

  const Source stored = resolve_source(work.workspace, "@1", {});
  CHECK(stored.located_text == original.located_text);
  const std::string messages = check_syntax(stored).value();
  CHECK_CONTAINS(messages, "lib/twice.hpp:4:");
  CHECK_CONTAINS(messages, "k.cpp:3:");

  const Differences found = diff_two_sources(work.workspace, {.specs = {"@1", "@2:n=5"}, .no_compile = true});
  CHECK(found.any());
  CHECK(!found.same_machine_code);
  REQUIRE(found.diff.hunks.size() == 2);
  CHECK(found.diff.hunks[0].removed.file == header);
  CHECK(found.diff.hunks[0].removed.line == 4);
  CHECK(found.diff.hunks[0].added.line == 6);
  CHECK(found.diff.hunks[1].added.line == 2);
  REQUIRE(found.knobs.size() == 1);
  CHECK(found.knobs[0].to == "5");

  const TempDir elsewhere;
  fs::copy(work / ".pond", elsewhere / ".pond", fs::copy_options::recursive);
  CHECK_CONTAINS(resolve_source(Workspace(elsewhere.path()), "@1", work.on("a/tests")).located_text,
                 (elsewhere / "lib/twice.hpp").string());
}

TEST_CASE("the spacing of a knob's value is no change") {
  const Playground playground;
  const DiffRequest request{
      .specs = {playground.write("a.cpp", "namespace knob { constexpr int n = 1 << 13; }"),
                playground.write("b.cpp", "namespace knob{constexpr int n=1<<13;}")}};
  const Differences found = diff_two_sources(Workspace(playground.path()), request);
  CHECK(found.knobs.empty());
  CHECK(!found.any());
}

}  // namespace pond::test
