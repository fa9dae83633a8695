#include "generator/minify.hpp"

#include "tests/helpers/playground.hpp"

namespace pond::test {
namespace {

using generator::minify;
using generator::strip_comments;

TEST_CASE("stripping takes a comment's own line with it, and never joins two tokens") {
  CHECK(strip_comments("// a\nint/**/x;  // b\n  /* c\n */\nint y;\n", false) == "int x;\nint y;\n");
  CHECK(strip_comments("#define A 1 \\\n  // b\nint y;\n", false) == "#define A 1 \\\n\nint y;\n");
  CHECK(strip_comments("// a\nint x; /* b\n */ int y;\n", true) == "\nint x; \\\n  int y;\n");
}

TEST_CASE("licences, credit and fall-through marks stay, with the lines around them") {
  const std::string text =
      "// Fast I/O\n// Copyright 2024 A\n\n// a note\nint x; /* 作者: B */ int y;  // fallthrough\n";
  CHECK(minify(text, false) == "// Fast I/O\n// Copyright 2024 A\nint x;/* 作者: B */int y;// fallthrough\n");
  CHECK(strip_comments(text, false).find("a note") == std::string::npos);
}

TEST_CASE("minifying keeps the spaces that mean something") {
  CHECK(minify("a + + b ; c - - 1 ; 0xE + 1 ; u8 \"x\" S ; a / * p ; v < :: t > > x", false) ==
        "a+ +b;c- -1;0xE +1;u8 \"x\" S;a/ *p;v< ::t> >x\n");
  CHECK(minify("#define F (x)\n  #define G(x) \\\n x\nF ( 1 ) ;", false) ==
        "#define F (x)\n#define G(x) x\nF(1);\n");
  CHECK(minify("#define S(x) #x\n#define T S\nT (a + b) ; f (a + b) ; assert(a + b);", false) ==
        "#define S(x) #x\n#define T S\nT(a + b);f(a+b);assert(a + b);\n");
}

}  // namespace
}  // namespace pond::test
