#include "tests/helpers/two_judges.hpp"
#include "workflow/history/truncation.hpp"

namespace pond::test {
namespace {

const std::string accepted_rows =
    "| Compilation | N/A | N/A | Compile OK | Score: N/A |\n| Testcase #1 | 1 ms | 8 KB | Accepted | Score: "
    "100 |\n";

std::string references_of_edit(const TwoJudges& judges) {
  judges.write("page.txt", "int mine;\n");
  return judges.pond({"gen", "page.txt", "-p", "ok"}).out;
}

}  // namespace

TEST_CASE("a source whose macros hold braces or statements is whole") {
  for (const char* source :
       {"#define OPEN(name) int name() {\nOPEN(f) return 1; }\nOPEN(g) return 2; }\n",
        "#define END } int last;\n#define DONE END\nint f() { return 1; DONE\n",
        "#define MAIN(body) int main() { body; }\nMAIN(f((1), 2))\n",
        "#define OPEN(x) namespace x {\n#define ALL(F) F(a) F(b)\nALL(OPEN) int i; }}\n",
        "#define B {\nint f() B }\n#undef B\n#define B 1\nint i = B;\n",
        "#define A B\n#define B A\nint f() <% return A; %>\n", "int i;\n_Pragma(\"GCC pop_options\")\n"})
    CHECK_MESSAGE(sign_of_truncation(source).empty(), std::string(source));
  CHECK(sign_of_truncation("#define OPEN(name) int name() {\nOPEN(f) return 1;\n") ==
        "a '{' is never closed");
  CHECK(sign_of_truncation("#define N 1\nint f() { return N\n") == "a '{' is never closed");
  CHECK_CONTAINS(sign_of_truncation("#define N 1\nint f(int n = N)\n"), "in the middle of a statement");
}

TEST_CASE("a source with a brace in a macro, and a page with no-break spaces, import and then pass") {
  const TwoJudges judges;
  judges.import("#include <cstdio>\n#define OPEN(name) int name() {\nOPEN(main) puts(\"ok\"); }\n",
                {.ref = "duck:6"});
  judges.import("#include <cstdio>\n\u00A0\nint main() {\n\u00A0 puts(\"ok\");\n}\n" + accepted_rows,
                {.ref = "duck:7"});
  for (const char* ref : {"duck:6", "duck:7"}) CHECK(judge_with(judges, {ref}).verdict == "Accepted");
}

TEST_CASE("no-break spaces that copying made do not reach the compiler") {
  const TwoJudges judges;
  const std::string plain = "#include <cstdio>\n \nint main() {\n  puts(\"ok\") ;\n}\n ";
  const std::string copied =
      "#include\u00A0<cstdio>\n\u00A0\nint main() {\n\u00A0 puts(\"ok\")\u202F;\n}\n\u00A0";
  CHECK(judges.import(copied).submission.source == plain);
  CHECK(judges.import(copied + "\n" + accepted_rows).submission.source == plain + "\n");
  CHECK_CONTAINS(judges.pond({"import", "page.txt", "-p", "ok"}).err, "no-break spaces");

  const std::string meant = "auto s = \"a\u00A0b\";  // c\u00A0d\n";
  CHECK(judges.import(meant).submission.source == meant);
  const std::string failed = "int\u00A0a;\n";
  CHECK(judges.import(failed + "| Compilation | N/A | N/A | Compile Error | Score: N/A |\n")
            .submission.source == failed);
}

TEST_CASE("no-break spaces in a saved page cost no figure, and a hidden problem keeps its id") {
  const TwoJudges judges;
  const Imported imported = judges.import(
      "<html><h2>提交记录&nbsp;7</h2><table><tr><th>题目</th><th>&nbsp;状态</th><th>用时</th><th>内存</th></"
      "tr>"
      "<tr><td> 1002. "
      "</td><td>Wrong&nbsp;Answer</td><td>1.5&nbsp;ms</td><td>2&nbsp;MB\u00A0+&#160;8\u202FKB</td></tr></"
      "table>"
      "<table><tr><th>评测时间</th></tr><tr><td>2026-01-02 03:04:09</td></tr></table>"
      "<pre><code>int a = 1 &lt;&lt; 2;  // &#x9E2D;&copy;&#12;&unknown; a &amp;&amp; b; & "
      "c;</code></pre></html>");
  const Submission& submission = imported.submission;
  CHECK(format_ref(submission.ref) == "duck:7");
  CHECK(submission.problem == "1002");
  CHECK(submission.result.verdict == "Wrong Answer");
  CHECK(submission.result.time_ns == 1'500'000);
  CHECK(submission.result.memory_kb == 2056);
  CHECK(submission.source == "int a = 1 << 2;  // 鸭©\f&unknown; a && b; & c;");
}

TEST_CASE("a saved reply of Library Checker's API imports, and a later pull finds it") {
  TwoJudges judges;
  const std::string reply =
      R"({"overview": {"id": 1, "problem_name": "ok", "lang": "cpp", "user_name": "a", "status": "AC",
                                "time": 0.016, "memory": 1024}, "source": "int a;\n"})";
  const Imported imported = judges.import("\xEF\xBB\xBF" + reply, {.profile = "yosupo"});
  CHECK(format_ref(imported.submission.ref) == "yosupo:1");
  CHECK(imported.submission.result.time_ns == 16'000'000);
  judges.checker.state().entries = {{"a", "int a;\n"}};
  CHECK(judges.pull({"yosupo:1"}).node == imported.node);
  CHECK_CONTAINS(message_of<InputError>([&] { judges.import(reply.substr(0, 60), {.ref = "yosupo:1"}); }),
                 "truncated");
  CHECK_CONTAINS(message_of<InputError>([&] { judges.import("int a;", {.ref = "uoj:1"}); }),
                 "duck:SID or yosupo:SID");
}

TEST_CASE("the notes of a rival without a number are inherited, never the user's own") {
  const TwoJudges judges;
  const std::string source =
      "// [1] alice, https://duck.ac/submission/10: I took her loop\n\n// Copyright Carol\nint f;\n";
  const std::string inherited =
      "// Inherited credit:\n// - alice, https://duck.ac/submission/10: I took her loop\n//\n// Copyright "
      "Carol\n";
  SUBCASE("by name") {
    judges.import(source, {.author = "carol"});
    const std::string block =
        "=====\n// [1] carol, a source of unknown number: the code that this builds on\n" + inherited;
    CHECK_CONTAINS(judges.pond({"gen", "@1"}).out, block);
    CHECK_CONTAINS(references_of_edit(judges), block);
  }
  SUBCASE("without a name") {
    judges.import(source);
    CHECK_CONTAINS(
        references_of_edit(judges),
        "=====\n// [1] a source of unknown author and number: the code that this builds on\n" + inherited);
  }
  SUBCASE("one that cites nothing") {
    judges.import("int g;\n", {.author = "carol"});
    CHECK_CONTAINS(references_of_edit(judges), "// [1] carol, a source of unknown number");
  }
  SUBCASE("a file that nothing marks as someone else's") {
    judges.import("int g;\n");
    CHECK(references_of_edit(judges).find("References") == std::string::npos);
  }
}

}  // namespace pond::test
