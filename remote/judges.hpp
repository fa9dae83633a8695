// The online judges that pond knows.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "remote/online_judge.hpp"

namespace pond::remote {

// An empty name stands for the first of the list. An unknown one is an InputError.
const JudgeKind& judge_kind(std::string_view name);
std::vector<std::string> judge_names();

// The language itself, or the one that has taken its place on a judge that no longer offers it.
std::string present_language(std::string_view language);

// True if the text starts with a judge's name and a colon.
bool is_ref(std::string_view text);

SiteLinks links_of(const JudgeKind& judge, std::string_view url);
// The sites whose links are citations: the profile's, and each judge's own.
std::vector<SiteLinks> known_links(const Site& profile_site);

// Where a person can see the submission, or "". One whose site is unknown is taken to be on the profile's.
std::string link_to(const SubmissionRef& ref, const Site& profile_site);

}  // namespace pond::remote
