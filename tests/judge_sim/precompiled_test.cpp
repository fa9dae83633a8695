#include "judge_sim/build/precompiled.hpp"

#include "tests/helpers/playground.hpp"

namespace pond::test {

TEST_CASE("the library is precompiled only for a source that can take it so") {
  const std::string include = "#include <bits/stdc++.h>\r\n";
  for (const std::string before : {"", "\xEF\xBB\xBF// 注释\n", "#line 1 \"a.cpp\"\n#define N 5\n",
                                   "#ifdef LOCAL\n#include <map>\nint x;\n#endif\n"})
    CHECK_MESSAGE(opens_with_whole_library(before + include), before);
  for (const std::string before : {"// ", "int x;\n", "#include <map>\n", "#pragma GCC optimize(\"O3\")\n"})
    CHECK_MESSAGE(!opens_with_whole_library(before + include), before);
  CHECK(opens_with_whole_library("# include\"bits/stdc++.h\""));
}

}  // namespace pond::test
