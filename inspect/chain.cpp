#include "inspect/chain.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "judge_sim/build/x86.hpp"

namespace pond {
namespace {

struct Dataflow {
  std::map<std::string, double> delays;  // from each register that it reads to its results
  std::vector<std::string> results;
};

Dataflow dataflow_of(const Instruction& instruction, double latency) {
  const x86::Operation operation = x86::decode(instruction).value_or(x86::Operation());
  // An operand in a register does not wait for the load of another. Both judges' CPUs load in about this
  // time.
  double load_cycles = 0;
  for (const x86::Operand& operand : operation.operands)
    if (operand.kind == x86::Operand::Kind::in_memory && operand.is_read)
      load_cycles = operation.uses_vector_registers() ? 7 : 5;
  const double from_register = load_cycles > 0 ? std::max(latency - load_cycles, 1.0) : latency;

  Dataflow flow;
  for (const x86::Operand& operand : operation.operands) {
    if (operand.kind != x86::Operand::Kind::in_register) {
      for (const auto& part : {operand.base, operand.index})
        if (part) flow.delays[part->whole()] = latency;
      continue;
    }
    if (operand.is_read) flow.delays.emplace(operand.base->whole(), from_register);
    if (operand.is_written) flow.results.push_back(operand.base->whole());
  }
  if (operation.reads_flags) flow.delays["flags"] = from_register;
  if (operation.writes_flags) flow.results.emplace_back("flags");
  return flow;
}

}  // namespace

// Runs some passes on a CPU with no other limit, and walks back from the result that comes last.
Chain longest_chain(const std::vector<Instruction>& body, const std::vector<double>& latencies) {
  constexpr size_t passes = 48;
  std::vector<Dataflow> flows;
  flows.reserve(body.size());
  for (size_t i = 0; i < body.size(); ++i) flows.push_back(dataflow_of(body[i], latencies.at(i)));
  struct Step {
    double done = 0;
    std::optional<size_t> waited_for;
  };
  std::vector<Step> steps(passes * body.size());
  std::map<std::string, size_t> writers;
  for (size_t at = 0; at < steps.size(); ++at) {
    const Dataflow& flow = flows[at % body.size()];
    for (const auto& [name, delay] : flow.delays)
      if (const auto writer = writers.find(name);
          writer != writers.end() && steps[writer->second].done + delay >= steps[at].done)
        steps[at] = {steps[writer->second].done + delay, writer->second};
    for (const auto& name : flow.results) writers[name] = at;
  }

  // The first and the last passes also hold what only leads into the chain, or out of it.
  const size_t begin = steps.size() / 3, end = 2 * begin;
  std::set<size_t> links;
  double cycles = 0;
  const size_t last = std::ranges::max_element(steps, {}, &Step::done) - steps.begin();
  for (size_t at = last; at >= begin && steps[at].waited_for; at = *steps[at].waited_for) {
    if (at >= end) continue;
    links.insert(at % body.size());
    cycles += steps[at].done - steps[*steps[at].waited_for].done;
  }
  return {{links.begin(), links.end()}, cycles * 3 / passes};
}

}  // namespace pond
