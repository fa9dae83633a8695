// pond's own format.
#include <algorithm>
#include <set>

#include "formats/format.hpp"
#include "formats/loose_tests.hpp"
#include "formats/named_files.hpp"
#include "formats/toml_reader.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

// The file that `key` names, or nothing if the key is missing.
fs::path read_path(TomlReader& table, std::string_view key, const fs::path& folder) {
  auto name = table.text(key);
  if (!name) return {};
  std::ranges::replace(*name, '\\', '/');
  if (!fs::is_regular_file(folder / *name)) table.fail(key, fmt::format("there is no file '{}'", *name));
  return fs::canonical(folder / *name);
}

std::optional<JuryProgram> read_program(TomlReader& table, std::string_view key, const fs::path& folder) {
  const fs::path file = read_path(table, key, folder);
  return file.empty() ? std::nullopt : std::optional(JuryProgram{file});
}

std::map<std::string, std::string> read_values(TomlReader table) {
  std::map<std::string, std::string> values;
  for (const auto& key : table.keys()) values[key] = *table.literal(key);
  return values;
}

Recipe read_recipe(TomlReader& table, const Problem& problem) {
  auto generator = read_program(table, "generator", problem.folder);
  if (!generator) generator = problem.generator;
  if (!generator || (!problem.reference && !problem.interactor))
    table.fail("name", "cases are listed only with a driver, or with a generator and a reference");
  return {*generator, table.literals("arguments").value_or(std::vector<std::string>())};
}

Case read_case(TomlReader& table, const Problem& problem) {
  Case test{.name = table.text("name").value_or("")};
  const std::string role = lower(table.text("role").value_or("timed"));
  test.tolerance = table.number("tolerance");
  if (problem.is_function()) {
    test.params = read_values(table.table("params"));
  } else {
    test.recipe = read_recipe(table, problem);
  }
  table.reject_unknown_keys();
  if (test.name.empty()) table.fail("name", "a case needs a name");
  if (role == "untimed") test.role = Case::Role::untimed;
  if (role == "extra") test.role = Case::Role::extra;
  if (test.role == Case::Role::timed && role != "timed")
    table.fail("role", R"(a case's role is "timed", "untimed" or "extra")");
  return test;
}

Variant read_variant(const std::string& name, TomlReader table, const fs::path& folder) {
  Variant variant{.name = name,
                  .about = table.text("about").value_or(""),
                  .kernel = read_path(table, "kernel", folder),
                  .knobs = read_values(table.table("knobs"))};
  for (const auto& feature : table.literals("needs").value_or(std::vector<std::string>()))
    variant.needs.push_back(lower(feature));
  TomlReader sweep = table.table("sweep");
  for (const auto& knob : sweep.keys()) variant.sweep[knob] = *sweep.literals(knob);
  table.reject_unknown_keys();
  if (variant.kernel.empty()) table.fail("kernel", fmt::format("variant '{}' needs a kernel file", name));
  return variant;
}

void read_cases(TomlReader& file, Problem& problem) {
  if (!problem.is_function())
    problem.cases = find_loose_tests(problem.folder, !problem.reference && !problem.interactor);
  std::set<std::string> names;
  for (const Case& test : problem.cases) names.insert(test.name);
  for (auto& table : file.tables("cases")) {
    Case test = read_case(table, problem);
    if (!names.insert(test.name).second)
      table.fail("name", fmt::format("two cases are named '{}'", test.name));
    problem.cases.push_back(std::move(test));
  }
  const auto tolerance = file.number("tolerance");
  const bool by_tokens = file.boolean("token_check").value_or(false);
  const bool ignore_case = file.boolean("ignore_case").value_or(false);
  if (ignore_case && (problem.is_function() || problem.checker || problem.interactor))
    file.fail("ignore_case", "ignore_case is for a problem without a driver, a checker or an interactor");
  for (Case& test : problem.cases) {
    test.ignore_case = ignore_case;
    if (!test.tolerance) test.tolerance = tolerance;
    if (by_tokens) test.token_rule = TokenRule{.case_sensitive = !ignore_case};
  }
}

void read_variants(TomlReader& file, Problem& problem) {
  TomlReader variants = file.table("variants");
  for (const auto& name : variants.keys())
    problem.variants.push_back(read_variant(name, variants.table(name), problem.folder));
  if (!problem.variants.empty()) problem.default_variant = problem.variants.front().name;
  if (const auto chosen = file.text("default")) {
    try {
      problem.default_variant = problem.find_variant(*chosen).name;
    } catch (const InputError& error) {
      file.fail("default", error.what());
    }
  }
}

void read_named_files(TomlReader& file, Problem& problem) {
  for (const auto& [key, name] :
       {std::pair("input_file", &problem.input_file), std::pair("output_file", &problem.output_file)}) {
    *name = file.text(key).value_or("");
    if (!name->empty() && (problem.is_function() || problem.interactor))
      file.fail(key, "a problem with a driver or an interactor has no named files");
    try {
      check_named_files(problem.input_file, problem.output_file);
    } catch (const InputError& error) {
      file.fail(key, error.what());
    }
  }
}

void read_problem(TomlReader file, Problem& problem) {
  problem.title = file.text("title").value_or("");
  file.text("url");  // where the statement is, for people
  problem.profile = file.text("profile").value_or("");
  problem.limits.time_ns = file.time("time_limit").value_or(problem.limits.time_ns);
  problem.limits.memory_bytes = file.size("memory_limit").value_or(problem.limits.memory_bytes);
  problem.limits.output_bytes = file.size("output_limit").value_or(problem.limits.output_bytes);
  problem.seed = file.integer("seed").value_or(1);
  problem.driver = read_path(file, "driver", problem.folder);
  problem.checker = read_program(file, "checker", problem.folder);
  problem.interactor = read_program(file, "interactor", problem.folder);
  problem.reference = read_program(file, "reference", problem.folder);
  problem.generator = read_program(file, "generator", problem.folder);
  problem.validator = read_program(file, "validator", problem.folder);
  if (file.boolean("interactive").value_or(false) && !problem.interactor)
    problem.interactor = JuryProgram{problem.folder / "interactor.cpp"};  // which may be still to be written
  problem.shape = file.literals("shape").value_or(problem.shape);
  if (const auto objective = file.text("objective")) {
    problem.objective = parse_objective(*objective);
    if (!problem.objective) file.fail("objective", R"(the objective is "max", "sum" or "geomean")");
  }
  problem.libraries = file.literals("libraries").value_or(problem.libraries);
  read_named_files(file, problem);
  read_cases(file, problem);
  read_variants(file, problem);
  file.reject_unknown_keys();
  if (problem.is_function() && problem.checker)
    file.fail("checker", "a problem with a driver is checked against its reference, and takes no checker");
  if (problem.is_function() &&
      (problem.interactor || problem.reference || problem.generator || problem.validator))
    file.fail("driver", "a driver makes its own inputs and answers, and takes no other program");
}

}  // namespace

extern const Format problem_toml{
    "pond", "problem.toml",
    [](const fs::path& folder) { return find_entry(folder, "problem.toml").has_value(); },
    [](Problem& problem) {
      problem.file = *find_entry(problem.folder, "problem.toml");
      read_problem(TomlReader(problem.file), problem);
    }};

}  // namespace pond
