// Judging and verifying packages.
#include <fmt/format.h>

#include "support/hash.hpp"
#include "tests/helpers/judging.hpp"
#include "tests/helpers/packages.hpp"

namespace pond::test {
namespace {

JudgeReply judge_fault(const std::string& name, const std::vector<std::string>& arguments) {
  const Playground playground;
  fs::copy(test_file("cases/faults") / name, playground.path(), fs::copy_options::recursive);
  return judge_with(playground, arguments);
}

// "file verdict ok", a line for each solution.
std::string verified_rows(const Json& verified) {
  std::string rows;
  for (const Json& row : verified["solutions"].items())
    rows += fmt::format("{} {} {}\n", *row["file"].text(), *row["verdict"].text(), *row["ok"].boolean());
  return rows;
}

// A clone of Library Checker's repository. Its problem "sum" has one generator, whose case i is "7 i".
struct SmallClone : Playground {
  SmallClone() {
    set_variable("XDG_CACHE_HOME", path() / "cache");
    const Json hashes = Json::object({{"example_00.in", sha256("1 2\n")},
                                      {"example_00.out", sha256("3\n")},
                                      {"seven_00.in", sha256("7 0\n")},
                                      {"seven_00.out", sha256("7\n")},
                                      {"seven_01.in", sha256("7 1\n")},
                                      {"seven_01.out", sha256("8\n")}});
    write("clone/common/random.h", "#include <stdio.h>\n");
    write_files(
        *this, folder,
        {{"info.toml",
          "timelimit = 5.0\nforum = 'ignored'\n[[tests]]\nname = 'example.in'\nnumber = 1\n[[tests]]\nname = "
          "'seven.cpp'\nnumber = 2\n"
          "[[solutions]]\nname = 'wa.cpp'\nexpect = 'WA'\n[params]\nFIRST = 7\nFORMAT = '%lld %s\\n'\nHALF = "
          "0.5\n"},
         {"hash.json", hashes.dump()},
         {"gen/example_00.in", "1 2\n"},
         {"gen/seven.cpp", generator("")},
         {"checker.cpp",
          "#include \"random.h\"\n#include \"./params.h\"\n"
          "int main(int, char** f) { return getc(fopen(f[2], \"r\")) != getc(fopen(f[3], \"r\")); }\n"},
         {"sol/correct.cpp", "#include \"params.h\"\n" + adding_program()},
         {"sol/wa.cpp", "#include \"../params.h\"\n" + adding_program("long(FIRST)")}});
  }

  static std::string generator(const std::string& first) {
    return "#include \"random.h\"\n#include \"../params.h\"\nstatic_assert(HALF == 0.5);\n"
           "int main(int, char** v) { " +
           first + " printf(FORMAT, FIRST, v[1]); }\n";
  }

  Reply verify() const { return pond({"verify", folder, "--json"}); }

