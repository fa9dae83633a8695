#include "remote/judges.hpp"

#include <algorithm>
#include <array>

#include "remote/duck/judge.hpp"
#include "remote/yosupo/judge.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond::remote {
namespace {

constexpr std::array all_judges{&duck::judge, &yosupo::judge};

}  // namespace

const JudgeKind& judge_kind(std::string_view name) {
  for (const JudgeKind* kind : all_judges)
    if (name.empty() || kind->name == name) return *kind;
  throw_unknown("online judge", name, judge_names());
}

std::vector<std::string> judge_names() {
  std::vector<std::string> names;
  names.reserve(all_judges.size());
  for (const JudgeKind* kind : all_judges) names.emplace_back(kind->name);
  return names;
}

std::string present_language(std::string_view language) {
  for (const JudgeKind* kind : all_judges) language = kind->successor_of(language);
  return std::string(language);
}

bool is_ref(std::string_view text) {
  const size_t colon = text.find(':');
  return colon != std::string_view::npos &&
         std::ranges::count(judge_names(), lower(text.substr(0, colon))) > 0;
}

SiteLinks links_of(const JudgeKind& judge, std::string_view url) {
  const std::string site(url.substr(0, url.find_last_not_of('/') + 1));
  return {std::string(judge.name), site, judge.link_prefix(site)};
}

std::vector<SiteLinks> known_links(const Site& profile_site) {
  std::vector<SiteLinks> links;
  if (!profile_site.url.empty()) links.push_back(links_of(judge_kind(profile_site.judge), profile_site.url));
  for (const JudgeKind* kind : all_judges) links.push_back(links_of(*kind, kind->home));
  return links;
}

std::string link_to(const SubmissionRef& ref, const Site& profile_site) {
  const JudgeKind& kind = judge_kind(ref.judge);
  const std::string_view presumed = &kind == &judge_kind(profile_site.judge) ? profile_site.url : kind.home;
  const std::string_view site = ref.site.empty() ? presumed : ref.site;
  return site.empty() ? "" : links_of(kind, site).prefix + ref.id;
}

}  // namespace pond::remote
