// A package from Codeforces' Polygon, described by problem.xml.
#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>

#include "formats/format.hpp"
#include "formats/xml_reader.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr int64_t most_polygon_tests = 100'000;

// What Polygon's tags promise.
void expect_of(JurySolution& solution) {
  using enum Verdict;
  const std::string tag = lower(solution.expected);
  if (tag == "main" || tag == "accepted") return;
  if (tag == "time-limit-exceeded-or-accepted") {
    solution.allowed = {time_limit};
    return;
  }
  const std::map<std::string, std::vector<Verdict>> failures{
      {"wrong-answer", {wrong_answer}},
      {"presentation-error", {wrong_answer}},
      {"time-limit-exceeded", {time_limit}},
      {"memory-limit-exceeded", {memory_limit}},
      {"time-limit-exceeded-or-memory-limit-exceeded", {time_limit, memory_limit}},
      {"rejected", all_failures()},
      {"failed", all_failures()}};
  if (failures.contains(tag)) {
    solution.allowed = solution.required = failures.at(tag);
  } else {
    solution.skipped = fmt::format("tagged {}", solution.expected);
  }
}

double points_of(XmlElement element) {
  const double points = parse_number<double>(element.attribute("points")).value_or(0);
  return std::isfinite(points) ? std::max(points, 0.0) : 0;
}

// Words, of which one in double quotes may hold spaces.
Words command_words(const std::string& command) {
  std::istringstream stream(command);
  Words words;
  for (std::string word; stream >> std::quoted(word);) words.push_back(word);
  return words;
}

class PackageReader {
 public:
  explicit PackageReader(Problem& problem)
      : problem_(problem), document_(parse_xml(problem.file)), root_{xmlDocGetRootElement(document_.get())} {}

  void read() {
    for (const XmlElement name : (root_ / "names").all("name"))
      if (problem_.title.empty() || lower(name.attribute("language")) == "english")
        problem_.title = name.attribute("value");
    refuse_unsupported();
    read_included();
    read_programs();
    problem_.input_file = named_file("input-file", "stdin");
    problem_.output_file = named_file("output-file", "stdout");
    const auto testsets = (root_ / "judging").all("testset");
    if (testsets.empty())
      fail(root_, "it has no <testset> in <judging>, so it is not a problem of Polygon's");
    const auto main =
        std::ranges::find(testsets, "tests", [](XmlElement one) { return lower(one.attribute("name")); });
    read_testset(main == testsets.end() ? testsets.front() : *main);
  }

 private:
  [[noreturn]] void fail(XmlElement at, std::string_view message) const {
    throw InputError("{}:{}: {}", display_path(problem_.file), (at ? at : root_).line(), message);
  }

  [[noreturn]] void refuse(XmlElement at, std::string_view key, std::string_view what) const {
    fail(at, fmt::format("'{}' asks for {}, which pond does not support", key, what));
  }

  void refuse_unsupported() const {
    const XmlElement judging = root_ / "judging";
    if (parse_number<int>(judging.attribute("run-count")) > 1)
      refuse(judging, "run-count", "several runs on each test");
    const XmlElement assets = root_ / "assets";
    if (const XmlElement runs = assets / "interactor" / "runs"; runs.all("run").size() > 1)
      refuse(runs, "runs", "several runs on each test");
    if (assets / "scorer") refuse(assets / "scorer", "scorer", "a program that scores the tests");
    if (const std::string type = (assets / "checker").attribute("type");
        !type.empty() && lower(type) != "testlib")
      refuse(assets / "checker", "type", fmt::format("a checker of type {}", type));
  }

  std::string named_file(const char* key, std::string_view standard) const {
    std::string name = (root_ / "judging").attribute(key);
    if (name.empty() || lower(name) == standard) return "";
    if (problem_.interactor) refuse(root_ / "judging", key, "a dialogue through files");
    return name;
  }

