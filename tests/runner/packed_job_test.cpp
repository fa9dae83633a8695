#include "runner/ssh/packed_job.hpp"

#include <fstream>

#include "runner/job_file.hpp"
#include "runner/ssh/packer.hpp"
#include "runner/ssh/received_files.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "tests/helpers/playground.hpp"

namespace pond::test {
namespace {

struct Shipment {
  Playground here;
  TempDir there;
  ReceivedFiles received{there.path()};
  Job job;

  Shipment() {
    Problem& problem = job.context.problem;
    problem.driver =
        here.write("solutions/p/driver.cpp", "#include \"near.hpp\"\r\n # include <common/far.hpp>\n");
    here.write("solutions/p/near.hpp", "#define OTHER \"../up.hpp\"\n#include OTHER\n#include \"near.hpp\"");
    here.write("solutions/up.hpp", "// up");
    here.write("solutions/common/far.hpp", "// far");
    job.context.include_folders = {here / "solutions"};
    problem.checker = JuryProgram{here.write("jury/check.py", "import helper")};
    here.write("jury/helper.py", "# helper");
    problem.cases = {
        {.name = "1", .input = here.write("1.in", "\xFF\r\n"), .answer = here.write("1.out", "")}};
    Code& code = job.sources.emplace_back();
    code.located_text = "int main() {}";
    code.inputs = {here.write("solutions/p/kernel.cpp", code.located_text)};
  }

  // Returns how many files had to travel.
  int send(PackedJob& packed) const {
    Packer packer;
    packed = packed_job_from_json(to_json(packer.pack(job)));
    int sent = 0;
    for (const auto& digest : packed.digests()) {
      if (received.has(digest)) continue;
      received.add(digest, packer.bytes_of(digest).bytes());
      ++sent;
    }
    return sent;
  }
};

}  // namespace

TEST_CASE_FIXTURE(Shipment, "a packed job brings all that its job reads, and needs no shared disk") {
  PackedJob packed;
  send(packed);
  fs::remove_all(here.path());
  const Job arrived = received.unpack(packed);
  const Problem& problem = arrived.context.problem;
  CHECK(read_file(problem.cases.at(0).input) == "\xFF\n");  // as a solution is given it
  CHECK(read_file(problem.cases.at(0).answer).empty());
  CHECK(read_file(problem.driver.parent_path() / "../up.hpp") == "// up");
  CHECK(read_file(arrived.context.include_folders.at(0) / "common/far.hpp") == "// far");
  CHECK(read_file(problem.checker->path.parent_path() / "helper.py") == "# helper");
  CHECK_FALSE(fs::exists(problem.driver.parent_path() / "kernel.cpp"));
  CHECK(arrived.sources.at(0).located_text == "int main() {}");
  CHECK(arrived.sources.at(0).inputs == job.sources[0].inputs);
}

TEST_CASE_FIXTURE(Shipment, "a file travels again only if it has changed, here or there") {
  PackedJob packed;
  CHECK(send(packed) == 9);
  const Job first = received.unpack(packed);
  CHECK(send(packed) == 0);

  here.write("1.in", "edited");
  job.sources[0].located_text += "\n";
  CHECK(send(packed) == 2);
  const Job second = received.unpack(packed);
  CHECK(second.context.problem.driver == first.context.problem.driver);

  std::ofstream(second.context.problem.cases[0].input) << "damage";
  std::ofstream(second.context.problem.driver) << "damage";
  CHECK(send(packed) == 1);
  const Problem mended = received.unpack(packed).context.problem;
  CHECK(read_file(mended.cases[0].input) == "edited");
  CHECK(read_file(mended.driver) == read_file(job.context.problem.driver));

  here.write("solutions/up.hpp", "// edited");
  CHECK(send(packed) == 1);
  CHECK(received.unpack(packed).context.problem.driver != first.context.problem.driver);
  CHECK_THROWS_AS(received.add(sha256("one thing"), "another"), ToolError);
}

}  // namespace pond::test
