#include "formats/loose_tests.hpp"

#include <algorithm>
#include <cstring>
#include <set>

#include "formats/format.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr size_t most_folders = 10'000;
constexpr std::string_view digits = "0123456789";

// Where both exist, .ans is the reference and .out is some program's output.
constexpr const char* answer_words[] = {"ans", "answer", "answers", "out", "output", "outputs", "ou"};

bool is_input_folder(const std::string& name) { return name == "in" || name == "input" || name == "inputs"; }
bool is_test_folder(const std::string& name) { return name == "test" || name == "tests"; }
bool is_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of(digits) == std::string_view::npos;
}

// What a file's name says of it as an input.
struct InputName {
  std::string stem;                    // the name of its case
  std::vector<std::string> answers{};  // what its answer may be called, in lower case
};

// `name`, with each word for an answer in the place of the word for an input.
std::vector<std::string> with_answer_words(const std::string& name, size_t at, size_t length) {
  std::vector<std::string> names;
  for (const char* word : answer_words) names.push_back(std::string(name).replace(at, length, word));
  return names;
}

std::optional<InputName> read_input_name(const std::string& file) {
  const std::string name = lower(file);
  // 1.in, 1.in.txt, 1.input, sum.in1
  if (const size_t dot = name.rfind(".in"); dot != std::string::npos) {
    const size_t length = name.compare(dot, 6, ".input") == 0 ? 5 : 2;
    const std::string rest = name.substr(dot + 1 + length);
    if (rest.empty() || rest == ".txt" || is_number(rest)) {
      InputName input{file.substr(0, dot) + (is_number(rest) ? rest : ""),
                      with_answer_words(name, dot + 1, length)};
      if (name.starts_with("input"))
        for (const auto& answer : with_answer_words(name, dot + 1, length))
          input.answers.push_back("output" + answer.substr(5));
      return input;
    }
  }
  // input1.txt, in_1.txt, sample-input-1.txt, 1_in.txt. An input.txt is too often a scratch file.
  const std::string stem = name.substr(0, name.ends_with(".txt") ? name.size() - 4 : name.size());
  if (stem.find('.') != std::string::npos || stem.find_first_of(digits) == std::string::npos)
    return std::nullopt;
  for (const std::string_view word : {"input", "in"})
    for (size_t at = stem.find(word); at != std::string::npos; at = stem.find(word, at + 1)) {
      const auto is_letter = [&](size_t index) {
        return index < stem.size() && std::isalpha(stem[index] & 0xFF);
      };
      if (!is_letter(at - 1) && !is_letter(at + word.size()))
        return InputName{file.substr(0, stem.size()), with_answer_words(name, at, word.size())};
    }
  return std::nullopt;
}

class TestFinder {
 public:
  TestFinder(fs::path root, bool needs_answers) : root_(std::move(root)), needs_answers_(needs_answers) {}

  std::vector<Case> find() {
    walk(root_, root_);
    return std::move(cases_);
  }

 private:
  // `answers` is `inputs` itself, or its counterpart under out/.
  void walk(const fs::path& inputs, const fs::path& answers) {
    if (!visited_.insert(fs::canonical(inputs)).second) return;  // a link to where we have been
    if (visited_.size() > most_folders)
      throw InputError("{} holds more than {} folders; name the one with the tests", display_path(root_),
                       most_folders);
    add_files(inputs, answers);
    for (const auto& entry : visible_entries(inputs)) {
      if (std::error_code broken; !fs::is_directory(entry, broken)) continue;
      if (describes_problem(entry)) {
        log::warning("{} is a problem of its own, so its tests are left out", display_path(entry));
      } else {
        walk(entry, answers_to(entry, inputs == answers ? entry : answers / entry.filename()));
      }
    }
  }

  static fs::path answers_to(const fs::path& folder, const fs::path& otherwise) {
    if (is_input_folder(lower(folder.filename().string())))
      for (const char* word : {"out", "output", "outputs", "ans", "answer", "answers"})
        if (const auto beside = find_entry(folder.parent_path(), word); beside && fs::is_directory(*beside))
          return *beside;
    return otherwise;
  }

