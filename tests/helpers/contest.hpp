// A workspace with a judge on loopback, and a user who is logged in there.
#pragma once

#include "tests/helpers/judging.hpp"
#include "tests/helpers/loopback_judge.hpp"

namespace pond::test {

struct Contest : Arena {
  using Words = std::vector<std::string>;
  using Answer = LoopbackJudge::Answer;

  explicit Contest(std::string timeout = "10s") : timeout_(std::move(timeout)) {
    write("solution.cpp", twice(""));
    REQUIRE(log_in().code == 0);
  }

  // The command, aimed at the judge on loopback.
  Words aimed(Words command) const {
    command.insert(command.end(), {"--site", judge.url(), "--pause", "1ms", "--timeout", timeout_});
    return command;
  }

  Reply online(const Words& command, const std::string& input = "") const {
    return pond(aimed(command), input);
  }
  Reply log_in() const { return online({"login", "me"}, std::string(LoopbackJudge::password) + "\r\n"); }

  Words submit_command(Words options = {}) const {
    options.insert(options.begin(), {"submit", "solution.cpp", "-p", "twice", "--force", "--yes", "--json"});
    return aimed(options);
  }
  Reply submit(const Words& options = {}) const { return pond(submit_command(options)); }

  // From now on, every request gets this answer.
  void always_answer(const Answer& answer) {
    judge.state().hook = [answer](const auto&, const auto&) { return answer; };
  }

  LoopbackJudge judge;

 private:
  std::string timeout_;
};

}  // namespace pond::test
