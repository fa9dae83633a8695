#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/print/generated.hpp"
#include "cli/print/table.hpp"
#include "generator/knobs.hpp"

namespace pond {
namespace {

std::string knobs_text(const std::vector<generator::Knob>& knobs) {
  if (knobs.empty()) return "There are no knobs.\n";
  Table table({"Knob", ">Default", "Comment"});
  for (const auto& knob : knobs) table.add({knob.name, knob.value, {knob.comment, Style::dim}});
  return table.render();
}

Json knobs_json(const std::vector<generator::Knob>& knobs) {
  return Json::object({{"knobs", Json::array(knobs, [](const generator::Knob& knob) {
                          return Json::object({{"name", knob.name},
                                               {"default", knob.value},
                                               {"comment", knob.comment},
                                               {"kind", knob.is_macro ? "macro" : "constant"}});
                        })}});
}

class GenCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("SRC", request_.spec, source_help);
    declare_flags(options, request_.source);
    options.text("-o,--output", "FILE", request_.output, "Write it here, and not to stdout");
    declare_flags(options, request_.file);
    options.flag("--knobs", list_knobs_, "List the knobs, and write no file");
  }

  Outcome run(Workspace& workspace) override {
    if (!list_knobs_)
      return verbatim(present(generate_submission(workspace, request_), generated_text, generated_json));
    const Source source = resolve_source(workspace, request_.spec, request_.source);
    return present(generator::find_knobs(source.text), knobs_text, knobs_json);
  }

 private:
  GenerateRequest request_;
  bool list_knobs_ = false;
};

const Registration<GenCommand> gen_registration(
    {"gen", Group::build, "Make one file to submit from a kernel, its headers and its knobs",
     "pond gen mmmf4k/ring16 -D unroll=8 -o submit.cpp"});

}  // namespace
}  // namespace pond
