// One way to make a source faster. Each is a file in steps/.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "workflow/measure/boost/draft.hpp"
#include "workflow/measure/boost/habits.hpp"

namespace pond::boosting {

// All that a step may know of the source to be boosted.
struct Original {
  const Workspace& workspace;
  const Source& source;
  const Habits& habits;
  int64_t peak_bytes = 0;      // over its cases
  std::vector<Case> training;  // cases on which no step is timed, or not with this seed
  uint64_t training_seed = 0;

  bool is_c() const { return source.profile.languages.at(source.language).is_c; }
  // Otherwise a driver or a grader, whose habits are unknown, runs in the same process.
  bool is_whole_program() const {
    return !source.problem->is_function() && !source.profile.languages.at(source.language).uses_grader;
  }
  bool can_train() const {
    return !training.empty() && !source.problem->interactor &&
           !source.profile.languages.at(source.language).uses_grader;
  }
};

struct Declined {
  std::string reason;
};

using Proposal = std::variant<Draft, Declined>;

// How much a step tends to gain. A short budget goes to the steps that promise most.
enum class Promise { little, some, much };

struct Step {
  const char* name;
  const char* by_hand;  // what a user would do for the same gain
  int compilations;     // of the source, that proposing and building take

  // The draft with the step applied. It declines unless the result does what the original does.
  Proposal (*propose)(const Original& original, Draft draft);

  Promise promise = Promise::little;
};

extern const Step io_step, memory_step, start_step, exit_step, o3_step, unroll_step, isa_step, gcc_step,
    clang_step, clang_pgo_step;

// In the order of the race. The prelude of io comes before any other. The compilers take what the preludes
// made, and the pragmas are for a source that none of those improves.
inline std::vector<Step> all_steps() {
  return {io_step,        memory_step, start_step, exit_step,   clang_step,
          clang_pgo_step, gcc_step,    o3_step,    unroll_step, isa_step};
}

}  // namespace pond::boosting
