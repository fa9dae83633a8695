#include "judge_sim/check/score.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <limits>
#include <map>
#include <numeric>
#include <span>

#include "judge_sim/check/jury_build.hpp"
#include "judge_sim/check/kattis_scores.hpp"

namespace pond {
namespace {

using Scoring = CaseGroup::Scoring;
using Ruling = CaseGroup::Ruling;

constexpr double unbounded_score = std::numeric_limits<double>::infinity();

// To the six decimals that Kattis's graders print, so that thirds add up.
double rounded_score(double score) { return std::round(score * 1e6) / 1e6; }

bool has_failed(const CaseResult& test) { return test.verdict != Verdict::accepted; }

// Each case has a result for each seed, unless it was skipped. Saved cases count only if there are no others.
void score_evenly(const Problem& problem, JudgeResult& result) {
  const bool counts_saved = std::ranges::all_of(problem.cases, &Case::saved);
  std::map<std::string_view, bool> counts;
  for (const Case& test : problem.cases) counts[test.name] = counts_saved || !test.saved;
  const auto seeds = static_cast<double>(result.cases.size() + result.skipped_cases) /
                     static_cast<double>(problem.cases.size());
  const double runs =
      seeds * static_cast<double>(std::ranges::count_if(counts, [](auto one) { return one.second; }));
  double earned = 0;
  for (CaseResult& test : result.cases) {
    if (!counts[test.name]) continue;
    const double share = has_failed(test) ? test.share : 1;
    test.score = 100 * share / runs;
    earned += share;
  }
  result.score = 100 * earned / runs;
}

Mark mark_of(const Case& test, const CaseResult* result) {
  if (!result) return {Verdict::wrong_answer, 0};
  if (result->points && result->verdict <= Verdict::wrong_answer) return {result->verdict, *result->points};
  if (!has_failed(*result)) return {Verdict::accepted, test.points};
  return {result->verdict, result->share > 0 ? result->share * test.points : test.points_if_failed};
}

double combined_points(const CaseGroup& group, const std::vector<Mark>& marks) {
  const double sum = std::accumulate(marks.begin(), marks.end(), 0.0,
                                     [](double so_far, const Mark& mark) { return so_far + mark.points; });
  const auto [least, most] = std::ranges::minmax(marks, {}, &Mark::points);
  switch (group.scoring) {
    case Scoring::sum: return sum;
    case Scoring::average: return sum / static_cast<double>(marks.size());
    case Scoring::max: return most.points;
    case Scoring::min:
      return group.lower_is_better ? least.points
                                   : std::min(least.points, group.points.value_or(unbounded_score));
    case Scoring::all_or_nothing: break;
  }
  const bool all_pass = std::ranges::count(marks, Verdict::accepted, &Mark::verdict) == std::ssize(marks);
  return all_pass ? group.points.value_or(0) : 0;
}

Verdict combined_verdict(const CaseGroup& group, const std::vector<Mark>& marks) {
  using enum Verdict;
  const auto occurs = [&](Verdict verdict) { return std::ranges::count(marks, verdict, &Mark::verdict) > 0; };
  if (group.ruling == Ruling::always_accepted || (group.one_accepted_suffices && occurs(accepted)))
    return accepted;
  if (group.ruling == Ruling::first_failure) {
    const auto first = std::ranges::find_if(marks, [](const Mark& mark) { return mark.verdict != accepted; });
    return first == marks.end() ? accepted : first->verdict;
  }
  constexpr std::array kattis_order{runtime_error, memory_limit, time_limit, output_limit, wrong_answer};
  constexpr std::array hydro_order{runtime_error, output_limit, memory_limit, time_limit, wrong_answer};
  const auto& order = group.ruling == Ruling::kattis_worst ? kattis_order : hydro_order;
  const auto* const worst = std::ranges::find_if(order, occurs);
  return worst == order.end() ? accepted : *worst;
}

bool ends_group(const CaseGroup& group, const Mark& mark) {
  using enum CaseGroup::Stop;
  return (group.stop == at_failure && mark.verdict != Verdict::accepted) ||
         (group.stop == at_zero && mark.points == 0) ||
         (group.stop == at_full_points && mark.points == group.points);
}

// The groups that have cases to run, with those cases as the leaves.
class ScoreTree {
 public:
  ScoreTree(const Problem& problem, JudgeResult& result) : problem_(problem), result_(result) {
    for (const CaseGroup& group : problem.groups) groups_[group.name].group = &group;
    std::map<std::string_view, CaseResult*> results;
    for (CaseResult& test : result.cases) results[test.name] = &test;
    for (const Case& test : problem.cases) {
      if (test.saved) continue;
      Node& leaf = leaves_.emplace_back(Node{.test = &test, .result = results[test.name]});
      leaf.mark = mark_of(test, leaf.result);
      join_group(leaf, test.group);
    }
  }

