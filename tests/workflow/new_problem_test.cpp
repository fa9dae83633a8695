#include "workflow/setup/new_problem.hpp"

#include <algorithm>

#include "history/resolve.hpp"
#include "support/error.hpp"
#include "tests/helpers/playground.hpp"

namespace pond::test {

TEST_CASE("a copy of a problem holds all of its kernels' code, and bundles to the same") {
  const Playground playground;
  const Workspace workspace(playground.path());
  for (const auto& id : workspace.problem_ids()) {
    const NewProblem made = make_problem(workspace, {.id = "my_" + id, .original = id});
    for (const Variant& variant : workspace.find_problem(id).variants) {
      INFO(id, "/", variant.name);
      const Source copy = resolve_source(workspace, made.id + "/" + variant.name, {});
      CHECK(copy.text == resolve_source(workspace, id + "/" + variant.name, {}).text);
      for (const auto& file : copy.inputs)
        CHECK(std::ranges::count(made.files, file.lexically_relative(made.folder).string()) == 1);
    }
  }
}

TEST_CASE("copied headers of one name stay apart") {
  const Playground playground;
  const Workspace workspace(playground.path());
  make_problem(workspace, {.id = "first", .stdio = true});
  playground.write("solutions/common/x.hpp", "int shared;\r\n");
  playground.write("solutions/first/common/x.hpp", "int own;\n");
  playground.write("solutions/first/kernels/plain.cpp",
                   "#include <common/x.hpp> // 共用\r\n#include \"../common/x.hpp\"\n#include <cstdio>\n");
  make_problem(workspace, {.id = "second", .original = "first"});
  const std::string expected = resolve_source(workspace, "first", {}).text;
  fs::remove_all(playground / "solutions/common");
  CHECK(resolve_source(workspace, "second", {}).text == expected);
}

TEST_CASE("a new problem never takes the place of another by accident") {
  const Playground playground;
  const Workspace workspace(playground.path());
  make_problem(workspace, {.id = "mine"});
  for (const char* id : {"mine", "1001a", "common", "../out", ""})
    CHECK_THROWS_AS(make_problem(workspace, {.id = id}), InputError);
  CHECK(entries_of(playground / "solutions").size() == 1);
}

}  // namespace pond::test
