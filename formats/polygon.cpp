// A package from Codeforces' Polygon, described by problem.xml.
#include <libxml/parser.h>
#include <libxml/tree.h>

#include <algorithm>
#include <memory>

#include "formats/format.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr int64_t most_polygon_tests = 100'000;

std::string taken(xmlChar* text) {
  const std::unique_ptr<xmlChar, xmlFreeFunc> owner(text, xmlFree);
  return text ? std::string(trim(reinterpret_cast<const char*>(text))) : "";
}

bool is_named(const xmlChar* name, std::string_view wanted) {
  return lower(reinterpret_cast<const char*>(name)) == wanted;
}

// An element, or the lack of one, whose children and attributes are all missing.
struct Element {
  xmlNode* node = nullptr;

  explicit operator bool() const { return node != nullptr; }

  std::vector<Element> all(std::string_view name) const {
    std::vector<Element> found;
    for (xmlNode* child = xmlFirstElementChild(node); child; child = xmlNextElementSibling(child))
      if (is_named(child->name, name)) found.push_back({child});
    return found;
  }

  Element operator/(std::string_view name) const {
    const auto found = all(name);
    return found.empty() ? Element() : found.front();
  }

  std::string attribute(std::string_view name) const {
    for (const xmlAttr* one = node ? node->properties : nullptr; one; one = one->next)
      if (is_named(one->name, name)) return taken(xmlGetProp(node, one->name));
    return "";
  }

  std::string text() const { return node ? taken(xmlNodeGetContent(node)) : ""; }
};

using XmlDocument = std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)>;

XmlDocument parse_xml(const fs::path& file) {
  std::string bytes(without_bom(read_file(file)));
  bytes.erase(0, bytes.find_first_not_of(" \t\r\n"));  // XML allows nothing before its declaration
  const std::unique_ptr<xmlParserCtxt, decltype(&xmlFreeParserCtxt)> parser(xmlNewParserCtxt(),
                                                                            xmlFreeParserCtxt);
  XmlDocument document(xmlCtxtReadMemory(parser.get(), bytes.data(), static_cast<int>(bytes.size()), nullptr,
                                         nullptr, XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING),
                       xmlFreeDoc);
  if (document) return document;
  const xmlError* error = xmlCtxtGetLastError(parser.get());
  throw InputError("{}:{}: {}; the file must be XML", display_path(file), error ? error->line : 1,
                   trim(error && error->message ? error->message : "it is empty"));
}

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

class PackageReader {
 public:
  explicit PackageReader(Problem& problem)
      : problem_(problem), document_(parse_xml(problem.file)), root_{xmlDocGetRootElement(document_.get())} {}

  void read() {
    for (const Element name : (root_ / "names").all("name"))
      if (problem_.title.empty() || lower(name.attribute("language")) == "english")
        problem_.title = name.attribute("value");
    refuse_unsupported();
    read_programs();
    const auto testsets = (root_ / "judging").all("testset");
    if (testsets.empty())
      fail(root_, "it has no <testset> in <judging>, so it is not a problem of Polygon's");
    const auto main =
        std::ranges::find(testsets, "tests", [](Element one) { return lower(one.attribute("name")); });
    read_testset(main == testsets.end() ? testsets.front() : *main);
  }

 private:
  [[noreturn]] void fail(Element at, std::string_view message) const {
    throw InputError("{}:{}: {}", display_path(problem_.file), xmlGetLineNo(at ? at.node : root_.node),
                     message);
  }

  [[noreturn]] void refuse(Element at, std::string_view key, std::string_view what) const {
    fail(at, fmt::format("'{}' asks for {}, which pond does not support", key, what));
  }

  void refuse_unsupported() const {
    const Element judging = root_ / "judging";
    for (const auto& [key, standard] : {std::pair("input-file", "stdin"), std::pair("output-file", "stdout")})
      if (const std::string name = judging.attribute(key); !name.empty() && lower(name) != standard)
        refuse(judging, key, fmt::format("the file {} in place of {}", name, standard));
    if (parse_number<int>(judging.attribute("run-count")) > 1)
      refuse(judging, "run-count", "several runs on each test");
    const Element assets = root_ / "assets";
    if (const Element runs = assets / "interactor" / "runs"; runs.all("run").size() > 1)
      refuse(runs, "runs", "several runs on each test");
    if (assets / "scorer") refuse(assets / "scorer", "scorer", "a program that scores the tests");
    if (const std::string type = (assets / "checker").attribute("type");
        !type.empty() && lower(type) != "testlib")
      refuse(assets / "checker", "type", fmt::format("a checker of type {}", type));
    for (const Element file : (root_ / "files" / "resources").all("file"))
      for (const Element asset : (file / "assets").all("asset"))
        if (lower(asset.attribute("name")) == "solution" &&
            lower(file.attribute("for-types")).starts_with("cpp"))
          refuse(asset, "asset", fmt::format("the grader {} beside the solution", file.attribute("path")));
  }

