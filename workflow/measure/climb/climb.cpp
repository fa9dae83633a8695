#include "workflow/measure/climb/climb.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include "history/best.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "workflow/measure/climb/going_back.hpp"
#include "workflow/measure/climb/journal.hpp"
#include "workflow/measure/climb/rules.hpp"
#include "workflow/measure/inspect/quick.hpp"
#include "workspace/saved_cases.hpp"
#include "workspace/write_guard.hpp"

namespace pond {
namespace {

using lineage::Decision;

constexpr int64_t one_second_ns = 1'000'000'000;
constexpr int64_t usual_climb_budget_ns = 3600 * one_second_ns;
constexpr int64_t longest_edit_ns = 900 * one_second_ns;
constexpr int64_t budget_parts_per_edit = 4;  // so that three editors that hang leave some of it
constexpr int64_t longest_comparison_ns = 30 * one_second_ns;
constexpr int64_t stress_budget_of_turn_ns = 3 * one_second_ns;
constexpr int64_t stress_runs_of_turn = 200;
constexpr int64_t fresh_seeds_of_winner = 3;
constexpr int most_idle_turns = 3;
constexpr double near_the_floor = 1.05;

int64_t fresh_seed() { return std::random_device()() >> 1; }

std::string failure_detail(const JudgeResult& result) {
  if (result.verdict == Verdict::compile_error) return result.compiler_output;
  const auto failed = std::ranges::find_if(
      result.cases, [](const CaseResult& test) { return test.verdict != Verdict::accepted; });
  return failed == result.cases.end()
             ? ""
             : fmt::format("{}: {}\n{}", failed->name, failed->message, failed->context);
}

std::string finding_detail(const Finding& finding) {
  constexpr size_t shown_bytes = 300;
  return fmt::format("{}\nThe input:\n{}\nThe output:\n{}\nThe answer:\n{}\n", finding.result.message,
                     shortened(trim(finding.input), 2 * shown_bytes),
                     shortened(trim(finding.output), shown_bytes),
                     shortened(trim(finding.answer), shown_bytes));
}

std::string outcome_sentence(const Tried& tried) {
  const Meeting& meeting = tried.meeting;
  if (meeting.decision == Decision::failed) return "it failed, and was undone.";
  if (meeting.decision == Decision::same_code) return "it left the machine code as it was, and was undone.";
  const auto ratio = meeting.ratio();
  const std::string change = ratio ? fmt::format(" ({:+.2f}%)", 100 * (ratio->median - 1)) : "";
  if (meeting.has_won()) return fmt::format("it was faster{}, and was kept.", change);
  return fmt::format("it {}{}, and was undone.",
                     meeting.decision == Decision::worse ? "was slower" : "showed no difference", change);
}

class Climbing {
 public:
  Climbing(const Workspace& workspace, Runner& runner, const ClimbTools& tools, const ClimbRequest& request)
      : workspace_(workspace),
        runner_(runner),
        tools_(tools),
        request_(request),
        file_(fs::weakly_canonical(fs::absolute(request.file))),
        options_(request.source),
        budget_ns_(request.budget_ns.value_or(request.turns ? INT64_MAX : usual_climb_budget_ns)),
        journal_(
            workspace, file_,
            {join(request.editor, "\n"), request.source.problem, request.source.profile,
             request.source.language, std::to_string(request.turns.value_or(0)), std::to_string(budget_ns_)}),
        spent_before_ns_(journal_.spent_ns) {
    journal_.notes.file = display_path(file_);
  }

  Climbed run(const TurnListener& on_turn) {
    try {
      auto end = start();
      while (!end) {
        Turn turn = take_turn();
        end = turn.end;
        on_turn(turn);
      }
      journal_.discard();
      return {*end, journal_.turns, journal_.best};
    } catch (const std::exception&) {
      if (journal_.best != 0) go_back();
      throw;
    }
  }

 private:
  int64_t left_ns() const { return budget_ns_ - spent_before_ns_ - watch_.elapsed_ns(); }

