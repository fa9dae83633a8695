#include "workflow/measure/climb/brief.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "history/best.hpp"
#include "history/current.hpp"
#include "history/nodes.hpp"
#include "history/resolve.hpp"
#include "lineage/comments.hpp"
#include "lineage/graph.hpp"
#include "lineage/inspections.hpp"
#include "model/notation.hpp"
#include "support/text.hpp"
#include "workflow/online/standing.hpp"
#include "workspace/task.hpp"

namespace pond {
namespace {

constexpr size_t most_listed = 40;

std::string opening_comment(std::string_view text) {
  const auto blocks = lineage::comment_blocks(lineage::without_preamble(text));
  return blocks.empty() || !blocks[0].before_code ? "" : blocks[0].text;
}

// Drivers and `pond boost` have headers of their own there, which are no use to a kernel.
std::vector<Brief::Header> offered_headers(const Workspace& workspace, const Problem& problem) {
  std::vector<Brief::Header> headers;
  for (const fs::path& folder : workspace.solution_folders()) {
    std::error_code missing;
    for (const fs::path& file : fs::recursive_directory_iterator(folder / "common", missing)) {
      const std::string name = file.lexically_relative(folder);
      const bool is_for_others = name.starts_with("common/drivers/") || name.starts_with("common/boost/") ||
                                 (problem.is_function() && name.starts_with("common/io/"));
      if (file.extension() != ".hpp" || is_for_others ||
          std::ranges::count(headers, name, &Brief::Header::name) > 0)
        continue;
      const std::string about = opening_comment(read_file(file));
      headers.push_back({name, about.substr(0, std::min(about.find(". "), about.find(".\n")))});
    }
  }
  std::ranges::sort(headers, {}, &Brief::Header::name);
  return headers;
}

std::optional<Brief::Rival> leading_rival(const Workspace& workspace, lineage::Store& store,
                                          const std::string& problem, const SourceOptions& options) {
  if (accepting_judges(store, problem).empty()) return std::nullopt;
  const Standing standing =
      standing_on(workspace, {.problem = problem, .source = options, .needs_account = false});
  if (!standing.rival) return std::nullopt;
  const auto source = source_of(store, standing.rival->node);
  return Brief::Rival{standing.rival->node, standing.rival->author, standing.rival->time_ns,
                      *standing.threshold_ns, source ? opening_comment(source->text) : ""};
}

void add_findings(lineage::Store& store, Brief& brief, lineage::SettingId setting) {
  constexpr int64_t least_percent = 2;
  if (const auto floor = last_floor(store, brief.best->problem, setting); floor && floor->of_slowest_case)
    brief.floor_ns = floor->time_ns;
  auto inspection = last_inspection(store, brief.best->id);
  if (!inspection || inspection->breakdown.time_ns <= 0) return;
  Breakdown& breakdown = inspection->breakdown;
  std::ranges::sort(breakdown.parts, std::greater(), &Breakdown::Part::time_ns);
  std::vector<std::string> shares;
  for (const Breakdown::Part& part : breakdown.parts)
    if (const int64_t percent = 100 * part.time_ns / breakdown.time_ns; percent >= least_percent)
      shares.push_back(fmt::format("{} {}%", part.title(), percent));
  brief.findings.push_back(fmt::format("Of {}: {}.", format_time(breakdown.time_ns), join(shares, ", ")));
  for (const Advice& advice : inspection->advice) brief.findings.push_back(advice.text);
}

void add_history(const Workspace& workspace, Brief& brief, const SourceOptions& options,
                 const std::string& tests) {
  auto store = read_store(workspace);
  const std::string name = key_of(workspace, store, brief.problem).name;
  brief.dead_ends = dead_ends_of(store, name, most_listed);
  brief.rival = leading_rival(workspace, store, name, options);
  const auto setting = current_setting(workspace, store, name, brief.problem, tests, options);
  const auto best = setting ? best_node(store, setting->id) : std::nullopt;
  if (!best) return;
  brief.best = load_node(store, *best, setting->id);
  brief.best->is_best = true;
  if (const auto run = counting_run(store, *best, setting->id))
    for (const CaseResult& test : run->cases)
      if (test.accuracy && !brief.tolerance) brief.tolerance = test.accuracy->tolerance;
  add_findings(store, brief, setting->id);
  for (const OwnFile& file : own_files_of(workspace, store, *best)) brief.best_files.push_back(file.path);
  for (const auto& [node, from] : successions_of(store, setting->id, most_listed))
    brief.gains.push_back(
        {node, from, load_node(store, node).message, local_change(store, node, from, setting->id)});
}

}  // namespace

Brief brief_on(const Workspace& workspace, const Source& source, const SourceOptions& options) {
  const Problem& problem = problem_of(source);
  Brief brief{problem,
              source.profile,
              source.language,
              signature_of(workspace, problem),
              statement_of(problem),
              offered_headers(workspace, problem)};
  SourceOptions in_setting = options;
  if (source.language != source.profile.default_language) in_setting.language = source.language;
  add_history(workspace, brief, in_setting, source.setting.tests);
  return brief;
}

Brief brief_on(const Workspace& workspace, const std::string& name, const SourceOptions& options) {
  if (!options.problem.empty() || !workspace.has_problem(name))
    return brief_on(workspace, resolve_source(workspace, name, options), options);
  Source unwritten;
  unwritten.problem = workspace.find_problem(name);
  unwritten.profile = workspace.choose_profile(options.profile, unwritten.problem);
  unwritten.language = unwritten.profile.find_language(
      options.language.empty() ? unwritten.profile.default_language : options.language);
  return brief_on(workspace, unwritten, options);
}

}  // namespace pond
