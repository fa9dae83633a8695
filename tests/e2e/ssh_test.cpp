// Most of these need a server: scripts/sshd build/pond_tests --source-file='*ssh_test*'
#include <fmt/format.h>

#include <csignal>
#include <cstdlib>
#include <functional>

#include "support/interrupt.hpp"
#include "support/text.hpp"
#include "tests/helpers/tuning.hpp"

namespace pond::test {
namespace {

bool lacks_sshd() { return std::getenv("POND_TEST_SSHD") == nullptr; }

struct RemoteArena : SleepingArena {
  RemoteArena() {
    write("k.cpp", knobbed_kernel);
    set_variable("PATH", fmt::format("{}:{}", (path() / "bin").string(), std::getenv("PATH")));
  }

  fs::path write_script(const std::string& name, const std::string& body) const {
    fs::path file = write(fs::path("bin") / name, "#!/bin/sh\n" + body + "\n");
    fs::permissions(file, fs::perms::owner_all);
    return file;
  }

  void set_remote_pond(const std::string& body) {
    set_variable("POND_REMOTE_PATH", write_script("far", body));
  }

  // From here on, ssh and the worker each leave their process id in a file.
  void watch_both_ends() {
    write_script("ssh", fmt::format("echo $$ > ssh.pid; exec '{}' \"$@\"", find_program("ssh")->string()));
    set_remote_pond(fmt::format("echo $$ > '{}'; exec pond \"$@\"", (path() / "worker.pid").string()));
  }

  pid_t pid_in(const char* file) const { return parse_number<pid_t>(trim(read_file(path() / file))).value(); }

  size_t rows_in(const std::string& table) const {
    return fs::exists(path() / ".pond/lineage.db")
               ? pond_json({"sql", "SELECT * FROM " + table}).items().size()
               : 0;
  }

  // Runs pond, and drops the connection when `is_time` says so.
  Reply drop_during(std::vector<std::string> command,
                    const std::function<bool(std::string_view out)>& is_time) const {
    const Fd out = Fd::in_memory("out");
    const Fd err = Fd::in_memory("err");
    const auto text_of = [](const Fd& file) {
      return std::string(Mapping(file, Mapping::Access::read).bytes());
    };
    command.insert(command.begin(), pond_binary());
    Launch started = launch(command);
    started.descriptors = {-1, out.get(), err.get()};
    Child pond(started);
    while (!pond.has_ended() && !is_time(text_of(out))) sleep_for(std::chrono::milliseconds(50));
    REQUIRE_MESSAGE(!pond.has_ended(), text_of(err));
    kill(pid_in("ssh.pid"), SIGKILL);
    while (!pond.has_ended()) sleep_for(std::chrono::milliseconds(20));
    return {pond.finish().code, text_of(out), text_of(err)};
  }

