#include "formats/hydro/subtasks.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <set>

#include "formats/hydro/pairing.hpp"
#include "formats/loose_tests.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr Limits hydro_defaults{1'000'000'000, int64_t{256} << 20};
constexpr double most_hydro_megabytes = 1 << 20;

// A number with one of the units after it. Nothing if the key is missing or 0.
std::optional<double> hydro_quantity(const YamlReader& map, const char* key,
                                     const std::map<std::string, double>& units, const char* example) {
  const std::string text = lower(map.text(key).value_or(""));
  if (text.empty() || text == "0") return std::nullopt;
  const size_t end = std::min(text.find_first_not_of("0123456789."), text.size());
  const auto number = parse_number<double>(text.substr(0, end));
  const auto unit = units.find(std::string(trim(text.substr(end))));
  if (!number || unit == units.end()) map.fail(key, fmt::format("'{}' must be such as {}", key, example));
  return *number * unit->second;
}

// The final s or b may be left out, so "500m" is half a second.
Limits hydro_limits(const YamlReader& map, Limits limits) {
  const std::map<std::string, double> milliseconds{{"", 1},   {"s", 1000}, {"m", 1},
                                                   {"ms", 1}, {"u", 1e-3}, {"us", 1e-3}};
  const std::map<std::string, double> megabytes{{"", 1},   {"k", 1.0 / 1024}, {"kb", 1.0 / 1024}, {"m", 1},
                                                {"mb", 1}, {"g", 1024},       {"gb", 1024}};
  if (const auto time = hydro_quantity(map, "time", milliseconds, "1s or 1000ms")) {
    limits.time_ns = nanoseconds_in(*time / 1000).value_or(0);
    if (limits.time_ns == 0) map.fail("time", "'time' must be above 0, and at most a day");
  }
  if (const auto memory = hydro_quantity(map, "memory", megabytes, "256m")) {
    if (*memory == 0 || *memory > most_hydro_megabytes)
      map.fail("memory", "'memory' must be above 0, and at most 1024g");
    limits.memory_bytes = std::llround(std::ceil(*memory)) << 20;
  }
  return limits;
}

HydroCase listed_case(const YamlReader& map, const fs::path& data, const Limits& of_subtask) {
  const auto file = [&](const char* key) {
    const std::string name = map.text(key).value_or("");
    if (name.empty() || name == "/dev/null") return fs::path();
    const auto found = find_entry(data, name);
    if (!found) map.fail(key, fmt::format("there is no {} file '{}' in {}", key, name, display_path(data)));
    return *found;
  };
  return {file("input"), file("output"), hydro_limits(map, of_subtask), map.number("id"),
          map.number("score").value_or(0)};
}

HydroSubtask listed_subtask(const YamlReader& map, const fs::path& data, const Limits& of_problem) {
  using enum CaseGroup::Scoring;
  const std::map<std::string, CaseGroup::Scoring> scorings{{"min", min}, {"max", max}, {"sum", sum}};
  const std::string type = lower(map.text("type").value_or("min"));
  if (!scorings.contains(type)) map.fail("type", "a subtask's 'type' must be min, max or sum");
  HydroSubtask subtask{hydro_limits(map, of_problem), map.number("id"), map.number("score").value_or(0),
                       scorings.at(type), map.words("if").value_or(Words())};
  for (const auto& test : map.maps("cases")) subtask.cases.push_back(listed_case(test, data, subtask.limits));
  return subtask;
}

// A subtask that is stated with an id gets the files of that number. Any other is passed whole or not at all
// if its first file names it, and case by case if not.
std::vector<HydroSubtask> found_subtasks(const std::vector<HydroSubtask>& stated,
                                         std::vector<HydroPair> pairs, const Limits& of_problem) {
  using enum CaseGroup::Scoring;
  std::map<double, HydroSubtask> by_id;
  for (const HydroSubtask& subtask : stated)
    if (subtask.id) by_id[*subtask.id] = subtask;
  for (const HydroPair& pair : pairs) {
    const double id = pair.subtask.value_or(1);
    by_id.try_emplace(id, HydroSubtask{.limits = of_problem, .id = id, .scoring = pair.subtask ? min : sum});
  }
  std::ranges::sort(
      pairs, [](const auto& a, const auto& b) { return strverscmp(a.input.c_str(), b.input.c_str()) < 0; });
  for (const HydroPair& pair : pairs) {
    HydroSubtask& subtask = by_id.at(pair.subtask.value_or(1));
    subtask.cases.push_back({pair.input, pair.answer, subtask.limits, pair.number});
  }
  std::vector<HydroSubtask> subtasks;
  subtasks.reserve(by_id.size());
  for (auto& [id, subtask] : by_id) subtasks.push_back(std::move(subtask));
  return subtasks;
}

template <class Item>
void order_by_id(std::vector<Item>& items) {
  if (std::ranges::all_of(items, [](const Item& item) { return item.id.has_value(); }))
    std::ranges::stable_sort(items, {}, &Item::id);
}

// Those without a score share what the others leave of the total, in whole points. The last get the odd ones.
template <class Item>
void share_out(double total, std::vector<Item>& items) {
  for (const Item& item : items) total -= item.score;
  total = std::max(total, 0.0);
  auto sharing = static_cast<double>(std::ranges::count(items, 0.0, &Item::score));
  for (Item& item : items) {
    if (item.score != 0) continue;
    item.score = std::floor(total / sharing--);
    total -= item.score;
  }
}

