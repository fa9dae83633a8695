// Where a submission from outside goes in the store.
#pragma once

#include "lineage/submissions.hpp"
#include "workspace/workspace.hpp"

namespace pond {

inline constexpr const char* usual_online_profile = "duck";  // where nothing names one

// The problem with that id or folder, if it is installed, there, or still where the store last saw it.
std::optional<Problem> problem_if_present(const Workspace& workspace, const std::string& name);

// The profile that is named, or else the problem's, or else the usual one. With `judge` it is one of that
// judge: the judge's own stands in for another's, unless that was named.
Profile profile_for(const Workspace& workspace, const std::string& profile, const std::string& problem,
                    const std::string& judge = "");

// The same, for the judge that the problem's submissions last came from, unless a profile names another.
Profile online_profile(const Workspace& workspace, lineage::Store& store, const std::string& profile,
                       const std::string& problem);

// `problem` is an id or a folder. It need not be installed: a rival's entry is worth keeping all the same.
lineage::SubmissionPlace place_of_submissions(const Workspace& workspace, const Profile& profile,
                                              const std::string& problem);

// Between our ids for problems and the site's.
std::string site_problem_id(const Profile& profile, const std::string& ours);
std::string own_problem_id(const Profile& profile, const std::string& theirs);

}  // namespace pond
