#include "workflow/history/import.hpp"

#include "cli/command.hpp"
#include "cli/print/nodes.hpp"
#include "cli/print/submissions.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

std::string imported_text(const Imported& imported) {
  const auto& [node, submission, citations] = imported;
  std::string text = fmt::format("Stored as {}{}\n", node_name(node),
                                 submission.ref.id.empty() ? "" : ", " + format_ref(submission.ref));
  if (submission.final) text += fmt::format("Online: {}\n", online_result_text(submission.result));
  std::vector<std::string> direct;
  for (const auto& cited : citations)
    if (cited.direct) direct.push_back(format_ref(cited.ref));
  if (!citations.empty())
    text += fmt::format("Cites {}; directly: {}\n", counted(citations.size(), "submission"),
                        direct.empty() ? "none" : join(direct, " "));
  return text;
}

Json imported_json(const Imported& imported) {
  const auto& [node, submission, citations] = imported;
  return Json::object(
      {{"node", node},
       {"cited", citations.size()},
       {"remote", submission.final || !submission.ref.id.empty() ? submission_json(submission) : Json()}});
}

class ImportCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("FILE", request_.file,
                     "A source, a submission's page as HTML, or text copied from that page");
    options.text("-p,--problem", "PROBLEM", request_.problem, "By id or by folder, unless the page names it");
    options.text("--as", "JUDGE:ID", request_.ref, "The submission that it is, unless the page says");
    options.text("--author", "ACCOUNT", request_.author, "Who wrote it, unless the page says");
    options.text("-m,--message", "TEXT", request_.message, "What to remember about it");
    options.text("--profile", "NAME", request_.profile, "The judge that it is from");
    options.text("--lang", "LANG", request_.language, "Its language, unless the page says");
    options.flag("--force", request_.force, "Store a source that looks truncated");
  }

  Outcome run(Workspace& workspace) override {
    return present(import_file(workspace, request_), imported_text, imported_json);
  }

 private:
  ImportRequest request_;
};

const Registration<ImportCommand> import_registration(
    {"import", Group::history, "Store a source or a copied page, with its citations and result",
     "pond import rival.txt -p mmmf4k --as duck:121767"});

}  // namespace
}  // namespace pond
