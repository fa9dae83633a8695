#include "workspace/workspace.hpp"

#include <algorithm>
#include <set>

#include "formats/problem_folder.hpp"
#include "formats/profile_file.hpp"
#include "formats/toml_reader.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"
#include "workspace/jury_headers.hpp"
#include "workspace/zipped_problem.hpp"

namespace pond {
namespace {

// A clone of Library Checker's repository has its problems two levels down, and may be one of several in a
// folder.
constexpr int deepest_listed_problem = 3;

std::vector<fs::path> own_problems(const Workspace& workspace) {
  std::vector<fs::path> found;
  for (const auto& folder : workspace.solution_folders())
    for (const auto& entry : entries_of(folder))
      if (const std::string id = entry.filename();
          fs::is_directory(entry) && id != "common" && !id.starts_with('.'))
        found.push_back(entry);
  return found;
}

std::vector<fs::path> listed_problems(const Workspace& workspace) {
  std::vector<fs::path> found;
  for (const auto& folder : workspace.config().problem_folders)
    std::ranges::copy(problems_under(folder, deepest_listed_problem), std::back_inserter(found));
  return found;
}

std::optional<fs::path> folder_named(const std::vector<fs::path>& folders, std::string_view id) {
  auto found = std::ranges::find(folders, id, [](const fs::path& one) { return one.filename().string(); });
  if (found == folders.end())
    found = std::ranges::find(folders, lower(id),
                              [](const fs::path& one) { return lower(one.filename().string()); });
  return found == folders.end() ? std::nullopt : std::optional(*found);
}

// Level by level, so that a clone's hundreds of problems need not be looked into.
std::optional<fs::path> listed_problem(const Workspace& workspace, std::string_view id) {
  std::vector<fs::path> level = workspace.config().problem_folders;
  for (int depth = 0; !level.empty(); ++depth) {
    std::vector<fs::path> namesakes;
    for (const auto& folder : level)
      if (lower(folder.filename().string()) == lower(id) && describes_problem(folder))
        namesakes.push_back(folder);
    if (!namesakes.empty() || depth == deepest_listed_problem) return folder_named(namesakes, id);
    std::vector<fs::path> below;
    for (const auto& folder : level) {
      std::error_code unreadable;
      for (const auto& entry : fs::directory_iterator(folder, unreadable))
        if (entry.is_directory(unreadable) && !entry.path().filename().string().starts_with('.'))
          below.push_back(entry);
    }
    std::ranges::sort(below);
    level = std::move(below);
  }
  return std::nullopt;
}

Problem load_named(const Workspace& workspace, const std::string& name) {
  if (const auto folder = workspace.problem_folder(name)) return load_problem(*folder);
  if (fs::is_directory(name)) return load_problem(name);
  if (is_zip_file(name)) return load_zipped_problem(name);
  if (fs::exists(name)) {
    if (const fs::path folder = fs::absolute(name).parent_path(); describes_problem(folder))
      if (Problem problem = load_problem(folder);
          fs::exists(problem.file) && fs::equivalent(problem.file, name))
        return problem;
    throw InputError("{} is a file; a problem is a folder or a .zip file", name);
  }
  if (lower(name).ends_with(".zip")) throw InputError("there is no file '{}'", name);
  if (name.find('/') != std::string::npos) throw InputError("there is no problem folder '{}'", name);
  throw_unknown("problem", name, workspace.problem_ids());
}

// The problem in `own_folder`, judged as that in `real_folder` is; or nothing, if they only share a name.
std::optional<Problem> with_real_tests(const fs::path& own_folder, const fs::path& real_folder) {
  const Problem own = load_problem(own_folder);
  if (own.profile.empty() || own.is_function() || own.format != "pond") return std::nullopt;
  Problem problem = load_problem(real_folder);
  if (problem.tests_version.empty() || lower(own.profile) != problem.profile) return std::nullopt;
  log::debug("the tests of {} are those of {}, which pond.toml lists", own.id, display_path(real_folder));
  problem.folder = own.folder;
  problem.file = own.file;
  problem.format = own.format;
  problem.objective = own.objective;
  problem.generator = own.generator;
  problem.variants = own.variants;
  problem.default_variant = own.default_variant;
  return problem;
}

}  // namespace

Workspace::Workspace(const fs::path& start) : root_(fs::canonical(start)) {
  for (fs::path folder = root_;; folder = folder.parent_path()) {
    std::error_code unreadable;
    if (fs::is_directory(folder / ".pond", unreadable) || fs::exists(folder / "pond.toml", unreadable)) {
      root_ = folder;
      return;
    }
    if (folder == folder.root_path()) return;
  }
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): callers ask the workspace for every place
fs::path Workspace::installed(const char* name) const {
  const fs::path binary = fs::canonical("/proc/self/exe").parent_path();
  for (const auto& prefix : {binary, binary.parent_path()})  // a build folder, an installed tree
    if (fs::exists(prefix / "share/pond" / name)) return fs::canonical(prefix / "share/pond" / name);
  throw ToolError("share/pond/{} is missing beside {}; install pond again", name, binary.string());
}

std::vector<fs::path> Workspace::solution_folders() const {
  std::vector<fs::path> folders{installed("solutions")};
  const fs::path own = fs::weakly_canonical(root_ / "solutions");
  if (fs::is_directory(own) && own != folders.front()) folders.insert(folders.begin(), own);
  return folders;
}

std::vector<std::string> Workspace::problem_ids() const {
  std::vector<std::string> ids;
  for (const auto& folders : {own_problems(*this), listed_problems(*this)}) {
    std::set<std::string> sorted;
    for (const auto& folder : folders)
      if (std::ranges::count(ids, folder.filename().string()) == 0) sorted.insert(folder.filename());
    ids.insert(ids.end(), sorted.begin(), sorted.end());
  }
  return ids;
}

std::optional<fs::path> Workspace::problem_folder(std::string_view id) const {
  if (id.empty() || id.find('/') != std::string_view::npos) return std::nullopt;
  if (auto own = folder_named(own_problems(*this), id)) return own;
  return listed_problem(*this, id);
}

bool Workspace::has_problem(const std::string& name) const {
  std::error_code unreachable;
  return problem_folder(name) || fs::is_directory(name, unreachable) || is_zip_file(name);
}

Problem Workspace::find_problem(const std::string& name) const {
  Problem problem = load_named(*this, name);
  const auto own = folder_named(own_problems(*this), problem.id);
  const auto listed = own ? listed_problem(*this, problem.id) : std::nullopt;
  if (listed && (fs::equivalent(*own, problem.folder) || fs::equivalent(*listed, problem.folder)))
    if (auto joined = with_real_tests(*own, *listed)) problem = std::move(*joined);
  if (problem.format == "pond") {
    add_include_folders(problem, solution_folders());
    add_include_folders(problem, {installed("harness")});
  }
  add_include_folders(problem, config().include_folders);
  return problem;
}

std::string Workspace::portable_path(const fs::path& path) const {
  return is_within(path, root_) ? path.lexically_relative(root_) : path;
}

std::string Workspace::place_of(const Problem& problem) const {
  const auto by_id = problem_folder(problem.id);
  return by_id && fs::equivalent(*by_id, problem.folder) ? "" : portable_path(problem.location());
}

Profile Workspace::find_profile(const std::string& name) const {
  if (lower(name).ends_with(".toml")) return load_profile(name);
  std::vector<std::string> names;
  for (const auto& folder : {root_ / "profiles", installed("profiles")})
    for (const auto& file : entries_of(folder)) {
      if (lower(file.extension().string()) != ".toml") continue;
      if (lower(file.stem().string()) == lower(name)) return load_profile(file);
      names.push_back(file.stem());
    }
  throw_unknown("profile", name, names);
}

std::optional<Profile> Workspace::named_profile(const std::string& flag,
                                                const std::optional<Problem>& problem) const {
  if (!flag.empty()) {
    log::debug("profile: {}, from --profile", flag);
    return find_profile(flag);
  }
  const bool by_problem = problem && !problem->profile.empty();
  if (const std::string name = by_problem ? problem->profile : config().profile; !name.empty()) {
    const fs::path file = by_problem ? problem->file : root_ / "pond.toml";
    log::debug("profile: {}, from {}", name, display_path(file));
    try {
      return find_profile(name);
    } catch (const InputError& error) {
      TomlReader(file).fail("profile", error.what());
    }
  }
  return std::nullopt;
}

Profile Workspace::choose_profile(const std::string& flag, const std::optional<Problem>& problem) const {
  if (auto named = named_profile(flag, problem)) return std::move(*named);
  const char* const name = problem ? problem->fallback_profile() : "duck";
  log::debug("profile: {}, by default", name);
  return find_profile(name);
}

}  // namespace pond