  TryRequest try_request(const std::string& message) const {
    TryRequest request{.judging = {file_, options_},
                       .measuring = {.budget_ns = std::clamp(left_ns(), one_second_ns, longest_comparison_ns),
                                     .runner_choice = request_.runner_choice},
                       .confirms_narrow_win = true};
    request.judging.message = message;
    // An answer that was learnt from one input is no use on the next.
    if (best_source_.problem && best_source_.problem->is_function())
      request.judging.conditions.seed = fresh_seed();
    return request;
  }

  void go_back() { go_back_to(workspace_, journal_.best, file_, options_); }

  void read_best_source() {
    best_source_ = source_to_judge(
        workspace_, {.spec = file_, .source = options_, .runner_choice = request_.runner_choice});
    if (options_.problem.empty()) options_.problem = best_source_.problem->location();
  }

  // A kill may have left half an edit behind, or an edit of the tests.
  std::optional<ClimbEnd> start() {
    const bool resumes = journal_.best != 0;
    if (resumes) {
      log::info("going on after turn {}", journal_.turns);
      go_back();
    }
    read_best_source();
    for (const OwnFile& own : best_source_.own_files)  // or a bad edit could not be undone
      WriteGuard(workspace_).check({.path = own.path, .replaces = OutputFile::Replaces::kernel});
    const std::string rules = digest_of_rules(workspace_, best_source_, options_);
    if (resumes && rules != journal_.rules) return ClimbEnd::rules_changed;
    journal_.rules = rules;
    const TryRequest request{.judging = {file_, options_},
                             .measuring = {.runner_choice = request_.runner_choice}};
    const Tried tried = try_source(workspace_, runner_, best_source_, request);
    if (!tried.best)
      throw InputError("{} gets {}, and no other source is accepted; a climb starts from one that is\n{}",
                       best_source_.label, to_string(tried.judged.result.verdict),
                       trim(failure_detail(tried.judged.result)));
    setting_ = tried.judged.result.setting;
    log::info("the climb starts from {}", node_name(*tried.best));
    settle_on(*tried.best);
    return reason_to_end();
  }

  void settle_on(lineage::NodeId best) {
    const bool is_new = best != journal_.best;
    journal_.best = best;
    journal_.spent_ns = spent_before_ns_ + watch_.elapsed_ns();
    journal_.save();
    go_back();
    if (is_new) {
      read_best_source();
      if (request_.turns != journal_.turns && left_ns() > 0) tools_.inspect(node_name(best), options_);
    }
    brief_ = brief_on(workspace_, best_source_, options_);
  }

  std::optional<ClimbEnd> reason_to_end() const {
    if (idle_turns_ == most_idle_turns) return ClimbEnd::editor;
    if (request_.turns && journal_.turns >= request_.turns) return ClimbEnd::turns;
    if (left_ns() <= 0) return ClimbEnd::budget;
    const bool has_floor = brief_.best && brief_.floor_ns && setting_.objective == Objective::max;
    if (has_floor &&
        static_cast<double>(*brief_.best->time_ns) <= near_the_floor * static_cast<double>(*brief_.floor_ns))
      return ClimbEnd::floor;
    return std::nullopt;
  }

  Turn take_turn() {
    Turn turn{journal_.turns + 1};
    log::progress(fmt::format("turn {}: the editor is at work", turn.number));
    const int64_t timeout_ns =
        request_.editor_timeout_ns.value_or(std::min(longest_edit_ns, budget_ns_ / budget_parts_per_edit));
    const Edit edit =
        tools_.edit(brief_page(brief_, journal_.notes), std::clamp(left_ns(), int64_t{1}, timeout_ns));
    turn.message = edit.message;
    std::optional<lineage::NodeId> best = journal_.best;
    if (digest_of_rules(workspace_, best_source_, options_) != journal_.rules) {
      turn.decision = "rules_changed";
      turn.outcome = "the tests, checker, profile or limits have changed, so the climb stops.";
      turn.end = ClimbEnd::rules_changed;
    } else {
      judge_edit(edit, turn);
      best = vetted_best(turn);
      if (!best) turn.end = ClimbEnd::no_best;
    }
    idle_turns_ = turn.decision == "editor_failed" || turn.decision == "unchanged" ? idle_turns_ + 1 : 0;
    journal_.turns = turn.number;
    journal_.notes = {journal_.notes.file, turn.outcome, turn.message, turn.detail};
    if (turn.end) {
      go_back();
    } else {
      settle_on(*best);
      turn.end = reason_to_end();
    }
    turn.best = journal_.best;
    return turn;
  }

