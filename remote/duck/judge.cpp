// The site takes forms, and answers with HTML. A refusal and a missing number both come with HTTP 200.
//
//   POST /user/do_login       username, password (the hex MD5 of the password followed by the salt)
//   POST /do_submit           pid, language, code. The reply gives no number for the submission
//   GET  /submissions         pid, username, page. A page has ten rows, newest first
//   GET  /submission/ID       final once its judging time is not "N/A"
//   GET  /problem/PID/board   an empty board has no table
#include "remote/duck/judge.hpp"

#include <algorithm>

#include "remote/duck/pages.hpp"
#include "remote/duck/saved_page.hpp"
#include "support/hash.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace pond::remote::duck {
namespace {

constexpr std::string_view cookie_start = "sessionid=";

std::string explain_refusal(std::string_view words) {
  constexpr std::pair<std::string_view, std::string_view> meanings[] = {
      {"用户名或密码错误", "wrong name or password"},
      {"您已经在线了", "already logged in"},
      {"请先登录", "the session has expired; run `pond login`"},
      {"语言不存在", "it has no such language; check --lang and the profile's languages"},
      {"题目不存在", "it has no such problem; check the profile's site.problem_ids"},
      {"代码太长", "the code is too long; try --minify"},
  };
  for (const auto& [theirs, ours] : meanings)
    if (words == theirs) return fmt::format("{} ({})", ours, theirs);
  return fmt::format("it says '{}'", shortened(words, 300));
}

// The site shows seconds and milliseconds with three decimals, microseconds with two, and nanoseconds whole.
// A time with more digits is exact.
int64_t rounding_of_time(int64_t shown_ns) {
  struct Unit {
    int64_t size_ns;
    int64_t step_ns;
  };
  constexpr Unit units[] = {{1'000'000'000, 1'000'000}, {1'000'000, 1000}, {1000, 10}};
  for (const auto& [size_ns, step_ns] : units)
    if (shown_ns >= size_ns) return shown_ns % step_ns == 0 ? step_ns / 2 : 0;
  return 0;
}

class JudgeDuck : public OnlineJudge {
 public:
  JudgeDuck(const Site& site, const Pace& pace)
      : OnlineJudge(judge, site.url, pace), salt_(site.password_salt) {}

  Session log_in(const std::string& name, const std::string& password) override {
    Session session{name};
    for (const auto& cookie :
         post_form("/user/do_login", {{"username", name}, {"password", md5(password + salt_)}}, "login")
             .cookies)
      if (cookie.starts_with(cookie_start)) session.cookie = session_in(cookie);
    if (session.cookie.empty()) throw ToolError("{} accepted the login, but set no session cookie", site());
    return session;
  }

  Session adopt_login(std::string_view pasted) override {
    const std::string cookie = session_in(pasted);
    if (cookie.empty())
      throw InputError("that is no session cookie; copy the value of `sessionid` from the browser");
    set_session({.cookie = cookie});
    const auto account = read_page("/submissions", [](std::string_view html) {
      std::string name = account_on_page(html);
      if (name.empty()) parse_submission_list(html);  // it may be a challenge
      return std::optional(name);
    });
    if (account.value_or("").empty())
      throw InputError("{} does not know that session; log in with the browser, and copy the cookie again",
                       site());
    return {*account, cookie};
  }

  std::optional<std::string> submit(const std::string& problem, const std::string& language,
                                    const std::string& code) override {
    post_form("/do_submit", {{"pid", problem}, {"language", language}, {"code", code}}, "submission");
    return std::nullopt;
  }

  Submission submission(const std::string& id) override {
    auto found = read_page("/submission/" + url_escaped(id), parse_submission_page);
    if (!found) throw Missing("{} has no submission {} (找不到此页面); check the number", site(), id);
    found->ref = ref(id);
    return *found;
  }

  bool is_own_failure(std::string_view verdict) const override { return verdict == "Judge Failed"; }
  bool is_waiting(std::string_view status) const override { return status == "Pending"; }

  std::vector<Submission> board(const std::string& problem) override {
    auto rows = read_page(fmt::format("/problem/{}/board", url_escaped(problem)), parse_board);
    if (!rows)
      throw Missing("{} has no problem '{}' (找不到此页面); check the profile's site.problem_ids", site(),
                    problem);
    for (auto& row : *rows) row.ref = ref(row.ref.id);
    return *rows;
  }

 private:
  std::vector<Submission> list_page(const std::string& problem, const std::string& account,
                                    int page) override {
    const std::string query =
        encode_form({{"pid", problem}, {"username", account}, {"page", std::to_string(page)}});
    auto rows = read_page("/submissions?" + query,
                          [](std::string_view html) { return std::optional(parse_submission_list(html)); });
    if (!rows) throw ToolError("{} has no list of submissions: the site may have changed", site());
    for (auto& row : *rows) row.ref = ref(row.ref.id);
    return *rows;
  }

  Headers cookie_header() const {
    if (session().cookie.empty()) return {};
    return {fmt::format("Cookie: {}{}", cookie_start, session().cookie)};
  }

  // Unset if there is no such page. The parser's complaint gets the page's name.
  template <class Parse>
  std::invoke_result_t<Parse, std::string_view> read_page(const std::string& path, Parse parse) {
    const Response response = http().get(path, cookie_header(), passing_fault_of);
    if (response.status == 404) return std::nullopt;
    try {
      return parse(response.body);
    } catch (const ToolError& error) {
      throw ToolError("cannot read {}{}: {}", site(), path, error.what());
    }
  }

  Response post_form(const std::string& path, const Form& form, std::string_view what) {
    Response response = http().post(path, encode_form(form), cookie_header());
    if (response.status != 200) http().reject(path, response);
    const Json reply = Json::parse(response.body).value_or(Json());
    if (reply["status"].text() == "success") return response;
    if (reply["status"].text() == "failed")
      throw Refusal("{} refused the {}: {}", site(), what,
                    explain_refusal(reply["error"].text().value_or("")));
    if (is_challenge(response.body))
      throw ToolError("{} answers the {} with a challenge that only a browser can pass", site(), what);
    if (is_server_error_page(response.body))
      throw ToolError("{} answered the {} with its page for a server error (服务器错误)", site(), what);
    throw ToolError("{} answered the {} with neither success nor refusal: the site may have changed", site(),
                    what);
  }

  std::string salt_;
};

}  // namespace

const JudgeKind judge{
    .name = "duck",
    .home = "https://duck.ac",
    .login_name = "Account",
    .browser_secret = "cookie",
    .takes_anonymous = false,
    .connect = [](const Site& site, const Pace& pace) -> std::unique_ptr<OnlineJudge> {
      return std::make_unique<JudgeDuck>(site, pace);
    },
    .link_prefix = [](std::string_view site) { return fmt::format("{}/submission/", site); },
    .read_saved = parse_saved_page,
    .rounding_ns = rounding_of_time,
    .successor_of = [](std::string_view language) { return language; },
};

std::string session_in(std::string_view cookies) {
  std::string_view value = trim(without_bom(cookies));
  if (lower(value).starts_with("cookie:")) value.remove_prefix(value.find(':') + 1);
  const auto pairs = split(value, ';');
  const auto named =
      std::ranges::find_if(pairs, [&](auto pair) { return trim(pair).starts_with(cookie_start); });
  value = named == pairs.end() ? trim(value) : trim(*named).substr(cookie_start.size());
  return is_plain_secret(value) && value != "\"\"" ? std::string(value) : "";
}

}  // namespace pond::remote::duck
