// The scripts that guard the build.
#include "tests/helpers/playground.hpp"

namespace pond::test {
namespace {

TEST_CASE("check-includes refuses an include that runs sideways, upward or in a cycle") {
  const Playground playground;
  for (const char* folder : {"cli", "workflow", "history", "runner", "workspace", "inspect", "tune",
                             "generator", "judge_sim", "lineage", "remote", "formats", "model"})
    playground.write(fs::path(folder) / "fine.cpp", "#include \"support/text.hpp\"\n");
  playground.write("support/fine.cpp", "#include <string>\n");
  const auto check = [&] {
    return playground.run({test_file("../scripts/check-includes"), playground.path()});
  };
  CHECK(check().code == 0);

  playground.write("history/a.cpp", "#include \"history/a.hpp\"\n#include \"history/b.hpp\"\n");
  playground.write("history/b.hpp", "#include \"history/c.hpp\"\n");
  CHECK(check().code == 0);
  playground.write("history/c.cpp", "#include \"history/a.hpp\"\n");
  CHECK(check().code == 1);
  CHECK_CONTAINS(check().err, "history/b");
  fs::remove(playground / "history/c.cpp");

  playground.write("runner/sideways.cpp", "#include \"history/a.hpp\"\n");
  playground.write("tune/sideways.cpp", "#include \"lineage/store.hpp\"\n");
  playground.write("workflow/upward.cpp", "#include \"../cli/command.hpp\"\n");
  const Reply reply = check();
  CHECK(reply.code == 1);
  CHECK_CONTAINS(reply.out, "tune/sideways.cpp:1");
  CHECK_CONTAINS(reply.out, "runner/sideways.cpp:1");
  CHECK_CONTAINS(reply.out, "workflow/upward.cpp:1");
}

TEST_CASE("scripts/run stops at once on a system that is too old" * doctest::skip(!find_program("apt-get"))) {
  Playground playground;
  playground.set_variable(
      "OS_RELEASE",
      playground.write("os-release", "PRETTY_NAME=\"Ubuntu 22.04.4 LTS\"\nVERSION_CODENAME=jammy\n"));
  const Reply reply = playground.run({test_file("../scripts/run")});
  CHECK(reply.code == 3);
  CHECK_CONTAINS(reply.err, "Ubuntu 22.04.4 LTS lacks libraries");
  CHECK_CONTAINS(reply.err, "Ubuntu 24.04");
}

}  // namespace
}  // namespace pond::test