  // Graders: the resources that are compiled with every solution of some types, such as "cpp.*".
  void read_included() {
    for (const XmlElement resource : (root_ / "files" / "resources").all("file")) {
      const auto assets = (resource / "assets").all("asset");
      const std::string types = lower(resource.attribute("for-types"));
      const bool is_for_c = types.starts_with("c.");
      if ((!is_for_c && !types.starts_with("cpp")) || std::ranges::none_of(assets, [](XmlElement one) {
            return lower(one.attribute("name")) == "solution";
          }))
        continue;
      const auto file = find_entry(problem_.folder, resource.attribute("path"));
      if (!file) fail(resource, fmt::format("there is no file '{}'", resource.attribute("path")));
      if (!is_header(*file) && !is_c_or_cpp_source(*file))
        refuse(resource, "asset", fmt::format("the file {} beside the solution", resource.attribute("path")));
      IncludedCode& code = problem_.included[is_for_c ? "c" : "c++"];
      (is_header(*file) ? code.headers : code.sources).push_back(*file);
    }
  }

  std::optional<JuryProgram> program_if_present(XmlElement element) const {
    auto file = find_entry(problem_.folder, (element / "source").attribute("path"));
    if (!file) file = find_entry(problem_.folder, (element / "copy").attribute("path"));
    if (!file) return std::nullopt;
    JuryProgram program{*file};
    if (const auto resources = find_entry(problem_.folder, "files")) program.include_folders = {*resources};
    // "cpp.g++17", "cpp.gcc13-64-winlibs-g++20"
    const std::string type = (element / "source").attribute("type");
    for (const char* standard : {"11", "14", "17", "20", "23"})
      if (type.ends_with(fmt::format("g++{}", standard)))
        program.flags = {fmt::format("-std=gnu++{}", standard)};
    return program;
  }

  std::optional<JuryProgram> program(XmlElement element) const {
    auto found = program_if_present(element);
    if (element && !found)
      fail(element, fmt::format("there is no file '{}'", (element / "source").attribute("path")));
    return found;
  }

  void read_programs() {
    const XmlElement assets = root_ / "assets";
    problem_.checker = program(assets / "checker");
    problem_.interactor = program(assets / "interactor");
    problem_.validator = program_if_present(assets / "validators" / "validator");
    for (const XmlElement element : (assets / "solutions").all("solution")) {
      JurySolution solution{.expected = element.attribute("tag"), .verdict_suffices = true};
      expect_of(solution);
      if (const auto found = program_if_present(element)) {
        solution.program = *found;
        solution.program.flags.emplace_back("-DONLINE_JUDGE");
        consider_as_reference(solution);
      } else {
        solution.program.path = problem_.folder / (element / "source").attribute("path");
        solution.skipped = "not in the package";
      }
      problem_.solutions.push_back(std::move(solution));
    }
  }

  // The main solution; or, if pond cannot run that, another that is right.
  void consider_as_reference(const JurySolution& solution) {
    const fs::path& file = solution.program.path;
    const std::string tag = lower(solution.expected);
    const bool is_compiled = is_c_or_cpp_source(file);
    if (!is_compiled && (file.extension() != ".py" || !problem_.included.empty())) return;
    if (tag == "main" || (tag == "accepted" && !problem_.reference))
      problem_.reference = is_compiled ? with_included(solution.program, problem_) : solution.program;
  }

  int64_t whole_number(XmlElement parent, const char* name, int64_t most) const {
    const auto value = parse_number<int64_t>((parent / name).text());
    if (value <= 0 || value > most)
      fail(parent, fmt::format("<{}> must be a whole number from 1 to {}", name, most));
    return *value;
  }

  // The pattern is printf's, and is never given to printf: "tests/%02d".
  std::string test_path(XmlElement testset, const char* name, int64_t number) const {
    const std::string pattern = (testset / name).text();
    const size_t percent = pattern.find('%');
    const size_t end = pattern.find('d', percent);
    const auto width = end == std::string::npos
                           ? std::nullopt
                           : parse_number<uint8_t>("0" + pattern.substr(percent + 1, end - percent - 1));
    if (!width) fail(testset, fmt::format("<{}> must be a path such as tests/%02d", name));
    return fmt::format("{}{:0{}}{}", pattern.substr(0, percent), number, std::max<int>(*width, 1),
                       pattern.substr(end + 1));
  }

