#include "workflow/setup/listen.hpp"

#include "formats/companion.hpp"
#include "formats/toml_reader.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

namespace pond {
namespace {

bool holds_same_problem(const fs::path& folder, const CompanionProblem& problem) {
  try {
    TomlReader file(folder / "problem.toml");
    return file.text("url") == problem.url && (!problem.url.empty() || file.text("title") == problem.title);
  } catch (const InputError&) {
    return false;
  }
}

// rename() does not replace a folder that holds anything, so one that appears meanwhile is safe too.
void write_problem_folder(const fs::path& folder, const CompanionProblem& problem) {
  fs::create_directories(folder.parent_path());
  const TempDir staging(folder.parent_path());
  for (const auto& [name, text] : problem.files) {
    const fs::path file = staging / "problem" / name;
    fs::create_directories(file.parent_path());
    write_file(file, text);
  }
  fs::rename(staging / "problem", folder);
}

}  // namespace

ReceivedProblem receive_problem(const Workspace& workspace, std::string_view message) {
  const CompanionProblem problem = read_companion_message(message);
  for (int number = 1;; ++number) {
    const std::string id = number == 1 ? problem.id : fmt::format("{}-{}", problem.id, number);
    ReceivedProblem received{id, problem.title, workspace.root() / "solutions" / id, problem.tests};
    received.is_new = !holds_same_problem(received.folder, problem);
    if (!received.is_new) return received;
    if (id == "common" || workspace.has_problem(id) || fs::exists(fs::symlink_status(received.folder)))
      continue;
    write_problem_folder(received.folder, problem);
    for (const auto& warning : problem.warnings) log::warning("{}: {}", id, warning);
    return received;
  }
}

}  // namespace pond
