#include "formats/hydro/pairing.hpp"

#include <algorithm>
#include <set>

#include "formats/format.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

// One way to take a file's name for that of an input.
struct HydroReading {
  Words answers;  // what its answer may be called, the likeliest first
  double number = 0;
  std::optional<double> subtask{};
};

// Removes the digits at the end of the text, and returns their value.
std::optional<double> take_last_number(std::string_view& text) {
  const size_t start = text.find_last_not_of(decimal_digits) + 1;
  const auto number = parse_number<double>(text.substr(start));
  text = text.substr(0, start);
  return number;
}

bool has_no_digits(std::string_view text) {
  return text.find_first_of(decimal_digits) == std::string_view::npos;
}
bool is_separator(char c) { return c == '-' || c == '_'; }

std::optional<std::string> stem_before(const std::string& name, const Words& endings) {
  for (const auto& ending : endings)
    if (name.ends_with(ending)) return name.substr(0, name.size() - ending.size());
  return std::nullopt;
}

std::string input_as_output(const std::string& name) {
  return with_replaced(with_replaced(name, "input", "output"), "INPUT", "OUTPUT");
}

// A stem that ends with the case's number, before which may stand the subtask's. Returns what is before
// those.
std::optional<std::string_view> read_numbers(std::string_view stem, HydroReading& reading) {
  const auto number = take_last_number(stem);
  if (!number) return std::nullopt;
  reading.number = *number;
  if (stem.empty() || !is_separator(stem.back())) return stem;
  stem.remove_suffix(1);
  reading.subtask = take_last_number(stem);
  return stem;
}

Words usual_answers(const std::string& stem) {
  return {stem + ".out", stem + ".ans", stem + ".OUT", stem + ".ANS"};
}

// sum1.in, sum2-5.in, 1.in.txt, input1.txt
std::optional<HydroReading> read_numbered_stem(const std::string& name) {
  const auto stem = stem_before(name, {".in.txt", ".IN.TXT", ".in", ".IN", ".txt", ".TXT"});
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) || c == '.' || c == '-' || c == '_'; };
  HydroReading reading;
  if (!stem || !std::ranges::all_of(*stem, is_plain) || !read_numbers(*stem, reading)) return std::nullopt;
  for (const char* ending : {".out", ".OUT", ".out.txt", ".OUT.TXT", ".ans", ".ANS", ".ans.txt", ".ANS.TXT"})
    reading.answers.insert(reading.answers.end(), {*stem + ending, input_as_output(*stem + ending)});
  reading.answers.push_back(with_replaced(*stem, "input", "output") + ".txt");
  return reading;
}

// sum.in1
std::optional<HydroReading> read_numbered_extension(const std::string& name) {
  std::string_view rest = name;
  const auto number = take_last_number(rest);
  const auto stem = stem_before(std::string(rest), {".in", ".IN"});
  if (!number || !stem || !has_no_digits(*stem)) return std::nullopt;
  HydroReading reading{.answers = {}, .number = *number};
  for (const auto& ending : rest.ends_with(".in") ? Words{".ou", ".out"} : Words{".OU", ".OUT"}) {
    const std::string answer = *stem + ending + name.substr(rest.size());
    reading.answers.insert(reading.answers.end(), {answer, input_as_output(answer)});
  }
  return reading;
}

// Anything without a digit, and then 2-5.in
std::optional<HydroReading> read_subtask_stem(const std::string& name) {
  const auto stem = stem_before(name, {".in", ".IN"});
  if (!stem) return std::nullopt;
  HydroReading reading{usual_answers(*stem)};
  const auto before = read_numbers(*stem, reading);
  return before && reading.subtask && has_no_digits(*before) ? std::optional(reading) : std::nullopt;
}

// 01_small.in
std::optional<HydroReading> read_leading_number(const std::string& name) {
  const auto stem = stem_before(name, {".in", ".IN"});
  const size_t end = name.find_first_not_of(decimal_digits);
  if (!stem || end == 0 || !is_separator(name[end])) return std::nullopt;
  return HydroReading{usual_answers(*stem), parse_number<double>(name.substr(0, end)).value_or(0)};
}

std::set<std::string> names_that_hydro_sees(const fs::path& folder) {
  std::set<std::string> names;
  for (const fs::path& place : {folder, folder / "input", folder / "output"})
    for (const auto& entry : visible_entries(place))
      if (std::error_code broken; fs::is_regular_file(entry, broken))
        names.insert(entry.lexically_relative(folder));
  return names;
}

}  // namespace

std::vector<HydroPair> pair_as_hydro(const fs::path& folder, bool needs_answers) {
  const std::set<std::string> names = names_that_hydro_sees(folder);
  std::vector<HydroPair> pairs;
  for (const auto& name : names)
    for (const auto read :
         {read_numbered_stem, read_numbered_extension, read_subtask_stem, read_leading_number}) {
      const auto reading = read(name);
      if (!reading) continue;
      const auto answer = std::ranges::find_if(
          reading->answers, [&](const auto& one) { return one != name && names.contains(one); });
      if (needs_answers && answer == reading->answers.end()) continue;
      pairs.push_back(
          {folder / name, needs_answers ? folder / *answer : fs::path(), reading->number, reading->subtask});
      break;
    }
  return pairs;
}

}  // namespace pond
