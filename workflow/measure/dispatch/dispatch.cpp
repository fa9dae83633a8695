#include "workflow/measure/dispatch/dispatch.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "history/naming.hpp"
#include "history/nodes.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "tune/dispatch/choice.hpp"
#include "workflow/measure/dispatch/dispatcher_file.hpp"
#include "workflow/measure/dispatch/field.hpp"
#include "workflow/measure/judge.hpp"
#include "workflow/measure/prepare.hpp"
#include "workflow/measure/tune/save_variant.hpp"
#include "workspace/write_guard.hpp"

namespace pond {
namespace {

constexpr int64_t usual_dispatch_budget_ns = 540'000'000'000;

OutputFile dispatcher_output(const Workspace& workspace, const DispatchRequest& request,
                             const Source& variant) {
  const Problem& problem = *variant.problem;
  if (!request.save_as.empty()) check_saveable(workspace, variant, request.save_as);
  fs::path path = request.output;
  if (path.empty())
    path = request.save_as.empty() ? fs::path(problem.id + "-dispatch.cpp")
                                   : problem.folder / "kernels" / (request.save_as + ".cpp");
  else if (!fs::is_directory(fs::absolute(path).parent_path()))
    throw InputError("cannot write {}: there is no such folder", request.output);
  return {fs::absolute(path), OutputFile::Content::code, OutputFile::Replaces::own_work};
}

// Text for a comment that ends with its line.
std::string on_one_line(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == '\\'; }, ' ');
  return text;
}

// The namespaces are named for their variants, and numbered where that is needed.
std::vector<generator::KernelPart> parts_for(const std::vector<Entrant>& entrants) {
  std::vector<generator::KernelPart> parts;
  for (const Entrant& entrant : entrants) {
    std::string stem = "variant_" + entrant.source.variant;
    std::ranges::replace_if(stem, [](unsigned char c) { return !std::isalnum(c); }, '_');
    std::string space = stem;
    for (int number = 2; std::ranges::count(parts, space, &generator::KernelPart::space) > 0; ++number)
      space = fmt::format("{}_{}", stem, number);
    parts.push_back({space, on_one_line(entrant.name()), entrant.source.kernel, entrant.source.knobs});
  }
  return parts;
}

class Dispatching {
 public:
  Dispatching(const Workspace& workspace, const DispatchRequest& request)
      : workspace_(workspace),
        request_(request),
        budget_ns_(request.measuring.budget_ns.value_or(usual_dispatch_budget_ns)),
        runner_(runner_on(workspace, request.measuring.runner_choice, budget_ns_)),
        field_(workspace, request, *runner_),
        problem_(*field_.entrants()[0].source.problem),
        output_(dispatcher_output(workspace, request, field_.entrants()[0].source)),
        guard_(workspace, field_.entrants()[0].source),
        file_(workspace, request.source, field_.entrants()[0].source, *runner_) {}

  // What can be wrong with the problem shows in the first steps, before the budget is spent.
  Dispatched run() {
    check_store(workspace_);
    guard_.check(output_);
    result_.measures = problem_.shape.empty() ? file_.signature().integer_arguments : problem_.shape;
    const Source printer =
        file_.assemble({parts_for(field_.entrants())[0]}, std::string(shape_printer_preface),
                       shape_printer_body(result_.measures));
    const std::vector<Shape> shapes = measure_shapes(workspace_, *runner_, printer, field_.tuned_cases());

    field_.tune(budget_ns_ / 10 * 7);
    const DecisionTree tree = choose(shapes);
    const Source dispatcher = write(tree);
    result_.untuned = judge_untuned(workspace_, *runner_, dispatcher, field_.entrants()[0].source,
                                    shrunk_cases(field_.tuned_cases()));
    judge_file();
    if (!result_.passed()) return result_;
    time_against_fastest(dispatcher);
    if (!request_.save_as.empty()) save();
    return result_;
  }

 private:
  // There are about two duels for each case.
  int64_t duel_budget_ns() const { return budget_ns_ / 10 * 3 / (2 * std::ssize(field_.tuned_cases())); }

  bool has_time_for(const std::string& what) const {
    if (watch_.elapsed_ns() < budget_ns_) return true;
    log::warning("the budget leaves no time to measure {}", what);
    return false;
  }

  const Entrant& fastest_on(size_t test) const {
    return *std::ranges::min_element(field_.entrants(), {}, [&](const Entrant& e) { return e.ratios[test]; });
  }

