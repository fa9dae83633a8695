// Running the programs that come with a problem. They are a stranger's code, and may be scripts that start
// other programs. So they may compute, fork and execute as they like, within their limits, but they open no
// socket, signal no other process, read only the system's files and their problem's reach, and write only in
// a scratch folder that lasts for one run.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "judge_sim/build/cache.hpp"
#include "judge_sim/check/program_language.hpp"
#include "judge_sim/check/test_text.hpp"
#include "model/problem.hpp"
#include "support/process.hpp"
#include "support/stopwatch.hpp"

namespace pond {

// A script exits with this, or with the next two as a shell does, when it could not be run to its end.
constexpr int died_in_interpreter = 125;

struct JuryCommand {
  std::vector<std::string> arguments;  // the last is the executable or the script
  std::vector<fs::path> readable{};    // what it needs besides the system's programs and libraries
  std::optional<CacheEntry> entry{};   // that holds what was built
  std::vector<fs::path> listable{};    // folders of which only some entries are readable
  std::vector<std::string> environment{};
  int64_t stack_bytes = int64_t{1} << 30;  // 0: as much as pond has

  // These are for a script.
  const ProgramLanguage* language = nullptr;
  std::optional<CacheEntry> python_hook{};  // a folder for PYTHONPATH
};

struct JuryCall {
  std::vector<std::variant<std::string, const TestText*>> arguments{};  // a text stands for a path to it
  int input = -1;                                                       // a descriptor; -1: nothing to read
  int output = -1;                      // a descriptor; -1: it is kept in JuryRun::out
  fs::path folder{};                    // a temporary one, where it starts and may write; empty: a new one
  std::vector<int> more_descriptors{};  // from 3 on
};

struct JuryRun {
  ExitStatus status;
  // Why its exit code means nothing, as a phrase: it passed a limit, died in its interpreter or lost a file.
  std::string trouble;
  TestText out;
  TestText whole_err;
  std::string err{};  // the start and the end of that
  // Words in `err` that are the system's or the interpreter's, and say that something could not be done.
  std::string_view complaint{};

  bool ok() const { return status.ok() && trouble.empty(); }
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

  // For a run that seems to refuse `judged`: throws a ToolError if the program has broken down instead. A
  // complaint that `judged` itself holds may be a quotation, and does not count.
  void throw_if_broken(const JuryRun& run, std::string_view judged = {}) const;

 private:
  friend class JuryProcess;

  std::string name_;
  JuryCommand command_;
  Limits limits_;
};

// One run, for a caller that has other things to do while it lasts. The Jury must outlive it.
class JuryProcess {
 public:
  JuryProcess(const Jury& jury, const JuryCall& call);

  pid_t pid() const { return child_->pid(); }
  int end_signal() const { return end_signal_.get(); }  // for poll: readable once the process has ended
  const fs::path& folder() const { return folder_; }

  // How long it may take on the wall clock: three times its time limit.
  int64_t patience_ns() const;

  // Kills it if all its processes together hold too much memory or scratch space. Call it often; it looks
  // only now and then.
  void hold_to_limits();

  // Waits for its end, or stops it when the patience is used up.
  JuryRun wait();

 private:
  void check_scratch(int64_t deleted_bytes);
  std::string trouble_of(const ExitStatus& status, int64_t waited_ns) const;

  const Jury& jury_;
  std::optional<TempDir> scratch_;
  fs::path folder_;
  Ward folder_ward_{folder_};
  std::vector<fs::path> needed_files_;
  Fd out_ = Fd::in_memory("stdout");
  Fd err_ = Fd::in_memory("stderr");
  std::optional<Child> child_;
  Fd end_signal_;
  Stopwatch since_look_;
  std::string excess_;  // the limit on memory or scratch space that it has passed
};

}  // namespace pond