  std::optional<lineage::NodeId> present_best() const {
    auto store = read_store(workspace_);
    return best_node(store, find_setting(store, problem_of_node(store, journal_.best), setting_).value());
  }

  // Whichever try has found a new best, that of the climb or one by the editor, it must pass on fresh seeds
  // too.
  std::optional<lineage::NodeId> vetted_best(Turn& turn) {
    auto best = present_best();
    while (best && best != journal_.best && fails_on_fresh_seeds(*best, turn)) best = present_best();
    if (best && best != journal_.best && turn.decision != to_string(Decision::better))
      turn.outcome += fmt::format(" By other runs, {} is now the best, and is in place.", node_name(*best));
    return best;
  }

  // The climb itself has saved a case.
  void accept_new_rules() {
    journal_.rules = digest_of_rules(workspace_, best_source_, options_);
    journal_.save();
  }

  void judge_edit(const Edit& edit, Turn& turn) {
    if (!edit.failure.empty()) {
      turn.decision = "editor_failed";
      turn.outcome = "the editor failed, and its edit was undone.";
      turn.detail = edit.failure;
      return;
    }
    try {
      if (resolve_source(workspace_, file_, options_).text == best_source_.text) {
        turn.decision = "unchanged";
        turn.outcome = "the editor changed nothing.";
        return;
      }
    } catch (const InputError& error) {
      turn.decision = to_string(Decision::failed);
      turn.outcome = "the source could not be bundled, and was undone.";
      turn.detail = error.what();
      return;
    }
    if (!fails_stress(turn)) try_edit(turn);
  }

  // Against the problem's reference or, without one, the best so far, whose answers are not sure enough to be
  // saved.
  std::optional<Finding> stress_edit() {
    const Problem& problem = *best_source_.problem;
    if (problem.is_function()) return std::nullopt;  // its inputs come from seeds
    const bool has_judge = problem.reference || problem.interactor;
    try {
      const Stressed stressed = tools_.stress({.spec = file_,
                                               .source = options_,
                                               .conditions = {.seed = fresh_seed()},
                                               .against = has_judge ? "" : node_name(journal_.best),
                                               .budget_ns = stress_budget_of_turn_ns,
                                               .most_runs = stress_runs_of_turn,
                                               .save = has_judge});
      if (stressed.failure && stressed.failure->saved) accept_new_rules();
      if (stressed.interrupted) throw Interrupted();
      return stressed.failure;
    } catch (const InputError& error) {  // there is no generator, or the source does not compile
      if (!std::exchange(has_said_why_not_stressed_, true))
        log::info("the edit is not stressed: {}", lines_of(error.what()).at(0));
      return std::nullopt;
    }
  }

  bool fails_stress(Turn& turn) {
    const auto finding = stress_edit();
    if (!finding) return false;
    if (finding->saved) judge_node(journal_.best, {});  // from which the edit may have the fault
    turn.node = record_visit(workspace_, resolve_source(workspace_, file_, options_), {}, turn.message).node;
    record_failure(turn, fmt::format("{} on a generated input", to_string(finding->result.verdict)),
                   finding_detail(*finding));
    return true;
  }

  void record_failure(Turn& turn, const std::string& figure, const std::string& detail) const {
    turn.decision = to_string(Decision::failed);
    turn.outcome = fmt::format("it got {}, and was undone.", figure);
    turn.detail = detail;
    const lineage::Note dead_end{*turn.node, turn.message.empty() ? "it failed" : turn.message, true, figure};
    record_attempt(workspace_, {.setting = setting_,
                                .node = *turn.node,
                                .against = journal_.best,
                                .decision = Decision::failed,
                                .dead_end = dead_end});
  }

