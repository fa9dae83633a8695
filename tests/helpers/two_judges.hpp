// A workspace with both judges on loopback, for calling the online workflows without the binary.
#pragma once

#include <fmt/format.h>

#include <cstdlib>

#include "support/text.hpp"
#include "tests/helpers/judging.hpp"
#include "tests/helpers/loopback_checker.hpp"
#include "tests/helpers/loopback_judge.hpp"
#include "workflow/history/import.hpp"
#include "workflow/online/login.hpp"
#include "workflow/online/pull.hpp"
#include "workflow/online/standing.hpp"
#include "workflow/online/submit.hpp"

namespace pond::test {

// The workspace's own copies of the bundled profiles name the loopback servers, and nothing else.
struct TwoJudges : Arena {
  TwoJudges() {
    if (const char* folder = std::getenv("XDG_CONFIG_HOME")) outer_config_ = folder;
    set_variable("XDG_CONFIG_HOME", *this / "config");
    setenv("XDG_CONFIG_HOME", (*this / "config").c_str(), 1);
    fs::create_directories(*this / ".pond");
    fs::rename(*this / "ok", *this / "solutions/ok");
    write("solution.cpp", "int main() {}\n");
    copy_profile("duck", duck.url());
    copy_profile("yosupo", checker.url());
  }
  ~TwoJudges() {
    if (outer_config_)
      setenv("XDG_CONFIG_HOME", outer_config_->c_str(), 1);
    else
      unsetenv("XDG_CONFIG_HOME");
  }

  static Ask answering(const std::string& answer) {
    return [answer](std::string_view) { return answer; };
  }

  Workspace workspace() const { return Workspace(path()); }

  LoggedIn log_in_to_checker(const std::string& password = LoopbackChecker::password) const {
    return log_in(workspace(), {.name = LoopbackChecker::email,
                                .profile = "yosupo",
                                .site = quick,
                                .ask_secret = answering(password)});
  }

  Pulled pull(PullRequest request) const {
    request.site.pause_ns = quick.pause_ns;
    return pond::pull(workspace(), request);
  }

  // Of solution.cpp, to the problem "ok" on Library Checker.
  Submitted submit(SubmitRequest request = {}) const {
    request.spec = *this / "solution.cpp";
    request.source.problem = "ok";
    if (request.source.profile.empty()) request.source.profile = "yosupo";
    request.site = quick;
    request.force = true;
    return pond::submit(workspace(), request);
  }

  Imported import(const std::string& bytes, ImportRequest request = {}) const {
    request.file = write("page.txt", bytes);
    if (request.problem.empty()) request.problem = "ok";
    return import_file(workspace(), request);
  }

  Standing standing(const std::string& problem, const std::string& account,
                    const std::string& profile = "") const {
    return standing_on(workspace(), {.problem = problem, .account = account, .source = {.profile = profile}});
  }

  LoopbackJudge duck;
  LoopbackChecker checker;
  SiteOptions quick{.timeout_ns = 1'500'000'000, .pause_ns = 1'000'000};

 private:
  void copy_profile(const std::string& name, const std::string& url) const {
    const std::string bundled = read_file(workspace().installed("profiles") / (name + ".toml"));
    std::string text;
    for (const auto line : lines_of(bundled)) {
      const std::string_view key = line.substr(0, line.find(" = "));
      if (key.ends_with("url"))
        text += fmt::format("{} = \"{}\"\n", key, url);
      else if (key == "web_key")
        text += fmt::format("{} = \"{}\"\n", key, LoopbackChecker::web_key);
      else
        text.append(line) += '\n';
    }
    write("profiles/" + name + ".toml", text);
  }

  std::optional<std::string> outer_config_;
};

// The message of the `Kind` that `action` throws, or "no error".
template <class Kind>
std::string message_of(const auto& action) {
  try {
    action();
  } catch (const Kind& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace pond::test
