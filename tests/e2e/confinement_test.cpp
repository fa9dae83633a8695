// A stranger's problem stays inside its folder, and limits hold whatever happens to pond.
#include <fmt/format.h>

#include <csignal>

#include "judge_sim/run/sandbox.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"
#include "tests/helpers/judging.hpp"
#include "tests/helpers/packages.hpp"

namespace pond::test {
namespace {

// A workspace with a right solution, and a private file outside it.
struct Visit : Playground {
  TempDir outside;
  fs::path secret = outside / "key.h";

  Visit() {
    write("add.cpp", adding_program());
    write_file(secret, "PRIVATE-MARKER\n");
  }

  fs::path problem(const std::string& name, Files files) const {
    files.insert({{"1.in", "1 2\n"}, {"1.out", "3\n"}});
    return write_files(*this, name, files);
  }

  static fs::path zipped(const fs::path& folder) {
    fs::path zip = folder.string() + ".zip";
    zip_folder(zip, folder);
    return zip;
  }

  Reply judge(const fs::path& problem) const {
    return pond({"judge", "add.cpp", "-p", problem, "--runs", "1"});
  }
};

void check_refused_unread(const Reply& reply) {
  CHECK(reply.code != 0);
  CHECK_MESSAGE((reply.out + reply.err).find("PRIVATE") == std::string::npos, reply.out, reply.err);
}

// Empty once the process has gone.
std::string process_file(pid_t pid, const std::string& name) {
  try {
    return read_file(fmt::format("/proc/{}/{}", pid, name));
  } catch (const Error&) {
    return "";
  }
}

bool is_alive(pid_t pid) { return !process_file(pid, "cmdline").empty(); }

// 0 if there is none.
pid_t descendant_named(const std::string& name, pid_t ancestor) {
  const std::string children = process_file(ancestor, fmt::format("task/{}/children", ancestor));
  for (const auto word : words_of(children)) {
    const pid_t child = parse_number<pid_t>(word).value();
    if (process_file(child, "comm") == name + "\n") return child;
    if (const pid_t below = descendant_named(name, child)) return below;
  }
  return 0;
}

bool happens(const std::function<bool()>& condition) {
  constexpr int most_looks = 20'000;
  for (int look = 0; look < most_looks; ++look) {
    if (condition()) return true;
    sleep_for(std::chrono::milliseconds(5));
  }
  return false;
}

}  // namespace

TEST_CASE_FIXTURE(Visit, "a driver and its reference run confined" * doctest::skip(!has_landlock())) {
  const std::string driver = R"(#include <cstdio>
#include <pond/driver.hpp>
POND_SOLUTION void twice(const int* a, int* b);
struct Driver {
  pond::Input<int> a{"a", 1};
  pond::Output<int> b{"b", 1};
  void generate(pond::Random&) { *a.begin() = std::fopen(OUTSIDE "/marker", "w") ? 0 : 1; }
  void call() { twice(a, b); }
  void reference() { *b.begin() = std::fopen(OUTSIDE "/key.h", "r") ? 0 : 2; }
};
POND_DRIVER(Driver)
)";
  const fs::path folder =
      write_files(*this, "twice",
                  {{"problem.toml",
                    "driver = 'driver.cpp'\nprofile = 'local'\n[[cases]]\nname = "
                    "'one'\n[variants.plain]\nkernel = 'plain.cpp'\n"},
                   {"driver.cpp", fmt::format("#define OUTSIDE \"{}\"\n{}", outside.path().string(), driver)},
                   {"plain.cpp", "void twice(const int* a, int* b) { *b = 2 * *a; }\n"}});
  const Reply reply = pond({"verify", zipped(folder)});
  CHECK_MESSAGE(reply.code == 0, reply.out, reply.err);
  CHECK_FALSE(fs::exists(outside / "marker"));

  write("twice/driver.cpp", fmt::format("#include \"{}\"\n", write("solutions/mine.h", "PRIVATE").string()));
  check_refused_unread(pond({"verify", zipped(folder)}));
}

TEST_CASE_FIXTURE(Visit, "an archive reads nothing outside itself" * doctest::skip(!has_landlock())) {
  const std::string include = fmt::format("#include \"{}\"\n", write("mine.h", "PRIVATE").string());
  check_refused_unread(
      judge(zipped(problem("a", {{"problem.toml", fmt::format("checker = '{}'", secret.string())}}))));
  check_refused_unread(
      judge(zipped(problem("b", {{"problem.toml", "checker = 'c.cpp'"}, {"c.cpp", include}}))));
  for (const char* line : {"reference = 'c.cpp'", "variants.a.kernel = 'c.cpp'"})
    check_refused_unread(
        pond({"verify", zipped(problem("c", {{"problem.toml", line}, {"c.cpp", include}}))}));

  const Reply reply = judge(problem("d", {{"problem.toml", "profile = 'd/own.toml'"}, {"own.toml", ""}}));
  CHECK_CONTAINS(reply.err, "a problem names its profile, and not a file");
}

TEST_CASE_FIXTURE(Visit, "a compiled checker reads its own folder and includes from the workspace") {
  write("common/words.h", fmt::format("#define WORDS \"{}\"\n", (path() / "p/words.txt").string()));
  problem("p", {{"problem.toml", "checker = 'check.c'"},
                {"words.txt", "ok"},
                {"check.c",
                 "#include <stdio.h>\n#include \"../common/words.h\"\n"
                 "int main() { if (fopen(WORDS, \"r\")) return 0; perror(WORDS); return 1; }\n"}});
  CHECK(judge("p").code == 0);
  fs::remove(path() / "p/words.txt");
  CHECK(judge("p").code == 3);
}