  void try_edit(Turn& turn) {
    const TryRequest request = try_request(turn.message);
    const Tried tried =
        try_source(workspace_, runner_, source_to_judge(workspace_, request.for_judging()), request);
    turn.decision = to_string(tried.meeting.decision);
    turn.outcome = outcome_sentence(tried);
    turn.node = tried.judged.node;
    turn.ratio = tried.meeting.ratio();
    if (tried.meeting.decision == Decision::failed)
      turn.detail = tried.figure + "\n" + failure_detail(tried.judged.result);
  }

  // With a seed, on several from that one on.
  JudgeResult judge_node(lineage::NodeId node, std::optional<int64_t> seed) {
    JudgeRequest request{.spec = node_name(node),
                         .source = options_,
                         .conditions = {.seed = seed},
                         .runs = 1,
                         .fail_fast = true,
                         .runner_choice = request_.runner_choice};
    request.source.defines.clear();
    request.source.language = best_source_.language;
    if (seed) request.seeds = fresh_seeds_of_winner;
    return judge_source(workspace_, runner_, source_to_judge(workspace_, request), request).result;
  }

  // The seed is saved as a case, or the same code could come back on a luckier one.
  bool fails_on_fresh_seeds(lineage::NodeId node, Turn& turn) {
    const Problem& problem = *best_source_.problem;
    if (!problem.is_function()) return false;
    const JudgeResult result = judge_node(node, fresh_seed());
    const auto failed = std::ranges::find_if(
        result.cases, [](const CaseResult& test) { return test.verdict != Verdict::accepted; });
    if (failed == result.cases.end()) return false;
    if (const auto own = std::ranges::find(problem.cases, failed->name, &Case::name);
        own != problem.cases.end() && !own->saved) {
      Case test = *own;
      test.seed = failed->seed;
      record_refutation(workspace_,
                        resolve_source(workspace_, node_name(node), {.problem = options_.problem}),
                        save_case(workspace_, problem, test).stem());
      accept_new_rules();
    }
    if (node == turn.node)
      record_failure(turn, fmt::format("{} on a fresh seed", to_string(result.verdict)),
                     failure_detail(result));
    return true;
  }

  const Workspace& workspace_;
  Runner& runner_;
  const ClimbTools& tools_;
  const ClimbRequest& request_;
  fs::path file_;
  SourceOptions options_;  // with the problem, once that is known
  int64_t budget_ns_;
  ClimbJournal journal_;
  int64_t spent_before_ns_;
  Stopwatch watch_;
  Source best_source_;
  Setting setting_;
  Brief brief_;
  bool has_said_why_not_stressed_ = false;
  int idle_turns_ = 0;  // in a row
};

}  // namespace

std::string_view to_string(ClimbEnd end) {
  constexpr std::string_view names[] = {"turns", "budget", "floor", "editor", "rules_changed", "no_best"};
  return names[static_cast<int>(end)];
}

Climbed climb(const Workspace& workspace, Runner& runner, const ClimbTools& tools,
              const ClimbRequest& request, const TurnListener& on_turn) {
  if (names_stored_source(request.file) || workspace.has_problem(request.file))
    throw InputError(
        "a climb edits a file, and {0} is none; `pond checkout` or `pond gen -o FILE` makes one of it",
        request.file);
  if (!request.source.added_flags.empty())
    throw InputError("runs with --define or --flag never rank, so a climb takes neither");
  return Climbing(workspace, runner, tools, request).run(on_turn);
}

Climbed climb(const Workspace& workspace, const ClimbRequest& request, const TurnListener& on_turn) {
  const ClimbTools tools{
      .edit = [&](const std::string& brief,
                  int64_t timeout_ns) { return run_editor(request.editor, brief, timeout_ns); },
      .stress = [&](const StressRequest& stress) { return stress_source(workspace, stress); },
      .inspect =
          [&](const std::string& spec, const SourceOptions& options) {
            if (request.runner_choice.is_here())
              inspect_quickly(workspace, resolve_source(workspace, spec, options));
          }};
  return climb(workspace, *runner_on(workspace, request.runner_choice), tools, request, on_turn);
}

}  // namespace pond
