// How pond and its scripts call other programs, seen by stand-ins for them.
#include <cstdlib>

#include "lineage/store.hpp"
#include "support/error.hpp"
#include "tests/helpers/packages.hpp"

namespace pond::test {
namespace {

// Each stand-in adds its command line to the file `calls`.
struct StandIns : Playground {
  StandIns() {
    write_files(*this, "", {{"calls", ""}, {"p/1.in", ""}, {"p/1.out", ""}, {"main.cpp", "int main() {}\n"}});
    set_variable("PATH", (*this / "bin").string() + ":" + std::getenv("PATH"));
  }

  void stand_in(const std::string& name, const std::string& body = "") const {
    const std::string script = "#!/bin/sh\necho \"" + name + " $*\" >>calls\n" + body;
    fs::permissions(write("bin/" + name, script), fs::perms::owner_all);
  }

  std::string calls() const { return read_file(*this / "calls"); }
};

}  // namespace

TEST_CASE_FIXTURE(StandIns, "pond's ssh never becomes the master of other connections") {
  stand_in("ssh", "exit 255");
  CHECK(pond({"judge", "main.cpp", "-p", "p", "--on", "quiet"}).code == 3);
  CHECK_CONTAINS(calls(), "-oControlMaster=no");
}

TEST_CASE_FIXTURE(StandIns,
                  "a Slurm job gets all the memory, is not waited for by sbatch, and needs no arrays") {
  stand_in("sbatch", R"(
      [ -z "$SBATCH_WAIT" ] || exit 1
      case "$*" in *--array*) echo "sbatch: error: Invalid job array specification" >&2; exit 1 ;; esac
      while [ "${1#--}" != "$1" ]; do shift; done
      sh "$@" && echo 77)");
  stand_in("squeue");
  set_variable("SBATCH_WAIT", "1");
  const Reply reply = pond({"judge", "main.cpp", "-p", "p", "--runs", "1", "--runner", "slurm"});
  CHECK_MESSAGE(reply.code == 0, reply.err);
  CHECK_CONTAINS(calls(), "--mem=0");
}

TEST_CASE_FIXTURE(StandIns,
                  "setup switches off the services of the packages that it installs, and no others") {
  for (const char* name : {"apt-get", "systemctl", "update-rc.d", "service"}) stand_in(name);
  stand_in("sudo", "exec \"$@\"");
  stand_in("dpkg-query", "case \"$*\" in *openssh-server) ;; *) echo installed ;; esac");
  set_variable("OS_RELEASE", write("os-release", ""));
  CHECK(run({test_file("../scripts/setup"), "sshd", "slurm"}).code == 0);
  CHECK_CONTAINS(calls(), "systemctl disable --now ssh.service");
  CHECK_CONTAINS(calls(), "service ssh stop");
  CHECK(calls().find("munge.service") == std::string::npos);
}

TEST_CASE("SQLite syncs a commit whole, reads pragmas, and a bad query is the user's fault") {
  const Playground playground;
  lineage::Store store(playground / "lineage.db", lineage::Store::Access::write);
  CHECK(store.integer("PRAGMA synchronous") == 3);  // EXTRA
  for (const char* query : {"pragma user_version", "PRAGMA journal_mode", "pragma index_list(node)"})
    CHECK(!store.query_read_only(query).rows.empty());
  for (const char* query : {"select 1 limit 'a'", "select abs(-9223372036854775808)",
                            "pragma user_version = 9", "pragma optimize"})
    CHECK_THROWS_AS(store.query_read_only(query), InputError);
}

}  // namespace pond::test
