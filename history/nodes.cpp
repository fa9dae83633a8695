#include "history/nodes.hpp"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>

#include "generator/line_map.hpp"
#include "lineage/credit.hpp"
#include "lineage/graph.hpp"
#include "lineage/names.hpp"
#include "lineage/notes.hpp"
#include "lineage/own_files.hpp"
#include "lineage/settings.hpp"
#include "remote/judges.hpp"
#include "support/error.hpp"

namespace pond {
namespace {

using lineage::NodeId;
using lineage::Store;

std::string local_author() {
  if (const char* name = std::getenv("POND_AUTHOR")) return name;
  const passwd* user = getpwuid(getuid());
  return user ? user->pw_name : "";
}

void keep_own_files(const Workspace& workspace, Store& store, NodeId node, const Source& source) {
  std::vector<lineage::StoredFile> files;
  files.reserve(source.own_files.size());
  for (const auto& [path, bytes] : source.own_files) files.push_back({workspace.portable_path(path), bytes});
  if (!files.empty() && node != source.node) add_own_files(store, node, files);
}

NodeId find_or_add_node(const Workspace& workspace, Store& store, const Source& source,
                        std::optional<NodeId> parent) {
  const std::string kernel = kernel_name(workspace, source.kernel);
  const auto [name, folder] = claim_key(workspace, store, source.problem.value());
  const auto head = lineage::head_of(store, name, kernel);
  auto node = lineage::find_node(store, name, source.text);
  if (!node) {
    node = add_node(store, lineage::NodeSource{.problem = name,
                                               .text = source.text,
                                               .folder = folder,
                                               .kernel = kernel,
                                               .variant = source.variant,
                                               .knobs = source.knobs,
                                               .language = source.language,
                                               .author = local_author()});
    save_citations(store, *node,
                   lineage::read_citations(source.text, remote::known_links(source.profile.site)));
    if (!parent) parent = source.node ? source.node : head;
    if (parent) link(store, *node, *parent, lineage::EdgeKind::edited);
  }
  if (source_of(store, *node)->text == source.text)  // another spelling of it has other lines
    set_line_map(store, *node, generator::make_line_map(source, workspace.root()));
  keep_own_files(workspace, store, *node, source);
  // Trying other knob values is not an edit of the kernel.
  if (!kernel.empty() && (!head || source_of(store, *head)->knobs == source.knobs))
    set_head(store, name, kernel, *node);
  return *node;
}

Source with_problem_of(const Source& child, Source parent) {
  if (!parent.problem && !parent.node) parent.problem = child.problem;
  return parent;
}

void refuse_cycle(const Workspace& workspace, Store& store, const Source& source, const Source& parent) {
  const auto child_node = find_node(workspace, store, source),
             parent_node = find_node(workspace, store, parent);
  const bool same = parent.problem && parent.problem->folder == source.problem->folder &&
                    comparable_source(parent.text) == comparable_source(source.text);
  if (same || (child_node && parent_node && makes_cycle(store, *child_node, *parent_node)))
    throw InputError("--parent {} would make a cycle: it is {} itself, or descends from it", parent.label,
                     source.label);
}

}  // namespace

std::string kernel_name(const Workspace& workspace, const fs::path& kernel) {
  if (kernel.empty()) return "";
  const fs::path bundled = workspace.installed("solutions");
  if (is_within(kernel, bundled)) return "solutions" / kernel.lexically_relative(bundled);
  return workspace.portable_path(kernel);
}

bool names_stored_source(std::string_view spec) { return spec.starts_with('@') || remote::is_ref(spec); }

StoredSource load_stored_source(const Workspace& workspace, Store& store, std::string_view name) {
  const NodeId node = node_named(store, name);
  const auto source = required_source(store, node, name);
  return {.node = node,
          .problem = {source.problem, source.folder},
          .variant = source.variant,
          .knobs = source.knobs,
          .language = source.language,
          .text = source.text,
          .line_map = line_map_of(store, node),
          .own_files = own_files_of(workspace, store, node)};
}

std::vector<OwnFile> own_files_of(const Workspace& workspace, Store& store, NodeId node,
                                  const fs::path& entry) {
  std::vector<OwnFile> files;
  for (auto& [path, bytes] : own_files_of(store, node, workspace.portable_path(entry)))
    files.push_back({(workspace.root() / path).lexically_normal(), std::move(bytes)});
  return files;
}

std::optional<NodeId> find_node(const Workspace& workspace, Store& store, const Source& source) {
  if (source.problem)
    return lineage::find_node(store, key_of(workspace, store, *source.problem).name, source.text);
  if (source.node) return lineage::find_node(store, source_of(store, *source.node)->problem, source.text);
  const auto nodes = lineage::nodes_with_text(store, source.text);
  if (nodes.size() > 1) throw InputError("{} is stored for several problems; name one with -p", source.label);
  return nodes.empty() ? std::nullopt : std::optional(nodes[0]);
}

NodeId node_of(const Workspace& workspace, Store& store, const Source& source) {
  return find_or_add_node(workspace, store, source, std::nullopt);
}

NodeId node_of(const Workspace& workspace, const Source& source, std::optional<NodeId> parent) {
  Store store = write_store(workspace);
  NodeId node = 0;
  store.write([&] { node = find_or_add_node(workspace, store, source, parent); });
  return node;
}

void refuse_cycles(const Workspace& workspace, Store& store, const Source& source,
                   const std::vector<Source>& parents) {
  for (const auto& parent : parents) refuse_cycle(workspace, store, source, with_problem_of(source, parent));
}

std::vector<std::string> dead_end_notices(Store& store, NodeId node) {
  std::vector<std::string> notices;
  for (const auto& note : dead_ends_like(store, node))
    notices.push_back(fmt::format("this code is a dead end{}: {}{}",
                                  note.node == node ? "" : fmt::format(" (the same as @{})", note.node),
                                  note.text, note.figure.empty() ? "" : fmt::format(" ({})", note.figure)));
  return notices;
}

NodeId node_with_parents(const Workspace& workspace, Store& store, const Source& source,
                         const std::vector<Source>& parents) {
  std::vector<NodeId> parent_nodes;
  for (const auto& given : parents) {
    const Source parent = with_problem_of(source, given);
    refuse_cycle(workspace, store, source, parent);
    const auto known = find_node(workspace, store, parent);
    parent_nodes.push_back(known ? *known : find_or_add_node(workspace, store, parent, std::nullopt));
  }
  const NodeId node = find_or_add_node(workspace, store, source, std::nullopt);
  for (const NodeId parent : parent_nodes)
    if (!link(store, node, parent, lineage::EdgeKind::stated))
      throw InputError("a --parent would make a cycle: it descends from {}", source.label);
  if (!source.kernel.empty())
    set_head(store, problem_of_node(store, node), kernel_name(workspace, source.kernel), node);
  return node;
}

std::string references_block(const Workspace& workspace, const Source& source) {
  if (!fs::exists(workspace.store_file())) return "";
  Store store = read_store(workspace);
  lineage::Descent descent{
      .node = find_node(workspace, store, source), .edited_from = source.node, .author = local_author()};
  if (!descent.edited_from)
    descent.edited_from = head_of(store, source.problem ? key_of(workspace, store, *source.problem).name : "",
                                  kernel_name(workspace, source.kernel));
  return references_for(store, descent,
                        [&](const SubmissionRef& ref) { return remote::link_to(ref, source.profile.site); });
}

}  // namespace pond
