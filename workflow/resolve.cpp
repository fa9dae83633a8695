#include "workflow/resolve.hpp"

#include "generator/bundle.hpp"
#include "generator/knobs.hpp"
#include "generator/line_map.hpp"
#include "model/submission.hpp"
#include "remote/judges.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/standard_input.hpp"
#include "support/text.hpp"
#include "workflow/build.hpp"
#include "workflow/jury_headers.hpp"
#include "workflow/naming.hpp"
#include "workflow/recall.hpp"
#include "workflow/record.hpp"
#include "workflow/saved_cases.hpp"

namespace pond {
namespace {

constexpr const char* stdin_label = "<stdin>";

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
  if (source.language.empty()) source.language = stored.language;
  if (!source.problem && workspace.has_problem(stored.problem))
    source.problem = workspace.find_problem(stored.problem);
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

// Those of -I, and then those of pond.toml.
std::vector<fs::path> named_include_folders(const Workspace& workspace, const SourceOptions& options) {
  std::vector<fs::path> folders;
  for (const auto& folder : options.include_folders) {
    if (!fs::is_directory(folder)) throw InputError("-I {}: there is no such folder", folder);
    folders.push_back(fs::absolute(folder));
  }
  std::ranges::copy(workspace.settings().include_folders, std::back_inserter(folders));
  return folders;
}

// "@12", for "@best". The source gets the problem and the language of that setting.
std::string name_of_best(const Workspace& workspace, lineage::Store& store, const SourceOptions& options,
                         Source& source) {
  if (!source.problem)
    if (const auto last = last_problem(workspace, store)) source.problem = workspace.find_problem(*last);
  const Profile profile = workspace.choose_profile(options.profile, source.problem);
  std::optional<Problem> as_judged = source.problem;  // whose checker may include a header from -I
  if (as_judged) add_include_folders(*as_judged, named_include_folders(workspace, options));
  const CurrentBest best = current_best(workspace, store, as_judged, profile, options);
  if (best.profile == profile.name) source.language = best.language;
  return node_name(best.node);
}

// A command may resolve it more than once.
const std::string& source_on_stdin() {
  static const std::string bytes = read_standard_input("the source", default_read_limit);
  if (bytes.empty()) throw InputError("'-' stands for a source on stdin, and stdin is empty");
  return bytes;
}

// A source without a kernel is the one on stdin, which stands in the current folder.
void bundle_into(const Workspace& workspace, const SourceOptions& options, Source& source) {
  const auto is_system_header = [&](const std::string& name) {
    Source probe = source;
    probe.located_text = fmt::format("#if !__has_include(<{}>)\n#error\n#endif\n", name);
    return !check_syntax(probe);
  };
  const bool is_file = !source.kernel.empty();
  const fs::path entry = is_file ? source.kernel : fs::current_path() / stdin_label;
  generator::IncludePath path(entry, options.search_path(workspace), workspace.root());
  for (const auto& library : source.profile.libraries) path.leave_to_compiler(library);
  auto bundle = is_file ? generator::bundle(entry, path, is_system_header)
                        : generator::bundle_text(source_on_stdin(), entry, path, is_system_header);
  for (const auto& warning : bundle.warnings) log::warning("{}", warning);
  static_cast<SourceText&>(source) = std::move(bundle.code);
  source.inputs = std::move(bundle.inputs);
  if (is_file) source.kernel = source.inputs.front();
}

// Gives a source whose problem and file are known its profile, its language and its text.
void complete(const Workspace& workspace, const SourceOptions& options, Source& source) {
  source.profile = workspace.choose_profile(options.profile, source.problem);
  const char* language_origin = source.language.empty() ? "the profile" : "the store";
  if (source.language.empty()) source.language = source.profile.language_of(source.kernel);
  source.language =
      source.profile.find_language(options.language.empty() ? source.language : options.language);
  log::debug("language: {}, from {}", source.language, options.language.empty() ? language_origin : "--lang");

  source.include_folders = named_include_folders(workspace, options);
  for (size_t index = 0; const auto& folder : source.include_folders)
    log::debug("include: {}, from {}", display_path(folder),
               index++ < options.include_folders.size() ? "-I" : "pond.toml");
  if (source.problem) add_include_folders(*source.problem, source.include_folders);
  source.judge_headers =
      find_judge_headers(source, generator::with_environment(options.search_path(workspace), false));
  if (!source.node) bundle_into(workspace, options, source);
}

}  // namespace

std::vector<fs::path> SourceOptions::search_path(const Workspace& workspace) const {
  std::vector<fs::path> folders = named_include_folders(workspace, *this);
  std::ranges::copy(workspace.solution_folders(), std::back_inserter(folders));
  return folders;
}

Source resolve_source(const Workspace& workspace, const std::string& spec, const SourceOptions& options) {
  auto [name, knobs] = parse_spec(spec, options.defines);
  Source source;
  if (!options.problem.empty()) source.problem = workspace.find_problem(options.problem);
  std::string problem_origin = source.problem ? "-p" : name;
  std::optional<StoredSource> stored;
  if (names_stored_source(name)) {
    auto store = read_store(workspace);
    if (names_best(store, name)) name = name_of_best(workspace, store, options, source);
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
  complete(workspace, options, source);
  return with_knobs(std::move(source), knobs);
}

Source resolve_file(const Workspace& workspace, const fs::path& file, const Problem& problem,
                    const SourceOptions& options) {
  Source source;
  source.label = display_path(file);
  source.kernel = file;
  source.problem = problem;
  complete(workspace, options, source);
  return source;
}

std::array<Source, 2> resolve_pair(const Workspace& workspace, const std::string& a, const std::string& b,
                                   const SourceOptions& options) {
  const std::array specs{a, b};
  const auto is_best = [&](int side) { return names_best(workspace, split(specs[side], ':')[0]); };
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

const Problem& problem_of(const Source& source) {
  if (!source.problem) throw InputError("which problem is {} for? Name it with -p", source.label);
  return *source.problem;
}

Source with_knobs(Source source, const Knobs& knobs) {
  for (std::string* text : {&source.text, &source.located_text, &source.numbered_text})
    *text = generator::set_knobs(*text, knobs);
  for (const auto& [name, value] : knobs) source.knobs[name] = value;
  return source;
}

Knobs knob_values(const Source& source) {
  Knobs values;
  for (const auto& knob : generator::find_knobs(source.text)) values.emplace(knob.name, knob.value);
  return values;
}

}  // namespace pond
