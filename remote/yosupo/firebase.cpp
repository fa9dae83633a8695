#include "remote/yosupo/firebase.hpp"

#include <ctime>

#include "remote/online_judge.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace pond::remote::yosupo {
namespace {

// A message starts with a code, and may go on in words.
std::string explain_firebase_error(std::string_view message) {
  constexpr std::string_view wrong = "wrong e-mail address, name or password",
                             ended = "the login has ended; run `pond login`";
  constexpr std::pair<std::string_view, std::string_view> meanings[] = {
      {"INVALID_LOGIN_CREDENTIALS", wrong},
      {"EMAIL_NOT_FOUND", wrong},
      {"INVALID_PASSWORD", wrong},
      {"INVALID_EMAIL", "that is neither an e-mail address nor a user name"},
      {"TOKEN_EXPIRED", ended},
      {"INVALID_REFRESH_TOKEN", ended},
      {"USER_NOT_FOUND", ended},
      {"USER_DISABLED", "the account is disabled"},
      {"API key not valid", "check the profile's site.web_key"},
  };
  for (const auto& [theirs, ours] : meanings)
    if (message.starts_with(theirs)) return fmt::format("{} ({})", ours, theirs);
  return fmt::format("it says '{}'", shortened(message, 300));
}

// The two calls differ even in how they spell their replies.
struct FirebaseCall {
  std::string_view url_setting;
  std::string_view path;
  std::string_view token_key;
  std::string_view renewal_key;
  std::string_view lifetime_key;
};

constexpr FirebaseCall sign_in_call{"sign_in_url", "/v1/accounts:signInWithPassword", "idToken",
                                    "refreshToken", "expiresIn"};
constexpr FirebaseCall renewal_call{"renewal_url", "/v1/token", "id_token", "refresh_token", "expires_in"};

Http firebase_at(const FirebaseCall& call, const std::string& url, const Firebase& firebase) {
  const SignIn& service = firebase.service;
  if (service.web_key.empty() || url.empty())
    throw Refusal(
        "signing in needs {} in the profile's [site]; without it, `pond login --token` takes over a "
        "browser's login",
        service.web_key.empty() ? "the site's Firebase key as web_key" : call.url_setting);
  return {canonical_site(url), firebase.pace, firebase.referer};
}

Session ask_for_tokens(const FirebaseCall& call, Http http, const SignIn& service, const std::string& body,
                       const Headers& headers) {
  const Response response =
      http.post(fmt::format("{}?key={}", call.path, url_escaped(service.web_key)), body, headers);
  const Json reply = Json::parse(response.body).value_or(Json());
  if (const auto message = reply["error"]["message"].text(); message && response.is_refusal())
    throw Refusal("{} refused the login: {}", http.site(), explain_firebase_error(*message));
  if (response.status != 200) http.reject(std::string(call.path), response);
  const auto lifetime_s = parse_number<int32_t>(reply[call.lifetime_key].text().value_or(""));
  Session session{.token = reply[call.token_key].text().value_or(""),
                  .renewal = reply[call.renewal_key].text().value_or(""),
                  .expires = std::time(nullptr) + lifetime_s.value_or(0)};
  if (!is_plain_secret(session.token))
    throw ToolError("{} gave no token; if a second factor is needed, only a browser can log in", http.site());
  return session;
}

}  // namespace

Session Firebase::sign_in(const std::string& name, const std::string& password) const {
  // The site gives this address to an account that was registered without one.
  const std::string email = name.find('@') == std::string::npos ? name + "@dummy.judge.yosupo.jp" : name;
  const Json request = Json::object({{"email", email}, {"password", password}, {"returnSecureToken", true}});
  return ask_for_tokens(sign_in_call, firebase_at(sign_in_call, service.url, *this), service,
                        request.dump(-1), {json_content});
}

Session Firebase::renewed(const Session& session) const {
  const std::string request =
      encode_form({{"grant_type", "refresh_token"}, {"refresh_token", session.renewal}});
  Session fresh = ask_for_tokens(renewal_call, firebase_at(renewal_call, service.renewal_url, *this), service,
                                 request, {});
  fresh.account = session.account;
  return fresh;
}

}  // namespace pond::remote::yosupo