  fs::path folder = "clone/math/sum";
};

}  // namespace

TEST_CASE("every test counts, under the checker as it was meant") {
  for (const char* layout : {"layout-hydro", "layout-kattis"}) {
    CHECK(judge_fault(layout, {"sum.cpp", "-p", "pkg"}).verdict == "Accepted");
    CHECK(judge_fault(layout, {"off.cpp", "-p", "pkg"}).verdict == "Wrong Answer");
  }
  CHECK(judge_fault("nested-tests-skipped", {"narrow.cpp", "-p", "secret"}).verdict == "Wrong Answer");
  CHECK(judge_fault("tolerance-zero-big-integer", {"off.cpp", "-p", "t", "--tolerance", "0"}).verdict ==
        "Wrong Answer");
  CHECK(judge_fault("checker-header-via-I",
                    {"sum.cpp", "-p", "t", "--checker", "checker/check.cpp", "-I", "common"})
            .verdict == "Accepted");
  const JudgeReply partial =
      judge_fault("checker-partial-points", {"near.cpp", "-p", "t", "--checker", "check.cpp"});
  CHECK(partial.verdict == "Wrong Answer");
  CHECK(partial.json["score"].number() == 50);
  const JudgeReply chinese = judge_fault("message-cuts-character", {"main.cpp", "-p", "t"});
  CHECK_CONTAINS(chinese.message, "昨");
  CHECK_CONTAINS(chinese.message, "是");
  CHECK(chinese.reply.out.find("\uFFFD") == std::string::npos);
}

TEST_CASE("a Library Checker solution that may be too slow may run out of memory first") {
  const SmallClone clone;
  clone.write(clone.folder / "info.toml", read_file(clone / clone.folder / "info.toml") +
                                              "[[solutions]]\nname = 'greedy.cpp'\nallow_tle = true\n");
  clone.write(
      clone.folder / "sol/greedy.cpp",
      "#include <vector>\nint main() { for (std::vector<long> all;;) all.resize(2 * all.size() + 1); }\n");
  const Reply reply = clone.pond({"verify", clone.folder, "--time-limit", "60s", "--json"});
  CHECK_CONTAINS(verified_rows(reply.json()), "sol/greedy.cpp Memory Limit Exceeded true\n");
}

TEST_CASE("verify holds a zipped Kattis package's solutions to their folders") {
  const Playground playground;
  const fs::path folder = write_files(
      playground, "sum",
      {{"problem.yaml", ""},
       {"data/secret/1.in", "1 2\n"},
       {"data/secret/1.ans", "3\n"},
       {"submissions/accepted/parts/main.c", "long add(long, long);\n" + adding_program("add(a, b)")},
       {"submissions/accepted/parts/add.c", "long add(long a, long b) { return a + b; }\n"},
       {"submissions/accepted/sum.py", ""},
       {"submissions/run_time_error/right.cpp", adding_program()},
       {"submissions/wrong_answer/minus.cpp", adding_program("a - b")}});
  zip_folder(playground / "sum.zip", folder);
  const Reply reply = playground.pond({"verify", "sum.zip", "--json"});
  CHECK(reply.code == 1);
  CHECK(verified_rows(reply.json()) ==
        "submissions/accepted/parts Accepted true\n"
        "submissions/accepted/sum.py skipped true\n"
        "submissions/run_time_error/right.cpp Accepted false\n"
        "submissions/wrong_answer/minus.cpp Wrong Answer true\n");
  CHECK(reply.json()["time_limit_ns"].integer().value() % 1'000'000'000 == 0);
  CHECK_FALSE(fs::exists(playground / ".pond"));

  playground.write("mine.cpp", adding_program());
  CHECK(judge_with(playground, {"mine.cpp", "-p", "sum.zip"}).json["profile"].text() == "local");
  CHECK(judge_with(playground, {"@1"}).verdict == "Accepted");  // the store knows the problem by its zip file

  write_zip(playground / "sum.zip", {{"t/1.in", "1 2\n"}});
  CHECK_CONTAINS(playground.pond({"problems", "sum.zip"}).err, "sum.zip/t/1.in has no answer");
}

TEST_CASE("a Library Checker folder is generated, checked and verified, and a fault in it is named") {
  const SmallClone clone;
  const auto fault_with = [&](const std::string& generator) {
    clone.write(clone.folder / "gen/seven.cpp", generator);
    const Reply reply = clone.verify();
    CHECK(reply.code == 3);
    return reply.err;
  };
  CHECK_CONTAINS(fault_with(SmallClone::generator("if (*v[1] == '1') return 5;")),
                 "gen/seven.cpp failed on the case seven_01: exit code 5");
  const std::string mismatch = fault_with(SmallClone::generator("if (*v[1] == '1') putchar(' ');"));
  CHECK_CONTAINS(mismatch, "seven_01.in of sum, from clone/math/sum/gen/seven.cpp");
  CHECK_CONTAINS(mismatch, "hash.json");

  // The case that was made is kept, so this generator is never asked for it.
  clone.write(clone.folder / "gen/seven.cpp", SmallClone::generator("if (*v[1] == '0') return 5;"));
  const Reply reply = clone.verify();
  CHECK(reply.code == 0);
  CHECK(verified_rows(reply.json()) == "sol/correct.cpp Accepted true\nsol/wa.cpp Wrong Answer true\n");
  CHECK(entries_of(clone / clone.folder).size() == 5);

  fs::remove_all(clone / "clone/common");
  CHECK_CONTAINS(clone.verify().err, "needs the repository's common/ folder");
}

TEST_CASE("problem.toml makes its cases with generators and a reference") {
  const Playground playground;
  write_files(playground, "solutions/sum",
              {{"problem.toml",
                "profile = 'local'\nreference = 'right.cpp'\ngenerator = 'gen.cpp'\n"
                "[[cases]]\nname = 'one'\narguments = [1]\n[[cases]]\nname = 'two'\narguments = [2]\n"
                "[variants.minus]\nkernel = 'minus.cpp'\n"},
               {"gen.cpp",
                "#include <pond/generator.hpp>\nvoid generate(pond::Random& r) { printf(\"%d 1\\n\", "
                "int(r.between(1, 999))); }\n"},
               {"right.cpp", adding_program()},
               {"minus.cpp", adding_program("a - b")}});
  CHECK(verified_rows(playground.pond_json({"verify", "sum"})) ==
        "right.cpp Accepted true\nsum/minus Wrong Answer false\n");
}

TEST_CASE("a scoring package with included code, a validator and a grader is verified by its scores") {
  const Playground playground;
  // The system has an error.h too.
  const std::string adding = "#include \"error.h\"\nlong add(long a, long b) { return ";
  const fs::path folder = write_files(
      playground, "sum",
      {{"problem.yaml", "type: scoring\nvalidation: custom score\nlimits: {time_limit: 5}\n"},
       {"data/testdata.yaml", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample\n"},
       {"data/sample/1.in", "0 0\n"},
       {"data/sample/1.ans", "unreachable\n"},
       {"data/secret/testdata.yaml", "grading: custom\ngrader_flags: 2\n"},
       {"data/secret/1.in", "10 10\n"},
       {"data/secret/1.ans", "20\n"},
       {"data/secret/2.in", "30 0\n"},
       {"data/secret/2.ans", "30\n"},
       {"include/cpp/error.h", "long add(long, long);\n"},
       {"include/cpp/grader.cpp", "#include \"error.h\"\n" + adding_program("add(a, b)")},
       {"output_validators/points.sh",
        R"sh(read n; [ "$n" -le "$(cat "$2")" ] || exit 43; echo "$n" > "$3score.txt"; exit 42)sh"},
       {"graders/times.sh", R"sh(while read verdict n; do all=$((all + n)); done; echo AC $((all * $1)))sh"},
       {"submissions/accepted/both.cpp", adding + "a + b; }\n"},
       {"submissions/partially_accepted/first.cpp", adding + "a; }\n"}});
  zip_folder(playground / "sum.kpp", folder);
  const Json verified = playground.pond_json({"verify", "sum.kpp"});
  CHECK(verified_rows(verified) ==
        "submissions/accepted/both.cpp Accepted true\nsubmissions/partially_accepted/first.cpp Accepted "
        "true\n");
  CHECK(verified["solutions"].items().at(0)["score"].number() == 100);
  CHECK(verified["solutions"].items().at(1)["score"].number() == 80);

  // Less than full marks never ranks, and is a failure wherever sources are compared.
  playground.write("first.cpp", adding + "a; }\n");
  const JudgeReply partial = judge_with(playground, {"first.cpp", "-p", "sum"});
  CHECK(partial.verdict == "Accepted");
  CHECK(partial.reply.code == 1);
  CHECK(partial.json["official"].boolean() == false);
  CHECK(judge_with(playground, {"first.cpp", "-p", "sum", "--fail-fast"}).verdict == "Wrong Answer");
}

TEST_CASE("a Kattis validator is compiled as C++23, with the package's constants") {
  const Playground playground;
  write_files(
      playground, "sum",
      {{"problem.yaml", "problem_format_version: 2025-09\nconstants: {right: 42}\nlimits: {time_limit: 5}\n"},
       {"data/secret/1.in", "1 2\n"},
       {"data/secret/1.ans", ""},
       {"output_validator/check.cpp",
        "static_assert(__cplusplus > 202002);\nint main() { return {{right}}; }\n"}});
  playground.write("mine.cpp", adding_program());
  CHECK(judge_with(playground, {"mine.cpp", "-p", "sum"}).verdict == "Accepted");
}

}  // namespace pond::test
