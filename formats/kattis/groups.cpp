// How a Kattis package makes one verdict and one score of its cases. The legacy format grades every folder,
// and 2025-09 scores secret/ and the groups directly in it.
#include <algorithm>
#include <cmath>

#include "formats/kattis/package.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

bool lies_in(std::string_view name, std::string_view folder) {
  return (lower(name) + "/").starts_with(lower(folder) + "/");
}

class LegacyGroups {
 public:
  explicit LegacyGroups(const KattisPackage& package)
      : package_(package),
        problem_(package.problem),
        grading_(package.yaml.map(package.yaml.has("scoring") ? "scoring" : "grading")) {}

  void read(const std::vector<DataFolder>& folders) {
    for (const DataFolder& folder : folders) {
      problem_.groups.push_back(group_of(folder));
      for (Case& test : problem_.cases)
        if (test.group == folder.name) add_points(folder, test);
    }
    CaseGroup& root = problem_.groups.front();
    if (!root.scorer_arguments && has_word(words_at(folders.front().own(), "grader_flags"), "ignore_sample"))
      ignore_sample(root);
    if (!package_.is_scored()) share_points_evenly();
  }

 private:
  // Packages from before testdata.yaml have these keys in problem.yaml, which then overrules it.
  const YamlReader& holder_of(const DataFolder& folder, std::string_view key) const {
    return grading_.has(key) ? grading_ : folder.nearest_with(key);
  }

  // Whether the key has the first of its meanings, which is the default.
  static bool is_default(const YamlReader& holder, const char* key, const Words& usual, const Words& other) {
    const std::string word = lower(holder.text(key).value_or(usual.front()));
    if (!has_word(usual, word) && !has_word(other, word))
      holder.fail(key, fmt::format("'{}' must be {} or {}", key, usual.front(), other.front()));
    return has_word(usual, word);
  }

  CaseGroup group_of(const DataFolder& folder) const {
    CaseGroup group{
        .name = folder.name, .parent = folder.parent(), .ruling = CaseGroup::Ruling::kattis_worst};
    if (is_default(holder_of(folder, "on_reject"), "on_reject", {"break", "first_error"},
                   {"continue", "grade", "worst_error"}))
      group.stop = CaseGroup::Stop::at_failure;
    const Words flags = words_at(folder.nearest_with("grader_flags"), "grader_flags");
    if (is_default(folder.nearest_with("grading"), "grading", {"default"}, {"custom"})) {
      for (const auto& flag : flags) follow_flag(lower(flag), group);
    } else {
      group.scorer_arguments = flags;
    }
    if (!package_.is_scored()) return group;
    group.lower_is_better = lower(grading_.text("objective").value_or("max")) == "min";
    group.points = best_in_range(holder_of(folder, "range"), group.lower_is_better);
    return group;
  }

  // The default grader passes over a flag that it does not know.
  static void follow_flag(const std::string& flag, CaseGroup& group) {
    using enum CaseGroup::Scoring;
    using enum CaseGroup::Ruling;
    const std::map<std::string, CaseGroup::Scoring> scorings{
        {"sum", sum}, {"avg", average}, {"min", min}, {"max", max}};
    const std::map<std::string, CaseGroup::Ruling> rulings{{"worst_error", kattis_worst},
                                                           {"no_errors", kattis_worst},
                                                           {"first_error", first_failure},
                                                           {"always_accept", always_accepted}};
    if (scorings.contains(flag)) group.scoring = scorings.at(flag);
    if (rulings.contains(flag)) group.ruling = rulings.at(flag);
    if (flag == "accept_if_any_accepted") group.one_accepted_suffices = true;
  }

  static std::optional<double> best_in_range(const YamlReader& holder, bool lower_is_better) {
    const Words range = words_at(holder, "range");
    if (range.empty()) return std::nullopt;
    const std::string& end = lower_is_better ? range.front() : range.back();
    const auto best = parse_number<double>(end.substr(end.starts_with('+') ? 1 : 0));
    if (range.size() != 2 || !best) holder.fail("range", "'range' must be two numbers, such as 0 100");
    return std::isfinite(*best) ? best : std::nullopt;
  }

