// What gives `pond stress` the right answer to an input: the program that --against names, or the problem's
// reference.
#pragma once

#include <optional>
#include <string>

#include "judge_sim/check/jury.hpp"
#include "workflow/measure/stress/target.hpp"

namespace pond {

class AnswerKey {
 public:
  struct Answer {
    TestText text;
    std::string failure{};  // why there is none, or empty
  };

  // Without either program it is an InputError, unless the problem is interactive: then every answer is
  // empty.
  AnswerKey(const Workspace& workspace, const Source& source, const StressRequest& request);

  const std::string& name() const { return name_; }  // "the reference slow.cpp"

  Answer answer_to(std::string_view input) const;

 private:
  Problem problem_;
  std::string name_;
  std::optional<Jury> jury_;         // run as a problem's own programs are
  std::optional<Program> solution_;  // a SRC, run as the judge would run it
};

}  // namespace pond
