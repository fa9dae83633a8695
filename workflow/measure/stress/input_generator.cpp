#include "workflow/measure/stress/input_generator.hpp"

#include <algorithm>
#include <cstring>

#include "judge_sim/check/jury_build.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

bool includes_generator_header(const fs::path& source) {
  const std::string text = read_file(source);
  return std::ranges::any_of(lines_of(without_bom(text)), [](std::string_view line) {
    return trim(line).starts_with('#') && line.find("pond/generator.hpp") != std::string_view::npos;
  });
}

// Nothing if the choices are not there.
std::optional<Example> split_off_choices(std::string_view printed) {
  uint64_t count = 0;
  if (printed.size() < sizeof count) return std::nullopt;
  std::memcpy(&count, &printed[printed.size() - sizeof count], sizeof count);
  printed.remove_suffix(sizeof count);
  if (count > printed.size() / sizeof(Choice)) return std::nullopt;

  const size_t input_size = printed.size() - count * sizeof(Choice);
  Example example{std::string(printed.substr(0, input_size)), std::vector<Choice>(count)};
  std::ranges::copy(printed.substr(input_size), reinterpret_cast<char*>(example.choices.data()));
  return example;
}

}  // namespace

InputGenerator::InputGenerator(const JuryProgram& program)
    : jury_(build_jury(program, "generator")),
      tells_choices_(std::ranges::any_of(compiled_sources(program.path), includes_generator_header)) {}

void InputGenerator::check_use_of_seed(uint64_t first_seed) const {
  constexpr uint64_t seeds_to_try = 20;
  const std::string first = make(first_seed).input;
  if (make(first_seed).input != first) {
    log::warning("{} ignores its seed: it printed two different inputs for seed {}", name(), first_seed);
    return;
  }
  for (uint64_t later = 1; later < seeds_to_try; ++later)
    if (make(first_seed + later).input != first) return;
  throw InputError("{} ignores its seed, which is its first argument: it printed one input for {} seeds",
                   name(), seeds_to_try);
}

Example InputGenerator::make(uint64_t seed) const {
  JuryCall call{.arguments = {std::to_string(seed)}};
  if (tells_choices_) call.arguments.emplace_back(varied_flag);
  const JuryRun run = jury_.run(call);
  if (!run.ok()) throw InputError("{} failed on seed {}: {}", name(), seed, run.failure());
  auto example = tells_choices_ ? split_off_choices(run.out.bytes()) : Example{std::string(run.out.bytes())};
  if (!example) throw InputError("{} did not return from generate() on seed {}", name(), seed);
  if (trim(example->input).empty()) throw InputError("{} printed nothing on seed {}", name(), seed);
  return std::move(*example);
}

std::optional<Example> InputGenerator::replay(uint64_t seed, const std::vector<int64_t>& draws) const {
  const TestText bytes({reinterpret_cast<const char*>(draws.data()), draws.size() * sizeof(int64_t)});
  const Fd input = bytes.open();
  const JuryRun run = jury_.run({.arguments = {std::to_string(seed), replay_flag}, .input = input.get()});
  const auto example = run.ok() ? split_off_choices(run.out.bytes()) : std::nullopt;
  return example && !trim(example->input).empty() ? example : std::nullopt;
}

}  // namespace pond
