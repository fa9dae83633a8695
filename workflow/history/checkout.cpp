#include "workflow/history/checkout.hpp"

#include <algorithm>

#include "history/naming.hpp"
#include "lineage/names.hpp"
#include "lineage/own_files.hpp"
#include "lineage/runs.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workspace/write_guard.hpp"

namespace pond {
namespace {

bool is_as_wanted(const OwnFile& file) {
  return fs::is_regular_file(file.path) && read_file(file.path) == file.bytes;
}

// It takes the place of the file that it came from, if that is in the workspace.
OwnFile whole_source(const Workspace& workspace, lineage::NodeId node, const lineage::NodeSource& source) {
  const fs::path kernel = workspace.root() / source.kernel;
  if (!source.kernel.empty() && fs::is_regular_file(kernel)) return {kernel, source.text};
  return {fs::current_path() / fmt::format("node-{}.{}", node, source.language == "C" ? "c" : "cpp"),
          source.text};
}

// The files keep their places below the deepest folder that holds them all.
void move_under(const fs::path& folder, std::vector<OwnFile>& files) {
  fs::path top = files.front().path.parent_path();
  for (const OwnFile& file : files)
    while (!is_within(file.path, top) && top.has_relative_path()) top = top.parent_path();
  for (OwnFile& file : files)
    file.path = fs::weakly_canonical(fs::absolute(folder)) / file.path.lexically_relative(top);
}

void refuse_losses(const Workspace& workspace, lineage::Store& store, const std::vector<OwnFile>& files,
                   bool is_in_place) {
  std::vector<std::string> unheld;
  for (const OwnFile& file : files) {
    // The store may be someone else's, and name any path.
    if (is_in_place && !is_within(fs::weakly_canonical(file.path), workspace.root()) &&
        !fs::exists(file.path))
      throw InputError("{} was outside the workspace; name a folder with -o, or use --force",
                       file.path.string());
    if (would_lose_content(store, file)) unheld.push_back(display_path(file.path));
  }
  if (!unheld.empty())
    throw InputError(
        "the store does not hold what is now in {}, so nothing was written; `pond judge` keeps it, -o "
        "writes elsewhere, and --force overwrites it",
        join(unheld, ", "));
}

}  // namespace

bool would_lose_content(lineage::Store& store, const OwnFile& file) {
  return fs::exists(file.path) && !is_as_wanted(file) && !holds_bytes(store, read_file(file.path));
}

void put_back(const Workspace& workspace, lineage::NodeId node, const std::vector<OwnFile>& files) {
  const WriteGuard guard(workspace);
  const auto output = [](const OwnFile& file) {
    return OutputFile{.path = file.path, .replaces = OutputFile::Replaces::kernel};
  };
  std::vector<OwnFile> changed = files;
  std::erase_if(changed, is_as_wanted);
  for (const OwnFile& file : changed) fs::create_directories(file.path.parent_path());
  for (const OwnFile& file : changed) guard.check(output(file));
  for (const OwnFile& file : changed) guard.write(output(file), file.bytes);
  auto store = write_store(workspace);
  store.write([&] {
    const std::string problem = problem_of_node(store, node);
    const std::string kernel = kernel_name(workspace, fs::canonical(files.front().path));
    set_head(store, problem, kernel, node);
    forget_last_runs(store, kernel);  // so that the file is again for the node's problem
    if (const auto runs = runs_of(store, node); !runs.empty())
      set_last_run(store, problem, kernel, runs.front().id);
  });
}

CheckedOut check_out(const Workspace& workspace, const CheckoutRequest& request) {
  auto store = read_store(workspace);
  CheckedOut result{stored_node(workspace, store, request.spec, request.source)};
  const lineage::NodeSource source = required_source(store, result.node, request.spec);
  std::vector<OwnFile> files = own_files_of(workspace, store, result.node);
  if (files.empty())
    files = {whole_source(workspace, result.node, source)};
  else
    result.knobs = source.knobs;
  if (!request.folder.empty()) move_under(request.folder, files);
  if (!request.force) refuse_losses(workspace, store, files, request.folder.empty());
  put_back(workspace, result.node, files);
  std::ranges::transform(files, std::back_inserter(result.files), &OwnFile::path);
  return result;
}

}  // namespace pond
