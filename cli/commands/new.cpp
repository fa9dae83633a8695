#include <fmt/format.h>

#include "cli/command.hpp"
#include "support/text.hpp"
#include "workflow/setup/new_problem.hpp"

namespace pond {
namespace {

std::string new_problem_text(const NewProblem& made) {
  return fmt::format("Wrote {}/:\n  {}\nEdit them, then run: pond judge {}\n",
                     printable(display_path(made.folder)), printable(join(made.files, "\n  ")), made.id);
}

Json new_problem_json(const NewProblem& made) {
  return Json::object({{"id", made.id}, {"folder", made.folder.string()}, {"files", made.files}});
}

class NewCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("ID", request_.id, "The name of its folder under solutions/");
    options.flag("--stdio", request_.stdio, "A problem on stdin and stdout, in place of a function problem");
    options.text("--from", "PROBLEM", request_.original,
                 "Copy this problem; under its own ID, the copy takes its place");
  }

  Outcome run(Workspace& workspace) override {
    return present(make_problem(workspace, request_), new_problem_text, new_problem_json);
  }

 private:
  NewProblemRequest request_;
};

const Registration<NewCommand> new_registration(
    {"new", Group::setup, "Write a working problem to edit, or copy one into the workspace",
     "pond new prefix\n  pond new mmmf4k --from mmmf4k"});

}  // namespace
}  // namespace pond
