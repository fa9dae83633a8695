#include "cli/print/inspected.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <span>
#include <utility>

#include "cli/print/breakdown.hpp"
#include "cli/print/table.hpp"
#include "inspect/advice.hpp"
#include "inspect/function_names.hpp"
#include "judge_sim/build/x86.hpp"
#include "model/notation.hpp"
#include "support/text.hpp"

namespace pond {
namespace inspected_parts {
namespace {

constexpr size_t listed_instructions = 16;  // of a loop that has more than twice as many
constexpr size_t listed_cache_places = 8;

const char* loop_kind_name(HotLoop::Kind kind) {
  constexpr const char* names[] = {"innermost", "outer", "straight"};
  return names[static_cast<int>(kind)];
}

std::string port_loads(const Throughput& model) {
  std::vector<std::string> loads;
  for (const auto& [port, cycles] : model.ports)
    if (cycles >= 0.05) loads.push_back(fmt::format("{} {:.1f}", port, cycles));
  return join(loads, ", ");
}

std::string loop_summary(const Inspection& report) {
  Table table({">#", ">time", "where", "function", "loop", ">instructions", ">spills", ">reloads", ">passes",
               ">branch misses", ">cycles", ">model*", "busiest port*"});
  for (int number = 0; const HotLoop& loop : report.loops) {
    const auto& model = loop.model;
    std::string busiest;
    if (model && !model->ports.empty()) {
      const auto load = std::ranges::max(model->ports, {}, &PortLoad::cycles);
      busiest = fmt::format("{} {:.0f}%", load.port, 100 * load.cycles / model->cycles);
    }
    std::vector<Cell> row{std::to_string(++number),
                          share_text(loop.samples, report),
                          loop_place(loop),
                          short_function(loop.function()),
                          loop.kind == HotLoop::Kind::straight ? "none" : loop_kind_name(loop.kind),
                          std::to_string(loop.body.size()),
                          std::to_string(loop.spills),
                          std::to_string(loop.reloads)};
    std::ranges::move(count_cells(loop), std::back_inserter(row));
    row.insert(row.end(), {model ? fmt::format("{:.1f}", model->cycles) : "", busiest});
    table.add(row);
  }
  const bool has_model =
      std::ranges::any_of(report.loops, [](const HotLoop& loop) { return loop.model.has_value(); });
  return table.render() + (has_model ? model_note(report.cpu) : "");
}

std::string instruction_mix(const HotLoop& loop) {
  std::map<std::string_view, int> counts;
  for (const auto& entry : loop.body) ++counts[entry.instruction.mnemonic()];
  std::vector<std::pair<std::string_view, int>> sorted(counts.begin(), counts.end());
  std::ranges::stable_sort(sorted, std::greater(), [](const auto& entry) { return entry.second; });
  std::vector<std::string> parts;
  for (const auto& [mnemonic, count] : sorted)
    if (parts.size() <= 6) parts.push_back(parts.size() < 6 ? fmt::format("{} {}", count, mnemonic) : "...");
  return join(parts, ", ");
}

std::span<const SampledInstruction> hottest_stretch(std::span<const SampledInstruction> body) {
  size_t best_end = listed_instructions;
  int64_t samples = 0, most = -1;
  for (size_t end = 1; end <= body.size(); ++end) {
    samples +=
        body[end - 1].samples - (end > listed_instructions ? body[end - 1 - listed_instructions].samples : 0);
    if (end < listed_instructions || samples <= most) continue;
    most = samples;
    best_end = end;
  }
  return body.subspan(best_end - listed_instructions, listed_instructions);
}

std::string loop_listing(const Inspection& report, size_t index, bool full) {
  const HotLoop& loop = report.loops[index];
  const auto& model = loop.model;
  const auto line = loop.line();
  std::string text = styled(fmt::format("\n#{}  {} in {}{}\n", index + 1, share_text(loop.samples, report),
                                        short_function(loop.function()),
                                        line ? fmt::format(", {}:{}", line->file, line->line) : ""),
                            Style::bold);
  text += fmt::format("mix:    {}\n", instruction_mix(loop));
  if (const auto& counts = loop.counts)
    text += fmt::format(
        "counts: {} passes of {:.1f} measured cycles; {} branch misses, {} misses in L1 and {} in L2\n",
        rough_count(counts->passes), counts->measured_cycles, rough_count(counts->events.branch_misses),
        rough_count(counts->events.first_misses), rough_count(counts->events.last_misses));
  if (model)
    text += fmt::format("model:  {:.1f} cycles and {:.0f} micro-ops a pass; cycles by port: {}\n",
                        model->cycles, model->micro_ops, port_loads(*model));
  else if (!loop.why_no_model.empty())
    text += fmt::format("model:  none, since {}\n", printable(loop.why_no_model));
  if (model && !model->chain.empty())
    text += fmt::format("chain:  each pass waits for the one before, through {}\n",
                        shortened(join(model->chain, ", "), 60));

  const bool whole = full || loop.body.size() <= 2 * listed_instructions;
  Table table({">time", "address", "instruction", "source"});
  std::string previous;
  std::vector<std::string> quoted;
  for (const auto& [instruction, samples, own, own_text, users_line, events] :
       whole ? std::span(loop.body) : hottest_stretch(loop.body)) {
    std::string source = short_place(own);
    if (source == std::exchange(previous, source)) {
      source.clear();
    } else if (own && std::ranges::count(quoted, source) == 0) {
      quoted.push_back(source);
      source += "  " + shortened(own_text, 60);
    }
    table.add({samples > 0 ? share_text(samples, report) : "",
               {fmt::format("{:x}", instruction.address), Style::dim},
               x86::plain_text(instruction),
               {source, Style::dim}});
  }
  text += table.render();
  if (!whole)
    text += styled(fmt::format("The hottest {} of {} instructions; --full lists all.\n", listed_instructions,
                               loop.body.size()),
                   Style::dim);
  return text;
}

std::string lint_text(const AsmLint& lint) {
  if (lint.statements == 0 && lint.findings.empty())
    return "Inline assembly: no statements in its functions\n";
  const auto faults = std::ranges::count_if(lint.findings, &AsmFinding::is_fault);
  const size_t unchecked = lint.findings.size() - faults;
  std::string text =
      fmt::format("Inline assembly: {}, {}{}\n", counted(lint.statements, "statement"),
                  faults > 0 ? styled(counted(faults, "fault"), Style::bad) : "no faults found",
                  unchecked > 0 ? fmt::format(", {} unchecked", unchecked) : "");
  for (const auto& finding : lint.findings)
    text += styled(finding.describe(), finding.is_fault() ? Style::plain : Style::dim) + "\n";
  return text;
}

Json throughput_json(const Throughput& model, const Cpu& cpu) {
  Json ports = Json::object({});
  for (const auto& [port, cycles] : model.ports) ports.set(port, cycles);
  return Json::object({{"cpu", cpu.model},
                       {"cycles", model.cycles},
                       {"micro_ops", model.micro_ops},
                       {"ports", ports},
                       {"least_cycles", model.least_cycles},
                       {"chain", model.chain}});
}

Json cache_json(const CacheMisses& cache) {
  const auto level_json = [](const CacheLevel& level) {
    return Json::object({{"bytes", level.bytes}, {"ways", level.ways}});
  };
  const auto place_json = [](const CacheCounts& counts) {
    return with_line(
        Json::object(
            {{"function", counts.function}, {"accesses", counts.accesses}, {"misses", counts.misses}}),
        counts.line);
  };
  return Json::object({{"levels", Json::array(cache.levels, level_json)},
                       {"accesses", cache.total.accesses},
                       {"misses", cache.total.misses},
                       {"places", Json::array(cache.places, place_json)}});
}

}  // namespace

std::string share_text(int64_t samples, const Inspection& report) {
  return fmt::format("{:.1f}%",
                     100 * samples * report.sample_ns / std::max<int64_t>(report.breakdown->time_ns, 1));
}

std::string loop_place(const HotLoop& loop) {
  const std::string users = short_place(loop.line()), written = short_place(loop.written_at());
  return written.empty() || written == users ? users : fmt::format("{} ({})", users, written);
}

std::vector<Cell> count_cells(const HotLoop& loop) {
  if (!loop.counts) return {"", "", ""};
  return {rough_count(loop.counts->passes), rough_count(loop.counts->events.branch_misses),
          fmt::format("{:.1f}", loop.counts->measured_cycles)};
}

std::string model_note(const Cpu& cpu) {
  return styled(
      fmt::format(
          "* For one pass, in llvm-mca's model of {} ({}), with every load hitting L1. Not measured.\n",
          cpu.name.empty() ? "this CPU" : cpu.name, cpu.model),
      Style::dim);
}

std::string cache_table(const CacheMisses& cache) {
  std::vector<std::string> titles{"where", "function", ">accesses"}, sizes;
  for (size_t level = 0; level < cache.total.misses.size(); ++level)
    titles.push_back(level > 0 && level >= cache.levels.size() ? ">last-level misses"
                                                               : fmt::format(">L{} misses", level + 1));
  sizes.reserve(cache.levels.size());
  for (const auto& level : cache.levels) sizes.push_back(format_memory(level.bytes / 1024));
  Table table(titles);
  const auto add = [&](const Cell& where, const CacheCounts& counts) {
    std::vector<Cell> row{where, short_function(counts.function), std::to_string(counts.accesses)};
    for (const int64_t misses : counts.misses) row.emplace_back(std::to_string(misses));
    table.add(row);
  };
  add({"whole run", Style::bold}, cache.total);
  for (const auto& counts : std::span(cache.places).first(std::min(cache.places.size(), listed_cache_places)))
    add(counts.line ? short_place(counts.line) : "start and exit", counts);
  return styled(fmt::format("\nData caches, in valgrind's model of {}, without prefetching\n",
                            sizes.empty() ? "this machine's" : join(sizes, ", ")),
                Style::bold) +
         table.render();
}

std::string source_summary(const Inspection& report) {
  std::string text = fmt::format("{}, compiled by {}\n", styled(report.label, Style::bold), report.compiler) +
                     lint_text(report.lint);
  if (report.run) {
    const std::string_view verdict = to_string(report.run->verdict);
    text += fmt::format("Case {}: {}, {}\n", printable(report.run->name),
                        styled(verdict, style_of_verdict(verdict)),
                        report.run->message.empty() ? counted(report.samples, "sample") + " on this machine"
                                                    : printable(report.run->message));
  }
  for (const auto& reason : report.skipped) text += styled(reason, Style::notice) + "\n";
  return text;
}

Json loop_json(const HotLoop& loop, const Inspection& report) {
  const Json assembly = Json::array(loop.body, [](const SampledInstruction& sampled) {
    return with_line(Json::object({{"address", sampled.instruction.address},
                                   {"text", x86::plain_text(sampled.instruction)},
                                   {"samples", sampled.samples}}),
                     sampled.line);
  });
  const auto& counts = loop.counts;
  const auto counted_json = [&](double Events::* event) {
    return counts ? Json(std::llround(counts->events.*event)) : Json();
  };
  return with_line(Json::object({{"function", loop.function()},
                                 {"written_at", with_line(Json::object({}), loop.written_at())},
                                 {"passes", counts ? Json(std::llround(counts->passes)) : Json()},
                                 {"measured_cycles", counts ? Json(counts->measured_cycles) : Json()},
                                 {"branch_misses", counted_json(&Events::branch_misses)},
                                 {"l1_misses", counted_json(&Events::first_misses)},
                                 {"l2_misses", counted_json(&Events::last_misses)},
                                 {"kind", loop_kind_name(loop.kind)},
                                 {"share", loop.time_ns / report.breakdown->time_ns},
                                 {"time_ns", std::llround(loop.time_ns)},
                                 {"vector_bytes", loop.vector_bytes},
                                 {"instructions", loop.body.size()},
                                 {"spills", loop.spills},
                                 {"reloads", loop.reloads},
                                 {"model", loop.model ? throughput_json(*loop.model, report.cpu) : Json()},
                                 {"assembly", assembly}}),
                   loop.line());
}

Json run_json(const Inspection& report) {
  const auto& run = report.run;
  std::optional<SourceLine> crash;
  if (run && !run->crash_file.empty()) crash = {run->crash_file, static_cast<int>(run->crash_line)};
  return with_line(Json::object({{"source", report.label},
                                 {"node", report.node},
                                 {"case", run ? Json(run->name) : Json()},
                                 {"verdict", run ? Json(to_string(run->verdict)) : Json()},
                                 {"message", run ? run->message : ""},
                                 {"time_ns", run ? Json(run->time_ns) : Json()}}),
                   crash);
}

Json json_without_loops(const Inspection& report) {
  return with_first_screen(run_json(report), report)
      .set("compiler", report.compiler)
      .set("asm_statements", report.lint.statements)
      .set("findings",
           Json::array(report.lint.findings, [](const AsmFinding& finding) { return finding.json(); }))
      .set("samples", report.samples)
      .set("library_samples", report.in_libraries)
      .set("counters", report.counters.empty() ? Json() : Json(report.counters))
      .set("cache", report.cache ? cache_json(*report.cache) : Json())
      .set("skipped", report.skipped);
}

}  // namespace inspected_parts

std::string inspection_text(const Inspection& report, Detail detail) {
  using namespace inspected_parts;
  std::string text = source_summary(report) + first_screen(report);
  if (detail == Detail::first_screen) return text;
  const bool full = detail == Detail::full;
  for (const auto& [name, count] : report.counters)
    text += fmt::format("Counted here: {:.0f} {}\n", count, name);
  if (!report.loops.empty()) text += "\n" + loop_summary(report);
  if (report.cache) text += cache_table(*report.cache);
  for (size_t i = 0; i < report.loops.size() && (full || i < listed_loops); ++i)
    text += loop_listing(report, i, full);
  return text;
}

Json inspection_json(const Inspection& report) {
  using namespace inspected_parts;
  return json_without_loops(report).set(
      "loops", Json::array(report.loops, [&](const HotLoop& loop) { return loop_json(loop, report); }));
}

}  // namespace pond
