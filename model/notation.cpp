#include "model/notation.hpp"

#include <fmt/format.h>

#include <cmath>
#include <span>

#include "support/text.hpp"

namespace pond {
namespace {

struct Unit {
  std::string_view name;
  double size;
};

constexpr Unit time_units[] = {{"s", 1e9},  {"ms", 1e6},  {"us", 1e3}, {"ns", 1},     {"µs", 1e3},
                               {"μs", 1e3}, {"sec", 1e9}, {"m", 60e9}, {"min", 60e9}, {"h", 3600e9}};
constexpr Unit size_units[] = {{"b", 1},       {"k", 0x1p10},  {"kb", 0x1p10},  {"kib", 0x1p10},
                               {"m", 0x1p20},  {"mb", 0x1p20}, {"mib", 0x1p20}, {"g", 0x1p30},
                               {"gb", 0x1p30}, {"gib", 0x1p30}};

// Far above any real figure, and low enough that sums and small multiples cannot overflow.
constexpr double largest_quantity = 1e17;

std::optional<int64_t> parse_quantity(std::string_view text, std::span<const Unit> units) {
  text = trim(text);
  const size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  const auto number = parse_number<double>(text.substr(0, digits));
  const std::string name = lower(trim(text.substr(digits)));
  for (const Unit& unit : units)
    if (number && name == unit.name && *number * unit.size < largest_quantity)
      return std::llround(*number * unit.size);
  return std::nullopt;
}

}  // namespace

std::string format_time(std::optional<int64_t> nanoseconds) {
  if (!nanoseconds) return "N/A";
  const auto time = static_cast<double>(*nanoseconds);
  const Unit* unit = time_units;
  while (unit->size > 1 && std::abs(time) < unit->size * 0.9999995) ++unit;
  return fmt::format("{} {}", std::round(time / unit->size * 1000) / 1000, unit->name);
}

std::string format_wait(int64_t nanoseconds) {
  const int64_t seconds = (std::max<int64_t>(nanoseconds, 0) + 500'000'000) / 1'000'000'000;
  return seconds < 60 ? fmt::format("{} s", seconds)
                      : fmt::format("{} min {:02} s", seconds / 60, seconds % 60);
}

std::string format_memory(std::optional<int64_t> kilobytes) {
  if (!kilobytes) return "N/A";
  if (*kilobytes < 1024) return fmt::format("{} KB", *kilobytes);
  if (*kilobytes % 1024 == 0) return fmt::format("{} MB", *kilobytes / 1024);
  return fmt::format("{} MB + {} KB", *kilobytes / 1024, *kilobytes % 1024);
}

std::optional<int64_t> parse_time(std::string_view text) { return parse_quantity(text, time_units); }

std::optional<int64_t> parse_size(std::string_view text) {
  const auto terms = split(text, '+');
  const auto first = parse_quantity(terms[0], size_units);
  if (terms.size() == 1) return first;
  const auto second = parse_quantity(terms[1], size_units);
  return first && second && terms.size() == 2 ? std::optional(*first + *second) : std::nullopt;
}

std::string format_score(double score, std::optional<double> full_score) {
  if (full_score != 100)
    return full_score ? fmt::format("{:g} of {:g}", score, *full_score) : fmt::format("{:g}", score);
  const std::string rounded = fmt::format("{:.3g}", score);
  return rounded == "100" || score > 100 ? fmt::format("{}", score) : rounded;
}

}  // namespace pond