  void add_files(const fs::path& inputs, const fs::path& answers) {
    std::multimap<std::string, fs::path> candidates;
    for (const auto& entry : visible_entries(answers))
      candidates.emplace(lower(entry.filename().string()), entry);
    const bool has_polygon_answers =
        std::ranges::any_of(candidates, [](const auto& one) { return one.first.ends_with(".a"); });
    std::vector<Case> found;
    for (const auto& file : visible_entries(inputs)) {
      const std::string name = lower(file.filename().string());
      auto input = read_input_name(file.filename());
      const bool is_plain = !file.has_extension() || name.ends_with(".txt");
      if (!input && is_plain && inputs != answers) input = InputName{file.stem()};
      if (!input && is_number(name) && has_polygon_answers) input = InputName{name, {name + ".a"}};
      if (std::error_code broken; !input || fs::is_directory(file, broken)) continue;
      if (inputs != answers)
        input->answers.insert(input->answers.end(),
                              {lower(input->stem) + ".ans", lower(input->stem) + ".out", name});
      found.push_back({.name = input->stem, .input = file, .answer = answer_among(candidates, *input)});
    }
    keep(inputs, answers, found);
  }

  // Of names that differ only in letter case, the one that begins as the input does.
  static fs::path answer_among(const std::multimap<std::string, fs::path>& candidates,
                               const InputName& input) {
    for (const auto& name : input.answers) {
      const auto [first, last] = candidates.equal_range(name);
      if (first == last) continue;
      const auto same = std::find_if(first, last, [&](const auto& one) {
        return one.second.filename().string().starts_with(input.stem);
      });
      return (same == last ? first : same)->second;
    }
    return {};
  }

  void keep(const fs::path& inputs, const fs::path& answers, std::vector<Case>& found) {
    const std::string folder_name = lower(inputs.filename().string());
    const bool holds_tests = inputs == root_ || is_test_folder(folder_name) || is_input_folder(folder_name) ||
                             inputs != answers ||
                             std::ranges::count(found, fs::path(), &Case::answer) < std::ssize(found);
    const auto is_dot_in = [](const Case& test) { return lower(test.input.extension().string()) == ".in"; };
    const bool has_dot_in = std::ranges::any_of(found, is_dot_in);
    for (Case& test : found) {
      if (test.answer.empty() && needs_answers_) {
        if (holds_tests && (is_dot_in(test) || !has_dot_in))
          throw InputError("{0} has no answer; add {1}.out or {1}.ans, or its like, to {2}",
                           display_path(test.input), test.name, display_path(answers));
        log::warning("{} has no answer, so it is not taken for a test", display_path(test.input));
        continue;
      }
      for (const auto& file : {test.input, test.answer})
        if (!file.empty() && !fs::is_regular_file(file))
          throw InputError("{} is not a regular file", display_path(file));
      if (inputs != root_) test.group = inputs.lexically_relative(root_);
      cases_.push_back(std::move(test));
    }
  }

  fs::path root_;
  bool needs_answers_;
  std::set<fs::path> visited_;
  std::vector<Case> cases_;
};

template <class Rename>
void rename_namesakes(std::vector<Case>& cases, Rename rename) {
  std::map<std::string, int> uses;
  for (const Case& test : cases) ++uses[test.name];
  for (Case& test : cases)
    if (uses[test.name] > 1) test.name = rename(test);
}

}  // namespace

std::vector<Case> find_loose_tests(const fs::path& folder, bool needs_answers) {
  std::vector<Case> cases = TestFinder(folder, needs_answers).find();
  rename_namesakes(cases, [](const Case& test) { return fs::path(test.group) / test.name; });
  rename_namesakes(cases, [&](const Case& test) { return test.input.lexically_relative(folder); });
  std::ranges::sort(
      cases, [](const Case& a, const Case& b) { return strverscmp(a.name.c_str(), b.name.c_str()) < 0; });
  return cases;
}

bool has_loose_tests(const fs::path& folder) {
  return std::ranges::any_of(visible_entries(folder), [](const fs::path& entry) {
    const std::string name = lower(entry.filename().string());
    std::error_code broken;
    if (!fs::is_directory(entry, broken)) return read_input_name(name).has_value();
    return is_input_folder(name) || (is_test_folder(name) && has_loose_tests(entry));
  });
}

}  // namespace pond
