#include "workflow/measure/tune/save_variant.hpp"

#include <algorithm>

#include "formats/problem_folder.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

// JSON's strings and lists are TOML's too.
std::string toml_text(const Json& value) { return value.dump(-1); }

std::string variant_table(const Problem& problem, const Variant& variant) {
  std::string text = fmt::format("\n[variants.{}]\nkernel = {}\n", variant.name,
                                 toml_text(variant.kernel.lexically_relative(problem.folder).string()));
  if (!variant.needs.empty()) text += fmt::format("needs = {}\n", toml_text(variant.needs));
  if (variant.knobs.empty()) return text;
  std::vector<std::string> knobs;
  for (const auto& [knob, value] : variant.knobs) {
    const bool is_plain_number = std::to_string(parse_number<int64_t>(value).value_or(0)) == value;
    knobs.push_back(fmt::format("{} = {}", knob, is_plain_number ? value : toml_text(value)));
  }
  return text + fmt::format("knobs = {{ {} }}\n", join(knobs, ", "));
}

}  // namespace

void check_saveable(const Workspace& workspace, const Source& source, const std::string& name) {
  const Problem& problem = *source.problem;
  if (!problem.archive.empty() || lower(problem.file.filename().string()) != "problem.toml")
    throw InputError(
        "--save adds a variant to a problem.toml, and {} is a package, which is never written to",
        problem.id);
  if (!std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '-'; }))
    throw InputError("'{}' cannot name a variant; use letters, digits, '_' and '-'", name);
  if (std::ranges::any_of(problem.variants,
                          [&](const Variant& variant) { return lower(variant.name) == lower(name); }))
    throw InputError("{}/{} exists already; choose another name for --save", problem.id, name);
  if (source.kernel.empty())
    throw InputError("--save needs a kernel file; write {} out with `pond gen` first", source.label);
  const fs::path installed = workspace.installed("solutions");
  if (is_within(problem.folder, installed) && installed != workspace.root() / "solutions")
    throw InputError(
        "{0} comes with pond; to save variants, copy it here first with `pond new {0} --from {0}`",
        problem.id);
}

void save_variant(const Source& source, const std::string& name) {
  const Problem& problem = *source.problem;
  Variant variant{.name = name, .kernel = source.kernel, .knobs = source.knobs};
  if (!source.variant.empty()) variant.needs = problem.find_variant(source.variant).needs;
  save_variant(problem, variant);
}

void save_variant(const Problem& problem, const Variant& variant) {
  const fs::path& file = problem.file;
  const std::string before = fs::exists(file) ? read_file(file) : "";
  const std::string table = variant_table(problem, variant);
  write_file(file, before + table);
  try {
    load_problem(problem.folder, problem.reach);
  } catch (const InputError& error) {
    write_file(file, before);
    throw InputError("cannot add the winner ({}); add it yourself:\n{}", error.what(), table);
  }
}

}  // namespace pond
