// What a problem may read.
#include <algorithm>
#include <cstdlib>

#include "formats/open_package.hpp"
#include "formats/problem_folder.hpp"
#include "formats/problem_reach.hpp"
#include "tests/helpers/packages.hpp"

namespace pond::test {
namespace {

constexpr const char* out_of_reach = "outside what its problem may read";

// Whether a sandbox would let the file be read.
bool is_in_a_piece(const Reach& reach, const fs::path& file) {
  return std::ranges::any_of(reach.pieces(),
                             [&](const fs::path& piece) { return is_within(fs::canonical(file), piece); });
}

void check_reach(const Reach& reach, const Playground& playground, const std::map<std::string, bool>& files) {
  for (const auto& expected : files) {
    INFO(expected.first);
    CHECK(reach.allows(playground / expected.first) == expected.second);
    CHECK(is_in_a_piece(reach, playground / expected.first) == expected.second);
  }
}

class MovedHome {
 public:
  explicit MovedHome(const fs::path& folder) { setenv("HOME", folder.c_str(), 1); }
  MovedHome(const MovedHome&) = delete;
  MovedHome& operator=(const MovedHome&) = delete;
  ~MovedHome() { setenv("HOME", before_.c_str(), 1); }

 private:
  std::string before_ = std::getenv("HOME") ? std::getenv("HOME") : "/";
};

}  // namespace

TEST_CASE("a folder reads its repository and the named folders, but nothing hidden there and no store") {
  const Playground playground;
  const std::map<std::string, bool> files{{"repo/p/1.in", true},      {"repo/p/.timelimit", true},
                                          {"repo/lib/a.h", true},     {"repo/work/main.cpp", true},
                                          {"named/b.h", true},        {"repo/.git/config", false},
                                          {"repo/.env", false},       {"repo/work/.pond/lineage.db", false},
                                          {"repo/p/.pond/db", false}, {"named/.key", false},
                                          {"repository/c.h", false},  {"secret", false}};
  for (const auto& [name, allowed] : files) playground.write(name, "");
  fs::create_symlink("../secret", playground / "repo/out");
  fs::create_symlink("../lib/a.h", playground / "repo/p/in");
  const Reach reach =
      reach_of_folder(playground / "repo/p", {playground / "repo/work", {playground / "named"}});
  check_reach(reach, playground, files);
  check_reach(reach, playground, {{"repo/out", false}, {"repo/p/in", true}, {"repo/p/../../secret", false}});
}

TEST_CASE("the home folder is never given whole, even if it is a repository and the workspace") {
  const Playground playground;
  const MovedHome home(playground.path());
  write_files(playground, "",
              {{".git/config", ""}, {"check.py", ""}, {"mail/inbox", ""}, {"p/1.in", ""}, {".netrc", ""}});
  const UserFolders user{.workspace = playground.path(), .listed = {playground.path()}};
  check_reach(reach_of_folder(playground / "p", user), playground,
              {{"p/1.in", true}, {"check.py", false}, {"mail/inbox", false}});
  check_reach(reach_of_folder(playground.path(), user), playground,
              {{"check.py", true}, {"mail/inbox", false}, {".netrc", false}});
}

TEST_CASE("a problem whose path or link leads out of its reach is refused, in any format") {
  const Files loose{{"1.in", ""}, {"1.out", ""}};
  const Files kattis{{"data/secret/1.in", ""},
                     {"data/secret/1.ans", ""},
                     {"output_validator/run", ""},
                     {"output_validator/build", ""}};
  const std::pair<Files, const char*> links[] = {{loose, "1.in"},
                                                 {loose, "1.out"},
                                                 {loose, "problem.toml"},
                                                 {kattis, "problem.yaml"},
                                                 {kattis, "data/secret/1.yaml"},
                                                 {kattis, "data/secret/1.ans"},
                                                 {kattis, "output_validator/words.txt"},
                                                 {kattis, "submissions/accepted/a.cpp"}};
  const Playground playground;
  const fs::path secret = playground.write("secret", "[PRIVATE");
  for (int number = 0; const auto& [files, name] : links) {
    const fs::path folder = write_files(playground, std::to_string(++number), files);
    fs::create_directories((folder / name).parent_path());
    fs::remove(folder / name);
    fs::create_symlink(secret, folder / name);
    const std::string error = error_of([&] { load_problem(folder); });
    CHECK_CONTAINS(error, std::string(name) + " leads to");
    CHECK_CONTAINS(error, out_of_reach);
  }
  CHECK(load_problem(playground / "1", reach_of_folder(playground / "1", {playground.path()})).cases.size() ==
        1);

  for (const std::string line :
       {"checker = '../secret'", "driver = '../secret'", "variants.a.kernel = '../secret'"}) {
    const fs::path folder = write_files(playground, "named", {{"problem.toml", line}});
    CHECK_CONTAINS(error_of([&] { load_problem(folder); }), out_of_reach);
  }
}

TEST_CASE("a folder is listed once while its package is read, however many names are missing from it") {
  const Playground playground;
  playground.write("1.IN", "");
  const OpenPackage package(reach_of_archive(playground.path()));
  CHECK(find_entry(playground.path(), "1.in") == playground / "1.IN");
  playground.write("2.IN", "");
  CHECK_FALSE(find_entry(playground.path(), "2.in"));
}

}  // namespace pond::test
