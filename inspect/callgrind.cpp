#include "inspect/callgrind.hpp"

#include <fmt/format.h>

#include <map>

#include "judge_sim/build/x86.hpp"
#include "model/notation.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

// Null for a column that pond has no use for.
double Events::* event_named(std::string_view name) {
  static const std::map<std::string_view, double Events::*> events{
      {"Ir", &Events::instructions},   {"Dr", &Events::accesses},       {"Dw", &Events::accesses},
      {"D1mr", &Events::first_misses}, {"D1mw", &Events::first_misses}, {"DLmr", &Events::last_misses},
      {"DLmw", &Events::last_misses},  {"Bcm", &Events::branch_misses}, {"Bim", &Events::branch_misses}};
  return events.contains(name) ? events.at(name) : nullptr;
}

std::vector<std::string> callgrind_command(const fs::path& valgrind, const std::vector<CacheLevel>& caches) {
  std::vector<std::string> command{valgrind,
                                   "--tool=callgrind",
                                   "--cache-sim=yes",
                                   "--branch-sim=yes",
                                   "--dump-instr=yes",
                                   "--dump-line=no",
                                   "--compress-strings=no",
                                   "--compress-pos=no",
                                   "--skip-plt=no",
                                   "--separate-recs=1",
                                   "--vgdb=no",
                                   "--log-file=log",
                                   "--callgrind-out-file=counts"};
  for (size_t level = 0; level < caches.size(); ++level)
    command.push_back(
        fmt::format("--{}={},{},64", level == 0 ? "D1" : "LL", caches[level].bytes, caches[level].ways));
  return command;
}

}  // namespace

Events& Events::operator+=(const Events& more) {
  for (const auto event : every_event) this->*event += more.*event;
  return *this;
}

// "ob=" and "fn=" set the file and the function. A line of costs holds an address and then its counts, which
// after a line "calls=" are those of a call to the last "cfn=".
CallgrindReport parse_callgrind(std::string_view report, const fs::path& program) {
  CallgrindReport parsed;
  std::vector<double Events::*> columns;
  std::string function, callee;
  bool is_in_program = false, is_call = false;
  for (const auto line : lines_of(report)) {
    if (line.starts_with("events:"))
      for (const auto name : words_of(line)) columns.push_back(event_named(name));
    if (line.starts_with("ob=")) is_in_program = line.substr(3) == program.native();
    if (line.starts_with("fn=")) function = line.substr(3);
    if (line.starts_with("cfn=")) callee = line.substr(4);
    if (line.starts_with("calls=")) is_call = true;
    if (!line.starts_with("0x")) continue;
    const auto fields = words_of(line);
    CallgrindReport::Cost cost{
        function, is_in_program ? parse_number<uint64_t>(fields[0].substr(2), 16) : std::nullopt, {}};
    for (size_t column = 1; column < fields.size() && column < columns.size(); ++column)
      if (columns[column]) cost.events.*columns[column] += parse_number<int64_t>(fields[column]).value_or(0);
    if (is_call)
      parsed.calls.push_back({std::move(cost), callee});
    else
      parsed.costs.push_back(std::move(cost));
    is_call = false;
  }
  return parsed;
}

std::optional<std::string> instruction_valgrind_lacks(std::string_view log) {
  constexpr std::string_view mark = "unhandled instruction bytes:";
  const size_t at = log.find(mark);
  if (at == std::string_view::npos) return std::nullopt;
  Instruction instruction;
  for (const auto word : words_of(split(log.substr(at + mark.size()), '\n')[0]))
    if (word.starts_with("0x"))
      instruction.bytes += static_cast<char>(parse_number<int>(word.substr(2), 16).value_or(0));
  const auto operation = x86::decode(instruction);
  return operation ? fmt::format("{} ({})", operation->name, operation->extension) : "one";
}

CallgrindReport Callgrind::run(const std::vector<CacheLevel>& caches, int64_t most_ns) const {
  const TempDir folder;
  CaseRun case_run(program, fixture, limits);
  case_run.ignore_output();
  case_run.run_under(callgrind_command(valgrind, caches), folder.path(), most_ns);
  const CaseResult result = case_run.result();
  const std::string log = fs::exists(folder / "log") ? read_file(folder / "log", SIZE_MAX) : "";
  if (const auto lacked = instruction_valgrind_lacks(log))
    throw ToolError("valgrind cannot run {}, an instruction that it lacks; that is no fault of the solution",
                    *lacked);
  if (result.verdict == Verdict::time_limit)
    throw ToolError("valgrind had not finished after {}; --counts waits for it", format_wait(most_ns));
  if (case_run.failed() || !fs::exists(folder / "counts"))
    throw ToolError("the run under valgrind failed: {}", trim(result.message + "\n" + result.errors));
  return parse_callgrind(read_file(folder / "counts", SIZE_MAX), fs::canonical(case_run.program().file));
}

}  // namespace pond
