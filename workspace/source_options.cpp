#include "workspace/source_options.hpp"

#include <algorithm>

#include "generator/bundle.hpp"
#include "judge_sim/check/jury_build.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/standard_input.hpp"
#include "workspace/build.hpp"
#include "workspace/jury_headers.hpp"
#include "workspace/package_language.hpp"

namespace pond {
namespace {

// A command may resolve it more than once.
const std::string& source_on_stdin() {
  static const std::string bytes = read_standard_input("the source", default_read_limit);
  if (bytes.empty()) throw InputError("'-' stands for a source on stdin, and stdin is empty");
  return bytes;
}

std::vector<OwnFile> own_files_among(const Workspace& workspace, const generator::Bundle& bundle) {
  const fs::path installed = workspace.installed("solutions");
  const fs::path& entry = bundle.inputs.front();
  const bool owns_installed = installed == fs::weakly_canonical(workspace.root() / "solutions");
  std::vector<OwnFile> files;
  for (size_t i = 0; i < bundle.inputs.size(); ++i) {
    const fs::path& file = bundle.inputs[i];
    const bool is_own = (owns_installed || !is_within(file, installed)) &&
                        (is_within(file, workspace.root()) || is_within(file, entry.parent_path()));
    if (is_own) files.push_back({file, bundle.input_bytes[i]});
    if (files.empty()) break;
  }
  return files;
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
  const JurySolution* const own = solution_holding(source.problem, source.kernel);
  JuryIncludes includes = own ? includes_of(own->program) : JuryIncludes();
  std::ranges::copy(options.search_path(workspace), std::back_inserter(includes.folders));
  generator::IncludePath path(entry, includes.folders, workspace.root());
  if (own) path.allow(source.problem->folder);
  for (const auto& library : source.profile.libraries) path.leave_to_compiler(library);
  auto bundle = is_file ? generator::bundle(entry, path, is_system_header)
                        : generator::bundle_text(source_on_stdin(), entry, path, is_system_header);
  for (const auto& warning : bundle.warnings) log::warning("{}", warning);
  static_cast<SourceText&>(source) = std::move(bundle.code);
  if (is_file) source.own_files = own_files_among(workspace, bundle);
  source.inputs = std::move(bundle.inputs);
  if (is_file) source.kernel = source.inputs.front();
  if (source.problem && std::ranges::count(source.problem->variants, source.kernel, &Variant::kernel) > 0)
    require_headers_within_reach(source);
}

}  // namespace

std::vector<fs::path> SourceOptions::named_folders(const Workspace& workspace) const {
  std::vector<fs::path> folders;
  for (const auto& folder : include_folders) {
    if (!fs::is_directory(folder)) throw InputError("-I {}: there is no such folder", folder);
    folders.push_back(fs::absolute(folder));
  }
  std::ranges::copy(workspace.config().include_folders, std::back_inserter(folders));
  return folders;
}

std::vector<fs::path> SourceOptions::search_path(const Workspace& workspace) const {
  std::vector<fs::path> folders = named_folders(workspace);
  std::ranges::copy(workspace.solution_folders(), std::back_inserter(folders));
  return folders;
}

void complete_source(const Workspace& workspace, const SourceOptions& options, Source& source) {
  const bool is_bare_program = options.is_program && !source.problem;
  source.profile = workspace.choose_profile(options.profile, is_bare_program ? Problem() : source.problem);
  const char* language_origin = source.language.empty() ? "the problem or the profile" : "the store";
  if (source.language.empty()) source.language = language_for(source.profile, source.problem, source.kernel);
  source.language =
      source.profile.find_language(options.language.empty() ? source.language : options.language);
  log::debug("language: {}, from {}", source.language, options.language.empty() ? language_origin : "--lang");

  source.include_folders = options.named_folders(workspace);
  for (size_t index = 0; const auto& folder : source.include_folders)
    log::debug("include: {}, from {}", display_path(folder),
               index++ < options.include_folders.size() ? "-I" : "pond.toml");
  if (source.problem) add_include_folders(*source.problem, source.include_folders);
  source.judge_headers =
      find_judge_headers(source, generator::with_environment(options.search_path(workspace), false));
  if (!source.node) bundle_into(workspace, options, source);
  source.added_flags = options.added_flags;
  for (auto& [name, language] : source.profile.languages)
    std::ranges::copy(options.added_flags, std::back_inserter(language.flags));
}

Source with_given_knobs(Source source, const Knobs& knobs, const SourceOptions& options) {
  const Knobs known = options.defines.empty() ? Knobs() : knob_values(source);
  try {
    return with_knobs(std::move(source), knobs);
  } catch (const InputError& error) {
    for (const auto& define : options.defines)
      if (!known.contains(parse_assignment(define).first))
        throw InputError("{}\n-D sets a knob; to define a macro, use --define {}", error.what(), define);
    throw;
  }
}

void require_headers_within_reach(const Source& source) {
  Reach reach = problem_of(source).reach;
  for (const auto& folder : generator::with_environment({}, source.kernel.extension() == ".c"))
    reach.add(folder);
  for (const auto& file : source.inputs)
    if (file != source.kernel) reach.require(file);
}

Source resolve_file(const Workspace& workspace, const fs::path& file, const Problem& problem,
                    const SourceOptions& options) {
  Source source;
  source.label = display_path(file);
  source.kernel = file;
  source.problem = problem;
  complete_source(workspace, options, source);
  return source;
}

}  // namespace pond
