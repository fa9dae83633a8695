#include "history/problem_key.hpp"

#include <algorithm>

#include "lineage/graph.hpp"
#include "lineage/settings.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

// The name of a problem whose id another one has: a path, which no id can be.
std::string name_by_path(const std::string& id, const std::string& folder) {
  if (folder.empty()) return "solutions/" + id;
  return folder.find('/') == std::string::npos ? "./" + folder : folder;
}

}  // namespace

std::optional<std::string> ProblemKey::location(const Workspace& workspace) const {
  // A path, since the id may have gained a second meaning.
  if (folder.empty()) return workspace.problem_folder(fs::path(name).filename().string());
  std::string place = workspace.root() / folder;
  return workspace.has_problem(place) ? std::optional(std::move(place)) : std::nullopt;
}

ProblemKey key_of(const Workspace& workspace, lineage::Store& store, const Problem& problem) {
  const std::string own = workspace.place_of(problem);
  ProblemKey by_id{problem.id, own}, by_path{name_by_path(problem.id, own), own};
  if (!folders_of(store, by_path.name).empty()) return by_path;
  auto claims = folders_of(store, problem.id);
  if (std::ranges::count(claims, own) > 0) return by_id;
  if (!own.empty()) claims.emplace_back();  // an installed problem has its id before it has any node
  const auto stands = [&](const std::string& folder) {
    return ProblemKey{problem.id, folder}.location(workspace).has_value();
  };
  return std::ranges::any_of(claims, stands) ? by_path : by_id;
}

ProblemKey key_of(lineage::Store& store, lineage::NodeId node) {
  const auto source = source_of(store, node).value();
  return {source.problem, source.folder};
}

ProblemKey claim_key(const Workspace& workspace, lineage::Store& store, const Problem& problem) {
  ProblemKey key = key_of(workspace, store, problem);
  for (const std::string& other : folders_of(store, key.name))
    if (other != key.folder && !ProblemKey{key.name, other}.location(workspace))
      move_folder(store, key.name, other, key.folder);
  return key;
}

std::string problem_name(const Workspace& workspace, lineage::Store& store, const std::string& text) {
  workspace.require_one_meaning(text);
  auto known = stored_problems(store);
  if (fs::is_directory(text) && !workspace.problem_folder(text)) {  // another folder may have taken its name
    std::string stored = key_of(workspace, store, {.id = text, .folder = fs::canonical(text)}).name;
    if (std::ranges::count(known, stored) > 0) return stored;
  }
  if (std::ranges::count(known, text) > 0) return text;
  if (const auto folder = workspace.problem_folder(text)) return folder->filename();
  if (const auto found = std::ranges::find(known, lower(text), lower); found != known.end()) return *found;
  if (fs::exists(text)) return key_of(workspace, store, workspace.find_problem(text)).name;
  for (const auto& id : workspace.problem_ids())
    if (std::ranges::find(known, id) == known.end()) known.push_back(id);
  throw_unknown("problem", text, known);
}

std::optional<Problem> stored_problem(const Workspace& workspace, lineage::Store& store,
                                      const std::string& name) {
  for (const std::string& folder : folders_of(store, name)) {
    try {
      if (const auto location = ProblemKey{name, folder}.location(workspace))
        return workspace.find_problem(*location);
    } catch (const InputError& error) {  // its history can be read all the same
      log::debug("{}", error.what());
    }
  }
  return std::nullopt;
}

}  // namespace pond
