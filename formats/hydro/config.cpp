// Hydro's problems: testdata/config.yaml, as its judge reads it (packages/hydrojudge in hydro-dev/Hydro).
#include <algorithm>
#include <map>

#include "formats/format.hpp"
#include "formats/hydro/subtasks.hpp"
#include "formats/loose_tests.hpp"
#include "formats/yaml_reader.hpp"
#include "model/stock_checkers.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

std::optional<fs::path> find_config(const fs::path& folder) {
  if (auto file = find_entry(folder, "config.yaml")) return file;
  return find_entry(folder, "config.yml");
}

bool is_hydro(const fs::path& folder) {
  if (const auto data = find_entry(folder, "testdata"))
    return find_config(*data) || find_entry(*data, "config.ini") || find_entry(folder, "problem.yaml");
  // The inside of testdata/, as Hydro lets one download it. Many other things have a config.yaml.
  const auto file = find_config(folder);
  if (!file) return false;
  try {
    const YamlReader config(*file);
    return std::ranges::any_of(words_of("type time memory subtasks cases checker_type filename"),
                               [&](std::string_view key) { return config.has(key); });
  } catch (const InputError&) {
    return has_loose_tests(folder);  // and reading it tells what is wrong
  }
}

// Hydro's names for languages are such as "c", "cc" and "cc.cc17o2".
bool is_hydro_c_or_cpp(std::string_view language) {
  const std::string_view family = split(language, '.').front();
  return family == "c" || family == "cc";
}

class ConfigReader {
 public:
  explicit ConfigReader(Problem& problem)
      : problem_(problem), data_(find_entry(problem.folder, "testdata").value_or(problem.folder)) {
    if (const auto file = find_config(data_)) config_ = YamlReader(problem.file = *file);
  }

  void read() {
    if (const auto file = find_entry(problem_.folder, "problem.yaml"))
      if (const YamlReader about(*file); about.has_text("title")) problem_.title = *about.text("title");
    refuse_unsupported();
    read_solution_files();
    const auto rule = read_checker();
    add_hydro_subtasks(problem_, read_subtasks());
    if (problem_.cases.empty()) throw InputError("{} has no test cases", display_path(data_));
    for (Case& test : problem_.cases) {
      test.token_rule = rule;
      if (problem_.checker || problem_.interactor) test.marking = Case::Marking::bounded;
    }
  }

 private:
  std::string type() const { return lower(config_.text("type").value_or("default")); }

  void refuse_unsupported() const {
    if (type() != "default" && type() != "interactive")
      config_.refuse("type", fmt::format("a problem of type {}", type()));
    if (config_.number("multi_pass") > 1) config_.refuse("multi_pass", "several runs on each case");
    if (config_.has("redirect")) config_.refuse("redirect", "another problem's tests");
    if (const Words languages = config_.words("langs").value_or(Words());
        !languages.empty() && std::ranges::none_of(languages, is_hydro_c_or_cpp))
      config_.refuse("langs", "languages other than C and C++");
    for (const char* key : {"time_limit_rate", "memory_limit_rate"}) {
      const YamlReader rates = config_.map(key);
      for (const auto& language : rates.keys())
        if (is_hydro_c_or_cpp(language) && rates.number(language).value_or(1) != 1)
          config_.refuse(key, "other limits for C or C++");
    }
    for (const auto& key : config_.keys_besides(
             "type subType target score time memory filename checker_type checker interactor manager "
             "validator "
             "cases subtasks langs detail judge_extra_files user_extra_files multi_pass num_processes "
             "time_limit_rate memory_limit_rate answers key noOutputFile"))
      log::warning("{}: '{}' is no key of Hydro's that pond knows, and is not used", config_.place(key), key);
  }

  std::vector<fs::path> extra_files(const char* key) const {
    std::vector<fs::path> files;
    for (const auto& name : config_.words(key).value_or(Words())) {
      const auto file = find_entry(data_, name);
      if (!file || !fs::is_regular_file(*file))
        config_.fail(key, fmt::format("there is no file '{}' in {}", name, display_path(data_)));
      if (file->filename() == "compile.sh" || file->filename() == "execute.sh")
        config_.refuse(key, fmt::format("the script {}", name));
      files.push_back(*file);
    }
    return files;
  }

  void read_solution_files() {
    for (const auto& file : extra_files("user_extra_files")) {
      if (!is_header(file))
        config_.refuse("user_extra_files", "files other than headers beside the solution");
      for (const char* language : {"c", "c++"}) problem_.included[language].headers.push_back(file);
    }
    const std::string name = config_.text("filename").value_or("");
    if (name.empty() || type() == "interactive") return;
    problem_.input_file = name + ".in";
    problem_.output_file = name + ".out";
  }

  // A name, or {file, lang}.
  std::string program_name(const char* key) const {
    return (config_.has_map(key) ? config_.map(key).text("file") : config_.text(key)).value_or("");
  }

  JuryProgram program(const char* key, JuryProgram::Protocol protocol) const {
    const auto file = find_entry(data_, program_name(key));
    if (!file) config_.fail(key, fmt::format("'{}' must name a file in {}", key, display_path(data_)));
    if (mentions_any(*file, {"\"HYDRO_", "'HYDRO_", "$HYDRO_"}))
      config_.refuse(key, "Hydro's environment variables");
    if (mentions_any(*file, {"user_code\"", "user_code'"})) config_.refuse(key, "the solution's source");
    return {.path = *file, .protocol = protocol, .working_files = extra_files("judge_extra_files")};
  }

  // Returns the rule that holds where there is no checker, unless that is pond's own.
  std::optional<TokenRule> read_checker() {
    using enum JuryProgram::Protocol;
    if (type() == "interactive") {
      problem_.interactor = program("interactor", hydro_testlib);
      return {};
    }
    const std::string kind = lower(config_.text("checker_type").value_or("default"));
    if (kind == "default") return std::nullopt;
    if (kind == "strict") return TokenRule{.by_lines = true};
    if (kind == "testlib" && find_stock_checker(program_name("checker")))
      return TokenRule{.stock_checker = program_name("checker")};
    const std::map<std::string, JuryProgram::Protocol> protocols{
        {"testlib", hydro_testlib}, {"kattis", hydro_kattis}, {"hustoj", hustoj},
        {"lemon", lemon},           {"qduoj", qduoj},         {"syzoj", syzoj}};
    if (!protocols.contains(kind)) config_.refuse("checker_type", fmt::format("the protocol of {}", kind));
    problem_.checker = program("checker", protocols.at(kind));
    return {};
  }

  std::vector<HydroSubtask> read_subtasks() const {
    if (const auto ini = find_entry(data_, "config.ini"); ini && !find_config(data_))
      return hydro_subtasks_in_ini(problem_.file = *ini);
    return hydro_subtasks_in(config_, data_, !problem_.interactor);
  }

  Problem& problem_;
  fs::path data_;
  YamlReader config_;
};

}  // namespace

extern const Format hydro{"Hydro", "testdata/config.yaml", is_hydro,
                          [](Problem& problem) { ConfigReader(problem).read(); }};

}  // namespace pond
