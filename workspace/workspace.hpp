// Where things are: the user's workspace, and the files that were installed with pond.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/workspace_file.hpp"
#include "model/problem.hpp"
#include "model/profile.hpp"
#include "support/files.hpp"

namespace pond {

class Workspace {
 public:
  explicit Workspace(const fs::path& start = fs::current_path());

  // The nearest folder upward that holds .pond/ or pond.toml, or else the one to start from.
  const fs::path& root() const { return root_; }

  // Its pond.toml, as that is now. It need not exist.
  WorkspaceFile config() const { return load_workspace_file(root_); }

  // The folders that this command names with -I. A problem in a folder may have files in them.
  void name_folders(std::vector<fs::path> folders) { named_folders_ = std::move(folders); }
  // What a problem, or a program of the user's, in this folder may read.
  Reach reach_of(const fs::path& folder) const;

  // .pond/lineage.db. It need not exist: the first command that stores something makes it.
  fs::path store_file() const { return root_ / ".pond" / "lineage.db"; }

  // The installed solutions/, profiles/ and harness/, found from the binary's own place.
  fs::path installed(const char* name) const;

  // The solutions/ folders that exist, the workspace's first. They are on every kernel's include path.
  std::vector<fs::path> solution_folders() const;

  // Of the problems in solution_folders(), and then of those in the folders that pond.toml lists.
  std::vector<std::string> problem_ids() const;
  // The folders of those that have this id, in any letter case. A problem in the workspace's solutions/ takes
  // the place of a bundled one.
  std::vector<fs::path> problem_folders(std::string_view id) const;
  // The one that the store knows by its id alone: the one in solutions/, or else the only one that is listed.
  std::optional<fs::path> problem_folder(std::string_view id) const;
  // An InputError that names them, if `name` stands for several problems: as an id, or as a folder here.
  void require_one_meaning(const std::string& name) const;
  // By id, by folder or by zip file. A problem in solutions/ takes the real tests of a Library Checker folder
  // of the same name that pond.toml lists, if it names that judge's profile.
  Problem find_problem(const std::string& name) const;
  // Whether there is anything for find_problem to read.
  bool has_problem(const std::string& name) const;

  // Relative to the root where it can be, so that a workspace can be moved.
  std::string portable_path(const fs::path& path) const;
  // The portable path of the problem's folder or zip file; empty if its id finds it.
  std::string place_of(const Problem& problem) const;

  // By name, in the workspace's profiles/ and then the installed one; or by file.
  Profile find_profile(const std::string& name) const;
  // The first that is named: by `flag`, by the problem, by pond.toml.
  std::optional<Profile> named_profile(const std::string& flag, const std::optional<Problem>& problem) const;
  // That, or else the problem's fallback. Without a problem it is duck.
  Profile choose_profile(const std::string& flag, const std::optional<Problem>& problem) const;

 private:
  fs::path root_;
  std::vector<fs::path> named_folders_;
};

}  // namespace pond