CaseGroup hydro_group(const HydroSubtask& subtask, size_t position) {
  CaseGroup group{.name = fmt::format("{}", subtask.id.value_or(static_cast<double>(position))),
                  .points = subtask.score,
                  .scoring = subtask.scoring,
                  .ruling = CaseGroup::Ruling::hydro_worst,
                  .needs = subtask.needs};
  if (subtask.scoring == CaseGroup::Scoring::min) group.stop = CaseGroup::Stop::at_zero;
  if (subtask.scoring == CaseGroup::Scoring::max) group.stop = CaseGroup::Stop::at_full_points;
  return group;
}

// The problem's limits are the widest of any case's.
void settle_limits(Problem& problem) {
  problem.limits.time_ns = problem.limits.memory_bytes = 0;
  for (const Case& test : problem.cases) {
    problem.limits.time_ns = std::max(problem.limits.time_ns, test.time_limit_ns.value());
    problem.limits.memory_bytes = std::max(problem.limits.memory_bytes, test.memory_limit_bytes.value());
  }
  for (Case& test : problem.cases) {
    if (test.time_limit_ns == problem.limits.time_ns) test.time_limit_ns.reset();
    if (test.memory_limit_bytes == problem.limits.memory_bytes) test.memory_limit_bytes.reset();
  }
}

}  // namespace

std::vector<HydroSubtask> hydro_subtasks_in(const YamlReader& config, const fs::path& data,
                                            bool needs_answers) {
  const Limits limits = hydro_limits(config, hydro_defaults);
  if (const auto cases = config.maps("cases"); !cases.empty()) {  // they replace the subtasks
    HydroSubtask all{.limits = limits, .scoring = CaseGroup::Scoring::sum};
    for (const auto& test : cases) all.cases.push_back(listed_case(test, data, limits));
    return {all};
  }
  std::vector<HydroSubtask> subtasks;
  for (const auto& map : config.maps("subtasks")) subtasks.push_back(listed_subtask(map, data, limits));
  const auto is_empty = [](const HydroSubtask& subtask) { return subtask.cases.empty(); };
  if (std::ranges::all_of(subtasks, is_empty)) {
    auto pairs = pair_as_hydro(data, !config.is_true("noOutputFile"));
    if (pairs.empty())  // Hydro could not judge at all, so any names that pond knows will do
      for (const Case& test : find_loose_tests(data, needs_answers))
        pairs.push_back({test.input, test.answer});
    if (pairs.empty()) return {};
    subtasks = found_subtasks(subtasks, std::move(pairs), limits);
  }
  if (std::ranges::any_of(subtasks, is_empty)) config.refuse("subtasks", "a subtask without cases");
  return subtasks;
}

std::vector<HydroSubtask> hydro_subtasks_in_ini(const fs::path& file) {
  const std::string text = with_line_feeds(without_bom(read_file(file)));
  auto lines = lines_of(text);
  std::erase_if(lines, [](std::string_view line) { return trim(line).empty(); });
  const size_t count = lines.empty() ? 0 : parse_number<size_t>(trim(lines.front())).value_or(0);
  if (count == 0 || count >= lines.size())
    throw InputError("{} must start with the number of its cases, and have a line for each",
                     display_path(file));
  std::vector<HydroSubtask> subtasks;
  for (size_t index = 1; index <= count; ++index) {
    auto fields = split(lines[index], '|');
    fields.resize(5);
    const auto number = [&](size_t field) { return parse_number<double>(trim(fields[field])).value_or(0); };
    const auto input = find_entry(file.parent_path(), trim(fields[0]));
    const auto answer = find_entry(file.parent_path(), trim(fields[1]));
    const auto time = nanoseconds_in(number(2));
    if (!input || !answer || !time || !(number(3) >= 0) || number(4) / 1024 > most_hydro_megabytes)
      throw InputError(
          "{}: case {} must be input|output|seconds|score|kilobytes, with files that are beside it",
          display_path(file), index);
    const Limits limits{*time, number(4) >= 1024 ? static_cast<int64_t>(number(4) / 1024) << 20
                                                 : hydro_defaults.memory_bytes};
    subtasks.push_back(
        {.limits = limits, .score = std::floor(number(3)), .cases = {{*input, *answer, limits}}});
  }
  return subtasks;
}

void add_hydro_subtasks(Problem& problem, std::vector<HydroSubtask> subtasks) {
  order_by_id(subtasks);
  share_out(100, subtasks);
  problem.groups.push_back({.name = "", .ruling = CaseGroup::Ruling::hydro_worst});
  std::set<std::string> names;
  for (HydroSubtask& subtask : subtasks) {
    CaseGroup group = hydro_group(subtask, problem.groups.size());
    if (std::ranges::count(problem.groups, group.name, &CaseGroup::name) > 0)
      throw InputError("{}: two subtasks have the id {}", display_path(problem.file), group.name);
    order_by_id(subtask.cases);
    const bool is_sum = subtask.scoring == CaseGroup::Scoring::sum;
    if (is_sum) share_out(subtask.score, subtask.cases);
    for (const HydroCase& stated : subtask.cases) {
      const std::string position = std::to_string(problem.cases.size() + 1);
      std::string name = stated.input.empty() ? position : stated.input.stem().string();
      while (!names.insert(name).second) name += "#" + position;
      problem.cases.push_back({.name = name,
                               .input = stated.input,
                               .answer = stated.answer,
                               .group = group.name,
                               .points = is_sum || stated.score > 0 ? stated.score : subtask.score,
                               .time_limit_ns = stated.limits.time_ns,
                               .memory_limit_bytes = stated.limits.memory_bytes});
    }
    problem.groups.push_back(std::move(group));
  }
  settle_limits(problem);
}

}  // namespace pond
