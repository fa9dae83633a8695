// One case of a problem, ready to be run many times: it gives each run fresh inputs, and checks what the run
// left. The expected answer stays in pond's process.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "judge_sim/build/build.hpp"
#include "model/problem.hpp"
#include "model/result.hpp"

namespace pond {

struct Check {
  std::string fault;  // empty if the output is right
  Verdict verdict = Verdict::accepted;
  std::optional<Accuracy> accuracy{};
  std::optional<int64_t> over_tolerance{};
  std::string output_sha256{};
  bool zeros_would_pass = false;
  double share = 0;                // of the marks, that a checker gives to an output that is not right
  std::string context{};           // lines that show the first difference in its place
  bool is_malformed = false;       // a checker calls it a presentation error
  std::optional<double> points{};  // that a checker gives, in place of the case's own
};

// Between two outputs of the same case. In text, an element is a word.
struct OutputDifference {
  int64_t differing = 0;
  int64_t elements = 0;
  double largest = 0;
};

// An argument of the function, and where it lies within its own pages.
struct ArrayPlace {
  std::string name;
  size_t start = 0;
  size_t bytes = 0;
  size_t span = 0;

  // "12 bytes past the end of 'c'", for an offset from the first page.
  std::string describe(int64_t offset) const;
};

class Checker;
class Interaction;
struct TestData;

class Fixture {
 public:
  // What a solution's process is started with.
  struct Wiring {
    std::vector<std::string> arguments{};
    int input = -1;
    int arrays = -1;
    std::vector<ArrayPlace> places{};
  };

  virtual ~Fixture() = default;
  virtual Wiring wiring() const = 0;

  // Called while the process is stopped, just before its clock starts.
  virtual void deliver_inputs() = 0;

  // An interactive case has no inputs to deliver and no output to check: its interactor does both.
  virtual bool is_interactive() const { return false; }
  virtual std::unique_ptr<Interaction> start_interactor(int from_solution, int to_solution) const;

  // These look at the last run. `text` is what it wrote to stdout.
  virtual Check check(std::string_view text) = 0;
  virtual std::string output(std::string_view text) const = 0;

  virtual void add_difference(std::string_view a, std::string_view b, OutputDifference& total) const = 0;
};

// A driver or a checker that fails is a ToolError.
std::unique_ptr<Fixture> make_function_fixture(const Builder& builder, const Problem& problem,
                                               const Case& test, uint64_t seed);
std::unique_ptr<Fixture> make_stdio_fixture(const Problem& problem, const Case& test);

// For texts from anywhere, and a checker that serves many cases. Without one, every output is right.
std::unique_ptr<Fixture> make_stdio_fixture(std::shared_ptr<const Checker> checker, const Case& test,
                                            TestData data);

inline std::unique_ptr<Fixture> make_fixture(const Builder& builder, const Problem& problem, const Case& test,
                                             uint64_t seed) {
  return problem.is_function() ? make_function_fixture(builder, problem, test, test.seed.value_or(seed))
                               : make_stdio_fixture(problem, test);
}

}  // namespace pond
