// The lint of inline assembly, through the real compiler and assembler.
#include <fmt/format.h>

#include <set>

#include "history/resolve.hpp"
#include "inspect/asm_lint.hpp"
#include "support/text.hpp"
#include "tests/helpers/judging.hpp"
#include "workspace/build.hpp"

namespace pond::test {
namespace {

#if defined(__x86_64__)
constexpr bool lint_reads_this_cpu = true;
#else
constexpr bool lint_reads_this_cpu = false;
#endif

struct LintExample {
  std::string kinds;  // of the findings that it must get, in order
  std::string code;
  std::string mentions{};
};

// Each example becomes a function of one line, so that one compilation serves them all.
void check_lint_examples(const std::vector<LintExample>& examples) {
  std::string source =
      "#pragma GCC target(\"avx2,bmi2\")\ntypedef int V __attribute__((vector_size(32))); long g;\n";
  constexpr int first_line = 3;
  for (size_t i = 0; i < examples.size(); ++i)
    source += fmt::format("long f{}(long x, long y, long* p, V* w) {{ V v = *w; {}; *w = v; return x; }}\n",
                          i, examples[i].code);
  const Playground playground;
  playground.write("examples.cpp", source);
  const auto findings = playground.pond_json({"inspect", "examples.cpp"})["findings"].items();
  for (size_t i = 0; i < examples.size(); ++i) {
    std::vector<std::string> kinds;
    std::string messages;
    for (const Json& finding : findings) {
      if (finding["line"].integer() != first_line + i) continue;
      kinds.push_back(finding["kind"].text().value());
      messages += finding["message"].text().value() + "\n";
    }
    INFO(examples[i].code, "\n", messages);
    CHECK(join(kinds, " ") == examples[i].kinds);
    CHECK_CONTAINS(messages, examples[i].mentions);
  }
}

struct FaultAndMend {
  std::string code;
  std::string wrong;  // the part of it that the mended form replaces
  std::string right;
  std::string mentions{};
};

void check_faults_and_mends(const std::string& kind, const std::vector<FaultAndMend>& pairs) {
  std::vector<LintExample> examples;
  for (const auto& [code, wrong, right, mentions] : pairs) {
    examples.push_back({kind, code, mentions});
    examples.push_back({"", std::string(code).replace(code.find(wrong), wrong.size(), right)});
  }
  check_lint_examples(examples);
}

std::string without_all(std::string text, std::string_view part) {
  for (size_t at; (at = text.find(part)) != std::string::npos;) text.erase(at, part.size());
  return text;
}

}  // namespace

TEST_SUITE("asm lint" * doctest::skip(!lint_reads_this_cpu)) {
  TEST_CASE("it finds undeclared registers, wherever the compiler puts the operands") {
    check_lint_examples({
        {"clobber", R"(asm("mov $1, %%eax; add %%rax, %0" : "+r"(x)))", R"(add "rax")"},
        {"clobber", R"(asm("mov $1, %%r8b; add %%r8, %0" : "+r"(x)))", "r8"},
        {"clobber", R"(asm volatile("mov $1, %%ah; movzbl %%ah, %k0" : "=r"(x)))", "rax"},
        {"clobber", R"(asm volatile("vpxor %%ymm3, %%ymm3, %%ymm3" :::))", "ymm3"},
        {"clobber", R"(asm("xor %ecx, %ecx"))", "rcx"},
        {"clobber", R"(asm("mulq %1" : "+a"(x) : "r"(y)))", "`mul %1` writes rdx"},
        {"clobber", R"(asm("cqto; idivq %1" : "+a"(x) : "rm"(y)))", "rdx"},
        {"clobber", R"(asm volatile("cpuid" : "+a"(x) :: "rcx", "rdx"))", "rbx"},
        {"clobber", R"(asm volatile("rdtscp" : "=a"(x), "=d"(y)))", "rcx"},
        {"clobber", R"(asm volatile("syscall" : "+a"(x) :: "rcx", "memory"))", "r11"},
        {"clobber", R"(asm volatile("vzeroupper" ::: "xmm0"))", "15 registers"},
        {"clobber", R"(asm("xchg %%rbx, %0" : "+r"(x)))", "rbx"},
        {"clobber", R"(asm("mulx %1, %%rcx, %0" : "=r"(x) : "r"(y), "d"(x)))", "rcx"},
        {"clobber", R"(asm("vpgatherdd %%ymm1, (%1,%2,4), %0" : "=&x"(v) : "r"(p), "x"(v) : "memory"))",
         "ymm1"},
        {"clobber", R"(asm volatile("push %0; pop %%rbx" :: "r"(x)))", "rbx"},
        {"clobber", R"(asm volatile("push %0" :: "r"(x)))", "%rsp"},
        {"clobber", R"(asm volatile(".irp n,1,2\n vpxor %%xmm\\n, %%xmm\\n, %%xmm\\n\n.endr" ::: "ymm1"))",
         "xmm2"},
        {"clobber", R"(asm volatile(".byte 0x0f, 0x31" : "=a"(x)))", "rdtsc"},
        {"clobber", R"(asm volatile("vpxor %%ymm0, %%ymm0, %%ymm%c0" :: "i"(3 + 4)))", "ymm7"},
        {"clobber", R"(asm volatile(".intel_syntax noprefix\n mov rsi, rdi\n.att_syntax" :::))", "rsi"},
    });
  }

  TEST_CASE("it finds written inputs and undeclared stores") {
    check_lint_examples({
        {"input_written", R"(asm("add $8, %[from]; add %[from], %0" : "+r"(x) : [from] "r"(y)))", "%[from]"},
        {"input_written", R"(asm("neg %1; mov %1, %0" : "=r"(x) : "r"(y)))", "(y)"},
        {"input_written", R"(asm volatile("incb %b0" :: "q"(y)))"},
        {"input_written", R"(asm volatile("incq %0" :: "m"(g)))", "(g)"},
        {"input_written", R"(asm volatile("vpaddd %0, %0, %0" :: "x"(v)))"},
        {"input_written",
         R"(asm("vpgatherdd %3, (%1,%2,4), %0" : "=&x"(v) : "r"(p), "x"(v), "x"(w[1]) : "memory"))", "%3"},
        {"input_written", R"(asm("lock xadd %1, %0" : "+m"(*p) : "r"(y)))"},
        {"input_written input_written", R"(asm volatile("rep stosq" :: "D"(p), "c"(y), "a"(x) : "memory"))"},
        {"input_written", R"(asm volatile("scasb" :: "D"(p), "a"(x) : "memory"))"},
        {"input_written input_written", R"(asm volatile("cmpsq" :: "D"(p), "S"(w) : "memory"))"},
        {"input_written", R"(register long r asm("r10") = y; asm volatile("inc %%r10" :: "r"(r)))"},
        {"memory", R"-(asm volatile("mov %0, 8(%1)" :: "r"(x), "r"(p)))-", "0x8(%1)`"},
        {"memory", R"-(asm volatile("vmovntdq %0, (%1)" :: "x"(v), "r"(p), "m"(*p)))-"},
        {"memory", R"(asm volatile("rep movsb" : "+D"(p), "+S"(w), "+c"(y)))"},
        {"memory", R"-(asm volatile("incq g(%%rip)" :::))-"},
        {"memory", R"(volatile long kept = y; asm volatile("push %%rbx; pop %%rbx" :::); x = kept)",
         "below %rsp"},
        {"unchecked", R"(asm volatile("call abort" ::: "memory"))", "call"},
        {"unchecked", R"(asm volatile("fldpi; fstpl %0" : "=m"(*p)))"},
        {"unchecked", R"-(asm volatile("mov %1, %0; mov %1, (%2)" : "=m"(g) : "r"(x), "r"(p)))-"},
        {"unchecked", R"(asm volatile(".pushsection .text.far\n inc %%rbx\n.popsection" :::))", "section"},
    });
  }

  TEST_CASE("it passes what is rightly declared") {
    check_lint_examples({
        {"", R"(asm("mov $1, %%eax; add %%rax, %0" : "+r"(x) :: "%eax"))"},
        {"", R"(asm volatile("vpxor %%ymm3, %%ymm3, %%ymm3" ::: "xmm3"))"},
        {"", R"(asm("inc %1" : "=r"(x) : "0"(y)))"},
        {"", R"(asm("inc %[in]" : [out] "=r"(x) : [in] "[out]"(y)))"},
        {"", R"(asm("mulq %3" : "=a"(x), "=d"(y) : "a"(x), "rm"(y)))"},
        {"", R"(asm("mulb %b1" : "+a"(x) : "q"(y)))"},
        {"", R"(asm("imul %1, %0; shl %b2, %0" : "+r"(x) : "g"(y), "Jc"(y)))"},
        {"", R"(asm volatile("rdtsc" : "=A"(x) :: "rdx"))"},
        {"",
         R"(asm volatile("prefetcht0 (%1); prefetchw %a1; cmp %0, (%1); add 8(%1), %0" : "+r"(x) : "r"(p) : "memory"))"},
        {"", R"(asm("test %1, %1; bt %1, %1; vptest %2, %2" : "=@ccz"(x) : "r"(y), "x"(v)))"},
        {"", R"(asm("mov %1, %0; mov %1, 8+%0; inc%z0 %0" : "=m"(*p) : "r"(x)))"},
        {"", R"-(asm("mov %1, (%2)" : "=m"(*(long(*)[2])p) : "r"(x), "r"(p)))-"},
        {"", R"(asm("lock cmpxchg %2, %1" : "+a"(x), "+m"(*p) : "r"(y)))"},
        {"", R"(asm volatile("repne scasb" : "+D"(p), "+c"(x) : "a"(0) : "memory"))"},
        {"", R"(asm volatile("push %%rbx; cpuid; pop %%rbx" : "+a"(x) :: "rcx", "rdx"))"},
        {"", R"(asm volatile("xchg %%rbx, %1; cpuid; xchg %%rbx, %1" : "+a"(x), "=&r"(y) :: "rcx", "rdx"))"},
        {"",
         R"(volatile long kept = y; asm volatile("add $-128, %%rsp; pushf; pop %0; sub $-128, %%rsp" : "=r"(x)); x += kept)"},
        {"", R"(register long r asm("r10") = y; asm("inc %%r10" : "+r"(r)); x = r)"},
        {"", R"(asm goto("test %0, %0; jz %l[out]" :: "r"(x) :: out); ++x; out:)"},
        {"",
         R"(asm(".p2align 6\n again%=: {dec %0|dec %0}; jnz again%=; vmovq %0, %x1" : "+r"(x), "=x"(v)))"},
        {"", R"(if (y) asm("pause"); else __asm__ __volatile__("" ::: "memory"))"},
        {"", R"(extern long renamed(long) asm("labs"); x = renamed(y ? x : ::g))"},
    });
  }

  TEST_CASE("it finds an output without & that is written too early, and passes the mended form") {
    check_faults_and_mends(
        "early_clobber",
        {
            {R"(asm("mov %1, %0; add %2, %0" : "=r"(x) : "r"(y), "r"(g)))", "=r", "=&r",
             "before `add %2, %0` uses %2"},
            {R"-(asm("mov (%1), %0; add 8(%1), %0" : "=r"(x) : "r"(p) : "memory"))-", "=r", "=&r",
             R"(write "=&r")"},
            {R"(asm("xor %k0, %k0; add %1, %0" : "=r"(x) : "m"(*p)))", "=r", "=&r"},
            {R"(asm("mov $1, %0; mov %0, %1" : "=r"(x), "=m"(*p)))", "=r", "=&r"},
            {R"(asm("vpaddd %1, %1, %0; vpmulld %2, %0, %0" : "=x"(v) : "x"(w[1]), "x"(w[2])))", "=x", "=&x"},
            {R"(asm("cqto; idivq %2" : "+a"(x), "=d"(y) : "r"(g)))", "=d", "=&d"},
            {R"(asm("mov $1, %0; shl %%cl, %0" : "=r"(x) : "c"(y)))", "=r", "=&r"},
            {R"(asm("1: imul %2, %1; mov %1, %0; js 1b" : "=r"(x), "+&r"(y) : "r"(g)))", "=r", "=&r"},
            {R"(asm("inc %0; add %1, %0" : "+r"(x) : "r"(x)))", "+r", "+&r"},
            {R"-(asm("vpcmpeqd %%ymm1, %%ymm1, %%ymm1; vpgatherdd %%ymm1, (%1,%2,4), %0" : "=x"(v) : "r"(p), "x"(v) : "ymm1", "memory"))-",
             "=x", "=&x"},
        });
  }

  TEST_CASE("it finds a read of what nothing set or declared, and passes the mended form") {
    check_faults_and_mends(
        "undeclared_read",
        {
            {R"(asm("add %%rbx, %0" : "+r"(x)))", "(x))", R"((x) : "b"(y)))", "reads rbx"},
            {R"(asm("mov %%rsi, %0" : "=r"(x)))", "(x))", R"((x) : "S"(y)))", "reads rsi"},
            {R"(asm("add %1, %0" : "=r"(x) : "r"(y)))", "=r", "+r", R"(write "+")"},
            {R"(asm("test %1, %1; cmovz %1, %0" : "=r"(x) : "r"(y)))", "=r", "+r"},
            {R"(asm("divq %1" : "+a"(x) : "r"(y) : "rdx"))", "divq", "xor %%edx, %%edx; divq", "reads rdx"},
            {R"(asm("mulx %2, %0, %1" : "=r"(x), "=r"(y) : "r"(g)))", "(g)", R"((g), "d"(x))", "reads rdx"},
            {R"(asm("1: vpaddd %0, %%ymm5, %%ymm5; dec %1; jnz 1b" : "+x"(v), "+r"(x) :: "ymm5"))",
             "1: ", "vpxor %%xmm5, %%xmm5, %%xmm5; 1: ", "reads ymm5"},
            {R"(asm("adc %1, %0" : "+r"(x) : "r"(y)))", "adc", "stc; adc", "flags"},
            {R"-(asm("mov (%1), %0" : "=r"(x) : "r"(p)))-", "(p)", R"((p), "m"(*p))", R"(an "m" input)"},
            {R"-(asm volatile("vpaddd 32(%1), %0, %0" : "+x"(v) : "r"(w)))-", "(w)", R"((w) : "memory")"},
            {R"(asm volatile("repne scasb" : "+D"(p), "+c"(x) : "a"(0)))", "(0)", R"((0) : "memory")"},
        });
  }

  TEST_CASE("it passes reads and early writes that are harmless") {
    check_lint_examples({
        {"",
         R"(asm("test %1, %1; jz 1f; mov $0, %0; jmp 2f; 1: mov %2, %0; 2:" : "=r"(x) : "r"(y), "r"(g)))"},
        {"", R"(asm("jmp 2f; 1: add %%rcx, %0; 2: mov $3, %%ecx; test %0, %0; js 1b" : "+r"(x) :: "rcx"))"},
        {"", R"(asm("mov $1, %0; vptest %1, %1" : "=r"(x) : "x"(v)))"},
        {"", R"(asm("cmp %1, %2; sbb %0, %0" : "=r"(x) : "r"(y), "r"(g)))"},
        {"", R"(asm("cmp %1, %2; setl %b0" : "=q"(x) : "r"(y), "r"(g)))"},
        {"", R"(asm("bsr %1, %0" : "=r"(x) : "r"(y)))"},
        {"", R"(asm("vcvtsi2sd %1, %x0, %x0" : "=x"(v) : "r"(y)))"},
        {"", R"(asm("mov %%rsp, %0" : "=r"(x)))"},
        {"", R"-(asm("lea 8(%1,%1,2), %0; prefetcht0 (%0)" : "=r"(x) : "r"(p)))-"},
        {"", R"(asm volatile("mov %%rbx, %1; cpuid; mov %1, %%rbx" : "+a"(x), "=m"(g) :: "rcx", "rdx"))"},
        {"", R"(asm("add %2, %0; adc %3, %1" : "=r"(x), "=r"(y) : "r"(g), "r"(*p), "0"(x), "1"(y)))"},
    });
  }

  TEST_CASE("a finding names the user's own line, once for all the copies of a statement") {
    const Playground playground;
    playground.write("tile.hpp",
                     "#pragma once\r\n// 清零\r\ntemplate <int N> void zero() {\r\n"
                     "  asm volatile(R\"(\r\n.rept %c0\r\n  wipe\r\n.endr)\" :: \"i\"(N));\r\n}\r\n");
    playground.write("main.cpp", R"(#include <cpuid.h>
asm(".macro wipe\n xor %esi, %esi\n.endm\n.text\nhelper: inc %rbx\n ret");
#include "tile.hpp"
#define BUMP(r) asm volatile("inc %%" #r \
                             ::: "cc")
unsigned run(unsigned a, unsigned b, unsigned c, unsigned d) {
  zero<0>(), zero<1>(), zero<2>();
  __cpuid(1, a, b, c, d);
  BUMP(rdx);
  return a;
}
)");
    const Reply reply = playground.pond({"inspect", "main.cpp"});
    CHECK(reply.code == 1);
    CHECK_CONTAINS(reply.out, "2 statements, 2 faults\ntile.hpp:4: clobber: `xor %esi, %esi` writes rsi");
    CHECK_CONTAINS(reply.out, "\nmain.cpp:9: clobber: `inc %rdx`");
    CHECK(playground.pond({"inspect", "main.cpp"}).out == reply.out);
  }

