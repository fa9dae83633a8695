#include "workflow/measure/dispatch/dispatch.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "cli/command.hpp"
#include "cli/flags.hpp"
#include "cli/print/ratio.hpp"
#include "cli/print/table.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

std::string choices_table(const Dispatched& dispatched) {
  Table table({"Case", "Shape", "Variant", ">Over default", ">Over fastest", "99% interval", "Fastest"});
  for (const DispatchChoice& choice : dispatched.choices)
    table.add({choice.test, fmt::format("{}", fmt::join(choice.shape, ", ")),
               choice.variant + (choice.knobs.empty() ? "" : ":" + to_string(choice.knobs)),
               fmt::format("{:.3f}", choice.over_default),
               choice.ratio ? fmt::format("{:.3f}", choice.ratio->median) : "",
               choice.ratio ? interval_text(*choice.ratio) : "", Cell(choice.fastest, Style::dim)});
  return table.render();
}

std::string dispatcher_faults(const Dispatched& dispatched) {
  std::string text;
  for (const CaseResult& test : dispatched.judged.cases)
    if (test.verdict != Verdict::accepted)
      text += fmt::format("{} on {}: {}\n", to_string(test.verdict), test.name, test.message);
  for (const auto& [params, verdict, message] : dispatched.untuned)
    if (verdict != Verdict::accepted)
      text += fmt::format("{} on {}: {}\n", verdict ? to_string(*verdict) : "Not judged", to_string(params),
                          shortened(message, 200));
  return printable(text);
}

std::string dispatched_text(const Dispatched& dispatched) {
  const auto passed = std::ranges::count(dispatched.untuned, Verdict::accepted, &UntunedShape::verdict);
  return fmt::format(
      "{}\nA shape is {}. The rule:\n{}\n{}{} on the problem's cases; it passes {} of {}.\n"
      "Wrote {}, stored as @{}{}\n",
      choices_table(dispatched), printable(join(dispatched.measures, ", ")), printable(dispatched.rule),
      dispatcher_faults(dispatched), to_string(dispatched.judged.verdict), passed,
      counted(dispatched.untuned.size(), "untuned shape"), dispatched.file, dispatched.node,
      dispatched.saved_as.empty() ? "" : " and saved as " + dispatched.saved_as);
}

Json dispatched_json(const Dispatched& dispatched) {
  const auto choice_json = [](const DispatchChoice& choice) {
    return ratio_json(choice.ratio)
        .set("case", choice.test)
        .set("variant", choice.variant)
        .set("knobs", choice.knobs)
        .set("shape", Json::array(choice.shape, [](int64_t value) { return Json(value); }))
        .set("over_default", choice.over_default)
        .set("fastest", choice.fastest);
  };
  const auto untuned_json = [](const UntunedShape& shape) {
    return Json::object({{"params", shape.params},
                         {"verdict", shape.verdict ? Json(to_string(*shape.verdict)) : Json()},
                         {"message", shape.message}});
  };
  return Json::object({{"choices", Json::array(dispatched.choices, choice_json)},
                       {"file", dispatched.file},
                       {"shape", dispatched.measures},
                       {"node", dispatched.node},
                       {"machine", dispatched.judged.setting.machine},
                       {"verdict", to_string(dispatched.judged.verdict)},
                       {"untuned", Json::array(dispatched.untuned, untuned_json)},
                       {"saved_as", dispatched.saved_as.empty() ? Json() : Json(dispatched.saved_as)}});
}

class DispatchCommand : public Command {
 public:
  void declare(Options& options) override {
    options.argument("PROBLEM", request_.problem, "A function problem, by id or by folder");
    declare_flags(options, request_.source);
    declare_flags(options, request_.conditions);
    declare_flags(options, request_.measuring, "About how long to measure in all (9min)");
    options.text("-o,--output", "FILE", request_.output, "Where to write it (ID-dispatch.cpp)");
    options.text("--save", "NAME", request_.save_as,
                 "Write it as kernels/NAME.cpp, and add it to problem.toml as this variant");
  }

  Outcome run(Workspace& workspace) override {
    const Dispatched dispatched = dispatch(workspace, request_);
    return present(dispatched, dispatched_text, dispatched_json,
                   dispatched.passed() ? ExitCode::done : ExitCode::found_fault);
  }

 private:
  DispatchRequest request_;
};

const Registration<DispatchCommand> dispatch_registration(
    {"dispatch", Group::measure, "Tune each case, and write one source that picks a variant by its arguments",
     "pond dispatch pad2d --budget 3min"});

}  // namespace
}  // namespace pond
