// Running the programs that come with a problem. They are a stranger's code, and may be scripts that start
// other programs. So they may compute, fork and execute as they like, within their limits, but they open no
// socket, signal no other process, read only the system's files and their own, and write only in a scratch
// folder that lasts for one run.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "judge_sim/build/cache.hpp"
#include "judge_sim/check/test_text.hpp"
#include "model/problem.hpp"
#include "support/process.hpp"

namespace pond {

struct JuryCommand {
  std::vector<std::string> arguments;
  std::vector<fs::path> readable{};   // what it needs besides the system's programs and libraries
  std::optional<CacheEntry> entry{};  // that holds what was built
};

struct JuryCall {
  std::vector<std::variant<std::string, const TestText*>> arguments{};  // a text stands for a path to it
  int input = -1;                                                       // a descriptor; -1: nothing to read
  int output = -1;    // a descriptor; -1: it is kept in JuryRun::out
  fs::path folder{};  // where it starts and may write; empty: a new scratch folder
};

struct JuryRun {
  ExitStatus status;
  std::string exceeded;  // the limit that stopped it, as a phrase; or empty
  TestText out;
  std::string err;  // the end of it

  bool ok() const { return status.ok() && exceeded.empty(); }
  std::string failure() const;  // why it is not ok, with what it wrote to stderr
};

// A program that is built and ready. It may be run from several threads at once.
class Jury {
 public:
  Jury(JuryCommand command, std::string name, const Limits& limits);

  const std::string& name() const { return name_; }  // "the checker check.cpp"

  // Of the executable or the script: it changes when what the program does may have changed.
  std::string digest() const;

  JuryRun run(const JuryCall& call) const;

 private:
  friend class JuryProcess;

  std::string name_;
  JuryCommand command_;
  Limits limits_;
};

// One run, for a caller that has other things to do while it lasts.
class JuryProcess {
 public:
  JuryProcess(const Jury& jury, const JuryCall& call);

  pid_t pid() const { return child_->pid(); }
  int end_signal() const { return end_signal_.get(); }  // for poll: readable once the process has ended
  const fs::path& folder() const { return folder_; }

  // How long it may take on the wall clock: three times its time limit.
  int64_t patience_ns() const;

  // Waits for its end, or stops it when the patience is used up.
  JuryRun wait();

 private:
  Limits limits_;
  std::optional<TempDir> scratch_;
  fs::path folder_;
  Fd out_ = Fd::in_memory("stdout");
  Fd err_ = Fd::in_memory("stderr");
  std::optional<Child> child_;
  Fd end_signal_;
};

}  // namespace pond