TEST_CASE_FIXTURE(Visit, "a test may lie outside only in a folder that the user names") {
  write("p/1.in", "1 2\n");
  fs::create_symlink(secret, path() / "p/1.out");
  check_refused_unread(judge("p"));
  CHECK(judge_with(*this, {"add.cpp", "-p", "p", "-I", outside.path()}).verdict == "Wrong Answer");
}

TEST_CASE_FIXTURE(Visit, "a broken checker or interactor leaves no verdict in the store" *
                             doctest::skip(!find_program("python3"))) {
  for (const std::string role : {"checker", "interactor"}) {
    problem(role,
            {{"problem.toml", role + " = 'a.py'"}, {"a.py", "import a_module_that_is_not_installed\n"}});
    CHECK(pond({"try", "add.cpp", "-p", role, "--runs", "1"}).code == 3);
  }
  CHECK(pond({"log"}).out.find("Wrong Answer") == std::string::npos);
}

TEST_CASE_FIXTURE(Visit, "a checker's children pause with pond, and go with it, as its scratch folder does") {
  problem("p", {{"problem.toml", "checker = 'check.sh'"}, {"check.sh", "sleep 600\nexit 0\n"}});
  const TempDir temporary;
  set_variable("TMPDIR", temporary.path());
  const Child tool(launch({pond_binary(), "judge", "add.cpp", "-p", "p"}));
  pid_t sleeper = 0;
  REQUIRE(happens([&] { return (sleeper = descendant_named("sleep", tool.pid())) != 0; }));
  const auto is_paused = [&] { return process_file(sleeper, "stat").find(") T") != std::string::npos; };
  kill(tool.pid(), SIGSTOP);
  CHECK(happens(is_paused));
  kill(tool.pid(), SIGCONT);
  CHECK(happens(std::not_fn(is_paused)));
  kill(tool.pid(), SIGKILL);
  CHECK(happens([&] { return !is_alive(sleeper) && entries_of(temporary.path()).empty(); }));
}

TEST_CASE_FIXTURE(Visit, "a solution does not run on while pond is suspended, and its shared memory counts") {
  // It goes on only when the test lets it.
  write("hog.cpp", R"(#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>
int main() {
  signal(SIGUSR1, [](int) {
    const long size = 24 << 20;
    auto* table = (volatile char*)mmap(0, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    for (long at = 0; at < size; at += 4096) table[at] = 1;
    _exit(0);
  });
  for (;;) pause();
})");
  problem("p", {{"problem.toml", "memory_limit = '16 MB'\ntime_limit = '100 s'"}});
  Child tool(launch({pond_binary(), "judge", "hog.cpp", "-p", "p", "--runs", "1"}));
  pid_t solution = 0;
  const auto is_waiting = [&] {
    solution = descendant_named("output", tool.pid());
    const std::string status = process_file(solution, "status");
    constexpr std::string_view label = "SigCgt:\t";
    const size_t at = status.find(label);
    return at != std::string::npos &&
           (std::stoull(status.substr(at + label.size()), nullptr, 16) >> (SIGUSR1 - 1) & 1);
  };
  REQUIRE(happens(is_waiting));
  kill(tool.pid(), SIGSTOP);
  CHECK(happens([&] { return !is_alive(solution); }));
  const pid_t first = solution;
  kill(tool.pid(), SIGCONT);
  REQUIRE(happens([&] { return is_waiting() && solution != first; }));
  kill(solution, SIGUSR1);
  REQUIRE(happens([&] { return tool.has_ended(); }));
  CHECK_CONTAINS(pond({"log"}).out, "Memory Limit Exceeded");
}

TEST_CASE_FIXTURE(Visit, "a huge test, and a huge or endless stdin, are refused") {
  write_files(
      *this, "k",
      {{"problem.yaml", ""}, {"data/secret/1.ans", "3"}, {"submissions/accepted/a.cpp", adding_program()}});
  fs::resize_file(write("k/data/secret/1.in", ""), size_t{64} << 30);
  CHECK_CONTAINS(judge("k").err, "1.in is larger than the limit");
  CHECK_CONTAINS(pond({"verify", "k"}).err, "1.in is larger than the limit");
  for (const fs::path& input : {path() / "k/data/secret/1.in", fs::path("/dev/zero")})
    CHECK_CONTAINS(run({"sh", "-c", R"(exec "$0" run add.cpp < "$1")", pond_binary(), input}).err,
                   "on stdin is larger than the limit");
}

TEST_CASE_FIXTURE(Visit, "a case's name stays text on the terminal and in the report") {
  const std::string name =
      "a\x1b[2J\x9b\xd6\xd0"
      "b";
  write_files(*this, "p", {{name + ".in", "1 2\n"}, {name + ".out", "4\n"}});
  const Reply tried = pond({"try", "add.cpp", "-p", zipped(path() / "p"), "--runs", "1"});
  CHECK(tried.code == 1);
  CHECK_CONTAINS(tried.out, "a?[2J???b");
  REQUIRE(pond({"report", "-o", "report.html"}).code == 0);
  for (const std::string& text :
       {tried.out, tried.err, pond({"show", "@1"}).out, read_file(path() / "report.html")})
    CHECK(text.find_first_of("\x1b\xd6") == std::string::npos);
}

}  // namespace pond::test