  std::optional<JuryProgram> program_if_present(Element element) const {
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

  std::optional<JuryProgram> program(Element element) const {
    auto found = program_if_present(element);
    if (element && !found)
      fail(element, fmt::format("there is no file '{}'", (element / "source").attribute("path")));
    return found;
  }

  void read_programs() {
    const Element assets = root_ / "assets";
    problem_.checker = program(assets / "checker");
    problem_.interactor = program(assets / "interactor");
    problem_.validator = program_if_present(assets / "validators" / "validator");
    for (const Element element : (assets / "solutions").all("solution")) {
      JurySolution solution{.expected = element.attribute("tag"), .verdict_suffices = true};
      expect_of(solution);
      if (const auto found = program_if_present(element)) {
        solution.program = *found;
        solution.program.flags.emplace_back("-DONLINE_JUDGE");
        if (lower(solution.expected) == "main" && !problem_.interactor) problem_.reference = solution.program;
      } else {
        solution.program.path = problem_.folder / (element / "source").attribute("path");
        solution.skipped = "not in the package";
      }
      problem_.solutions.push_back(std::move(solution));
    }
  }

  int64_t whole_number(Element parent, const char* name, int64_t most) const {
    const auto value = parse_number<int64_t>((parent / name).text());
    if (value <= 0 || value > most)
      fail(parent, fmt::format("<{}> must be a whole number from 1 to {}", name, most));
    return *value;
  }

  // The pattern is printf's, and is never given to printf: "tests/%02d".
  std::string test_path(Element testset, const char* name, int64_t number) const {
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

  Case read_test(Element testset, Element test, int64_t number) const {
    const auto file = [&](const char* pattern, const char* what) {
      const std::string name = test_path(testset, pattern, number);
      const auto found = find_entry(problem_.folder, name);
      if (!found)
        throw InputError(
            "{} lacks {}, the {} of test {}. Only a full package holds the generated tests and the answers: "
            "download the Linux package from Polygon, or run this one's doall.sh",
            display_path(problem_.folder), name, what, number);
      return *found;
    };
    Case made{.name = fmt::format("{:02}", number),
              .input = file("input-path-pattern",
                            test.attribute("method") == "generated" ? "generated input" : "input"),
              .group = test.attribute("group")};
    if (!problem_.interactor ||
        find_entry(problem_.folder, test_path(testset, "answer-path-pattern", number)))
      made.answer = file("answer-path-pattern", "answer");
    if (!problem_.checker) made.token_rule = TokenRule{.case_sensitive = true};
    made.weight = std::max(0.0, parse_number<double>(test.attribute("points")).value_or(0));
    if (made.weight > 0) made.full_marks = made.weight;
    for (const Element holder : {testset, root_ / "judging"})
      if (lower(holder.attribute("treat-points-from-checker-as-percent")) == "true") made.full_marks = 100;
    return made;
  }

  void read_testset(Element testset) {
    problem_.limits.time_ns = whole_number(testset, "time-limit", 86'400'000) * 1'000'000;
    problem_.limits.memory_bytes = whole_number(testset, "memory-limit", int64_t{1} << 40);
    problem_.limits.output_bytes = int64_t{256} << 20;
    auto tests = (testset / "tests").all("test");
    tests.resize(whole_number(testset, "test-count", most_polygon_tests));
    for (const Element test : tests)
      problem_.cases.push_back(read_test(testset, test, std::ssize(problem_.cases) + 1));

    for (const Element element : (testset / "groups").all("group")) {
      const bool is_whole = lower(element.attribute("points-policy")) == "complete-group";
      CaseGroup& group = problem_.groups.emplace_back(
          CaseGroup{element.attribute("name"),
                    std::max(0.0, parse_number<double>(element.attribute("points")).value_or(0)),
                    is_whole ? CaseGroup::Scoring::min : CaseGroup::Scoring::sum});
      for (const Element need : (element / "dependencies").all("dependency"))
        group.needs.push_back(need.attribute("group"));
    }
    std::map<std::string, double> points_of_tests;
    for (const Case& test : problem_.cases) {
      points_of_tests[test.group] += test.weight;
      if (std::ranges::count(problem_.groups, test.group, &CaseGroup::name) == 0)
        problem_.groups.push_back({test.group});
    }
    for (CaseGroup& group : problem_.groups)
      if (group.points == 0) group.points = points_of_tests[group.name];
  }

  Problem& problem_;
  XmlDocument document_;
  Element root_;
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