  TEST_CASE("what is only unchecked is no fault, and what does not compile is bad input") {
    const Playground playground;
    playground.write("call.c", R"(void f(void) { __asm__ volatile("call abort"); })");
    const Reply unchecked = playground.pond({"inspect", "call.c", "--lang", "C"});
    CHECK(unchecked.code == 0);
    CHECK_CONTAINS(unchecked.out, "call.c:1: unchecked");

    playground.write("marks.cpp", R"(void f() { asm volatile("nop # \1\2\1" :::); })");
    const Reply marks = playground.pond({"inspect", "marks.cpp"});
    CHECK(marks.code == 0);
    CHECK_CONTAINS(marks.out, "1 statement, no faults found\n");

    playground.write("bad.cpp", R"(void f() { asm("no_such_instruction"); })");
    const Reply bad = playground.pond({"inspect", "bad.cpp"});
    CHECK(bad.code == 2);
    CHECK_CONTAINS(bad.err, "no_such_instruction");
  }

  TEST_CASE("pond judge warns of a finding and keeps its verdict") {
    const JudgeReply judged =
        Arena().judge_function(Arena::twice(R"(asm volatile("xor %%r11d, %%r11d" :::);)"));
    CHECK(judged.reply.code == 0);
    CHECK_CONTAINS(judged.reply.err, "solution.cpp:3: clobber");
  }

  TEST_CASE("our own kernels are checked in full, and clean") {
    const Playground playground;
    const Workspace workspace(playground.path());
    int64_t statements = 0;
    std::set<fs::path> kernels;
    for (const auto& id : workspace.problem_ids())
      for (const Variant& variant : workspace.find_problem(id).variants) {
        if (!kernels.insert(variant.kernel).second) continue;
        const Source source = resolve_source(workspace, id + "/" + variant.name, {});
        const AsmLint lint = lint_asm(builder_for(workspace, source), source);
        statements += lint.statements;
        for (const AsmFinding& finding : lint.findings) FAIL_CHECK(source.label, ": ", finding.describe());
      }
    CHECK(statements >= 2);
  }

  TEST_CASE("the record is clean until ymm11 leaves its clobbers" *
            doctest::skip(!lint_reads_this_cpu || !shared_file("record/mmmf4k-record.txt"))) {
    std::string record = read_file(*shared_file("record/mmmf4k-record.txt"));
    record.erase(record.rfind("| Compilation"));
    const Playground playground;
    playground.write("record.cpp", record);
    CHECK(playground.pond_json({"inspect", "record.cpp"})["findings"].dump() == "[]");

    playground.write("broken.cpp", without_all(record, "\"ymm11\","));
    const Reply broken = playground.pond({"inspect", "broken.cpp", "--json"});
    CHECK(broken.code == 1);
    std::vector<int64_t> lines;
    for (const Json& finding : broken.json()["findings"].items()) {
      CHECK(finding["kind"].text() == "clobber");
      CHECK_CONTAINS(*finding["message"].text(), "add \"ymm11\"");
      lines.push_back(*finding["line"].integer());
    }
    CHECK(lines == std::vector<int64_t>{490, 728});  // a third statement is never compiled in
  }
}

}  // namespace pond::test
