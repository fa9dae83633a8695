#include "workflow/build/generate.hpp"

#include "generator/bundle.hpp"
#include "generator/listing.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"
#include "workspace/build.hpp"
#include "workspace/write_guard.hpp"

namespace pond {
namespace {

constexpr int64_t usual_probe_budget_ns = 600'000'000;

// A variant's own values are known to hold, so only others are worth a run of the compiler.
void check_constraints(const Source& source) {
  const bool named = !source.variant.empty() && !source.node;
  if (source.knobs == (named ? source.problem->find_variant(source.variant).knobs : Knobs())) return;
  if (source.text.find("static_assert") == std::string::npos) return;
  const auto messages = check_syntax(source);
  if (!messages) return;
  if (const auto constraint = failed_constraint(*messages))
    throw InputError("{} breaks a constraint: {}", source.label, *constraint);
  log::warning("{} does not compile here; `pond judge` shows why", source.label);
}

// The driver and a main. They go above the solution, out of reach of its macros and pragmas.
std::string probe_opening(const Problem& problem, const Case& test, uint64_t seed, int64_t budget_ns) {
  std::string parameters;
  for (const auto& [name, value] : test.params)
    parameters += generator::string_literal(fmt::format("{}={}", name, value)) + ", ";
  return fmt::format(R"(#define POND_PROBE
#include "problem/{}"
#include <probe.hpp>

int main() {{
  static const char* const parameters[] = {{{}nullptr}};
  pond::harness::parameters = parameters;
  pond::harness::run_probe({}, {}U, {});
}}
#define main pond_unused_main
)",
                     problem.driver.filename().string(), parameters, generator::string_literal(test.name),
                     seed, static_cast<double>(budget_ns) / 1e9);
}

// A kernel is bundled anew together with the driver, so that a header that both include appears once.
SourceText probe_code(const Workspace& workspace, const Source& source, std::vector<fs::path> folders,
                      std::string opening) {
  const TempDir folder;
  fs::create_symlink(source.problem->driver.parent_path(), folder / "problem");
  const bool is_file = !source.kernel.empty();
  if (is_file) {
    fs::create_symlink(source.kernel.parent_path(), folder / "kernel");
    opening += fmt::format("#include \"kernel/{}\"\n", source.kernel.filename().string());
  }
  write_file(folder / "probe.cpp", opening);
  folders.push_back(workspace.installed("harness"));
  generator::IncludePath path(is_file ? source.kernel : folder / "probe.cpp", folders, workspace.root());
  path.allow(source.problem->folder);
  Source probe = source;
  static_cast<SourceText&>(probe) =
      generator::bundle(folder / "probe.cpp", path, [](const std::string&) { return true; }).code;
  if (is_file) return with_knobs(probe, source.knobs);
  return {probe.text + std::string(without_bom(source.text)), probe.located_text + source.located_text,
          probe.numbered_text + source.numbered_text};
}

Generated written_out(const Workspace& workspace, const Source& source, std::string bytes,
                      const std::string& output) {
  if (!output.empty()) {
    WriteGuard(workspace, source).write({output}, bytes);
    log::info("wrote {}: {} characters", output, characters_in(bytes));
  }
  return {std::move(bytes), output, knob_values(source)};
}

}  // namespace

Generated generate_submission(const Workspace& workspace, const GenerateRequest& request) {
  const Source source = resolve_source(workspace, request.spec, request.source);
  std::string bytes = submission_file(workspace, source, request.file);
  check_constraints(source);
  return written_out(workspace, source, std::move(bytes), request.output);
}

Generated generate_probe(const Workspace& workspace, const GenerateRequest& request, const ProbePlan& plan) {
  const Source source = resolve_source(workspace, request.spec, request.source);
  const Problem& problem = problem_of(source);
  if (!problem.is_function() || problem.cases.empty())
    throw InputError("a probe makes its data with a driver and a case, and {} lacks them", problem.id);
  const Case& test = plan.case_name.empty() ? problem.cases.front() : problem.find_case(plan.case_name);
  Source probe = source;
  probe.language = source.profile.find_language("C++17");
  static_cast<SourceText&>(probe) = probe_code(workspace, source, request.source.search_path(workspace),
                                               probe_opening(problem, test, plan.seed.value_or(problem.seed),
                                                             plan.budget_ns.value_or(usual_probe_budget_ns)));
  if (const auto messages = check_syntax(probe))
    throw InputError("{} does not compile as C++17 in one file with its driver:\n{}", source.label,
                     trim(*messages));
  return written_out(workspace, source, submission_file(workspace, source, request.file, probe),
                     request.output);
}

}  // namespace pond
