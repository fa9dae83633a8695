#include "formats/companion.hpp"

#include <cctype>
#include <cmath>

#include "formats/named_files.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr size_t longest_companion_id = 60;
constexpr size_t longest_companion_text = 2000;
constexpr size_t most_companion_tests = 1000;

// "A. Two Sums" gives "a-two-sums". Letters beyond ASCII stay.
std::string id_from_name(std::string_view name) {
  std::string id;
  for (const char c : lower(shortened(name, longest_companion_id))) {
    if (std::isalnum(c & 0xFF) || c == '_' || (c & 0x80)) {
      id += c;
    } else if (!id.empty() && !id.ends_with('-')) {
      id += '-';
    }
  }
  if (id.ends_with('-')) id.pop_back();
  return id.empty() ? "problem" : id;
}

std::string text_of_message(const Json& message, const char* key) {
  return printable(shortened(trim(message[key].text().value_or("")), longest_companion_text));
}

// A line of problem.toml, or none if the page did not show the limit. Old versions send 0 for that.
std::string limit_line(const Json& message, const char* field, const char* key, const char* unit,
                       double most) {
  const double limit = message[field].number().value_or(-1);
  if (message[field].is_null() || limit == 0) return "";
  if (limit < 0 || limit > most) throw InputError("'{}' must be a number from 0 to {:.0f}", field, most);
  return fmt::format("{} = \"{:.0f} {}\"\n", key, std::ceil(limit), unit);
}

// For "input" or "output": the name of its file, or "" for stdin or stdout.
std::string named_file(const Json& message, const std::string& key, std::vector<std::string>& warnings) {
  const std::string stream = key == "input" ? "stdin" : "stdout";
  const std::string type = lower(message[key]["type"].text().value_or(stream));
  std::string name(type == "file" ? trim(message[key]["fileName"].text().value_or("")) : "");
  if (name.empty() && type != stream)
    warnings.push_back(
        fmt::format("its {0} is a file with no fixed name, so pond takes {1}; {0}_file in "
                    "problem.toml names a file",
                    key, stream));
  return name;
}

std::string named_file_lines(const Json& message, std::vector<std::string>& warnings) {
  const std::string input = named_file(message, "input", warnings);
  const std::string output = named_file(message, "output", warnings);
  check_named_files(input, output);
  std::string lines;
  if (!input.empty()) lines += fmt::format("input_file = {}\n", Json(input).dump());
  if (!output.empty()) lines += fmt::format("output_file = {}\n", Json(output).dump());
  return lines;
}

}  // namespace

CompanionProblem read_companion_message(std::string_view message) {
  const Json json = Json::parse(without_bom(message)).value_or(Json());
  if (!json["name"].text() || !json.has("tests"))
    throw InputError("it is not Competitive Companion's: that is JSON with a 'name' and 'tests'");
  CompanionProblem problem{.title = text_of_message(json, "name"), .url = text_of_message(json, "url")};
  problem.id = id_from_name(problem.title);

  for (const Json& test : json["tests"].items()) {
    if (++problem.tests > most_companion_tests)
      throw InputError("it has more than {} tests", most_companion_tests);
    for (const auto& [key, extension] : {std::pair("input", "in"), std::pair("output", "out")}) {
      const auto text = test[key].text();
      if (!text) throw InputError("test {} has no '{}'", problem.tests, key);
      problem.files[fmt::format("tests/{}.{}", problem.tests, extension)] = *text;
    }
  }

  // JSON's strings are TOML's too.
  std::string& toml = problem.files["problem.toml"];
  toml = fmt::format("title = {}\nurl = {}\nprofile = \"local\"\n", Json(problem.title).dump(),
                     Json(problem.url).dump());
  toml += limit_line(json, "timeLimit", "time_limit", "ms", 86'400'000);
  toml += limit_line(json, "memoryLimit", "memory_limit", "MB", 1 << 20);
  toml += "token_check = true\n";
  if (json["interactive"].boolean().value_or(false)) {
    toml += "interactive = true\n";
    problem.warnings.emplace_back(
        "it is interactive, so it can be judged only once its folder has an interactor.cpp");
  } else {
    toml += named_file_lines(json, problem.warnings);
  }
  return problem;
}

}  // namespace pond
