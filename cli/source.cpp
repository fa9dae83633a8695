// A first resolver: it follows quoted includes, each header once, and sets `constexpr` knobs.
#include "cli/source.hpp"

#include <algorithm>
#include <utility>

#include "cli/history.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

void append_file(const fs::path& file, const std::vector<fs::path>& folders, Knobs& unset, Source& source) {
  source.inputs.push_back(file);
  const std::string text = read_file(file);
  bool moved = true;
  for (int number = 0; const auto original : lines_of(text)) {
    ++number;
    std::string line(original == "#pragma once" ? "" : original);
    if (line.starts_with("#include \"")) {
      const fs::path name = split(line, '"')[1];
      fs::path header = file.parent_path() / name;
      for (const auto& folder : folders)
        if (!fs::exists(header)) header = folder / name;
      header = fs::weakly_canonical(header);
      if (std::ranges::count(source.inputs, header) == 0) append_file(header, folders, unset, source);
      moved = true;
      continue;
    }
    const auto words = words_of(original);
    if (words.size() > 4 && words[0] == "constexpr" && words[3] == "=")
      if (auto knob = unset.extract(std::string(words[2])))
        line = fmt::format("constexpr {} {} = {}{}", words[1], words[2], knob.mapped(),
                           line.substr(line.find(';')));
    if (std::exchange(moved, false))
      source.located_text += fmt::format("#line {} \"{}\"\n", number, file.string());
    source.text += line + "\n";
    source.located_text += line + "\n";
  }
}

}  // namespace

void SourceOptions::declare(Options& options) {
  options.text("-p,--problem", "PROBLEM", problem, "The problem, by id or by folder");
  options.repeated("-I", "DIR", include_folders, "A folder of headers");
  options.repeated("-D", "K=V", defines, "Set a knob");
  options.text("--profile", "NAME", profile, "The judge to imitate");
  options.text("--lang", "LANG", language, "C++17 by default");
}

const Problem& problem_of(const Source& source) {
  if (!source.problem) throw InputError("which problem is {} for? Name it with -p", source.label);
  return *source.problem;
}

Source resolve_source(const Workspace& workspace, const std::string& spec, const SourceOptions& options) {
  Source source{.label = spec};
  const auto parts = split(spec, ':');
  const std::string name(parts[0]);
  if (fs::exists(name) || name.find('.') != std::string::npos) {
    source.kernel = fs::weakly_canonical(fs::absolute(name));
    if (!options.problem.empty()) source.problem = workspace.find_problem(options.problem);
  } else {
    const auto names = split(name, '/');
    source.problem = workspace.find_problem(std::string(names[0]));
    const Variant& variant = source.problem->find_variant(names.size() > 1 ? names[1] : "");
    source.variant = variant.name;
    source.kernel = variant.kernel;
    source.knobs = variant.knobs;
  }
  std::vector<std::string_view> settings(options.defines.begin(), options.defines.end());
  if (parts.size() > 1) std::ranges::copy(split(parts[1], ','), std::back_inserter(settings));
  for (const auto setting : settings)
    source.knobs[parse_assignment(setting).first] = parse_assignment(setting).second;
  const std::string usual = source.problem ? source.problem->profile : "duck";
  source.profile = workspace.find_profile(options.profile.empty() ? usual : options.profile);
  source.language = source.profile.find_language(options.language.empty() ? "C++17" : options.language);
  Knobs unset = source.knobs;
  append_file(source.kernel, workspace.solution_folders(), unset, source);
  if (!unset.empty()) throw InputError("unknown knob '{}'", unset.begin()->first);
  return source;
}

}  // namespace pond
