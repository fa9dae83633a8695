// What all commands have in common.
#include <regex>
#include <set>

#include "support/text.hpp"
#include "tests/helpers/judging.hpp"

namespace pond::test {
namespace {

std::vector<std::string> completions(const Playground& playground, std::vector<std::string> words) {
  words.insert(words.begin(), "--complete");
  const std::string out = playground.pond(words).out;
  const auto names = words_of(out);
  return {names.begin(), names.end()};
}

TEST_CASE("every command has an example that uses its own flags, and a row in the manual") {
  const Playground playground;
  const auto commands = completions(playground, {""});
  REQUIRE(commands.size() >= 23);
  const std::string manual = read_file(test_file("../docs/reference/commands.md"));
  for (const auto& command : commands) {
    INFO(command);
    const std::string help = playground.pond({command, "--help"}).out;
    const size_t example = help.find("Example:\n  pond " + command);
    REQUIRE(example != std::string::npos);
    for (const auto word : words_of(std::string_view(help).substr(example)))
      if (word.starts_with('-')) CHECK(help.find(word) < example);
    CHECK_CONTAINS(manual, "`" + command);
  }
}

TEST_CASE("a flag has one long name and one kind of value in every command") {
  const Playground playground;
  const std::regex option(R"(\n  ((-\w),?)?(--[\w-]+)? ?([A-Z][A-Z=]*(?= ))?)");
  std::map<std::string, std::set<std::string>> meanings;
  for (const auto& command : completions(playground, {""})) {
    // Where a command writes several files, -o names their folder.
    const std::string help = std::regex_replace(playground.pond({command, "--help"}).out,
                                                std::regex("--output DIR"), "--output FILE");
    for (std::sregex_iterator at(help.begin(), help.end(), option), end; at != end; ++at)
      for (const int name : {2, 3})
        if ((*at)[name].matched) meanings[at->str(name)].insert(at->str(1) + at->str(3) + " " + at->str(4));
  }
  REQUIRE(meanings.contains("--budget"));
  meanings.erase("--ancestors");  // of a node, which log takes as its value and pull as its argument
  meanings.erase("--save");       // a variant needs a name, and the case that stress saves is named for it
  for (const auto& [flag, forms] : meanings)
    CHECK_MESSAGE(forms.size() == 1, flag, " is also ", *forms.rbegin());
}

TEST_CASE("--json parses when a command fails") {
  const Playground playground;
  for (const auto& command : completions(playground, {""})) {
    INFO(command);
    const Reply reply = playground.pond({command, "--no-such-flag", "--json"});
    CHECK(reply.code == 2);
    CHECK(reply.json()["exit_code"].integer() == 2);
    CHECK(reply.json()["error"].text().has_value());
  }
  CHECK_CONTAINS(*playground.pond_json({"judge", "\xFF\"\x1B"})["error"].text(), "unknown");
}

TEST_CASE("--json parses when a command succeeds") {
  const Arena arena;
  arena.write("k.cpp", Arena::twice(""));
  for (const char* line : {"judge k.cpp -p twice",
                           "gen @1",
                           "gen @1 --knobs",
                           "gen @1 -o out.cpp",
                           "probe @1",
                           "inspect @1 --lint",
                           "diff @1 @1",
                           "import k.cpp -p twice",
                           "note @1 text",
                           "tag @1 first",
                           "tag",
                           "log",
                           "best twice",
                           "show @1",
                           "show @1 --source",
                           "search text",
                           "sql",
                           "report",
                           "standing twice -u me",
                           "submit @1 --dry-run --site http://127.0.0.1:1",
                           "problems",
                           "doctor",
                           "new mine"}) {
    const auto words = words_of(line);
    const Json json = arena.pond_json({words.begin(), words.end()});
    CHECK_MESSAGE(!json.has("error"), std::string(line), ": ", json.dump());
  }
}

TEST_CASE("bash completes commands, flags and variants") {
  Playground playground;
  const auto offered = [&](const char* first, const char* second) {
    const char* script =
        R"(source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _pond "$1"; echo "${COMPREPLY[*]}")";
    std::vector<std::string> command{"bash",        "-c", script, test_file("../completion/pond.bash"),
                                     pond_binary(), first};
    if (second) command.emplace_back(second);
    return playground.run(command).out;
  };
  CHECK(offered("ju", nullptr) == "judge\n");
  CHECK(offered("judge", "--see") == "--seed --seeds\n");
  CHECK(offered("judge", "mmmf4k/ri") == "mmmf4k/ring16\n");
}

TEST_CASE("zsh gets the same words" * doctest::skip(!find_program("zsh"))) {
  const char* script = R"(compadd() { print -- ${(P)2} }; _files() { print files }
                          words=("$1" judge mmmf4k/ri) CURRENT=3 PREFIX=mmmf4k/ri; source "$2")";
  CHECK(
      Playground().run({"zsh", "-fc", script, "zsh", pond_binary(), test_file("../completion/_pond")}).out ==
      "mmmf4k/ring16\nfiles\n");
}

TEST_CASE("an installed tree works after it is moved, and names no folder of the checkout") {
  const Playground playground;
  const Reply installed = playground.run(
      {"cmake", "--install", pond_binary().parent_path(), "--strip", "--prefix", playground / "old"});
  REQUIRE_MESSAGE(installed.code == 0, installed.err);
  fs::rename(playground / "old", playground / "moved tree");
  const std::string checkout = fs::canonical(test_file("..")).string() + "/";
  for (const auto& entry : fs::recursive_directory_iterator(playground / "moved tree")) {
    INFO(entry.path().string());
    CHECK_FALSE(entry.is_symlink());
#ifndef __SANITIZE_ADDRESS__  // its reports name the source files
    if (entry.is_regular_file()) CHECK(read_file(entry.path(), SIZE_MAX).find(checkout) == std::string::npos);
#endif
  }
  const fs::path pond = playground / "moved tree/bin/pond";
  CHECK(playground.run({pond, "--version"}).out.starts_with("pond 0."));
  CHECK_CONTAINS(read_file(playground / "moved tree/share/man/man1/pond.1"), R"(\-\-editor\fR \fI\&PROGRAM)");
  CHECK(playground.run({pond, "new", "1001a", "--from", "1001a"}).code == 0);
  CHECK_CONTAINS(playground.run({pond, "judge", "1001a/portable"}).out, "Accepted");
}

}  // namespace
}  // namespace pond::test
