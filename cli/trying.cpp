#include "cli/trying.hpp"

#include "cli/flags.hpp"
#include "cli/judging.hpp"
#include "cli/print/compared.hpp"
#include "cli/print/judged.hpp"
#include "cli/print/ratio.hpp"
#include "history/best.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

std::string meeting_sentence(const Tried& tried, const Meeting& meeting) {
  using enum lineage::Decision;
  const std::string node = node_name(tried.judged.node);
  const std::string rival = meeting.against ? node_name(*meeting.against) : "";
  switch (meeting.decision) {
    case first: return fmt::format("{} has no rival yet", node);
    case better: return fmt::format("{} beats {}", node, rival);
    case same_code:
      return node == rival
                 ? fmt::format("the source is still that of {}", node)
                 : fmt::format("{} has the machine code of {}, so it was not compared", node, rival);
    case inconclusive:
      return meeting.ratio().value_or(Ratio()).is_negligible()
                 ? fmt::format("{} is within 0.5% of {}", node, rival)
                 : fmt::format("{} shows no difference from {}; a larger --budget may find one", node, rival);
    default:
      if (meeting.decision == failed && tried.figure.empty()) return node + " fails under these conditions";
      return tried.figure.empty() ? fmt::format("{} is slower than {}", node, rival)
                                  : fmt::format("{} is a dead end ({})", node, tried.figure);
  }
}

// What follows the last meeting's sentence.
std::string best_clause(const Tried& tried) {
  if (!tried.best) return "";
  const bool has_become_best =
      tried.best == tried.judged.node && tried.with_best.value_or(tried.meeting).has_won();
  if (tried.best == tried.plain_best)
    return has_become_best ? ", and is now @best" : fmt::format(". @best is {}", node_name(*tried.best));
  const Setting& setting = tried.judged.result.setting;
  return fmt::format(". {} is the best as {} under the profile {} on {}{}", node_name(*tried.best),
                     setting.language, setting.profile, printable(setting.machine),
                     tried.plain_best ? fmt::format("; a plain @best is {}, of the usual setting",
                                                    node_name(*tried.plain_best))
                                      : "");
}

std::string comparison_text(const Meeting& meeting) {
  return meeting.comparison ? compared_text(*meeting.comparison) + "\n" : "";
}

std::string tried_text(const Tried& tried) {
  const Meeting& meeting = tried.meeting;
  std::string text = "\n" + comparison_text(meeting);
  std::string sentence = meeting_sentence(tried, meeting);
  if (const auto& with_best = tried.with_best;
      with_best && with_best->against && with_best->against != tried.judged.node) {
    text += comparison_text(*with_best);
    sentence += ". Against the best, " + meeting_sentence(tried, *with_best);
  }
  return fmt::format("{}{}: {}{}.\n", text,
                     styled(to_string(meeting.decision), meeting.has_won() ? Style::good : Style::notice),
                     sentence, best_clause(tried));
}

Json meeting_json(const Meeting& meeting) {
  const Conclusion conclusion = meeting.comparison ? meeting.comparison->compared.conclusion : Conclusion();
  return ratio_json(conclusion.overall)
      .set("decision", to_string(meeting.decision))
      .set("against", meeting.against)
      .set("cases", cases_json(conclusion.cases))
      .set("compared", meeting.comparison ? compared_json(*meeting.comparison) : Json());
}

Json tried_json(const Tried& tried) {
  const JudgeResult& result = tried.judged.result;
  return meeting_json(tried.meeting)
      .set("node", tried.judged.node)
      .set("verdict", to_string(result.verdict))
      .set("dead_end", tried.figure.empty() ? Json() : Json(tried.figure))
      .set("objective", to_string(tried.objective))
      .set("machine", result.setting.machine)
      .set("best", tried.best)
      .set("plain_best", tried.plain_best)
      .set("contender", tried.contender)
      .set("with_best", tried.with_best ? meeting_json(*tried.with_best) : Json())
      .set("judged", judged_json(tried.judged));
}

}  // namespace

void declare_flags(Options& options, TryRequest& request) {
  declare_flags(options, request.judging);
  declare_flags(options, request.measuring);
  options.text("--against", "SRC", request.against, "What to compare it with, besides @best");
}

Outcome try_with_rows(const Workspace& workspace, const Source& source, const TryRequest& request,
                      bool wants_json) {
  JudgedTable table(source, request.judging);
  const auto on_case = [&](const JudgeResult& judging, const CaseResult& test) {
    if (!wants_json) print(table.row(judging, test));
  };
  const auto runner =
      runner_on(workspace, request.measuring.runner_choice, request.measuring.budget_ns, on_case);
  const Tried tried = try_source(workspace, *runner, source, request, [&](const Judged& judged) {
    if (!wants_json) print(table.rest(judged));
  });
  if (tried.contender) log::info("{}", contender_notice(*tried.contender, *tried.best));
  return present(tried, tried_text, tried_json,
                 tried.meeting.has_won() ? ExitCode::done : ExitCode::found_fault);
}

}  // namespace pond
