#include "history/naming.hpp"

#include "history/current.hpp"
#include "lineage/names.hpp"
#include "remote/judges.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {

lineage::NodeId stored_node(const Workspace& workspace, const std::string& spec,
                            const SourceOptions& options) {
  auto store = read_store(workspace);
  return stored_node(workspace, store, spec, options);
}

lineage::NodeId stored_node(const Workspace& workspace, lineage::Store& store, const std::string& spec,
                            const SourceOptions& options) {
  if (names_stored_source(spec) && spec.find('=') == std::string::npos && options.defines.empty() &&
      !names_best(spec))
    return node_named(store, spec);
  if (parse_number<int64_t>(spec) && !fs::exists(spec) && !workspace.problem_folder(spec))
    throw InputError("write @{0} for a node, or {1}:{0} for a submission", spec, remote::judge_names()[0]);
  const Source source = resolve_source(workspace, spec, options);
  if (const auto node = find_node(workspace, store, source)) return *node;
  throw InputError("{} is not in the store as it is now; `pond judge` or `pond import` records it",
                   source.label);
}

std::string bare_tag(std::string_view name) {
  return std::string(name.substr(name.starts_with('@') ? 1 : 0));
}

}  // namespace pond
