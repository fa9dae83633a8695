#include "workflow/measure/climb/going_back.hpp"

#include "history/resolve.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"
#include "workflow/history/checkout.hpp"

namespace pond {
namespace {

void put_back_without_loss(const Workspace& workspace, lineage::Store& store, lineage::NodeId node,
                           const std::vector<OwnFile>& files) {
  for (const OwnFile& file : files) {
    if (!would_lose_content(store, file)) continue;
    const std::string bytes = read_file(file.path);
    const fs::path copy =
        workspace.store_file().parent_path() / "unjudged" / sha256(bytes).substr(0, 8) / file.path.filename();
    fs::create_directories(copy.parent_path());
    write_file(copy, bytes);
    log::info("what was in {} is kept in {}", display_path(file.path), display_path(copy));
  }
  put_back(workspace, node, files);
}

bool stands_for(const Workspace& workspace, lineage::Store& store, const fs::path& file,
                const SourceOptions& options, lineage::NodeId node) {
  try {
    return find_node(workspace, store, resolve_source(workspace, file, options)) == node;
  } catch (const InputError&) {  // such as a header that is gone
    return false;
  }
}

}  // namespace

void go_back_to(const Workspace& workspace, lineage::NodeId node, const fs::path& file,
                const SourceOptions& options) {
  const Uninterrupted shield;
  auto store = read_store(workspace);
  if (const auto own = own_files_of(workspace, store, node, file); !own.empty() && own.front().path == file) {
    put_back_without_loss(workspace, store, node, own);
    if (stands_for(workspace, store, file, options, node)) return;
  }
  put_back_without_loss(workspace, store, node,
                        {{file, load_stored_source(workspace, store, node_name(node)).text}});
}

}  // namespace pond
