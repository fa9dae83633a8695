// A folder of the repository yosupo06/library-checker-problems, read as its generate.py reads it.
#include <algorithm>
#include <set>

#include "formats/format.hpp"
#include "formats/toml_reader.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/json_texts.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr int64_t most_cases_of_a_generator = 10'000;
constexpr int64_t site_memory_bytes = int64_t{1024} << 20;
constexpr int64_t site_checker_ns = 10'000'000'000;
constexpr int64_t generation_ns = 60'000'000'000;

fs::path find_common(const fs::path& folder) {
  for (fs::path above = folder.parent_path(); above.has_relative_path(); above = above.parent_path())
    if (fs::exists(above / "common/testlib.h") || fs::exists(above / "common/random.h"))
      return above / "common";
  throw InputError(
      "{} needs the repository's common/ folder, with random.h and testlib.h, which is not in {}",
      display_path(folder / "info.toml"), display_path(folder.parent_path().parent_path()));
}

std::string params_header(TomlReader params) {
  std::string header;
  for (const auto& key : params.keys()) {
    const std::string value = *params.literal(key);
    switch (params.kind(key)) {
      case TomlReader::Kind::integer: header += fmt::format("#define {} (long long){}\n", key, value); break;
      case TomlReader::Kind::text: header += fmt::format("#define {} \"{}\"\n", key, value); break;
      case TomlReader::Kind::other: header += fmt::format("#define {} {}\n", key, value); break;
    }
  }
  return header;
}

class InfoReader {
 public:
  explicit InfoReader(Problem& problem)
      : problem_(problem),
        info_(problem.file),
        common_(find_common(problem.folder)),
        params_(params_header(info_.table("params"))) {}

  void read() {
    problem_.title = info_.text("title").value_or("");
    problem_.profile = "yosupo";
    const auto time_limit = nanoseconds_in(info_.number("timelimit").value_or(0));
    if (!time_limit) info_.fail("timelimit", "'timelimit' must be a positive number of seconds");
    problem_.limits = {*time_limit, site_memory_bytes, site_memory_bytes};  // the site's output is in memory
    problem_.checker = program(info_.text("checker").value_or("checker.cpp"), info_, "checker");
    problem_.checker->limits.time_ns = site_checker_ns;
    problem_.reference = program("sol/correct.cpp", info_, "solutions");
    if (const auto name = info_.text("verifier").value_or("verifier.cpp"); find_entry(problem_.folder, name))
      problem_.validator = program(name, info_, "verifier");
    if (const auto grader = find_entry(problem_.folder, "grader/grader.cpp"))
      problem_.grader = JuryProgram{*grader, {common_}};
    for (auto& test : info_.tables("tests")) add_cases(test);
    if (problem_.cases.empty()) info_.fail("tests", "it lists no [[tests]]");
    read_hashes();
    problem_.solutions.push_back({.program = *problem_.reference, .expected = "AC"});
    for (auto& solution : info_.tables("solutions")) add_solution(solution);
  }

 private:
  fs::path file(const std::string& name, const TomlReader& table, std::string_view key) const {
    const auto found = find_entry(problem_.folder, name);
    if (!found) table.fail(key, fmt::format("there is no file '{}'", name));
    return *found;
  }

  JuryProgram program(const std::string& name, const TomlReader& table, std::string_view key) const {
    JuryProgram program{
        file(name, table, key), {common_, problem_.folder}, {"-std=c++17"}, {{"params.h", params_}}};
    program.limits.time_ns = generation_ns;
    return program;
  }

  void add_cases(TomlReader& test) {
    const fs::path name = test.text("name").value_or("");
    const auto count = test.integer("number");
    if (name.empty() || !count || count > most_cases_of_a_generator)
      test.fail("number",
                fmt::format("a test needs a name, and a number up to {}", most_cases_of_a_generator));
    for (int64_t index = 0; index < *count; ++index) {
      Case made{.name = fmt::format("{}_{:02}", name.stem().string(), index), .group = name.stem()};
      if (lower(name.extension().string()) == ".in") {
        made.input = file("gen" / name.parent_path() / (made.name + ".in"), test, "name");
      } else {
        made.recipe = Recipe{program("gen" / name, test, "name"), {std::to_string(index)}};
      }
      // generate.py writes a case that is listed twice over its namesake.
      if (!case_names_.insert(made.name).second)
        std::erase_if(problem_.cases, [&](const Case& earlier) { return earlier.name == made.name; });
      problem_.cases.push_back(std::move(made));
    }
  }

  void read_hashes() {
    const fs::path path = file("hash.json", info_, "tests");
    auto hashes = parse_json_texts(read_file(path));
    if (!hashes) throw InputError("{} is not JSON", display_path(path));
    std::vector<std::string> digests;
    const auto digest_of = [&](const std::string& name) {
      const std::string digest = lower((*hashes)[name]);
      if (digest.size() != 64) throw InputError("{} gives no SHA-256 for {}", display_path(path), name);
      return digests.emplace_back(digest);
    };
    for (Case& test : problem_.cases) {
      test.input_sha256 = digest_of(test.name + ".in");
      test.answer_sha256 = digest_of(test.name + ".out");
    }
    std::ranges::sort(digests);
    problem_.tests_version = sha256(join(digests, ""));
  }

  // generate.py knows no limit on memory or output, so a solution that passes one crashes or goes wrong
  // there.
  static std::vector<Verdict> verdicts_named(std::string_view status) {
    if (status == "wa") return {Verdict::wrong_answer};
    if (status == "tle") return {Verdict::time_limit};
    if (status == "re") return {Verdict::runtime_error, Verdict::memory_limit, Verdict::output_limit};
    return {};
  }

  void add_solution(TomlReader& table) {
    JurySolution solution{.program = program("sol/" + table.text("name").value_or("?"), table, "name"),
                          .expected = table.text("expect").value_or("AC"),
                          .uses_grader = table.boolean("function").value_or(false)};
    solution.allowed = solution.required = verdicts_named(lower(solution.expected));
    if (solution.required.empty() && lower(solution.expected) != "ac")
      table.fail("expect", R"('expect' is "WA", "RE" or "TLE")");
    for (const auto& [status, shown] :
         {std::pair("wa", "WA"), std::pair("re", "RE"), std::pair("tle", "TLE")}) {
      if (!table.boolean(fmt::format("allow_{}", status)).value_or(false)) continue;
      std::ranges::copy(verdicts_named(status), std::back_inserter(solution.allowed));
      solution.expected += fmt::format(", may {}", shown);
    }
    // The repository's own tools limit no memory, so there a runaway always meets the time limit.
    if (std::ranges::count(solution.allowed, Verdict::time_limit) > 0)
      solution.allowed.push_back(Verdict::memory_limit);
    std::erase_if(problem_.solutions,
                  [&](const JurySolution& one) { return one.program == solution.program; });
    problem_.solutions.push_back(std::move(solution));
  }

  Problem& problem_;
  TomlReader info_;
  fs::path common_;
  std::string params_;
  std::set<std::string> case_names_;
};

}  // namespace

extern const Format library_checker{
    "Library Checker", "info.toml",
    [](const fs::path& folder) { return find_entry(folder, "info.toml").has_value(); },
    [](Problem& problem) {
      problem.file = *find_entry(problem.folder, "info.toml");
      InfoReader(problem).read();
    }};

}  // namespace pond