  DecisionTree choose(const std::vector<Shape>& shapes) {
    const auto& entrants = field_.entrants();
    const auto winners = choose_variants(field_.times(), [&](size_t test, size_t challenger, size_t holder) {
      if (!has_time_for("a variant on " + field_.tuned_cases()[test].name)) return false;
      const auto ratio =
          field_.duel(entrants[holder].source, entrants[challenger].source, test, duel_budget_ns());
      return ratio && ratio->change() == Change::faster;
    });
    std::vector<ShapeChoice> choices;
    choices.reserve(shapes.size());
    for (size_t test = 0; test < shapes.size(); ++test) choices.push_back({shapes[test], winners[test]});
    DecisionTree tree = grow_tree(choices);

    for (size_t test = 0; test < shapes.size(); ++test) {
      const std::string& name = field_.tuned_cases()[test].name;
      const size_t chosen = tree.variant_for(shapes[test]);
      if (chosen != winners[test])
        log::warning(
            "{} is faster on {}, but another case has the same shape; add to `shape` in problem.toml",
            entrants[winners[test]].name(), name);
      held_.insert(chosen);
      const Entrant& entrant = entrants[chosen];
      result_.choices.push_back({name, shapes[test], entrant.source.variant, entrant.tuned,
                                 entrant.ratios[test], fastest_on(test).name()});
    }
    return tree;
  }

  Source write(const DecisionTree& tree) {
    const auto parts = parts_for(field_.entrants());
    std::vector<generator::KernelPart> held;
    std::vector<std::string> calls, names;
    for (size_t i = 0; i < parts.size(); ++i) {
      if (held_.contains(i)) held.push_back(parts[i]);
      calls.push_back(file_.call_in(parts[i].space));
      names.push_back(parts[i].title);
    }
    result_.rule = tree.code(result_.measures, names);

    std::string preface =
        fmt::format("// ===== The dispatcher =====\n//\n// It was tuned on these shapes ({}):\n",
                    on_one_line(join(result_.measures, ", ")));
    for (const DispatchChoice& choice : result_.choices)
      preface += fmt::format("//   {} ({}): {}\n", on_one_line(choice.test), fmt::join(choice.shape, ", "),
                             names[tree.variant_for(choice.shape)]);
    Source dispatcher = file_.assemble(held, preface, tree.code(result_.measures, calls));
    fs::create_directories(output_.path.parent_path());
    guard_.write(output_, dispatcher.text);
    result_.file = display_path(output_.path);
    return dispatcher;
  }

  void judge_file() {
    JudgeRequest judging{.source = request_.source, .conditions = request_.conditions};
    judging.source.defines.clear();
    judging.conditions.cases.clear();
    judging.runner_choice = request_.measuring.runner_choice;
    for (const size_t held : held_)  // so that it inherits their credit
      judging.parents.push_back(node_name(node_of(workspace_, field_.entrants()[held].source)));
    Source source =
        resolve_file(workspace_, output_.path, workspace_.find_problem(request_.problem), judging.source);
    prepare(workspace_, source, judging.conditions, judging.runner_choice);
    const Judged judged = judge_source(workspace_, *runner_, source, judging);
    result_.judged = judged.result;
    result_.node = judged.node;
  }

  void time_against_fastest(const Source& dispatcher) {
    for (size_t test = 0; test < result_.choices.size(); ++test)
      if (has_time_for("the dispatcher on " + result_.choices[test].test))
        result_.choices[test].ratio =
            field_.duel(fastest_on(test).source, dispatcher, test, duel_budget_ns());
  }

  void save() {
    std::set<std::string> needs;
    for (const DispatchChoice& choice : result_.choices)
      for (const auto& feature : problem_.find_variant(choice.variant).needs) needs.insert(feature);
    save_variant(problem_,
                 {.name = request_.save_as, .kernel = output_.path, .needs = {needs.begin(), needs.end()}});
    result_.saved_as = problem_.id + "/" + request_.save_as;
  }

  const Workspace& workspace_;
  const DispatchRequest& request_;
  int64_t budget_ns_;
  Stopwatch watch_;
  std::unique_ptr<Runner> runner_;
  Field field_;
  Problem problem_;
  OutputFile output_;
  WriteGuard guard_;
  DispatcherFile file_;
  std::set<size_t> held_;  // the entrants that the dispatcher holds
  Dispatched result_;
};

}  // namespace

bool Dispatched::passed() const {
  return judged.verdict == Verdict::accepted && std::ranges::all_of(untuned, [](const UntunedShape& shape) {
           return shape.verdict.value_or(Verdict::accepted) == Verdict::accepted;
         });
}

Dispatched dispatch(const Workspace& workspace, const DispatchRequest& request) {
  return Dispatching(workspace, request).run();
}

}  // namespace pond
