#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "history/naming.hpp"
#include "support/text.hpp"
#include "workflow/history/annotate.hpp"

namespace pond {
namespace {

std::string noted_text(const lineage::Note& note) {
  return printable(fmt::format("{} {}{}\n", note.dead_end ? "Marked a dead end:" : "Noted on",
                               node_name(note.node), note.figure.empty() ? "" : " (" + note.figure + ")"));
}

Json noted_json(const lineage::Note& note) {
  return Json::object(
      {{"node", note.node}, {"text", note.text}, {"dead_end", note.dead_end}, {"figure", note.figure}});
}

class NoteCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("SRC", spec_, "The node, or a source, that the note is about");
    options.arguments("TEXT", words_, "The note");
    options.repeated("-m,--message", "TEXT", words_, "The note, if it starts with a dash");
    options.flag("--dead-end", note_.dead_end, "This code failed as an idea: judging it again will say so");
    options.text(
        "--figure", "TEXT", note_.figure,
        "What was measured, such as +7.5%; for a dead end, its change against its parent by default");
    declare_flags(options, source_options_);
  }

  Outcome run(Workspace& workspace) override {
    note_.text = join(words_, " ");
    return present(write_note(workspace, spec_, source_options_, note_), noted_text, noted_json);
  }

 private:
  std::string spec_;
  std::vector<std::string> words_;
  lineage::Note note_;
  SourceOptions source_options_;
};

const Registration<NoteCommand> note_registration(
    {"note", Group::history, "Write a note on a node, or mark it as a dead end",
     "pond note @12 --dead-end --figure +7.5% \"interleaving the leaves spills L2\""});

}  // namespace
}  // namespace pond
