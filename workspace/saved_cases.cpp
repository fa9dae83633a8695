#include "workspace/saved_cases.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr size_t case_digest_length = 8;

// Two problems may have one id, as a/tests and b/tests do.
fs::path saved_cases_folder(const Workspace& workspace, const Problem& problem) {
  const std::string place = workspace.place_of(problem);
  const std::string name = problem.location().filename();
  return workspace.store_file().parent_path() / "cases" /
         (place.empty() ? name : fmt::format("{}-{}", name, sha256(place).substr(0, case_digest_length)));
}

fs::path new_case_file(const Workspace& workspace, const Problem& problem, std::string_view contents,
                       std::string_view extension) {
  const fs::path folder = saved_cases_folder(workspace, problem);
  fs::create_directories(folder);
  return folder / fmt::format("stress-{}{}", sha256(contents).substr(0, case_digest_length), extension);
}

// The seed and any tolerance on the first line, and then a line NAME=VALUE for each parameter.
void read_parameters(const fs::path& file, Case& test) {
  const std::string text = read_file(file);
  for (const auto line : lines_of(without_bom(text))) {
    const size_t equals = line.find('=');
    if (equals != std::string_view::npos) {
      test.params[std::string(trim(line.substr(0, equals)))] = trim(line.substr(equals + 1));
    } else if (const auto words = words_of(line); !test.seed && !words.empty()) {
      test.seed = parse_number<uint64_t>(words[0]);
      test.tolerance = words.size() > 1 ? parse_number<double>(words[1]) : std::nullopt;
    }
  }
  if (!test.seed) throw InputError("{} must start with a seed; mend or delete it", display_path(file));
}

}  // namespace

Case input_case(const Problem& problem) {
  Case test{.name = "input"};
  if (problem.cases.empty()) return test;
  const Case& first = problem.cases.front();
  test.tolerance = first.tolerance;
  test.token_rule = first.token_rule;
  test.ignore_case = first.ignore_case;
  test.full_marks = first.full_marks;
  if (first.points > 0) test.points = first.points;
  test.checker_arguments = first.checker_arguments;
  return test;
}

fs::path save_case(const Workspace& workspace, const Problem& problem, std::string_view input,
                   std::string_view answer) {
  fs::path file = new_case_file(workspace, problem, input, ".in");
  const fs::path answer_file = fs::path(file).replace_extension(".out");
  // The answer is written first, since the input makes it a case. So a newer answer is the user's.
  const bool is_edited =
      fs::exists(file) && fs::exists(answer_file) &&
      (fs::last_write_time(answer_file) > fs::last_write_time(file) || read_file(file, SIZE_MAX) != input);
  if (is_edited) return file;
  write_file(answer_file, answer);
  write_file(file, input);
  return file;
}

fs::path save_case(const Workspace& workspace, const Problem& problem, const Case& test) {
  std::string text = std::to_string(test.seed.value());
  text += test.tolerance ? fmt::format(" {}\n", *test.tolerance) : "\n";
  for (const auto& [name, value] : test.params) text += fmt::format("{}={}\n", name, value);
  fs::path file = new_case_file(workspace, problem, text, ".params");
  write_file(file, text);
  return file;
}

bool has_saved_case(const Workspace& workspace, const Problem& problem, const std::string& name) {
  return fs::exists(saved_cases_folder(workspace, problem) /
                    (name + (problem.is_function() ? ".params" : ".in")));
}

void add_saved_cases(const Workspace& workspace, Problem& problem) {
  if (problem.cases.empty()) return;  // they alone must not make a run official
  for (const fs::path& file : entries_of(saved_cases_folder(workspace, problem))) {
    if (file.extension() != (problem.is_function() ? ".params" : ".in")) continue;
    Case test = input_case(problem);
    test.name = file.stem();
    test.role = Case::Role::untimed;
    test.saved = true;
    if (problem.is_function()) {
      read_parameters(file, test);
    } else {
      test.input = file;
      test.answer = fs::path(file).replace_extension(".out");
    }
    problem.cases.push_back(std::move(test));
  }
}

}  // namespace pond
