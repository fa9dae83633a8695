#include "workflow/measure/stress/search.hpp"

#include <atomic>
#include <exception>
#include <mutex>

#include "judge_sim/parallel.hpp"
#include "judge_sim/run/machine.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

// A generator that tells its choices needs other seeds only for a better place to start from.
constexpr uint64_t seeds_before_replay = 100;
constexpr uint64_t seeds_without_replay = 2000;

// Calls `visit` with 0, 1, 2... on all cores, until one call returns false.
void count_on_all_cores(const std::function<bool(uint64_t)>& visit) {
  std::atomic<uint64_t> next = 0;
  std::atomic<bool> stopped = false;
  in_parallel(usable_cores(), [&](size_t) {
    try {
      while (!stopped) {
        throw_if_interrupted();
        if (!visit(next++)) stopped = true;
      }
    } catch (...) {
      stopped = true;
      throw;
    }
  });
}

class Reducer : public Replayer {
 public:
  Reducer(const StressTarget& target, Counterexample& best, int64_t budget_ns)
      : target_(target), best_(best), verdict_(best.finding.result.verdict), budget_ns_(budget_ns) {}

  // Runs the solution only on the inputs that are smaller than the best so far.
  void try_later_seeds(uint64_t count) {
    const uint64_t first_seed = best_.finding.result.seed + 1;
    count_on_all_cores([&](uint64_t index) {
      try {
        const Example example = target_.make(first_seed + index);
        if (example.input.size() < best_size()) consider(first_seed + index, example);
      } catch (const Error& error) {
        log::debug("{}", error.what());
      }
      return index < count && watch_.elapsed_ns() < budget_ns_ / 3;
    });
  }

  std::optional<Example> replay(const std::vector<int64_t>& draws) override {
    throw_if_interrupted();
    return target_.replay(best_.finding.result.seed, draws);
  }

  // An input that the validator refuses, or on which the reference or the checker fails, shows nothing.
  bool still_fails(const Example& example) override {
    try {
      return consider(best_.finding.result.seed, example);
    } catch (const Error&) {
      return false;
    }
  }

  bool is_out_of_time() const override { return watch_.elapsed_ns() > budget_ns_; }

 private:
  size_t best_size() {
    const std::scoped_lock lock(mutex_);
    return best_.example.input.size();
  }

  bool consider(uint64_t seed, const Example& example) {
    auto finding = target_.test(seed, example);
    const std::scoped_lock lock(mutex_);
    if (!finding || finding->result.verdict != verdict_ || example.input.size() > best_.example.input.size())
      return false;
    finding->result.seed = seed;
    best_ = {example, std::move(*finding)};
    log::progress("shrinking: " + counted(example.input.size(), "byte"));
    return true;
  }

  const StressTarget& target_;
  Counterexample& best_;
  Verdict verdict_;
  int64_t budget_ns_;
  Stopwatch watch_;
  std::mutex mutex_;
};

}  // namespace

std::optional<Finding> find_fault(const Program& program, Fixture& fixture, const Limits& limits) {
  CaseRun case_run(program, fixture, limits);
  if (case_run.check()) return std::nullopt;
  return Finding{.result = case_run.result(),
                 .output = std::string(case_run.stdout_text()),
                 .warnings = case_run.warnings()};
}

SeedSearch search_seeds(const StressTarget& target, uint64_t first_seed, int64_t most_runs,
                        int64_t budget_ns) {
  const Stopwatch watch;
  SeedSearch search;
  std::mutex mutex;
  // Seeds are handed out in order, and each is finished, so all below the one that ends the search have run.
  uint64_t ending_index = UINT64_MAX;
  std::exception_ptr fault_of_jury;
  const auto visit = [&](uint64_t index) {
    if (index >= static_cast<uint64_t>(most_runs)) return false;
    Example example;
    std::optional<Finding> finding;
    std::exception_ptr fault;
    try {
      example = target.make(first_seed + index);
      finding = target.test(first_seed + index, example);
    } catch (const InputError&) {
      fault = std::current_exception();
    }
    const std::scoped_lock lock(mutex);
    log::progress(counted(++search.runs, "run"));
    if (!finding && !fault) return watch.elapsed_ns() < budget_ns;
    if (index > ending_index) return false;
    ending_index = index;
    fault_of_jury = fault;
    if (finding) search.found = {std::move(example), std::move(*finding)};
    return false;
  };
  try {
    count_on_all_cores(visit);
  } catch (const Interrupted&) {
    search.interrupted = true;
  }
  if (fault_of_jury) std::rethrow_exception(fault_of_jury);
  if (search.found) {
    search.runs = static_cast<int64_t>(ending_index) + 1;
    search.found->finding.result.seed = first_seed + ending_index;
  }
  return search;
}

void make_smaller(const StressTarget& target, Counterexample& found, int64_t budget_ns) {
  Reducer reducer(target, found, budget_ns);
  const bool can_replay = !found.example.choices.empty();
  reducer.try_later_seeds(can_replay ? seeds_before_replay : seeds_without_replay);
  if (can_replay) shrink(found.example, reducer);
}

}  // namespace pond
