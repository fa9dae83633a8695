#include "workflow/online/login.hpp"

#include "history/online_problems.hpp"
#include "remote/judges.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

remote::Session session_by_password(remote::OnlineJudge& judge, const LoginRequest& request) {
  const std::string prompt = fmt::format("{}: ", judge.kind().login_name);
  const std::string name(trim(request.name.empty() ? request.ask(prompt).value_or("") : request.name));
  const std::string password =
      name.empty()
          ? ""
          : request.ask_secret(fmt::format("Password for {} at {}: ", name, judge.site())).value_or("");
  if (password.empty())
    throw InputError("run `pond login ACCOUNT`, and give the password when asked or as a line on stdin");
  try {
    return judge.log_in(name, password);
  } catch (const ToolError& error) {
    throw ToolError("{}\nIf a browser can log in, `pond login --{}` takes over its session.", error.what(),
                    judge.kind().browser_secret);
  }
}

remote::Session session_from_browser(remote::OnlineJudge& judge, const LoginRequest& request) {
  const std::string_view kind = judge.kind().browser_secret;
  if (request.browser_secret != kind)
    throw InputError("{} keeps a login in a {}; use --{}, or name another judge with --profile", judge.site(),
                     kind, kind);
  // A word after the flag is likely to be the secret itself, so it is neither used nor repeated.
  if (!request.name.empty())
    throw InputError("--{0} takes no account and no value: paste the {0} when asked, or pipe it in", kind);
  return judge.adopt_login(
      request.ask_secret(fmt::format("The browser's {} for {}: ", kind, judge.site())).value_or(""));
}

// The judge that --cookie or --token implies, or "".
std::string judge_with_secret(std::string_view browser_secret) {
  for (const auto& name : remote::judge_names())
    if (remote::judge_kind(name).browser_secret == browser_secret) return name;
  return "";
}

}  // namespace

LoggedIn log_in(const Workspace& workspace, const LoginRequest& request) {
  const std::string implied = request.profile.empty() ? judge_with_secret(request.browser_secret) : "";
  const auto judge = judge_at(profile_for(workspace, request.profile, "", implied), request.site);
  const remote::Session session = request.browser_secret.empty() ? session_by_password(*judge, request)
                                                                 : session_from_browser(*judge, request);
  return {judge->site(), session.account, std::string(judge->kind().browser_secret),
          save_session(judge->site(), session)};
}

}  // namespace pond
