// What pond needs of an online judge. Each folder here has one class of it, and judges.cpp lists them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/site.hpp"
#include "model/spikes.hpp"
#include "model/submission.hpp"
#include "remote/http.hpp"
#include "remote/session.hpp"

namespace pond::remote {

// The site said no, so it has certainly not done what was asked.
struct Refusal : InputError {
  using InputError::InputError;
};

// The site has no such submission or problem.
struct Missing : InputError {
  using InputError::InputError;
};

// The site has saved the submission, but failed to hand it to a judge, and will not try again by itself.
struct NeverQueued : ToolError {
  using ToolError::ToolError;
};

class OnlineJudge;

// What can be said of a judge without a request.
struct JudgeKind {
  std::string_view name;            // in JUDGE:ID, and the name of its bundled profile
  std::string_view home;            // the URL of its own site
  std::string_view login_name;      // what its users log in with, as a prompt
  std::string_view browser_secret;  // what a browser keeps of a login: "cookie" or "token"
  bool takes_anonymous;             // a submission needs no account

  // `site.url` is canonical.
  std::unique_ptr<OnlineJudge> (*connect)(const Site& site, const Pace& pace);
  // What stands before the id in a person's link to a submission on that site.
  std::string (*link_prefix)(std::string_view site);
  // A submission as a user keeps it in a file, which may be a bare source. A damaged one is an InputError.
  Submission (*read_saved)(std::string_view bytes);
  // How far the time by which it ranks an entry can be from the one that it shows.
  int64_t (*rounding_ns)(int64_t shown_ns);
  // The language that takes the place of one that the site no longer offers. Any other stands for itself.
  std::string_view (*successor_of)(std::string_view language);
  Spikes spikes{};
};

class OnlineJudge {
 public:
  static constexpr size_t board_size = 100;

  OnlineJudge(const OnlineJudge&) = delete;
  OnlineJudge& operator=(const OnlineJudge&) = delete;
  virtual ~OnlineJudge() = default;

  const JudgeKind& kind() const { return kind_; }
  const std::string& site() const { return http_.site(); }
  const Pace& pace() const { return http_.pace(); }
  SubmissionRef ref(const std::string& id) const { return {std::string(kind_.name), id, site()}; }

  // Without an account in it, requests are anonymous.
  const Session& session() const { return session_; }
  void set_session(Session session) { session_ = std::move(session); }

  virtual Session log_in(const std::string& name, const std::string& password) = 0;
  // Takes over a browser's login, given its secret as the user pasted it.
  virtual Session adopt_login(std::string_view pasted) = 0;
  // For a site that would take a submission under a dead login: throws a Refusal unless the login is alive.
  // True if it had to be renewed, and so is to be saved again.
  virtual bool revive_session() { return false; }

  // Returns the id if the site gives one. A site would take the same code twice. After a Refusal or NotSent
  // it does not have the code; after any other failure it may.
  virtual std::optional<std::string> submit(const std::string& problem, const std::string& language,
                                            const std::string& code) = 0;

  // With its source. An unknown id is Missing.
  virtual Submission submission(const std::string& id) = 0;
  // True for a verdict that blames the judge, not the code.
  virtual bool is_own_failure(std::string_view verdict) const = 0;
  // True for the status of a submission that no judge has taken up yet.
  virtual bool is_waiting(std::string_view status) const = 0;

  // Each account's fastest accepted entry, without its source, up to board_size of them.
  virtual std::vector<Submission> board(const std::string& problem) = 0;
  // The site's name for its present tests of the problem, or "" if it has none.
  virtual std::string tests_version(const std::string& /*problem*/) { return ""; }

  // Of an account's submissions to a problem, or everyone's if `account` is empty: the newest id, or ""; and
  // the rows of all that are newer than `after`, oldest first.
  std::string newest_id(const std::string& problem, const std::string& account);
  std::vector<Submission> listed_after(const std::string& problem, const std::string& account,
                                       const std::string& after);

 protected:
  OnlineJudge(const JudgeKind& kind, const std::string& site, const Pace& pace,
              const std::string& referer = "")
      : kind_(kind), http_(site, pace, referer) {}

  Http& http() { return http_; }

 private:
  // Newest first, without sources. Pages count from 1, and one past the end is empty.
  virtual std::vector<Submission> list_page(const std::string& problem, const std::string& account,
                                            int page) = 0;

  const JudgeKind& kind_;
  Http http_;
  Session session_;
};

}  // namespace pond::remote