  void add_points(const DataFolder& folder, Case& test) const {
    if (!package_.is_scored()) return;
    test.points = holder_of(folder, "accept_score").signed_number("accept_score").value_or(1);
    test.points_if_failed = holder_of(folder, "reject_score").signed_number("reject_score").value_or(0);
    if (package_.has_validator())
      test.marking = has_word(package_.traits, "score") ? Case::Marking::open : Case::Marking::bounded;
  }

  // The result is that of secret/. The samples matter only where a failure among them ends the judging.
  void ignore_sample(CaseGroup& root) {
    if (std::ranges::all_of(problem_.cases, [](const Case& test) { return lies_in(test.name, "sample"); }))
      return;
    root.scoring = CaseGroup::Scoring::sum;
    root.one_accepted_suffices = false;
    for (CaseGroup& group : problem_.groups)
      if (!group.name.empty() && lies_in(group.name, "sample")) group.scorer_arguments.reset();
    for (Case& test : problem_.cases) {
      if (!lies_in(test.name, "sample")) continue;
      test.points = test.points_if_failed = 0;
      test.marking = Case::Marking::by_verdict;
      if (root.stop == CaseGroup::Stop::never) test.role = Case::Role::extra;
    }
  }

  // A pass-fail problem has no points, so its score is the share of the cases that pass.
  void share_points_evenly() {
    const auto judged =
        static_cast<double>(std::ranges::count(problem_.cases, Case::Role::timed, &Case::role));
    for (Case& test : problem_.cases) test.points = 100 / judged;
    for (CaseGroup& group : problem_.groups) group.scoring = CaseGroup::Scoring::sum;
  }

  const KattisPackage& package_;
  Problem& problem_;
  YamlReader grading_;
};

class ScoredGroups {
 public:
  ScoredGroups(const KattisPackage& package, const std::vector<DataFolder>& folders)
      : package_(package), problem_(package.problem), folders_(folders) {}

  void read() {
    problem_.groups.push_back({""});
    for (Case& test : problem_.cases) test.points = 0;
    for (const DataFolder& folder : folders_) {
      const bool is_on_top = !folder.name.empty() && folder.parent().empty();
      if (is_on_top && lower(folder.name) == "sample") add_group({folder.name});
      if (is_on_top && lower(folder.name) == "secret") read_secret(folder);
    }
  }

 private:
  // The drafts have these keys under `scoring`, with shorter names.
  static std::pair<YamlReader, const char*> setting(const DataFolder& folder, const char* key,
                                                    const char* in_draft) {
    if (folder.own().has(key) || !folder.own().has_map("scoring")) return {folder.own(), key};
    return {folder.own().map("scoring"), in_draft};
  }

  static bool states_points(const DataFolder& folder) {
    const auto [holder, key] = setting(folder, "max_score", "score");
    return holder.has(key);
  }

  CaseGroup group_of(const DataFolder& folder, const char* usual_aggregation) const {
    using enum CaseGroup::Scoring;
    CaseGroup group{folder.name, folder.parent()};
    if (const auto [holder, key] = setting(folder, "max_score", "score");
        lower(holder.text(key).value_or("")) != "unbounded")
      group.points = holder.number(key);
    const std::map<std::string, CaseGroup::Scoring> scorings{
        {"pass-fail", all_or_nothing}, {"sum", sum}, {"min", min}};
    const auto [holder, key] = setting(folder, "score_aggregation", "aggregation");
    const std::string aggregation = lower(holder.text(key).value_or(usual_aggregation));
    if (!scorings.contains(aggregation))
      holder.fail(key, fmt::format("'{}' must be pass-fail, sum or min", key));
    group.scoring = scorings.at(aggregation);
    group.needs = needs_of(folder);
    return group;
  }

