#include "support/file_watcher.hpp"

#include <fstream>

#include "tests/helpers/playground.hpp"

namespace pond::test {

TEST_CASE("a watcher follows a file through folders that are deleted, made and moved") {
  const Playground playground;
  FileWatcher watcher;
  const std::set<fs::path> files{playground / "lib/deep/k.hpp", playground / "link.hpp"};
  const auto has_changed = [&] {
    const bool changed = watcher.wait({});
    watcher.add(files);
    return changed;
  };
  const auto save_in_place = [&](const char* name) { std::ofstream(playground / name) << "int k;\n"; };
  CHECK(!has_changed());
  for (int again = 0; again < 2; ++again) {
    fs::create_directories(playground / "lib/deep");
    CHECK(has_changed());
    save_in_place("lib/deep/k.hpp");
    CHECK(has_changed());
    save_in_place("lib/deep/other.hpp");
    CHECK(!has_changed());
    fs::remove_all(playground / "lib");
    CHECK(has_changed());
  }

  playground.write("new/deep/k.hpp", "");
  playground.write("elsewhere/real.hpp", "");
  CHECK(!has_changed());
  fs::rename(playground / "new", playground / "lib");
  CHECK(has_changed());
  save_in_place("lib/deep/k.hpp");
  CHECK(has_changed());

  fs::create_symlink("elsewhere/real.hpp", playground / "link.hpp");
  CHECK(has_changed());
  save_in_place("elsewhere/real.hpp");
  CHECK(has_changed());
}

}  // namespace pond::test
