#include "inspect/throughput.hpp"

#include <algorithm>

#include "inspect/chain.hpp"
#include "judge_sim/build/x86.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

std::string mca_input(const std::vector<Instruction>& body) {
  std::string text = "top:\n";
  for (const Instruction& instruction : body) {
    if (instruction.mnemonic().starts_with("call")) throw ToolError("it calls a function");
    if (x86::jump_target(instruction))
      text += fmt::format("{} top\n", instruction.mnemonic());
    else
      text += (x86::is_padding(instruction) ? "nop" : x86::plain_text(instruction)) + "\n";
  }
  return text;
}

// "SKLPort0" is "p0". The units of a group end in '.' and their number, as a raw byte.
std::string port_name(std::string name) {
  if (name.size() > 2 && name.end()[-2] == '.' && name.back() < ' ') name.back() += '0';
  const size_t port = name.find("Port");
  return port == std::string::npos ? name : "p" + name.substr(port + 4);
}

void add_limiting_chain(Throughput& model, const std::vector<Instruction>& body,
                        const std::vector<Json>& instructions) {
  // llvm-mca counts some prefixes as instructions, and then its list cannot be laid beside ours.
  if (model.cycles < 1.25 * model.least_cycles || instructions.size() != body.size()) return;
  std::vector<double> latencies;
  latencies.reserve(body.size());
  for (const Json& instruction : instructions)
    latencies.push_back(instruction["Latency"].number().value_or(1));
  const Chain chain = longest_chain(body, latencies);
  constexpr double counter_cycles = 1.5;  // nearly every loop has the chain of its counter
  if (chain.cycles < std::max(0.7 * model.cycles, counter_cycles)) return;
  for (const size_t link : chain.links) model.chain.emplace_back(body[link].mnemonic());
}

}  // namespace

Throughput model_throughput(const fs::path& llvm_mca, const std::string& cpu,
                            const std::vector<Instruction>& body) {
  // Enough passes that filling the pipeline adds little to each.
  const size_t passes = std::clamp<size_t>(50'000 / body.size(), 10, 2000);
  const auto result =
      run_process({{llvm_mca, "-mcpu=" + cpu, fmt::format("-iterations={}", passes), "-json"}},
                  {.input = mca_input(body), .timeout = std::chrono::seconds(30)});
  const Json report = Json::parse(result.out).value_or(Json());
  const auto regions = report["CodeRegions"].items();
  // Some versions go on without an instruction or a CPU that they do not know.
  const bool complained = result.err.find("error:") != std::string::npos ||
                          result.err.find("not a recognized") != std::string::npos;
  if (!result.ok() || complained || regions.empty())
    throw ToolError("llvm-mca failed: {}",
                    split(result.err.empty() ? result.failure() : result.err, '\n')[0]);

  const Json summary = regions[0]["SummaryView"];
  Throughput model{summary["TotalCycles"].number().value_or(0) / passes,
                   summary["TotaluOps"].number().value_or(0) / passes,
                   summary["BlockRThroughput"].number().value_or(0)};
  add_limiting_chain(model, body, regions[0]["InstructionInfoView"]["InstructionList"].items());
  const auto ports = report["TargetInfo"]["Resources"].items();
  const int64_t totals_row = summary["Instructions"].integer().value_or(0) / passes;
  for (const Json& use : regions[0]["ResourcePressureView"]["ResourcePressureInfo"].items())
    if (use["InstructionIndex"].integer() == totals_row)
      model.ports.push_back(
          {port_name(ports.at(use["ResourceIndex"].integer().value_or(0)).text().value_or("")),
           use["ResourceUsage"].number().value_or(0)});
  return model;
}

}  // namespace pond
