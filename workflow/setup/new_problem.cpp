#include "workflow/setup/new_problem.hpp"

#include <algorithm>
#include <cctype>
#include <map>

#include "generator/relocate.hpp"
#include "support/error.hpp"

namespace pond {
namespace {

bool is_problem_id(std::string_view id) {
  const auto allowed = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '-' || c >= 0x80; };
  return !id.empty() && id != "common" && !id.starts_with('-') && std::ranges::all_of(id, allowed);
}

void check_new_problem(const Workspace& workspace, const NewProblemRequest& request, const fs::path& folder) {
  if (!is_problem_id(request.id))
    throw InputError("'{}' cannot be a problem's id; use letters, digits, '_' and '-'", request.id);
  if (request.stdio && !request.original.empty()) throw InputError("give --stdio or --from, not both");
  if (fs::exists(folder)) throw InputError("{} exists already; choose another id", display_path(folder));
  if (request.original.empty() && workspace.problem_folder(request.id))
    throw InputError("{0} comes with pond; choose another id, or copy it with `pond new {0} --from {0}`",
                     request.id);
}

// Those that a variant names, and any other in kernels/.
std::vector<fs::path> kernels_in(const Problem& problem, const fs::path& folder) {
  std::vector<fs::path> kernels = entries_of(folder / "kernels");
  for (const Variant& variant : problem.variants) kernels.push_back(fs::weakly_canonical(variant.kernel));
  std::erase_if(kernels,
                [&](const fs::path& file) { return !fs::is_regular_file(file) || !is_within(file, folder); });
  return kernels;
}

}  // namespace

NewProblem make_problem(const Workspace& workspace, const NewProblemRequest& request) {
  NewProblem made{request.id, workspace.root() / "solutions" / request.id};
  check_new_problem(workspace, request, made.folder);
  fs::path original = workspace.installed("templates") / (request.stdio ? "stdio" : "function");
  std::map<fs::path, std::string> kernels;
  if (!request.original.empty()) {
    const Problem problem = workspace.find_problem(request.original);
    original = fs::canonical(problem.folder);
    kernels =
        generator::relocated_kernels(original, kernels_in(problem, original), workspace.solution_folders());
  }

  // Written anew, not copied: installed files may be read-only.
  fs::create_directories(made.folder.parent_path());
  const TempDir staging(made.folder.parent_path());
  const auto write = [&](const fs::path& name, const std::string& bytes) {
    fs::create_directories((staging / made.id / name).parent_path());
    write_file(staging / made.id / name, bytes);
    made.files.push_back(name);
  };
  for (const auto& entry : fs::recursive_directory_iterator(original)) {
    const fs::path name = entry.path().lexically_relative(original);
    if (entry.is_regular_file() && !is_within(entry.path(), staging.path()) && !kernels.contains(name))
      write(name, read_file(entry.path(), SIZE_MAX));
  }
  for (const auto& [name, text] : kernels) write(name, text);
  fs::rename(staging / made.id, made.folder);
  fs::create_directories(
      workspace.store_file().parent_path());  // so that it is found from its own folder too
  std::ranges::sort(made.files);
  return made;
}

}  // namespace pond
