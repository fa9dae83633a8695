#include "tests/helpers/judging.hpp"

namespace pond::test {

JudgeReply judge_with(const Playground& playground, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"judge", "--runs", "1", "--json"});
  JudgeReply judged{playground.pond(arguments)};
  judged.json = judged.reply.json();
  if (judged.json.has("error")) {
    judged.message = *judged.json["error"].text();
    return judged;
  }
  judged.verdict = *judged.json["verdict"].text();
  const auto cases = judged.json["cases"].items();
  judged.first_case = cases.empty() ? Json().strict() : cases.front();
  if (!cases.empty()) judged.message = *cases.front()["message"].text();
  if (judged.message.empty()) judged.message = *judged.json["compiler_output"].text();
  return judged;
}

Arena::Arena() {
  write("profiles/linux.toml", "flags = ['-static', '-O2']\n[languages]\n'C++17' = ['-std=c++17']\n");
  write("ok/1.in", "");
  write("ok/1.out", "ok\n");
  fs::create_directories(path() / "solutions");
  // A link keeps the driver's path, and so its place in the cache, the same in every test.
  fs::create_directory_symlink(test_file("cases/problems/twice"), path() / "solutions/twice");
}

std::string Arena::twice(const std::string& body, const std::string& above) {
  return above + "\nvoid twice(int n, const int* a, int* b) {\n" + body +
         "\nfor (int i = 0; i < n; ++i) b[i] += 2 * a[i];\n}\n";
}

JudgeReply Arena::judge_function(const std::string& code, std::vector<std::string> options) const {
  write("solution.cpp", code);
  options.insert(options.begin(), {"solution.cpp", "-p", "twice"});
  return judge_with(*this, options);
}

JudgeReply Arena::judge_program(const std::string& code, std::vector<std::string> options) const {
  write("solution.cpp", code);
  options.insert(options.begin(), {"solution.cpp", "-p", "ok"});
  return judge_with(*this, options);
}

}  // namespace pond::test
