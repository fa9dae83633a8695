// A case of a function problem. Inputs are made anew from the seed and never cached. The reference is cached:
// whole when it is approximate, and as a digest when it is exact, since exact outputs can be 400 MB.
#include <fcntl.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "judge_sim/check/array_check.hpp"
#include "judge_sim/check/jury_build.hpp"
#include "judge_sim/check/program_files.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/log.hpp"

namespace pond {
namespace {

constexpr char canary = '\xA5';  // fills the rest of an array's first and last page

// The driver is a stranger's code like any checker. Its arrays are files in memory, of up to 16 GB.
Jury confined_oracle(const Compiled& oracle, const Problem& problem) {
  constexpr Limits limits{600'000'000'000, int64_t{16} << 30, int64_t{16} << 30};
  JuryCommand command{.arguments = {oracle.file()}, .readable = {oracle.file()}, .stack_bytes = 0};
  for (const char* variable : {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"})
    if (const char* const value = std::getenv(variable))
      command.environment.push_back(fmt::format("{}={}", variable, value));
  return {with_reach(std::move(command), reach_of(driver_of(problem))), display_path(problem.driver), limits};
}

class FunctionFixture : public Fixture {
 public:
  FunctionFixture(const Builder& builder, const Problem& problem, const Case& test, uint64_t seed)
      : driver_(display_path(problem.driver)),
        oracle_(builder.oracle(problem)),
        jury_(confined_oracle(oracle_, problem)),
        seed_(std::to_string(seed)) {
    for (const auto& [name, value] : test.params) parameters_.push_back(fmt::format("{}={}", name, value));
    arrays_ = parse_arrays(run_oracle("inputs", -1));
    set_tolerances(test);
    inputs_ = Mapping(inputs_file_, Mapping::Access::read);
    working_file_ = Fd::in_memory("arrays", inputs_.size());
    working_ = Mapping(working_file_, Mapping::Access::write);
    load_reference(digest_of_files(files_of(driver_of(problem)).loaded));
  }

  Wiring wiring() const override {
    Wiring wiring{.arguments = parameters_, .arrays = working_file_.get()};
    for (const Array& array : arrays_) wiring.places.push_back(array.place);
    return wiring;
  }

  void deliver_inputs() override {
    for (const Array& array : arrays_) {
      const auto& [name, start, bytes, span] = array.place;
      char* const pages = working_.data() + array.file_offset;
      std::memset(pages, canary, start);
      std::memset(pages + start + bytes, canary, span - start - bytes);
      if (array.is_given()) {
        std::ranges::copy(array.in(inputs_.bytes()), pages + start);
      } else {
        std::memset(pages + start, 0, bytes);
      }
    }
  }

  Check check(std::string_view) override {
    if (auto overrun = find_overrun()) return {*overrun, Verdict::runtime_error};
    const std::string digest = sha256_of_joined(outputs());
    if (digest != last_check_.output_sha256) last_check_ = check_outputs(digest);
    return last_check_;
  }

  std::string output(std::string_view) const override {
    std::string joined;
    for (const auto part : outputs()) joined += part;
    return joined;
  }

  void add_difference(std::string_view a, std::string_view b, OutputDifference& total) const override {
    for (size_t at = 0; const Array& array : arrays_) {
      if (!array.is_checked()) continue;
      add_array_difference(array, a.substr(at, array.place.bytes), b.substr(at, array.place.bytes), total);
      at += array.place.bytes;
    }
  }

 private:
  std::string run_oracle(const char* step, int expected_fd) const {
    JuryCall call{.arguments = {std::string(step), seed_},
                  .more_descriptors = {inputs_file_.get(), expected_fd}};
    call.arguments.insert(call.arguments.end(), parameters_.begin(), parameters_.end());
    const JuryRun run = jury_.run(call);
    if (!run.ok()) throw ToolError("{} failed while making the {}: {}", driver_, step, run.failure());
    return std::string(run.out.bytes());
  }

  void set_tolerances(const Case& test) {
    if (std::ranges::none_of(arrays_, &Array::is_checked))
      throw ToolError("{} declares no output, so there is nothing to check", driver_);
    if (test.tolerance && is_exact())
      throw InputError("a tolerance has no use here: {} declares no pond::Approximate array", driver_);
    for (Array& array : arrays_) {
      array.tolerance = test.tolerance.value_or(array.tolerance);
      if (array.is_approximate() && !(array.tolerance >= 0))
        throw InputError("case {} needs a tolerance for '{}'; add one to problem.toml", test.name,
                         array.place.name);
    }
  }

  bool is_exact() const { return std::ranges::none_of(arrays_, &Array::is_approximate); }

  Mapping compute_reference(const Fd& file) const {
    log::progress("computing the reference");
    run_oracle("reference", file.get());
    size_t bytes = 0;
    for (const Array& array : arrays_) bytes += array.is_checked() ? array.expected_bytes() : 0;
    if (file.size() != bytes) throw ToolError("{} ended before its reference was whole", driver_);
    return {file, Mapping::Access::read};
  }

  void load_reference(const std::string& drivers_data) {
    const auto key =
        fingerprint({"reference", oracle_.entry->key() + drivers_data, seed_, fingerprint(parameters_)});
    const CacheEntry entry = *cached(key, [&](const fs::path& folder) {
      if (is_exact()) {
        write_file(folder / "digest", sha256(compute_reference(Fd::in_memory("reference")).bytes()));
      } else {
        compute_reference(Fd::open(folder / "values", O_RDWR | O_CREAT));
      }
      return true;
    });
    if (is_exact()) {
      expected_digest_ = read_file(entry / "digest");
    } else {
      expected_ = Mapping(Fd::open(entry / "values", O_RDONLY), Mapping::Access::read);
    }
  }

  std::vector<std::string_view> outputs() const {
    std::vector<std::string_view> parts;
    for (const Array& array : arrays_)
      if (array.is_checked()) parts.push_back(array.in(working_.bytes()));
    return parts;
  }

  std::optional<std::string> find_overrun() const {
    for (const Array& array : arrays_) {
      const auto pages = working_.bytes().substr(array.file_offset, array.place.span);
      size_t changed = pages.substr(0, array.place.start).find_last_not_of(canary);
      if (changed == std::string_view::npos)
        changed = pages.find_first_not_of(canary, array.place.start + array.place.bytes);
      if (changed != std::string_view::npos) return "overrun: it wrote " + array.place.describe(changed);
    }
    return std::nullopt;
  }

  Check check_outputs(const std::string& digest) {
    Check check{.over_tolerance = 0, .output_sha256 = digest};
    if (digest == expected_digest_) return check;
    if (expected_.size() == 0)
      expected_ = compute_reference(Fd::in_memory("reference"));  // to say what differs
    for (size_t at = 0; const Array& array : arrays_) {
      if (!array.is_checked()) continue;
      check_array(array, array.in(working_.bytes()), expected_.bytes().substr(at, array.expected_bytes()),
                  check);
      at += array.expected_bytes();
    }
    return check;
  }

  std::string driver_;
  Compiled oracle_;
  Jury jury_;  // runs the oracle
  std::string seed_;
  std::vector<std::string> parameters_;
  std::vector<Array> arrays_;
  Fd inputs_file_ = Fd::in_memory("inputs");  // no solution ever sees this one
  Mapping inputs_;
  Fd working_file_;
  Mapping working_;
  Mapping expected_;
  std::string expected_digest_;
  Check last_check_;
};

}  // namespace

std::unique_ptr<Fixture> make_function_fixture(const Builder& builder, const Problem& problem,
                                               const Case& test, uint64_t seed) {
  return std::make_unique<FunctionFixture>(builder, problem, test, seed);
}

}  // namespace pond
