#include "workflow/online/online.hpp"

#include "model/notation.hpp"
#include "remote/judges.hpp"

namespace pond {

std::unique_ptr<remote::OnlineJudge> judge_at(const Profile& profile, const SiteOptions& options) {
  const std::string& url = options.site.empty() ? profile.site.url : options.site;
  if (url.empty())
    throw InputError("the profile '{}' has no online judge; name one with --site or --profile", profile.name);
  Site site = profile.site;
  site.url = remote::canonical_site(url);
  remote::Pace pace;
  if (options.pause_ns && *options.pause_ns < pace.pause.count() && !remote::is_loopback(site.url))
    throw InputError("--pause must be at least {} for a site that others use too",
                     format_time(pace.pause.count()));
  if (options.timeout_ns) pace.timeout = std::chrono::nanoseconds(*options.timeout_ns);
  if (options.pause_ns) pace.pause = std::chrono::nanoseconds(*options.pause_ns);
  return remote::judge_kind(site.judge).connect(site, pace);
}

}  // namespace pond
