#include "history/online_problems.hpp"

#include "history/problem_key.hpp"
#include "lineage/standing.hpp"
#include "remote/judges.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

bool names_no_judge(const Profile& profile) { return profile.site.url.empty() && profile.site.judge.empty(); }

}  // namespace

std::optional<Problem> problem_if_present(const Workspace& workspace, const std::string& name) {
  if (name.empty()) return std::nullopt;
  if (workspace.has_problem(name)) return workspace.find_problem(name);
  auto store = read_store(workspace);
  return stored_problem(workspace, store, name);
}

Profile profile_for(const Workspace& workspace, const std::string& profile, const std::string& problem,
                    const std::string& judge) {
  auto named = workspace.named_profile(
      profile, profile.empty() ? problem_if_present(workspace, problem) : std::nullopt);
  Profile chosen = named ? std::move(*named) : workspace.find_profile(usual_online_profile);
  if (judge.empty() || remote::judge_kind(chosen.site.judge).name == judge) return chosen;
  if (profile.empty()) return workspace.find_profile(judge);
  if (!names_no_judge(chosen))
    throw InputError("the profile '{}' is for the judge {}, not {}", chosen.name,
                     remote::judge_kind(chosen.site.judge).name, judge);
  chosen.site.judge = judge;
  return chosen;
}

Profile online_profile(const Workspace& workspace, lineage::Store& store, const std::string& profile,
                       const std::string& problem) {
  const auto present = problem_if_present(workspace, problem);
  if (auto named = workspace.named_profile(profile, present); named && !names_no_judge(*named))
    return std::move(*named);
  const std::string name = present ? key_of(workspace, store, *present).name : problem;
  return profile_for(workspace, profile, problem, last_place(store, name).judge);
}

lineage::SubmissionPlace place_of_submissions(const Workspace& workspace, const Profile& profile,
                                              const std::string& problem) {
  lineage::SubmissionPlace place{.problem = problem, .sites = remote::known_links(profile.site)};
  if (const auto present = problem_if_present(workspace, problem)) {
    auto store = read_store(workspace);
    const ProblemKey key = key_of(workspace, store, *present);
    place.problem = key.name;
    place.folder = key.folder;
  }
  return place;
}

std::string site_problem_id(const Profile& profile, const std::string& ours) {
  for (const auto& [own, theirs] : profile.site.problem_ids)
    if (lower(own) == lower(ours)) return theirs;
  return ours;
}

std::string own_problem_id(const Profile& profile, const std::string& theirs) {
  for (const auto& [own, site] : profile.site.problem_ids)
    if (site == theirs) return own;
  return theirs;
}

}  // namespace pond
