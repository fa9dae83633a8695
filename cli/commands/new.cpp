#include <algorithm>

#include "cli/command.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

struct NewProblem {
  std::string id;
  fs::path folder;
  std::vector<std::string> files{};
};

std::string new_problem_text(const NewProblem& made) {
  return fmt::format("Wrote {}/:\n  {}\nEdit them, then run: pond judge {}\n",
                     printable(display_path(made.folder)), printable(join(made.files, "\n  ")), made.id);
}

Json new_problem_json(const NewProblem& made) {
  return Json::object({{"id", made.id}, {"folder", made.folder.string()}, {"files", made.files}});
}

bool is_problem_id(std::string_view id) {
  const auto allowed = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '-' || c >= 0x80; };
  return !id.empty() && id != "common" && !id.starts_with('-') && std::ranges::all_of(id, allowed);
}

class NewCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("ID", id_, "The name of its folder under solutions/");
    options.flag("--stdio", stdio_, "A problem on stdin and stdout, in place of a function problem");
    options.text("--from", "PROBLEM", original_,
                 "Copy this problem; under its own ID, the copy takes its place");
  }

  Outcome run(Workspace& workspace) override {
    if (!is_problem_id(id_))
      throw InputError("'{}' cannot be a problem's id; use letters, digits, '_' and '-'", id_);
    if (stdio_ && !original_.empty()) throw InputError("give --stdio or --from, not both");
    NewProblem made{id_, workspace.root() / "solutions" / id_};
    if (fs::exists(made.folder))
      throw InputError("{} exists already; choose another id", display_path(made.folder));
    if (original_.empty() && workspace.problem_folder(id_))
      throw InputError("{0} comes with pond; choose another id, or copy it with `pond new {0} --from {0}`",
                       id_);
    const fs::path original = original_.empty()
                                  ? workspace.installed("templates") / (stdio_ ? "stdio" : "function")
                                  : workspace.find_problem(original_).folder;

    // Written anew, not copied: installed files may be read-only.
    fs::create_directories(made.folder.parent_path());
    const TempDir staging(made.folder.parent_path());
    for (const auto& entry : fs::recursive_directory_iterator(original)) {
      const fs::path name = entry.path().lexically_relative(original);
      if (!entry.is_regular_file() || is_within(entry.path(), staging.path())) continue;
      fs::create_directories((staging / id_ / name).parent_path());
      write_file(staging / id_ / name, read_file(entry.path(), SIZE_MAX));
      made.files.push_back(name);
    }
    fs::rename(staging / id_, made.folder);
    fs::create_directories(
        workspace.store_file().parent_path());  // so that it is found from its own folder too
    std::ranges::sort(made.files);
    return present(made, new_problem_text, new_problem_json);
  }

 private:
  std::string id_;
  bool stdio_ = false;
  std::string original_;
};

const Registration<NewCommand> new_registration(
    {"new", Group::setup, "Write a working problem to edit, or copy one into the workspace",
     "pond new prefix\n  pond new mmmf4k --from mmmf4k"});

}  // namespace
}  // namespace pond
