#include "cli/completion.hpp"

#include "formats/problem_folder.hpp"
#include "history/nodes.hpp"
#include "lineage/notes.hpp"

namespace pond {

std::vector<std::string> source_names(const Workspace& workspace, const std::string& word) {
  std::vector<std::string> names = workspace.problem_ids();
  const std::string id = word.substr(0, word.find('/'));
  if (const auto folder = workspace.problem_folder(id))
    for (const auto& variant : load_problem(*folder).variants) names.push_back(id + "/" + variant.name);
  if (word.starts_with('@')) {
    names.emplace_back("@best");
    auto store = read_store(workspace);
    for (const auto& tag : all_tags(store)) names.push_back("@" + tag.name);
  }
  return names;
}

}  // namespace pond
