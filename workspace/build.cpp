#include "workspace/build.hpp"

#include <algorithm>

#include "judge_sim/run/machine.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {

Builder builder_for(const Workspace& workspace, const Source& source, bool sanitize) {
  return {{workspace.installed("harness"), workspace.solution_folders()}, source.profile, sanitize};
}

std::optional<std::string> check_syntax(const Source& source) {
  Compiled compiled = Builder({}, source.profile).compile(source, {"-fsyntax-only"});
  return compiled.entry ? std::nullopt : std::optional(std::move(compiled.messages));
}

std::optional<std::string> failed_constraint(std::string_view messages) {
  constexpr std::string_view words = "error: static assertion failed";
  for (const auto line : lines_of(messages))
    if (const size_t at = line.find(words); at != std::string_view::npos)
      return std::string(line.ends_with(words) ? line : trim(line.substr(at + words.size() + 1)));
  return std::nullopt;
}

std::optional<std::string> machine_code_hash(const Workspace& workspace, const Source& source) {
  const Build build = builder_for(workspace, source).build(source, problem_of(source));
  return build.program ? std::optional(build.program->image.sha256) : std::nullopt;
}

Program build_or_throw(const Builder& builder, const Source& source) {
  const Build build = builder.build(source, problem_of(source));
  if (!build.program) throw InputError("{} does not compile:\n{}", source.label, trim(build.messages));
  return *build.program;
}

void require_cpu_features(const Source& source) {
  if (source.variant.empty() || source.node) return;
  const Problem& problem = problem_of(source);
  const auto missing = missing_features(problem.find_variant(source.variant).needs);
  if (missing.empty()) return;
  const auto runnable = std::ranges::find_if(
      problem.variants, [](const Variant& variant) { return missing_features(variant.needs).empty(); });
  throw ToolError(
      "skipped {}: it needs {}, which this CPU lacks{}", source.label, join(missing, " and "),
      runnable == problem.variants.end() ? "" : fmt::format("; try {}/{}", problem.id, runnable->name));
}

std::vector<fs::path> find_judge_headers(const Source& source, const std::vector<fs::path>& folders) {
  std::vector<fs::path> headers;
  for (const auto& library : source.profile.libraries)
    for (const auto& folder : folders)
      if (fs::is_directory(folder / library)) headers.push_back(folder / library);
  if (source.problem)
    std::ranges::copy(source.problem->included_for(source.profile.languages.at(source.language).is_c).headers,
                      std::back_inserter(headers));
  if (!source.profile.languages.at(source.language).uses_grader || !source.problem || !source.problem->grader)
    return headers;
  std::vector<fs::path> beside{source.problem->grader->path.parent_path()};
  std::ranges::copy(source.problem->grader->include_folders, std::back_inserter(beside));
  for (const auto& folder : beside)
    for (const auto& file : entries_of(folder))
      if ((file.extension() == ".h" || file.extension() == ".hpp") && source.problem->reach.allows(file))
        headers.push_back(file);
  return headers;
}

}  // namespace pond
