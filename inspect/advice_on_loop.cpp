// Advice on one loop of the program's own. With counts it splits the loop's time among its causes. Without
// them it says only what the samples and the model leave no doubt about.
#include <fmt/format.h>

#include <algorithm>

#include "inspect/advice.hpp"
#include "inspect/function_names.hpp"
#include "judge_sim/build/x86.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

bool loads_from_array(const SampledInstruction& entry) {
  const auto operands = x86::decode(entry.instruction).value_or(x86::Operation()).operands;
  return std::ranges::any_of(operands, [](const x86::Operand& operand) {
    return operand.kind == x86::Operand::Kind::in_memory && operand.is_read && !operand.is_at(x86::rsp);
  });
}

std::optional<SourceLine> line_in_loop(const HotLoop& loop, const SampledInstruction& entry) {
  return entry.users_line ? entry.users_line : loop.line();
}

std::optional<SourceLine> line_with_most(const HotLoop& loop, double Events::* event) {
  return line_in_loop(
      loop, *std::ranges::max_element(loop.body, {}, [&](const auto& entry) { return entry.events.*event; }));
}

AdviceDraft chain_draft(const HotLoop& loop, double cost_ns) {
  const Throughput& model = *loop.model;
  return {"dependency_chain",
          fmt::format("a dependency chain from pass to pass ({}; {:.1f} cycles for {:.1f} of work) takes",
                      shortened(join(model.chain, ", "), 30), model.cycles, model.least_cycles),
          cost_ns,
          loop.line(),
          "several independent chains",
          cost_ns * (1 - model.least_cycles / model.cycles)};
}

std::vector<AdviceDraft> drafts_from_counts(const HotLoop& loop, double cycle_ns) {
  const Events& events = loop.counts->events;
  const CycleSplit split = split_cycles(loop);
  const double branches_ns = split.branch_misses * cycle_ns, misses_ns = split.cache_misses * cycle_ns;
  const bool is_far = events.last_misses > events.first_misses / 10;
  const auto misses = is_far ? &Events::last_misses : &Events::first_misses;
  std::vector<AdviceDraft> drafts{
      {"branch_misses",
       fmt::format("mispredicted branches ({}, simulated) take", rough_count(events.branch_misses)),
       branches_ns, line_with_most(loop, &Events::branch_misses), "code without that branch",
       0.9 * branches_ns},
      {"cache_misses",
       fmt::format("cache misses ({} in {}, simulated) take", rough_count(events.*misses),
                   is_far ? "L2" : "L1"),
       misses_ns, line_with_most(loop, misses), "prefetching, or smaller or closer data,", 0.8 * misses_ns}};
  if (loop.model && !loop.model->chain.empty()) drafts.push_back(chain_draft(loop, split.work * cycle_ns));
  return drafts;
}

std::vector<AdviceDraft> drafts_from_samples(const HotLoop& loop) {
  const auto& body = loop.body;
  const auto jumps = std::ranges::count_if(
      body, [](const auto& entry) { return entry.instruction.mnemonic().starts_with('j'); });
  if (loop.model && !loop.model->chain.empty() && jumps == 1 && std::ranges::none_of(body, loads_from_array))
    return {chain_draft(loop, loop.time_ns)};
  // A stall shows on the instruction after its cause.
  const size_t hottest = std::ranges::max_element(body, {}, &SampledInstruction::samples) - body.begin();
  const SampledInstruction& before = body[(hottest + body.size() - 1) % body.size()];
  const double share = static_cast<double>(body[hottest].samples) / loop.samples;
  if (share < 0.7 || !loads_from_array(before)) return {};
  return {{"slow_load", "waiting for one load, which may be a cache miss, takes", share * loop.time_ns,
           line_in_loop(loop, before), "prefetching, or smaller or closer data,", share * loop.time_ns / 2}};
}

AdviceDraft plain_draft(const HotLoop& loop) {
  std::string subject = short_function(loop.function());
  if (loop.kind != HotLoop::Kind::straight) subject = "a loop in " + subject;
  if (loop.counts)
    subject += fmt::format(" ({} passes of {:.1f} cycles)", rough_count(loop.counts->passes),
                           loop.counts->measured_cycles);
  return {"hot_loop",  subject + " takes",           loop.time_ns,
          loop.line(), "each tenth less work there", loop.time_ns / 10};
}

}  // namespace

std::vector<Advice> advice_on_loop(const HotLoop& loop, const Evidence& evidence) {
  auto drafts = loop.counts ? drafts_from_counts(loop, evidence.costs.cycle_ns) : drafts_from_samples(loop);
  const AdviceDraft plain = plain_draft(loop);
  std::erase_if(drafts, [&](const AdviceDraft& draft) { return draft.saving_ns < plain.saving_ns; });
  if (drafts.empty()) drafts.push_back(plain);
  std::vector<Advice> advice;
  advice.reserve(drafts.size());
  for (const AdviceDraft& draft : drafts) advice.push_back(draft.finish(evidence.breakdown));
  return advice;
}

}  // namespace pond