  // `cmd` is a line of the package's script: the name of one of its executables, and arguments.
  Recipe recipe_of(XmlElement test) const {
    const Words command = command_words(test.attribute("cmd"));
    for (const XmlElement executable : (root_ / "files" / "executables").all("executable")) {
      const fs::path source = (executable / "source").attribute("path");
      if (command.empty() || (source.stem() != command.front() && source.filename() != command.front()))
        continue;
      const std::string file = test.attribute("from-file");
      if (fs::path(file).has_parent_path()) fail(test, "'from-file' must be a name, and not a path");
      return {program(executable).value(), {command.begin() + 1, command.end()}, file};
    }
    fail(test, fmt::format("no <executable> is the generator of '{}'", test.attribute("cmd")));
  }

  // Only a full package holds the generated inputs and the answers. Those that are missing are made when
  // needed.
  Case read_test(XmlElement testset, XmlElement test, int64_t number) const {
    const std::string input = test_path(testset, "input-path-pattern", number);
    const std::string answer = test_path(testset, "answer-path-pattern", number);
    Case made{.name = fmt::format("{:02}", number),
              .input = find_entry(problem_.folder, input).value_or(""),
              .answer = find_entry(problem_.folder, answer).value_or(""),
              .group = test.attribute("group"),
              .points = points_of(test)};
    if (made.input.empty() && lower(test.attribute("method")) != "generated")
      throw InputError("{} lacks {}, the input of test {}", display_path(problem_.folder), input, number);
    if (made.input.empty()) made.recipe = recipe_of(test);
    if (made.answer.empty() && !problem_.reference && !problem_.interactor)
      throw InputError(
          "{} lacks {}, the answer of test {}, and has no right solution in C, C++ or Python to make it: "
          "download the Linux package from Polygon, or run this one's doall.sh",
          display_path(problem_.folder), answer, number);
    if (!problem_.checker) made.token_rule = TokenRule{.case_sensitive = true};
    if (made.points > 0) made.full_marks = made.points;
    for (const XmlElement holder : {testset, root_ / "judging"})
      if (lower(holder.attribute("treat-points-from-checker-as-percent")) == "true") made.full_marks = 100;
    return made;
  }

  void read_testset(XmlElement testset) {
    problem_.limits.time_ns = whole_number(testset, "time-limit", 86'400'000) * 1'000'000;
    problem_.limits.memory_bytes = whole_number(testset, "memory-limit", int64_t{1} << 40);
    problem_.limits.output_bytes = int64_t{256} << 20;
    auto tests = (testset / "tests").all("test");
    tests.resize(whole_number(testset, "test-count", most_polygon_tests));
    for (const XmlElement test : tests)
      problem_.cases.push_back(read_test(testset, test, std::ssize(problem_.cases) + 1));
    // An interactive problem has no other use for a reference than to make answers.
    if (problem_.interactor && std::ranges::count(problem_.cases, fs::path(), &Case::answer) == 0)
      problem_.reference.reset();

    problem_.groups.push_back({""});
    for (const XmlElement group : (testset / "groups").all("group")) read_group(group);
    if (std::ranges::all_of(problem_.cases, [](const Case& test) { return test.points == 0; }))
      problem_.groups.clear();
  }

  // A complete group earns the share of its worst test. Tests without points share those of their group.
  void read_group(XmlElement element) {
    CaseGroup group{element.attribute("name")};
    if (group.name.empty()) return;
    for (const XmlElement need : (element / "dependencies").all("dependency"))
      group.needs.push_back(need.attribute("group"));
    if (lower(element.attribute("points-policy")) == "complete-group")
      group.scoring = CaseGroup::Scoring::min;
    double of_tests = 0;
    for (const Case& test : problem_.cases)
      if (test.group == group.name) of_tests += test.points;
    const double points = points_of(element) > 0 ? points_of(element) : of_tests;
    const auto size = static_cast<double>(std::ranges::count(problem_.cases, group.name, &Case::group));
    for (Case& test : problem_.cases) {
      if (test.group != group.name) continue;
      if (group.scoring == CaseGroup::Scoring::min) {
        test.points = points;
      } else if (of_tests == 0) {
        test.points = points / size;
      }
    }
    problem_.groups.push_back(std::move(group));
  }

  Problem& problem_;
  XmlDocument document_;
  XmlElement root_;
};

}  // namespace

extern const Format polygon{
    "Polygon", "problem.xml",
    [](const fs::path& folder) { return find_entry(folder, "problem.xml").has_value(); },
    [](Problem& problem) {
      problem.file = *find_entry(problem.folder, "problem.xml");
      PackageReader(problem).read();
    }};

}  // namespace pond
