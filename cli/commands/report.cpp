#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/html/page.hpp"
#include "support/text.hpp"
#include "workspace/write_guard.hpp"

namespace pond {
namespace {

struct WrittenReport {
  std::string file;
  std::vector<std::string> problems;
  size_t nodes = 0;
};

std::string written_report_text(const WrittenReport& written) {
  return printable(fmt::format("Wrote {}: {} of {}.\n", written.file, counted(written.nodes, "node"),
                               join(written.problems, ", ")));
}

Json written_report_json(const WrittenReport& written) {
  return Json::object({{"file", written.file}, {"problems", written.problems}, {"nodes", written.nodes}});
}

class ReportCommand : public Command {
 public:
  void declare(Options& options) override {
    options.optional_argument("PROBLEM", problem_, "By id or by folder; by default every one in the store");
    options.text("-o,--output", "FILE", output_, "Where to write it (report.html)");
    options.text("-u,--user", "ACCOUNT", account_,
                 "Whose entries are yours, in place of the logged-in account");
    page_.declare(options);
  }

  Outcome run(Workspace& workspace) override {
    const auto sections = report::gather(workspace, problem_, account_, page_.limit());
    const OutputFile file{
        output_.empty() ? "report.html" : output_, OutputFile::Content::other,
        output_.empty() ? OutputFile::Replaces::own_work : OutputFile::Replaces::named_file};
    WriteGuard guard(workspace);
    guard.protect(fs::is_regular_file(problem_) ? problem_ : "");  // a zip file
    guard.write(file, report::page(sections, read_file(workspace.installed("templates") / "report.css")));
    WrittenReport written{file.path};
    for (const auto& section : sections) {
      written.problems.push_back(section.problem);
      written.nodes += section.cards.size();
    }
    return present(written, written_report_text, written_report_json);
  }

 private:
  std::string problem_;
  std::string output_;
  std::string account_;
  PageOptions page_{2000};
};

const Registration<ReportCommand> report_registration(
    {"report", Group::history, "Write the history as one HTML page: times, lineage, diffs and sweeps",
     "pond report mmmf4k -o report.html"});

}  // namespace
}  // namespace pond
