#include "history/resolve.hpp"

#include "generator/bundle.hpp"
#include "generator/line_map.hpp"
#include "history/best.hpp"
#include "history/current.hpp"
#include "history/nodes.hpp"
#include "model/submission.hpp"
#include "remote/judges.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"
#include "workspace/saved_cases.hpp"

namespace pond {
namespace {

struct Spec {
  std::string name;
  Knobs knobs;
};

Spec parse_spec(const std::string& text, const std::vector<std::string>& defines) {
  std::error_code unreachable;
  const size_t colon = fs::exists(text, unreachable)
                           ? std::string::npos
                           : text.find(':', remote::is_ref(text) ? text.find(':') + 1 : 0);
  Spec spec{text.substr(0, colon)};
  std::vector<std::string_view> settings(defines.begin(), defines.end());
  if (colon != std::string::npos)
    std::ranges::copy(split_values(std::string_view(text).substr(colon + 1)), std::back_inserter(settings));
  for (const auto setting : settings) {
    const auto [knob, value] = parse_assignment(setting);
    spec.knobs[knob] = value;
  }
  return spec;
}

// A file in a problem's folder, or in its kernels/, is for that problem.
std::optional<Problem> problem_around(const Workspace& workspace, const fs::path& kernel) {
  for (const auto& folder : {kernel.parent_path(), kernel.parent_path().parent_path()})
    if (fs::exists(folder / "problem.toml")) return workspace.find_problem(folder);
  return std::nullopt;
}

void take_stored(const Workspace& workspace, const StoredSource& stored, Source& source) {
  static_cast<SourceText&>(source) = generator::single_file(stored.text, source.label);
  source.numbered_text = generator::single_file(stored.text, "source").numbered_text;
  if (!stored.line_map.empty())
    source.located_text = generator::apply_line_map(stored.text, stored.line_map, workspace.root());
  source.node = stored.node;
  source.variant = stored.variant;
  source.knobs = stored.knobs;
  source.own_files = stored.own_files;
  if (source.language.empty()) source.language = stored.language;
  if (const auto location = source.problem ? std::nullopt : stored.problem.location(workspace))
    source.problem = workspace.find_problem(*location);
}

// An online judge's entry may be in a language that only that judge has, or that it has since retired.
SourceOptions options_for_entry(const Workspace& workspace, const std::string& name, SourceOptions options,
                                Source& source) {
  const auto has_language = [&] {
    return workspace.choose_profile(options.profile, source.problem).languages.contains(source.language);
  };
  if (source.language.empty() || has_language()) return options;
  if (remote::is_ref(name) && !workspace.named_profile(options.profile, source.problem))
    options.profile = parse_ref(name).judge;
  if (!has_language()) source.language = remote::present_language(source.language);
  return options;
}

// Returns the variant's knobs.
Knobs take_variant(const Workspace& workspace, const fs::path& name, Source& source) {
  const bool whole = !name.has_parent_path() || fs::exists(name / "problem.toml");
  const Problem problem = workspace.find_problem(whole ? name : name.parent_path());
  const Variant& variant = problem.find_variant(whole ? "" : name.filename().string());
  source.kernel = variant.kernel;
  if (!source.problem) source.problem = problem;
  if (source.problem->folder == problem.folder) source.variant = variant.name;
  return variant.knobs;
}

bool names_file(const Workspace& workspace, const fs::path& name) {
  if (fs::exists(name) &&
      !fs::is_directory(name))  // a program that was built here may share a problem's name
    return name.has_extension() || !workspace.problem_folder(name.string());
  return name.has_extension() && !workspace.problem_folder(name.string()) && !fs::is_directory(name);
}

// "@12", for "@best". The source gets the problem and the language of that setting.
std::string name_of_best(const Workspace& workspace, lineage::Store& store, const SourceOptions& options,
                         Source& source) {
  if (!source.problem)
    if (const auto last = last_problem(workspace, store)) source.problem = workspace.find_problem(*last);
  const CurrentBest best = current_best(workspace, store, source.problem, options);
  if (best.setting.profile == workspace.choose_profile(options.profile, source.problem).name)
    source.language = best.setting.language;
  if (const auto contender = unmet_contender(store, best.setting.id, best.node))
    log::info("{}", contender_notice(*contender, best.node));
  return node_name(best.node);
}

}  // namespace

Source resolve_source(const Workspace& workspace, const std::string& spec, const SourceOptions& options) {
  auto [name, knobs] = parse_spec(spec, options.defines);
  Source source;
  if (!options.problem.empty()) source.problem = workspace.find_problem(options.problem);
  std::string problem_origin = source.problem ? "-p" : name;
  std::optional<StoredSource> stored;
  if (names_stored_source(name)) {
    auto store = read_store(workspace);
    if (names_best(name)) name = name_of_best(workspace, store, options, source);
    stored = load_stored_source(workspace, store, name);
  }
  const bool is_on_stdin = name == "-";
  if (is_on_stdin) name = stdin_label;
  source.label = knobs.empty() ? name : fmt::format("{}:{}", name, to_string(knobs));
  if (stored) {
    take_stored(workspace, *stored, source);
  } else if (names_file(workspace, name)) {
    source.kernel = name;
    if (!source.problem) source.problem = problem_around(workspace, fs::weakly_canonical(fs::absolute(name)));
    if (const auto last = source.problem ? std::nullopt : last_problem_of(workspace, name)) {
      source.problem = workspace.find_problem(*last);
      problem_origin = "the last run of " + name;
    }
  } else if (!is_on_stdin) {
    knobs.merge(take_variant(workspace, name, source));
  }

  if (source.problem)
    log::debug("problem: {}, from {}", display_path(source.problem->location()), problem_origin);
  if (source.problem) add_saved_cases(workspace, *source.problem);
  complete_source(workspace, stored ? options_for_entry(workspace, name, options, source) : options, source);
  return with_given_knobs(std::move(source), knobs, options);
}

std::array<Source, 2> resolve_pair(const Workspace& workspace, const std::string& a, const std::string& b,
                                   const SourceOptions& options) {
  const std::array specs{a, b};
  const auto is_best = [&](int side) { return names_best(split(specs[side], ':')[0]); };
  const int first = is_best(0) ? 1 : 0, second = 1 - first;
  std::array<Source, 2> sources;
  sources[first] = resolve_source(workspace, specs[first], options);
  SourceOptions for_second = options;
  if (is_best(second) && sources[first].problem) for_second.problem = sources[first].problem->location();
  sources[second] = resolve_source(workspace, specs[second], for_second);
  for (const int side : {0, 1}) {
    if (sources[side].problem || !sources[1 - side].problem) continue;
    SourceOptions with_problem = options;
    with_problem.problem = sources[1 - side].problem->location();
    sources[side] = resolve_source(workspace, specs[side], with_problem);
  }
  return sources;
}

Source resolve_beside(const Workspace& workspace, const std::string& spec, SourceOptions options,
                      const Source& first) {
  options.defines.clear();
  options.problem = problem_of(first).location();
  Source source = resolve_source(workspace, spec, options);
  source.problem = first.problem;
  return source;
}

}  // namespace pond
