#include "lineage/names.hpp"

#include "lineage/notes.hpp"
#include "lineage/submissions.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond::lineage {

NodeId node_named(Store& store, std::string_view name) {
  if (!name.starts_with('@')) {
    if (const auto node = node_of_submission(store, parse_ref(name))) return *node;
    throw InputError("{0} is not in the store; fetch it with `pond pull {0}`", name);
  }
  const std::string_view word = name.substr(1);
  if (const auto id = parse_number<NodeId>(word)) {
    if (store.integer("SELECT 1 FROM node WHERE id = ?", {id})) return *id;
    throw InputError("there is no node {}; `pond log` lists them", name);
  }
  if (const auto node = tagged_node(store, word)) return *node;
  throw_unknown("tag", name, store.texts("SELECT '@' || name FROM tag"));
}

NodeSource required_source(Store& store, NodeId node, std::string_view name) {
  if (auto source = source_of(store, node)) return std::move(*source);
  throw InputError(
      "{0} is a placeholder without a source; fill it with `pond pull {1}` or `pond import FILE --as {1}`",
      name, format_ref(submissions_of(store, node).at(0).ref));
}

}  // namespace pond::lineage