  // A process that has ended has no executable, even before it is collected.
  bool worker_ends() const {
    std::error_code gone;
    const fs::path executable = fmt::format("/proc/{}/exe", pid_in("worker.pid"));
    for (int wait = 0; wait < 600 && fs::exists(executable, gone); ++wait)
      sleep_for(std::chrono::milliseconds(100));
    return !fs::exists(executable, gone);
  }
};

}  // namespace

TEST_CASE_FIXTURE(RemoteArena, "a host's name is never read as an option or by a shell") {
  write_script("ssh", R"(printf '%s\n' "$@" > arguments; echo 'no route' >&2; exit 255)");
  for (const char* host : {"-V", "me@-V", "a b", "a;b", "$(a)", "`a`", "a\nb"}) {
    const Reply reply = pond({"judge", "k.cpp", "-p", "twice", fmt::format("--on={}", host)});
    CHECK(reply.code == 2);
    CHECK_CONTAINS(reply.err, "--on takes a host");
  }
  CHECK(pond({"judge", "k.cpp", "-p", "twice", "--on", ""}).code == 2);
  CHECK(pond({"judge", "k.cpp", "-p", "twice", "--on", "a", "--runner", "slurm"}).code == 2);
  CHECK_FALSE(fs::exists(path() / "arguments"));

  const Reply reply = pond({"judge", "k.cpp", "-p", "twice", "--on", "me@quiet"});
  CHECK(reply.code == 3);
  CHECK_CONTAINS(reply.err, "cannot reach me@quiet over ssh\nno route");
  CHECK(read_file(path() / "arguments").ends_with("\n--\nme@quiet\npond\nworker\n"));
}

TEST_CASE_FIXTURE(RemoteArena, "judge --on sends each file once, and gives the verdicts that it gives here" *
                                   doctest::skip(lacks_sshd())) {
  set_remote_pond(R"(printf 'a login script that talks'; exec pond "$@")");
  const JudgeReply there = judge_function(twice(""), {"--on", "quiet"});
  CHECK(there.verdict == "Accepted");
  CHECK(there.json["official"].boolean() == true);
  CHECK(there.first_case["output_sha256"].text() ==
        judge_function(twice("")).first_case["output_sha256"].text());
  CHECK_CONTAINS(judge_function(twice(""), {"--on", "quiet", "-v"}).reply.err, "sending 0 files to quiet");
  CHECK(judge_function("wrong", {"--on", "quiet"}).verdict == "Compile Error");

  write("check.sh", "echo refused by the checker >&2; exit 1\n");
  const JudgeReply checked = judge_program("int main() {}", {"--on", "quiet", "--checker", "check.sh"});
  CHECK(checked.verdict == "Wrong Answer");
  CHECK_CONTAINS(checked.message, "refused by the checker");
}

TEST_CASE_FIXTURE(RemoteArena,
                  "a result is stored under the machine that measured it" * doctest::skip(lacks_sshd())) {
  set_remote_pond(R"(pond "$@" | sed -u 's/"machine":"[^"]*"/"machine":"far away"/g')");
  CHECK(judge_function(twice(""), {"--on", "quiet"}).json["machine"].text() == "far away");
  const Json compared =
      pond_json({"compare", "k.cpp:delay=100", "k.cpp:delay=1", "-p", "twice", "--on", "quiet"});
  CHECK(compared["result"].text() == "faster");
  CHECK(compared["machine"].text() == "far away");
  CHECK(rows_in("runs WHERE machine = 'far away'") == 1);
  CHECK(rows_in("comparisons WHERE machine = 'far away'") == 1);
}

TEST_CASE_FIXTURE(RemoteArena,
                  "an unreachable host, or a missing or older pond, gives its cause and stores nothing" *
                      doctest::skip(lacks_sshd())) {
  const auto check_fails = [&](std::vector<std::string> command, const char* host, const char* cause) {
    command.insert(command.end(), {"-p", "twice", "--on", host});
    const Reply reply = pond(command);
    CHECK(reply.code == 3);
    CHECK_CONTAINS(reply.err, cause);
  };
  check_fails({"judge", "k.cpp"}, "absent", "Connection refused");
  check_fails({"compare", "k.cpp", "k.cpp"}, "absent", "cannot reach absent");
  check_fails({"tune", "k.cpp", "-D", "delay=1,5"}, "absent", "cannot reach absent");
  set_variable("POND_REMOTE_PATH", path() / "missing");
  check_fails({"judge", "k.cpp"}, "quiet", "quiet has no pond");
  set_remote_pond("exec pond unheard-of");
  check_fails({"judge", "k.cpp"}, "quiet", "is older than this one");
  set_remote_pond("echo pond worker 0123456789ab 4; cat");
  check_fails({"judge", "k.cpp"}, "quiet", "is older or newer");
  CHECK(rows_in("nodes") == 0);
}

TEST_CASE_FIXTURE(RemoteArena, "a dropped connection stores no verdict, and stops the job there" *
                                   doctest::skip(lacks_sshd())) {
  watch_both_ends();
  write("ok/2.in", "x");
  write("ok/2.out", "ok\n");
  write("slow.cpp",
        "#include <cstdio>\nint main() { volatile bool stays = getchar() == 'x'; while (stays) {} "
        "puts(\"ok\"); }");
  const Reply reply =
      drop_during({"judge", "slow.cpp", "-p", "ok", "--time-limit", "200s", "--on", "quiet"},
                  [](std::string_view out) { return out.find("Accepted") != std::string_view::npos; });
  CHECK(reply.code == 3);
  CHECK_CONTAINS(reply.err, "the connection to quiet ended");
  CHECK(worker_ends());
  CHECK(rows_in("runs") == 0);
}

TEST_CASE_FIXTURE(RemoteArena, "a sweep resumes after a dropped connection" * doctest::skip(lacks_sshd())) {
  watch_both_ends();
  const std::vector<std::string> command{"tune", "k.cpp",          "-p",   "twice",
                                         "-D",   "delay=1,2,3,40", "--on", "quiet"};
  CHECK(drop_during(command, [&](std::string_view) { return rows_in("sweep_variants") > 0; }).code == 3);
  CHECK(worker_ends());
  const Json sweep = pond_json(command);
  CHECK(sweep["resumed"].integer() > 0);
  CHECK(sweep["best"]["knobs"]["delay"].text() == "1");
  CHECK(statuses_in(sweep) == std::map<std::string, int>{{"accepted", 2}, {"failed", 1}, {"refused", 1}});
}

}  // namespace pond::test
