#include "judge_sim/check/program_files.hpp"

#include "support/text.hpp"
#include "tests/helpers/packages.hpp"

namespace pond::test {

TEST_CASE("a program's files are the modules and the data that it names, and not the user's solutions") {
  const Playground playground;
  const fs::path folder = write_files(playground, "p",
                                      {{"lib.py", "import deeper\n"},
                                       {"deeper.py", ""},
                                       {"pkg/__init__.py", ""},
                                       {"pkg/__pycache__/x.pyc", ""},
                                       {"util.sh", ""},
                                       {"data1.txt", ""},
                                       {"input.txt", ""},
                                       {"main.py", ""},
                                       {"main.cpp", ""},
                                       {"a", "\177ELF"},
                                       {"../shared/far.py", ""}});
  const auto loaded_by = [&](const char* name, const std::string& text) {
    std::vector<std::string> names;
    for (const auto& file : files_of({playground.write(folder / name, text)}).loaded)
      names.push_back(file.lexically_relative(folder));
    fs::remove(folder / name);
    return join(names, " ");
  };
  CHECK(loaded_by("x.py",
                  "\xEF\xBB\xBF"
                  "from lib import f\r\n") == "deeper.py lib.py");
  CHECK(loaded_by("x.py", "import sys, pkg.sub as s\n") == "pkg/__init__.py");
  CHECK(loaded_by("x", "#!/usr/bin/env python3\nimport os, \\\n  deeper\n") == "deeper.py");
  CHECK(loaded_by("x.py", "# import lib\ndef main(): open('input.txt')\n").empty());
  CHECK(loaded_by("x.py", "open(Path(__file__).parent / f'data{i}.txt')\n") == "data1.txt");
  CHECK(loaded_by("x.py", "sys.path.append(here + '/../shared')\nimport far\n") == "../shared/far.py");
  CHECK(loaded_by("x.py", "os.listdir(os.path.dirname(__file__))\n") ==
        "data1.txt deeper.py input.txt lib.py main.py util.sh");
  CHECK(loaded_by("x.sh", ". \"$(dirname \"$0\")/util.sh\"\necho $((2 * 3))\n") == "util.sh");
  CHECK(loaded_by("x.cpp", "int main() { freopen(\"input.txt\", \"r\", stdin); }\n").empty());
  CHECK(loaded_by("x.cpp", "#define WORDS \"" + (folder / "data1.txt").string() + "\"\n") == "data1.txt");
}

}  // namespace pond::test
