#include "workspace/workspace.hpp"

#include <algorithm>
#include <set>

#include "formats/loose_tests.hpp"
#include "formats/problem_folder.hpp"
#include "formats/problem_reach.hpp"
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

// Only a folder of that name is looked into, since a clone has hundreds of problems.
void add_namesakes(const fs::path& folder, const std::string& id, int depth, std::vector<fs::path>& found) {
  if (lower(folder.filename().string()) == id && describes_problem(folder)) {
    const auto is_same = [&](const fs::path& other) { return fs::equivalent(other, folder); };
    if (std::ranges::none_of(found, is_same)) found.push_back(folder);
  } else if (depth < deepest_listed_problem) {
    std::error_code unreadable;
    for (const auto& entry : fs::directory_iterator(folder, unreadable))
      if (entry.is_directory(unreadable) && !entry.path().filename().string().starts_with('.'))
        add_namesakes(entry, id, depth + 1, found);
  }
}

std::vector<fs::path> listed_namesakes(const Workspace& workspace, std::string_view id) {
  std::vector<fs::path> found;
  for (const auto& folder : workspace.config().problem_folders) add_namesakes(folder, lower(id), 0, found);
  // Within one folder, letter case tells two problems apart.
  std::erase_if(found, [&](const fs::path& one) {
    return one.filename() != id && describes_problem(one.parent_path() / id) &&
           !fs::equivalent(one, one.parent_path() / id);
  });
  std::ranges::sort(found);
  return found;
}

bool is_bare_id(std::string_view name) { return !name.empty() && name.find('/') == std::string_view::npos; }

// A folder of sources that is named after their problem is no problem itself.
bool holds_problem(const fs::path& folder) {
  try {
    return describes_problem(folder) || has_loose_tests(folder) || !find_loose_tests(folder).empty();
  } catch (const InputError&) {  // tests, though some are broken
    return true;
  }
}

Problem load_folder(const Workspace& workspace, const fs::path& folder) {
  return load_problem(folder, workspace.reach_of(folder));
}

Problem load_named(const Workspace& workspace, const std::string& name) {
  workspace.require_one_meaning(name);
  if (const auto folder = workspace.problem_folder(name)) return load_folder(workspace, *folder);
  if (fs::is_directory(name)) return load_folder(workspace, name);
  if (is_zip_file(name)) return load_zipped_problem(name);
  if (fs::exists(name)) {
    if (const fs::path folder = fs::absolute(name).parent_path(); describes_problem(folder))
      if (Problem problem = load_folder(workspace, folder);
          fs::exists(problem.file) && fs::equivalent(problem.file, name))
        return problem;
    throw InputError("{} is a file; a problem is a folder or a .zip file", name);
  }
  if (lower(name).ends_with(".zip")) throw InputError("there is no file '{}'", name);
  if (name.find('/') != std::string::npos) throw InputError("there is no problem folder '{}'", name);
  throw_unknown("problem", name, workspace.problem_ids());
}

// The problem in `own_folder`, judged as that in `real_folder` is; or nothing, if they only share a name.
std::optional<Problem> with_real_tests(const Workspace& workspace, const fs::path& own_folder,
                                       const fs::path& real_folder) {
  const Problem own = load_folder(workspace, own_folder);
  if (own.profile.empty() || own.is_function() || own.format != "pond") return std::nullopt;
  Problem problem = load_folder(workspace, real_folder);
  if (problem.tests_version.empty() || lower(own.profile) != problem.profile) return std::nullopt;
  log::debug("the tests of {} are those of {}, which pond.toml lists", own.id, display_path(real_folder));
  problem.reach.add_own(own.folder);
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

Reach Workspace::reach_of(const fs::path& folder) const {
  const WorkspaceFile file = config();
  UserFolders user{root_, named_folders_, file.problem_folders};
  user.named.insert(user.named.end(), file.include_folders.begin(), file.include_folders.end());
  return reach_of_folder(folder, user);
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

std::vector<fs::path> Workspace::problem_folders(std::string_view id) const {
  if (!is_bare_id(id)) return {};
  std::vector<fs::path> folders = listed_namesakes(*this, id);
  if (const auto own = folder_named(own_problems(*this), id)) {
    std::erase_if(folders, [&](const fs::path& listed) { return fs::equivalent(listed, *own); });
    if (folders.size() == 1 && with_real_tests(*this, *own, folders.front())) folders.clear();
    folders.insert(folders.begin(), *own);
  }
  return folders;
}

std::optional<fs::path> Workspace::problem_folder(std::string_view id) const {
  if (!is_bare_id(id)) return std::nullopt;
  if (auto own = folder_named(own_problems(*this), id)) return own;
  const auto listed = listed_namesakes(*this, id);
  return listed.size() == 1 ? std::optional(listed.front()) : std::nullopt;
}

void Workspace::require_one_meaning(const std::string& name) const {
  std::vector<fs::path> folders = problem_folders(name);
  if (std::error_code unreachable; !folders.empty() && fs::is_directory(name, unreachable)) {
    const auto is_here = [&](const fs::path& folder) { return fs::equivalent(folder, name); };
    if (std::ranges::none_of(folders, is_here) &&
        std::ranges::none_of(listed_namesakes(*this, name), is_here) && holds_problem(name))
      folders.insert(folders.begin(), name);
  }
  if (folders.size() < 2) return;
  std::string paths;
  for (const auto& folder : folders) {
    const std::string shown = display_path(folder);
    paths += fmt::format("\n  {}{}", is_bare_id(shown) ? "./" : "", shown);
  }
  throw InputError("'{}' stands for {}; name one by its path:{}", name, counted(folders.size(), "problem"),
                   paths);
}

bool Workspace::has_problem(const std::string& name) const {
  std::error_code unreachable;
  return problem_folder(name) || fs::is_directory(name, unreachable) || is_zip_file(name) ||
         !problem_folders(name).empty();
}

Problem Workspace::find_problem(const std::string& name) const {
  Problem problem = load_named(*this, name);
  const auto own = folder_named(own_problems(*this), problem.id);
  const auto listed = own ? listed_namesakes(*this, problem.id) : std::vector<fs::path>();
  if (listed.size() == 1 &&
      (fs::equivalent(*own, problem.folder) || fs::equivalent(listed.front(), problem.folder)))
    if (auto joined = with_real_tests(*this, *own, listed.front())) problem = std::move(*joined);
  if (problem.format == "pond") {
    add_include_folders(problem,
                        problem.archive.empty() ? solution_folders() : std::vector{installed("solutions")});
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
      // A profile chooses the compiler to run, and the site that gets the user's password.
      if (by_problem && lower(name).ends_with(".toml"))
        throw InputError("a problem names its profile, and not a file; move {} to the workspace's profiles/",
                         name);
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
