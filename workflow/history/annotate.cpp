#include "workflow/history/annotate.hpp"

#include <functional>

#include "history/naming.hpp"
#include "lineage/graph.hpp"
#include "lineage/names.hpp"
#include "lineage/queries.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

// Runs `change` on the SRC's node, in the transaction that makes the node if need be.
void annotate(const Workspace& workspace, const std::string& spec, const SourceOptions& options,
              const std::function<void(lineage::Store&, lineage::NodeId)>& change) {
  std::optional<Source> source;
  if (!names_stored_source(spec)) source = resolve_source(workspace, spec, options);
  const bool recordable = source && source->problem;
  // Nothing is made for a node that turns out not to be there.
  const auto known = recordable ? std::nullopt : std::optional(stored_node(workspace, spec, options));
  auto store = write_store(workspace);
  store.write([&] { change(store, known ? *known : node_of(workspace, store, *source)); });
}

std::string measured_figure(const lineage::Node& node) {
  if (node.remote_change)
    return format_change(*node.remote_change) + " online against " + node_name(node.parents[0]);
  if (node.change) return format_change(*node.change) + " against " + node_name(node.parents[0]);
  return node.verdict && node.verdict != Verdict::accepted ? std::string(to_string(*node.verdict)) : "";
}

}  // namespace

lineage::Note write_note(const Workspace& workspace, const std::string& spec, const SourceOptions& options,
                         lineage::Note note) {
  note.text = std::string(trim(note.text));
  if (note.text.empty()) throw InputError("the note is empty; write its text after {}", spec);
  annotate(workspace, spec, options, [&](lineage::Store& store, lineage::NodeId node) {
    note.node = node;
    if (note.dead_end && note.figure.empty()) note.figure = measured_figure(load_node(store, node));
    add_note(store, note);
  });
  return note;
}

PlacedTag place_tag(const Workspace& workspace, const std::string& spec, const SourceOptions& options,
                    const std::string& name) {
  PlacedTag placed{{bare_tag(name)}};
  lineage::check_tag_name(placed.tag.name);
  annotate(workspace, spec, options, [&](lineage::Store& store, lineage::NodeId node) {
    placed.tag.node = node;
    if (const auto before = set_tag(store, placed.tag); before != node) placed.moved_from = before;
  });
  return placed;
}

lineage::Tag delete_tag(const Workspace& workspace, const std::string& name) {
  lineage::Tag tag{bare_tag(name)};
  lineage::check_tag_name(tag.name);
  auto store = fs::exists(workspace.store_file()) ? write_store(workspace) : read_store(workspace);
  store.write([&] {
    tag.node = node_named(store, "@" + tag.name);
    remove_tag(store, tag.name);
  });
  return tag;
}

std::vector<lineage::Tag> list_tags(const Workspace& workspace) {
  auto store = read_store(workspace);
  return all_tags(store);
}

}  // namespace pond
