#include "workflow/measure/stress/package_generators.hpp"

#include <algorithm>

#include "judge_sim/check/jury_build.hpp"
#include "judge_sim/parallel.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

// Some seeds of a sound generator give the same small input, or none that is valid.
constexpr uint64_t rounds_of_patience = 5;

}  // namespace

PackageGenerators::PackageGenerators(const Problem& problem, const std::vector<Case>& cases,
                                     std::optional<Jury> validator)
    : validator_(std::move(validator)) {
  const bool argument_is_seed = !problem.tests_version.empty();
  std::vector<JuryProgram> programs;
  for (const Case& test : cases) {
    if (!test.recipe) continue;
    const size_t generator = std::ranges::find(programs, test.recipe->generator) - programs.begin();
    if (generator == programs.size()) programs.push_back(test.recipe->generator);
    const auto arguments = argument_is_seed ? std::vector<std::string>() : test.recipe->arguments;
    auto call = std::ranges::find_if(calls_, [&](const Call& known) {
      return known.generator == generator && known.arguments == arguments;
    });
    if (call == calls_.end()) call = calls_.insert(call, Call{generator, arguments});
    ++call->first_seed;
  }
  generators_.resize(programs.size());
  in_parallel(programs.size(), [&](size_t i) { generators_[i] = build_jury(programs[i], "generator"); });

  for (uint64_t round = 1; round <= rounds_of_patience; ++round)
    for (const Call& call : calls_)
      if (const auto input = valid_input(call, round); input && input != valid_input(call, round - 1)) return;
  throw InputError(
      "the generators of {} print no new valid input for a new seed; name one that does with --generator",
      problem.id);
}

bool PackageGenerators::is_valid(const TestText& input) const {
  if (!validator_) return true;
  const JuryRun run = validator_->run({.input = input.open().get()});
  if (!run.ok()) validator_->throw_if_broken(run, input.bytes());
  return run.ok();
}

std::optional<std::string> PackageGenerators::valid_input(const Call& call, uint64_t round) const {
  const Jury& generator = *generators_[call.generator];
  JuryCall seeded{.arguments = {call.arguments.begin(), call.arguments.end()}};
  seeded.arguments.emplace_back(std::to_string(call.first_seed + round));
  const JuryRun made = generator.run(seeded);
  if (made.ok() && !trim(made.out.bytes()).empty() && is_valid(made.out))
    return std::string(made.out.bytes());
  log::debug("{} gives no valid input for the seed {}", generator.name(), call.first_seed + round);
  return std::nullopt;
}

std::string PackageGenerators::make(uint64_t seed) const {
  const uint64_t count = calls_.size();
  for (uint64_t turn = seed; turn < seed + rounds_of_patience * count; ++turn)
    if (auto input = valid_input(calls_[turn % count], turn / count)) return std::move(*input);
  throw InputError("the problem's generators print no valid input for seed {}; name another with --generator",
                   seed);
}

}  // namespace pond
