// Random include graphs, against the compiler's own preprocessor.
#include "generator/bundle.hpp"

#include <random>

#include "generator/minify.hpp"
#include "support/error.hpp"
#include "support/scanner.hpp"
#include "tests/helpers/playground.hpp"

namespace pond::test {
namespace {

class RandomGraph {
 public:
  static constexpr int headers = 6;

  explicit RandomGraph(unsigned seed) : random_(seed) {}

  // Headers mostly include later ones, so that most graphs have no endless cycle.
  std::string file(int index) {
    const std::string guard = fmt::format("G{}", pick(12) == 0 ? pick(headers) : index);
    const auto guarded = [&](const std::string& body) {
      return fmt::format("#{}\n#define {}\n{}#endif\n",
                         pick(2) ? "ifndef " + guard : fmt::format("if !defined({})", guard), guard, body);
    };
    std::string body = lines(index, 0);
    switch (index < 0 ? 0 : pick(9)) {
      case 0: return body;
      case 1:
      case 2: return "#pragma once\n" + body;
      case 3: return "#pragma once\n" + guarded(body);
      case 4: return guarded("#pragma once\n" + body);
      case 5: return "#ifdef A\n#pragma once\n#endif\n" + body;
      default: return guarded(body);
    }
  }

 private:
  int pick(int count) { return static_cast<int>(random_() % count); }

  std::string condition() { return fmt::format("{}defined({})", pick(2) ? "!" : "", "ABC"[pick(3)]); }

  std::string lines(int index, int depth) {
    std::string text = fmt::format("word{} __LINE__\n", words_++);
    for (int count = pick(4) + (index < 0 && depth == 0 ? 4 : 0); count > 0; --count) {
      const int kind = pick(24), later = headers - index - 1;
      if (kind < 15 && (later > 0 || kind == 0)) {
        text += fmt::format("#include \"h{}.hpp\" /* one\n*/\n",
                            kind == 0 ? pick(headers) : index + 1 + pick(later));
      } else if (kind < 21 && depth < 2) {
        text += fmt::format("#if {}\n{}", condition(), lines(index, depth + 1));
        if (pick(3) == 0) text += fmt::format("#elif {}\n{}", condition(), lines(index, depth + 1));
        if (pick(2) == 0) text += "#else\n" + lines(index, depth + 1);
        text += "#endif // done\n";
      } else {
        const std::string macro =
            pick(2) ? fmt::format("G{}", pick(headers)) : std::string(1, "ABC"[pick(3)]);
        text += fmt::format("#{} {}\n", pick(2) ? "undef" : "define", macro);
      }
    }
    return text + fmt::format("word{} __LINE__\n", words_++);
  }

  std::mt19937 random_;
  int words_ = 0;
};

std::string preprocessed(const Playground& playground, const std::string& file,
                         std::vector<std::string> flags) {
  flags.insert(flags.begin(), {"g++", "-E", "-P", "-w", "-nostdinc", "-Wfatal-errors", file});
  const Reply reply = playground.run(flags);
  std::string tokens = reply.code == 0 ? "" : "failed: ";
  for (const Token& token : scan_code(reply.out)) tokens.append(token.text) += ' ';
  return tokens;
}

TEST_CASE("a bundle gives the compiler the same tokens on the same lines, whatever the macros") {
  const char* const wanted = std::getenv("POND_GRAPHS");
  const int graphs = wanted ? std::atoi(wanted) : 120;
  int bundled = 0;
  for (int seed = 0; seed < graphs; ++seed) {
    INFO("seed ", seed);
    const Playground playground;
    RandomGraph graph(seed);
    const fs::path entry = playground.write("main.cpp", graph.file(-1));
    for (int i = 0; i < RandomGraph::headers; ++i) playground.write(fmt::format("h{}.hpp", i), graph.file(i));
    std::string text;
    try {
      text = generator::bundle(entry, {entry, {}, playground.path()}, {}).code.text;
    } catch (const InputError& refusal) {
      CHECK_CONTAINS(refusal.what(), "include cycle");
      continue;
    }
    ++bundled;
    const std::string forms[] = {text, generator::strip_comments(text, true), generator::minify(text, true)};
    playground.write("alone/one.cpp", forms[seed % 3]);
    for (const std::vector<std::string>& flags :
         std::vector<std::vector<std::string>>{{}, {"-DA"}, {"-DB", "-DC"}, {"-DA", "-DB", "-DC"}})
      CHECK(preprocessed(playground, "alone/one.cpp", flags) == preprocessed(playground, "main.cpp", flags));
  }
  CHECK(bundled > graphs * 2 / 3);
}

}  // namespace
}  // namespace pond::test
