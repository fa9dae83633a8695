#include "inspect/hot_loops.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <span>
#include <utility>

#include "inspect/loops.hpp"
#include "judge_sim/build/x86.hpp"
#include "support/error.hpp"

namespace pond {
namespace {

using Instructions = std::span<const Instruction>;

void describe_instructions(HotLoop& loop, bool has_frame_pointer) {
  for (const auto& entry : loop.body) {
    const auto operation = x86::decode(entry.instruction).value_or(x86::Operation());
    const auto stack_slot = std::ranges::find_if(operation.operands, [&](const x86::Operand& operand) {
      return operand.kind == x86::Operand::Kind::in_memory &&
             (operand.is_at(x86::rsp) || (has_frame_pointer && operand.is_at(x86::rbp)));
    });
    if (stack_slot != operation.operands.end()) ++(stack_slot->is_written ? loop.spills : loop.reloads);
    loop.vector_bytes = std::max(loop.vector_bytes, operation.packed_bytes());
  }
}

void add_loops_of(Instructions function, std::span<const int64_t> samples, std::vector<HotLoop>& found) {
  const bool has_frame_pointer = std::ranges::any_of(function, [](const Instruction& instruction) {
    return x86::plain_text(instruction) == "mov %rsp,%rbp";
  });
  auto loops = loops_in(function);
  auto& whole = loops.emplace_back(function.size());
  std::iota(whole.begin(), whole.end(), 0);
  std::vector<bool> taken(function.size());
  for (const auto& range : loops) {
    HotLoop loop;
    for (const size_t at : range) {
      if (taken[at]) continue;
      taken[at] = true;
      loop.body.push_back({function[at], samples[at]});
      loop.samples += samples[at];
    }
    if (loop.samples == 0) continue;
    if (loop.body.size() < range.size()) loop.kind = HotLoop::Kind::outer;
    if (&range == &loops.back()) loop.kind = HotLoop::Kind::straight;
    describe_instructions(loop, has_frame_pointer);
    found.push_back(std::move(loop));
  }
}

void add_places(HotLoop& loop, const CodeMap& code) {
  for (SampledInstruction& entry : loop.body) {
    const auto [written, users] = code.place_of(entry.instruction);
    entry.line = written;
    entry.users_line = users;
    if (written) entry.source = code.text_of(*written);
  }
}

void add_time_and_caller(HotLoop& loop, const std::multimap<uint64_t, const Charge*>& charges_by_address) {
  std::map<std::pair<std::string, int>, int> votes;
  int most_votes = 0;
  for (const SampledInstruction& entry : loop.body)
    for (auto [at, end] = charges_by_address.equal_range(entry.instruction.address); at != end; ++at) {
      const Charge& charge = *at->second;
      loop.time_ns += charge.time_ns;
      if (!charge.line || ++votes[{charge.line->file, charge.line->line}] <= most_votes) continue;
      ++most_votes;
      loop.called_at = charge.line;
    }
}

std::optional<SourceLine> title_line(const HotLoop& loop,
                                     std::optional<SourceLine> SampledInstruction::* line) {
  if (loop.kind != HotLoop::Kind::straight && loop.body.back().*line) return loop.body.back().*line;
  const auto placed =
      std::ranges::find_if(loop.body, [&](const auto& entry) { return (entry.*line).has_value(); });
  return placed == loop.body.end() ? std::nullopt : (*placed).*line;
}

}  // namespace

std::optional<SourceLine> HotLoop::line() const {
  const auto users = title_line(*this, &SampledInstruction::users_line);
  return users ? users : called_at;
}

std::optional<SourceLine> HotLoop::written_at() const { return title_line(*this, &SampledInstruction::line); }

std::vector<HotLoop> find_hot_loops(const CodeMap& code, const std::vector<Charge>& charges) {
  const std::vector<Instruction>& all = code.instructions();
  std::vector<int64_t> samples(all.size());
  std::multimap<uint64_t, const Charge*> by_address;
  for (const Charge& charge : charges) {
    if (charge.phase != Phase::own_code || !charge.instruction) continue;
    ++samples[charge.instruction - all.data()];
    by_address.emplace(charge.instruction->address, &charge);
  }
  std::vector<HotLoop> loops;
  for (size_t start = 0, end = 0; start < all.size(); start = end) {
    bool sampled = false;
    for (; end < all.size() && all[end].function == all[start].function; ++end)
      sampled = sampled || samples[end] > 0;
    if (sampled)
      add_loops_of(Instructions(all).subspan(start, end - start), std::span(samples).subspan(start), loops);
  }
  for (HotLoop& loop : loops) {
    add_places(loop, code);
    add_time_and_caller(loop, by_address);
  }
  std::ranges::stable_sort(loops, std::greater(), &HotLoop::samples);
  return loops;
}

// Without its inner loops, no instruction runs more often than the loop's head.
void add_counts(HotLoop& loop, const Counts& counts, double cycle_ns) {
  LoopCounts sum;
  for (SampledInstruction& entry : loop.body) {
    const auto found = counts.by_address.find(entry.instruction.address);
    if (found == counts.by_address.end()) continue;
    entry.events = found->second;
    sum.events += entry.events;
    const bool repeats = entry.instruction.text.starts_with("rep");  // valgrind counts each element
    if (!repeats) sum.passes = std::max(sum.passes, entry.events.instructions);
  }
  if (sum.passes == 0) return;
  sum.measured_cycles = loop.time_ns / cycle_ns / sum.passes;
  loop.counts = sum;
}

void add_model(HotLoop& loop, const fs::path& llvm_mca, const std::string& cpu) {
  if (loop.kind == HotLoop::Kind::straight) return;
  std::vector<Instruction> body;
  body.reserve(loop.body.size());
  for (const auto& entry : loop.body) body.push_back(entry.instruction);
  try {
    loop.model = model_throughput(llvm_mca, cpu, body);
  } catch (const ToolError& error) {
    loop.why_no_model = error.what();
  }
}

// The work takes what the model says, for the instructions that ran. Each miss may then claim up to its full
// price from what is left: no more, since prefetching and overlap hide many. If what is left is far too
// little for the branch misses, the real predictor has seen a pattern that valgrind's has not.
CycleSplit split_cycles(const HotLoop& loop) {
  constexpr double least_branch_miss_cycles = 8, branch_miss_cycles = 20, first_miss_cycles = 14,
                   last_miss_cycles = 500;
  constexpr double unmodelled_instructions_a_cycle = 3;
  const auto& [passes, events, measured_cycles] = loop.counts.value();
  const double cycles_each =
      loop.model ? loop.model->cycles / loop.body.size() : 1 / unmodelled_instructions_a_cycle;
  double left = passes * measured_cycles;
  const auto claim = [&](double cycles) {
    const double claimed = std::min(cycles, left);
    left -= claimed;
    return claimed;
  };
  const double work = claim(events.instructions * cycles_each);
  const bool are_missed = left >= events.branch_misses * least_branch_miss_cycles;
  const double branches = are_missed ? claim(events.branch_misses * branch_miss_cycles) : 0;
  return {work, branches,
          claim(events.first_misses * first_miss_cycles + events.last_misses * last_miss_cycles)};
}

}  // namespace pond
