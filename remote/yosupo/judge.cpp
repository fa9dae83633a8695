// The API answers with JSON, and with plain text for an error.
//
//   GET  /auth/current_user   a bad token gives HTTP 200 and an empty object
//   POST /submit              problem, source, lang, tle_knockout (judging stops at a case that times out)
//   GET  /submissions         the board is status=AC&order=%2Btime&dedupUser=true
//   GET  /submissions/ID
//   GET  /problems/NAME       testcases_version identifies the site's tests
//
// Every request, to Firebase too, names the site's pages as its Referer, since a web key may demand that.
#include "remote/yosupo/judge.hpp"

#include <ctime>

#include "remote/yosupo/firebase.hpp"
#include "remote/yosupo/replies.hpp"
#include "support/text.hpp"

namespace pond::remote::yosupo {
namespace {

constexpr std::string_view api_url = "https://v3.api.judge.yosupo.jp";
constexpr std::string_view web_url = "https://judge.yosupo.jp";

constexpr size_t rows_per_page = 100;
// A token must outlive the requests between its check and the POST.
constexpr int64_t least_token_life_s = 300;

Headers bearer_header(const std::string& token) { return {"Authorization: Bearer " + token}; }

// Where the site's pages are, given where its API is.
std::string pages_of(std::string_view site) { return std::string(site == api_url ? web_url : site); }

// Old entries still carry these languages.
std::string_view successor_of_language(std::string_view language) {
  if (language == "cpp14") return "cpp17";
  return language == "cpp-acl" ? "cpp" : language;
}

class LibraryChecker : public OnlineJudge {
 public:
  LibraryChecker(const Site& site, const Pace& pace)
      : OnlineJudge(judge, site.url, pace, pages_of(site.url) + "/"),
        firebase_{site.sign_in, pace, pages_of(site.url) + "/"} {}

  Session log_in(const std::string& name, const std::string& password) override {
    Session session = firebase_.sign_in(name, password);
    session.account = account_of(session.token);
    if (session.account.empty())
      throw InputError(
          "{} signed in, but {} has no account for it; choose a user name on the site, and check the "
          "profile's site.web_key",
          name, site());
    return session;
  }

  Session adopt_login(std::string_view pasted) override {
    const auto words = words_of(without_bom(pasted));  // it may come with "Authorization: Bearer"
    const bool alone = words.size() == 1 || (words.size() > 1 && lower(words[words.size() - 2]) == "bearer");
    if (!alone || !is_plain_secret(words.back()))
      throw InputError(
          "that is no token; copy what follows `Bearer` in a request that the browser sends to the site");
    const std::string token(words.back());
    const std::string account = account_of(token);
    if (account.empty())
      throw InputError(
          "{} does not know that token, which lasts an hour; reload the site in the browser, and copy it "
          "again",
          site());
    return {.account = account, .token = token};
  }

  bool revive_session() override {
    const Session old = session();
    if (old.account.empty()) return false;
    const bool renewable = !old.renewal.empty();
    const bool ending = renewable && old.expires < std::time(nullptr) + least_token_life_s;
    if (!ending && account_of(old.token) == old.account) return false;
    if (renewable) set_session(firebase_.renewed(old));
    if (!renewable || account_of(session().token) != old.account)
      throw Refusal(
          "the login of {} at {} has expired, so nothing was sent; run `pond login`, or submit without an "
          "account with --anonymous",
          old.account, site());
    return true;
  }

