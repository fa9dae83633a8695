// Is this output right? The problem's checker decides, by its format's protocol, or else a comparison with
// the answer. A checker or an interactor that fails, as against refusing the output, is a ToolError.
#pragma once

#include <optional>
#include <string_view>

#include "judge_sim/check/fixture.hpp"
#include "judge_sim/check/jury.hpp"
#include "support/warden.hpp"

namespace pond {

class Checker {
 public:
  // Builds the problem's checker and interactor, where it has them.
  explicit Checker(const Problem& problem);

  bool is_interactive() const { return interactor_.has_value(); }

  // `test` gives only the rules: its tolerance and its arguments. The texts may come from anywhere.
  Check check(const Case& test, const TestText& input, std::string_view output, const TestText& answer) const;

 private:
  friend class Interaction;

  std::optional<Jury> checker_;
  std::optional<Jury> interactor_;
  JuryProgram::Protocol protocol_ = JuryProgram::Protocol::testlib;
  std::vector<fs::path> working_files_;
};

// The interactor's side of one run of an interactive problem. All that it is given must outlive it.
class Interaction {
 public:
  // Starts the interactor on these descriptors.
  Interaction(const Checker& checker, const Case& test, const TestText& input, const TestText& answer,
              int from_solution, int to_solution);

  JuryProcess& process() { return process_; }

  // Waits for the interactor's end, and gives its judgement; by testlib's protocol, then the checker's too.
  Check finish();

 private:
  const Checker& checker_;
  const Case& test_;
  const TestText& input_;
  const TestText& answer_;
  TempDir folder_;
  Ward folder_ward_{folder_.path()};
  JuryProcess process_;
};

}  // namespace pond
