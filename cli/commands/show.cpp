#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/print/shown.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

std::string exact_source_text(const ExactSource& source) {
  if (source.own_files.empty()) return source.bytes;
  if (source.own_files.size() == 1) return source.own_files[0].bytes;
  std::vector<std::string> parts;
  parts.reserve(source.own_files.size());
  for (const auto& [path, bytes] : source.own_files)
    parts.push_back(fmt::format("// ==> {} <==\n{}", printable(display_path(path)), bytes));
  return join(parts, "\n");
}

Json exact_source_json(const ExactSource& source) {
  const auto file_json = [](const OwnFile& file) {
    return Json::object({{"path", display_path(file.path)}, {"text", file.bytes}});
  };
  return Json::object({{"id", source.node},
                       {"source", source.own_files.empty() ? source.bytes : source.own_files[0].bytes},
                       {"files", Json::array(source.own_files, file_json)},
                       {"knobs", source.knobs}});
}

class ShowCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("SRC", spec_, "A stored node, or a source that has one");
    declare_flags(options, source_options_);
    options.flag("--source", source_,
                 "Print the files that its author wrote; for JUDGE:ID, what was sent or fetched");
    options.flag("--bundle", bundle_, "Print its source as the one file that was judged, byte for byte");
    options.integer("--steps", steps_, 1, PageOptions::unlimited,
                    "Steps of the chain of gains to list (20 by default)");
  }

  Outcome run(Workspace& workspace) override {
    if (source_ || bundle_) {
      ExactSource source = exact_source(workspace, spec_, source_options_);
      if (bundle_) source.own_files.clear();
      if (!source.own_files.empty() && !source.knobs.empty())
        log::info("it was judged with {}", to_string(source.knobs));
      return verbatim(present(std::move(source), exact_source_text, exact_source_json));
    }
    return present(show_node(workspace, spec_, source_options_, steps_.value_or(20)), shown_text, shown_json);
  }

 private:
  std::string spec_;
  SourceOptions source_options_;
  bool source_ = false;
  bool bundle_ = false;
  std::optional<int64_t> steps_;
};

const Registration<ShowCommand> show_registration(
    {"show", Group::history, "Show a node: its runs, results, credits and the gains that led to it",
     "pond show @12"});

}  // namespace
}  // namespace pond