  std::optional<std::string> submit(const std::string& problem, const std::string& language,
                                    const std::string& code) override {
    Headers headers = session().account.empty() ? Headers() : bearer_header(session().token);
    headers.emplace_back(json_content);
    const Json request =
        Json::object({{"problem", problem}, {"source", code}, {"lang", language}, {"tle_knockout", true}});
    const Response response = http().post("/submit", request.dump(-1), headers);
    if (response.is_refusal())
      throw Refusal("{} refused the submission: it says '{}' (HTTP {})", site(),
                    shortened(trim(response.body), 300), response.status);
    if (response.status == 500 && response.body.find("enqueue failed") != std::string::npos)
      throw NeverQueued("{} answered 'enqueue failed'", site());
    if (response.status != 200) http().reject("/submit", response);
    const auto id = Json::parse(response.body).value_or(Json())["id"].integer();
    return id > 0 ? std::optional(std::to_string(*id)) : std::nullopt;
  }

  Submission submission(const std::string& id) override {
    auto found = parse_number<int32_t>(id) ? read_reply("/submissions/" + id, read_submission) : std::nullopt;
    if (!found) throw Missing("{} has no submission {}; check the number", site(), id);
    found->ref = ref(id);
    return *found;
  }

  bool is_own_failure(std::string_view verdict) const override { return blames_judge(verdict); }
  bool is_waiting(std::string_view status) const override { return status == "WJ"; }

  std::vector<Submission> board(const std::string& problem) override {
    return list({{"problem", problem},
                 {"status", "AC"},
                 {"order", "+time"},
                 {"dedupUser", "true"},
                 {"limit", std::to_string(board_size)}});
  }

  std::string tests_version(const std::string& problem) override {
    const auto version = read_reply("/problems/" + url_escaped(problem), read_tests_version);
    if (!version)
      throw Missing("{} has no problem '{}'; check the name, or the profile's site.problem_ids", site(),
                    problem);
    return *version;
  }

 private:
  std::vector<Submission> list_page(const std::string& problem, const std::string& account,
                                    int page) override {
    Form query{{"problem", problem},
               {"order", "-id"},
               {"skip", std::to_string((page - 1) * rows_per_page)},
               {"limit", std::to_string(rows_per_page)}};
    if (!account.empty()) query.emplace_back("user", account);
    return list(query);
  }

  std::vector<Submission> list(const Form& query) {
    auto rows = read_reply("/submissions?" + encode_form(query), read_submission_list);
    if (!rows) throw ToolError("{} has no list of submissions; is it the address of the API?", site());
    for (auto& row : *rows) row.ref = ref(row.ref.id);
    return *rows;
  }

  // Whom the site takes the token for, or "": it answers a bad token as it does none.
  std::string account_of(const std::string& token) {
    const auto name_in = [](const Json& reply) { return reply["user"]["name"].text().value_or(""); };
    return read_reply("/auth/current_user", name_in, bearer_header(token)).value_or("");
  }

  // Unset for HTTP 404. The reader's complaint gets the request's name.
  template <class Read>
  std::optional<std::invoke_result_t<Read, Json>> read_reply(const std::string& path, Read read,
                                                             const Headers& headers = {}) {
    const Response response = http().get(path, headers, passing_fault_of);
    if (response.status == 404) return std::nullopt;
    try {
      return read(parse_reply(response.body));
    } catch (const ToolError& error) {
      throw ToolError("cannot read {}{}: {}", site(), path, error.what());
    }
  }

  Firebase firebase_;
};

}  // namespace

const JudgeKind judge{
    .name = "yosupo",
    .home = api_url,
    .login_name = "E-mail address, or the name of an account without one",
    .browser_secret = "token",
    .takes_anonymous = true,
    .connect = [](const Site& site, const Pace& pace) -> std::unique_ptr<OnlineJudge> {
      return std::make_unique<LibraryChecker>(site, pace);
    },
    .link_prefix = [](std::string_view site) { return pages_of(site) + "/submission/"; },
    .read_saved = read_saved_reply,
    .rounding_ns = [](int64_t) { return int64_t{0}; },  // it ranks by the whole milliseconds that it shows
    .successor_of = successor_of_language,
    .spikes = {.delay_ns = 9'000'000, .chance = 0.052},  // as 7ue9ueue/lc-opt found in 4,014 cases
};

}  // namespace pond::remote::yosupo