  // Returns the verdict of the whole, and whether it has full marks.
  std::pair<Verdict, bool> add_scores() {
    Node& root = groups_.at("");
    const Mark whole = mark(root);
    hand_down(root, whole.points);
    result_.score = rounded_score(whole.points);
    result_.groups.clear();
    for (const CaseGroup& group : problem_.groups)
      if (const auto& own = groups_.at(group.name).mark; own && !group.name.empty())
        result_.groups.push_back({group.name, own->verdict, rounded_score(own->points)});
    result_.full_score.reset();
    if (root.group->lower_is_better)
      return {whole.verdict, result_.score <= root.group->points.value_or(unbounded_score)};
    if (const double most = most_points(root); std::isfinite(most)) result_.full_score = rounded_score(most);
    return {whole.verdict, !result_.full_score || result_.score >= *result_.full_score};
  }

 private:
  struct Node {
    const CaseGroup* group = nullptr;  // or else it is a case
    const Case* test = nullptr;
    CaseResult* result = nullptr;
    std::vector<Node*> members{};
    size_t counted = 0;  // of the members: those up to the one that ended the group
    std::optional<Mark> mark{};
  };

  void join_group(Node& member, const std::string& name) {
    Node& parent = groups_.at(groups_.contains(name) ? name : "");
    if (parent.members.empty() && !parent.group->name.empty()) join_group(parent, parent.group->parent);
    parent.members.push_back(&member);
  }

  Mark mark(Node& node) {
    if (node.mark) return *node.mark;
    node.mark = Mark();  // for groups that need each other
    const CaseGroup& group = *node.group;
    for (const auto& name : group.needs) {
      const auto need = groups_.find(name);
      if (need == groups_.end() || need->second.members.empty()) continue;
      if (const Verdict verdict = mark(need->second).verdict; verdict != Verdict::accepted)
        return node.mark.emplace(Mark{verdict, 0});
    }
    std::vector<Mark> marks;
    for (Node* member : node.members)
      if (ends_group(group, marks.emplace_back(mark(*member)))) break;
    node.counted = marks.size();
    if (!group.scorer_arguments)
      return node.mark.emplace(Mark{combined_verdict(group, marks), combined_points(group, marks)});
    if (!scorer_) scorer_ = build_jury(problem_.scorer.value(), "grader");
    return node.mark.emplace(ask_scorer(*scorer_, *group.scorer_arguments, marks));
  }

  static double most_points(const Node& node) {
    if (node.test) return node.test->marking >= Case::Marking::open ? unbounded_score : node.test->points;
    const double stated = node.group->points.value_or(unbounded_score);
    if (node.group->scorer_arguments) return stated;
    std::vector<Mark> marks;
    marks.reserve(node.members.size());
    for (const Node* member : node.members) marks.push_back({Verdict::accepted, most_points(*member)});
    return std::min(stated, combined_points(*node.group, marks));
  }

  // A group's score is shown on its cases: in proportion to their own points, or evenly if they have none.
  static void hand_down(const Node& node, double score) {
    if (node.result) node.result->score = score;
    const std::span counted(node.members.data(), node.counted);
    double all = 0;
    for (const Node* member : counted) all += member->mark.value().points;
    for (const Node* member : counted)
      hand_down(*member, all == 0 ? score / static_cast<double>(node.counted)
                                  : score * member->mark.value().points / all);
  }

  const Problem& problem_;
  JudgeResult& result_;
  std::map<std::string, Node> groups_;
  std::deque<Node> leaves_;
  std::optional<Jury> scorer_;
};

}  // namespace

void add_scores(const Problem& problem, JudgeResult& result, bool accepts_partial) {
  if (problem.groups.empty() || std::ranges::all_of(problem.cases, &Case::saved)) {
    score_evenly(problem, result);
    return;
  }
  const auto [verdict, has_full_marks] = ScoreTree(problem, result).add_scores();
  const auto failed = std::ranges::find_if(result.cases, has_failed);
  const bool is_flawless = has_full_marks && verdict == Verdict::accepted && failed == result.cases.end();
  const bool fails_saved_case = std::ranges::any_of(result.cases, [&](const CaseResult& test) {
    return has_failed(test) && problem.find_case(test.name).saved;
  });
  if (is_flawless) return;
  if (accepts_partial && !fails_saved_case) {
    result.verdict = verdict;
    result.partial = verdict == Verdict::accepted;
  } else {
    result.verdict = failed == result.cases.end() ? Verdict::wrong_answer : failed->verdict;
  }
}

bool scores_follow_verdicts(const Problem& problem) {
  return !problem.scorer && std::ranges::count(problem.cases, Case::Marking::by_verdict, &Case::marking) ==
                                std::ssize(problem.cases);
}

bool failure_stops_group(const Problem& problem, const Case& test) {
  const auto group = std::ranges::find(problem.groups, test.group, &CaseGroup::name);
  return group != problem.groups.end() && group->stop == CaseGroup::Stop::at_failure;
}

}  // namespace pond
