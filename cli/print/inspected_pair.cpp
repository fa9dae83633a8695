#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>

#include "cli/print/breakdown.hpp"
#include "cli/print/inspected.hpp"
#include "cli/print/table.hpp"
#include "generator/diff/align.hpp"
#include "inspect/function_names.hpp"
#include "judge_sim/build/x86.hpp"
#include "model/notation.hpp"
#include "support/text.hpp"

namespace pond {
namespace inspected_parts {
namespace {

constexpr const char* side_letters[] = {"A", "B"};

std::string part_time(double ns) { return format_time(std::llround(std::abs(ns))); }

std::string time_change(double ns) { return (ns < 0 ? "-" : "+") + part_time(ns); }

std::string loop_name(const HotLoop& loop) {
  const std::string function = short_function(loop.function()), place = loop_place(loop);
  if (loop.kind == HotLoop::Kind::straight) return function + ", outside its loops";
  return place.empty() ? "a loop in " + function : fmt::format("the loop at {} in {}", place, function);
}

std::string pair_table(const PairInspection& inspected) {
  Table table({">#", "", "where", "function", ">time", ">share", ">instructions", ">spills", ">reloads",
               ">vector bytes", ">passes", ">branch misses", ">cycles", ">model*"});
  bool has_model = false;
  for (size_t i = 0; i < inspected.pairs.size(); ++i)
    for (const int side : {0, 1}) {
      const auto& loop = inspected.pairs[i].sides[side];
      const std::string number = side == 0 ? std::to_string(i + 1) : "";
      if (!loop) {
        table.add({number, side_letters[side], {"none", Style::dim}});
        continue;
      }
      has_model = has_model || loop->model;
      std::vector<Cell> row{number,
                            side_letters[side],
                            loop_place(*loop),
                            short_function(loop->function()),
                            part_time(loop->time_ns),
                            share_text(loop->samples, inspected.sides[side]),
                            std::to_string(loop->body.size()),
                            std::to_string(loop->spills),
                            std::to_string(loop->reloads),
                            std::to_string(loop->vector_bytes)};
      std::ranges::move(count_cells(*loop), std::back_inserter(row));
      row.emplace_back(loop->model ? fmt::format("{:.1f}", loop->model->cycles) : "");
      table.add(row);
    }
  return "\n" + table.render() + (has_model ? model_note(inspected.sides[1].cpu) : "");
}

std::string counter_table(const std::array<Inspection, 2>& sides) {
  Table table({"counted here", ">A", ">B", ">B/A"});
  for (const auto& [name, in_a] : sides[0].counters)
    if (const auto in_b = sides[1].counters.find(name); in_b != sides[1].counters.end())
      table.add({name, fmt::format("{:.0f}", in_a), fmt::format("{:.0f}", in_b->second),
                 in_a > 0 ? fmt::format("{:.3f}", in_b->second / in_a) : ""});
  return "\n" + table.render();
}

std::vector<std::string> mnemonics_in(const HotLoop& loop) {
  std::vector<std::string> mnemonics;
  mnemonics.reserve(loop.body.size());
  for (const auto& entry : loop.body) mnemonics.emplace_back(entry.instruction.mnemonic());
  return mnemonics;
}

// How many more of each instruction B has, the largest change first.
std::vector<std::pair<std::string, int>> mix_changes(const LoopPair& pair) {
  std::map<std::string, int> counts;
  for (const int side : {0, 1})
    if (pair.sides[side])
      for (const auto& mnemonic : mnemonics_in(*pair.sides[side])) counts[mnemonic] += side == 0 ? -1 : 1;
  std::erase_if(counts, [](const auto& entry) { return entry.second == 0; });
  std::vector<std::pair<std::string, int>> changes(counts.begin(), counts.end());
  std::ranges::stable_sort(changes, std::greater(), [](const auto& entry) { return std::abs(entry.second); });
  return changes;
}

std::string mix_change_text(const LoopPair& pair) {
  constexpr size_t most = 8;
  std::vector<std::string> words;
  for (const auto& [mnemonic, count] : mix_changes(pair))
    if (words.size() <= most)
      words.push_back(words.size() < most ? fmt::format("{:+} {}", count, mnemonic) : "...");
  return words.empty() ? "The mix of instructions is the same.\n" : "B has " + join(words, ", ") + ".\n";
}

// Instructions that both have share a row. A mark stands between the others.
std::string side_by_side(const PairInspection& inspected, const LoopPair& pair, bool full) {
  constexpr size_t most_rows = 40;
  const size_t sizes[] = {pair.sides[0]->body.size(), pair.sides[1]->body.size()};
  std::vector<std::vector<Cell>> rows;
  size_t next[] = {0, 0};
  const auto add_row = [&](bool has_a, bool has_b, const char* mark) {
    std::vector<Cell>& row = rows.emplace_back();
    for (const int side : {0, 1}) {
      const bool has_entry = side == 0 ? has_a : has_b;
      const auto* entry = has_entry ? &pair.sides[side]->body[next[side]++] : nullptr;
      row.emplace_back(entry && entry->samples > 0 ? share_text(entry->samples, inspected.sides[side]) : "");
      row.emplace_back(entry ? x86::plain_text(entry->instruction) : "");
      if (side == 0) row.emplace_back(mark, Style::notice);
    }
  };
  const auto add_gap = [&](size_t end_a, size_t end_b) {
    while (next[0] < end_a && next[1] < end_b) add_row(true, true, "|");
    while (next[0] < end_a) add_row(true, false, "<");
    while (next[1] < end_b) add_row(false, true, ">");
  };
  for (const auto& [in_a, in_b] : align(mnemonics_in(*pair.sides[0]), mnemonics_in(*pair.sides[1]))) {
    add_gap(in_a, in_b);
    add_row(true, true, "");
  }
  add_gap(sizes[0], sizes[1]);

  const size_t shown = full ? rows.size() : std::min(rows.size(), most_rows);
  Table table({">time", "A", "", ">time", "B"});
  for (size_t i = 0; i < shown; ++i) table.add(rows[i]);
  if (shown == rows.size()) return table.render();
  return table.render() +
         styled(fmt::format("The first {} of {} rows; --full lists all.\n", shown, rows.size()), Style::dim);
}

std::string pair_listing(const PairInspection& inspected, size_t index, bool full) {
  const LoopPair& pair = inspected.pairs[index];
  if (!pair.sides[0] || !pair.sides[1]) return "";
  return styled(fmt::format("\n#{}  {}\n", index + 1, loop_name(*pair.sides[1])), Style::bold) +
         mix_change_text(pair) + side_by_side(inspected, pair, full);
}

std::string ratio_sentence(const PairInspection& inspected) {
  const Ratio& ratio = *inspected.ratio;
  const std::string interval = ratio.low
                                   ? fmt::format("99% interval {:.3f} to {:.3f}", *ratio.low, *ratio.high)
                                   : "too few for an interval; raise --budget";
  return fmt::format(
      "A takes {} and B {}. B/A is {:.3f} over {} ({}).\n", format_time(inspected.sides[0].run->time_ns),
      format_time(inspected.sides[1].run->time_ns), ratio.median, counted(ratio.pairs, "round"), interval);
}

std::string where_it_went(const PairInspection& inspected) {
  std::string text = styled("\nWhere the difference went\n", Style::bold) + ratio_sentence(inspected);
  for (const TimePart& part : inspected.parts) {
    if (!part.differs) continue;
    text += styled(fmt::format("{:>12}  ", time_change(part.difference_ns())),
                   part.difference_ns() > 0 ? Style::bad : Style::good);
    if (!part.pair) {
      text += printable(part.name) + "\n";
      continue;
    }
    const LoopPair& pair = inspected.pairs[*part.pair];
    const int side = pair.slower();
    text += printable(fmt::format("#{} is slower in {}: {}\n", *part.pair + 1, side_letters[side],
                                  loop_name(*pair.sides[side])));
    for (const auto& [kind, message] : causes_of(pair, side))
      text += fmt::format("{:14}{}: {}\n", "", styled(to_string(kind), Style::bold), message);
  }
  if (std::ranges::none_of(inspected.parts, &TimePart::differs))
    text += "No part differs by more than the noise.\n";
  return text;
}

Json pair_json(const PairInspection& inspected, const LoopPair& pair) {
  const auto side_json = [&](int side) {
    return pair.sides[side] ? loop_json(*pair.sides[side], inspected.sides[side]) : Json();
  };
  Json changes = Json::object({});
  for (const auto& [mnemonic, count] : mix_changes(pair)) changes.set(mnemonic, count);
  return Json::object({{"a", side_json(0)}, {"b", side_json(1)}, {"instruction_changes", changes}});
}

}  // namespace

Json part_json(const PairInspection& inspected, const TimePart& part) {
  const LoopPair* pair = part.pair ? &inspected.pairs[*part.pair] : nullptr;
  const auto causes = pair && part.differs ? causes_of(*pair, pair->slower()) : std::vector<Cause>();
  return with_line(
      Json::object({{"name", pair ? loop_name(*pair->sides[pair->slower()]) : part.name},
                    {"loop", part.pair},
                    {"a_ns", std::llround(part.ns[0])},
                    {"b_ns", std::llround(part.ns[1])},
                    {"differs", part.differs},
                    {"causes", Json::array(causes,
                                           [](const Cause& cause) {
                                             return Json::object({{"kind", to_string(cause.kind)},
                                                                  {"message", cause.message}});
                                           })}}),
      pair ? pair->sides[pair->slower()]->line() : std::nullopt);
}

}  // namespace inspected_parts

std::string pair_inspection_text(const PairInspection& inspected, Detail detail) {
  using namespace inspected_parts;
  const auto& sides = inspected.sides;
  std::string text = fmt::format("A is {}\nB is {}", source_summary(sides[0]), source_summary(sides[1]));
  if (detail == Detail::first_screen) return inspected.ratio ? text + where_it_went(inspected) : text;
  const bool full = detail == Detail::full;
  if (!inspected.pairs.empty()) text += pair_table(inspected);
  if (!sides[0].counters.empty() && !sides[1].counters.empty()) text += counter_table(sides);
  for (const int side : {0, 1})
    if (sides[side].cache)
      text += fmt::format("\n{}: {}", side_letters[side], cache_table(*sides[side].cache));
  for (size_t i = 0; i < inspected.pairs.size() && (full || i < listed_loops); ++i)
    text += pair_listing(inspected, i, full);
  return inspected.ratio ? text + where_it_went(inspected) : text;
}

Json pair_inspection_json(const PairInspection& inspected) {
  using namespace inspected_parts;
  const auto& [a, b] = inspected.sides;
  const auto& ratio = inspected.ratio;
  return Json::object(
      {{"a", json_without_loops(a)},
       {"b", json_without_loops(b)},
       {"case", a.run ? Json(a.run->name) : Json()},
       {"ratio", ratio ? Json(ratio->median) : Json()},
       {"low", ratio ? Json(ratio->low) : Json()},
       {"high", ratio ? Json(ratio->high) : Json()},
       {"loops",
        Json::array(inspected.pairs, [&](const LoopPair& pair) { return pair_json(inspected, pair); })},
       {"parts",
        Json::array(inspected.parts, [&](const TimePart& part) { return part_json(inspected, part); })}});
}

}  // namespace pond
