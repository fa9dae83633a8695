#include <doctest/doctest.h>

#include <ostream>
#include <string>

#include "generator/boost/assembly.hpp"
#include "generator/boost/call_order.hpp"
#include "generator/boost/wording.hpp"

namespace pond::generator {
namespace {

TEST_CASE("a function of the library is renamed only if the source just calls it") {
  for (const char* text : {"int main() { return getchar(); }", "if (a) b(); else getchar();",
                           "std::getchar();", "#define gc getchar\n", "#ifdef LOCAL\ngetchar();\n#endif\n"})
    CHECK_MESSAGE(only_uses(scan_code(text), "getchar"), std::string(text));
  for (const char* text :
       {"// getchar\n\"getchar\";", "#define getchar() next()\ngetchar();", "#undef getchar\n",
        "namespace io { char\ngetchar(); }", "#if defined(getchar)\n#endif\n"})
    CHECK_MESSAGE(!only_uses(scan_code(text), "getchar"), std::string(text));
}

TEST_CASE("a destructor is told from a complement") {
  CHECK(first_destructor(scan_code("struct Out { ~Out() { flush(); } };")) == "Out");
  CHECK(first_destructor(scan_code("Out::~Out(void) {}")) == "Out");
  CHECK(first_destructor(scan_code("template <class T> struct Out { ~Out<T>() {} };")) == "Out");
  CHECK(!first_destructor(scan_code("while (~scanf(\"%d\", &n)) mask &= ~bit;")));
  CHECK(!first_destructor(scan_code("auto ones() { return ~static_cast<size_t>(0); } void f() {}")));
}

TEST_CASE("a source tells compilers apart only by what differs between them") {
  CHECK(first_compiler_test(scan_code("#if __GNUC__ >= 10\n#endif\n")) == "__GNUC__");
  CHECK(first_compiler_test(scan_code("#if defined(__GNUC__) && !defined(__clang__)\n#endif\n")) ==
        "__clang__");
  CHECK(first_compiler_test(scan_code("#if __has_attribute(musttail)\n#endif\n")) == "__has_attribute");
  for (const char* test : {"if __has_include(<vector>)", "ifdef __GNUC__", "ifndef __GNUG__",
                           "if defined __GNUC__", "if defined(__GNUC__)"})
    CHECK_MESSAGE(!first_compiler_test(scan_code("#" + std::string(test) + "\n#endif\n")), std::string(test));
}

TEST_CASE("a statement goes where main ends with success, and nowhere else") {
  CHECK(at_end_of_main("int main() { f(); }", "X;") == "int main() { f(); X; }");
  CHECK(at_end_of_main("signed main(void) { auto f = [] { return 0; }; if (f()) return 0; } int g() {}",
                       "X;") == "signed main(void) { auto f = [] { return 0; }; if (f()) X; X; } int g() {}");
  CHECK(at_end_of_main("int main() {\n#ifdef A\n{}\n#endif\nreturn 1; }", "X;") ==
        "int main() {\n#ifdef A\n{}\n#endif\nreturn 1; X; }");
  for (const char* text :
       {"int main() { if (more()) main(); }", "#define LOOP for (;;) {\nint main() { LOOP } }",
        "int main() {\n#ifdef A\nif (a) {\n#else\nif (b) {\n#endif\n} }", "int main() try {} catch (...) {}",
        "int main() {", "int solve() {}", "#define main solve\n"})
    CHECK_MESSAGE(!at_end_of_main(text, "X;"), std::string(text));
}

TEST_CASE("calls whose order a compiler may choose are found") {
  const std::string reader =
      "int next(int base) { return getchar() - base; }\nint twice(int b) { return 2 * next(b); }\n";
  for (const char* text : {"add(read(), read());", "x = rng() - rng();", "add(in<int>(), f(in<int>()));",
                           "f(twice(1), twice(2));", "a[read()] = read();", "f(a[i++], a[i]);", "f(++i, i);"})
    CHECK_MESSAGE(line_with_open_order(scan_code(reader + text)) == 3, std::string(text));
  for (const char* text :
       {"int a = read(), b = read();", "sort(v.begin(), v.end());", "f(g(read()), 1); f(read());",
        "if (read()) solve();", "cout << read() << read();", "f(i++, j++);", "P p{read(), read()};",
        "for (int i = 0; i < n; i++) solve();", "void a() {} void b() {}", "f(max(a, b), min(a, b));"})
    CHECK_MESSAGE(!line_with_open_order(scan_code(reader + text)), std::string(text));
}

TEST_CASE("getters may be called in any order, except beside a call that may write") {
  const std::string functions =
      "int mod() { return m; } int umod() { return unsigned(mod()); } int id() { return ++last; } "
      "int next_id() { return id(); } int draw() { return dice(rng); } int job() { return jobs[0](); }\n"
      "#define STEP last += 2\n#define drawn rng\nint stepped() { return STEP; }\n";
  for (const char* text : {"x = (mod() - y % mod()) % umod();", "assert(mod() == umod());"})
    CHECK_MESSAGE(!line_with_open_order(scan_code(functions + text)), std::string(text));
  const std::string call = functions + "f(mod(), ";
  for (const char* rest :
       {"id());", "next_id());", "draw());", "job());", "drawn());", "stepped());", "unknown());"})
    CHECK_MESSAGE(line_with_open_order(scan_code(call + rest)) == 5, std::string(rest));
}

TEST_CASE("a function that reads through an operator, or calls a pointer, is no getter") {
  for (const char* text : {"int get() { int x; in >> x; return x; }", "int get() { return (*next)(); }",
                           "int get() { Token token; return token.value; }"})
    CHECK_MESSAGE(line_with_open_order(scan_code(text + std::string("\nf(get(), get());"))) == 2,
                  std::string(text));
}

TEST_CASE("calls with arguments clash if they step a variable that they share") {
  const auto line_after = [](std::string text) {
    return line_with_open_order(scan_code(text += "\nf(get(1), get(2));"));
  };
  for (const char* text :
       {"int get(int v) { value[++count] = v; return count; }",
        "int get(int n) { static int id; return id += n; }",
        "int get(int n) { seed = seed * 3 + 1; return seed % n; }", "int get(int& at) { return text[at++]; }",
        "auto get = [&](int v) { return last++; };",
        "int node(int) { return ++n; } int get(int v) { return node(v); }",
        "mt19937 rng; int get(int n) { return rng() % n; }", "uniform_int_distribution<int> get;"})
    CHECK_MESSAGE(line_after(text) == 2, std::string(text));
  for (const char* text :
       {"int get(int n) { int sum = 0; for (int i = 0; i < n; ++i) sum += i; return sum; }",
        "Z get(int e) { Z result(1), x(2); for (; e; --e) result *= x, x *= x; return result; }",
        "V get(int k) { vector<int> v(k); for (auto& x : v) x += k; return v; }"})
    CHECK_MESSAGE(!line_after(text), std::string(text));
}

TEST_CASE("assembly becomes one statement that an old assembler takes") {
  CHECK(assembly_statement("\t.file\t\"source\"\n#APP\nf:\n\tmovl\t$1, %eax  # one\n\t.string\t\"a, #b?"
                           "?/\\n\"\n"
                           "\t.base64\t\"AP8B\"\n\t.base64\t\"AA==\"\n\t.ident\t\"GCC\"\n") ==
        "__asm__(\".pushsection .text\\n\"\n"
        R"("f:\nmovl $1,%eax\n.string)"
        "\t"
        R"(\"a, #b\?\?/\\n\"\n.byte 0,255,1\n.byte 0\n.popsection");)"
        "\n");
}

}  // namespace
}  // namespace pond::generator