  Words needs_of(const DataFolder& folder) const {
    const auto [holder, key] = setting(folder, "require_pass", "require_pass");
    Words needs;
    for (const auto& name : words_at(holder, key)) {
      const auto needed = std::ranges::find_if(folders_, [&](const DataFolder& one) {
        return lower(one.name) == lower(name) || lower(one.name) == "secret/" + lower(name);
      });
      if (needed != folders_.end()) {
        needs.push_back(needed->name);
      } else if (lower(name) != "sample") {
        holder.fail(key, fmt::format("'{}' names {}, which is no group", key, name));
      }
    }
    return needs;
  }

  // It takes in the cases of its folder and those below, until a group in it takes them.
  void add_group(CaseGroup group) {
    for (Case& test : problem_.cases)
      if (lies_in(test.name, group.name)) test.group = group.name;
    problem_.groups.push_back(std::move(group));
  }

  void read_secret(const DataFolder& folder) {
    CaseGroup secret = group_of(folder, "sum");
    if (!states_points(folder)) secret.points = 100;
    add_group(secret);
    std::vector<CaseGroup> groups;
    for (const DataFolder& inner : folders_)
      if (inner.has_settings && inner.parent() == secret.name) groups.push_back(group_of(inner, "pass-fail"));
    for (const CaseGroup& group : groups) add_group(group);

    // The format wants each group's points stated, and no cases beside groups. What has none shares the rest.
    double left = secret.points.value_or(0);
    for (const CaseGroup& group : groups) left -= group.points.value_or(0);
    const auto sharing =
        std::ranges::count_if(groups, [](const CaseGroup& group) { return !group.points; }) + size_of(secret);
    std::optional<double> share = secret.points;
    if (share && secret.scoring != CaseGroup::Scoring::min)
      share = std::max(left, 0.0) / static_cast<double>(std::max<int64_t>(sharing, 1));
    add_points(secret, share);
    for (CaseGroup& group : problem_.groups) {
      if (group.parent != secret.name) continue;
      if (!group.points) group.points = share;
      const bool is_split = group.points && group.scoring != CaseGroup::Scoring::min;
      add_points(group, is_split ? *group.points / static_cast<double>(std::max<int64_t>(size_of(group), 1))
                                 : group.points);
    }
  }

  int64_t size_of(const CaseGroup& group) const {
    return std::ranges::count(problem_.cases, group.name, &Case::group);
  }

  // `each` is the most that one of its cases earns, unless that has no bound.
  void add_points(const CaseGroup& group, std::optional<double> each) {
    const bool takes_scores = package_.has_validator() && group.scoring != CaseGroup::Scoring::all_or_nothing;
    if (!each && !takes_scores && size_of(group) > 0)
      throw InputError("{} needs a max_score, since no validator scores its cases",
                       display_path(problem_.folder / "data" / group.name));
    for (Case& test : problem_.cases) {
      if (test.group != group.name) continue;
      test.points = each.value_or(0);
      if (takes_scores) test.marking = each ? Case::Marking::bounded : Case::Marking::demanded;
    }
  }

  const KattisPackage& package_;
  Problem& problem_;
  const std::vector<DataFolder>& folders_;
};

// Whether a file says more than the legacy format's defaults, by which the first failure decides.
bool has_legacy_rules(const DataFolder& folder) {
  const YamlReader& own = folder.own();
  return !words_at(own, "grader_flags").empty() || own.has("accept_score") || own.has("range") ||
         lower(own.text("on_reject").value_or("break")) != "break" ||
         lower(own.text("grading").value_or("default")) != "default";
}

}  // namespace

// Packages of the drafts often keep the legacy format's testdata.yaml.
void read_kattis_groups(const KattisPackage& package, const std::vector<DataFolder>& folders) {
  const bool has_rules =
      (package.is_legacy() || package.is_draft()) && std::ranges::any_of(folders, has_legacy_rules);
  if (has_rules || (package.is_legacy() && package.is_scored())) {
    LegacyGroups(package).read(folders);
  } else if (package.is_scored()) {
    ScoredGroups(package, folders).read();
  }
}

}  // namespace pond
