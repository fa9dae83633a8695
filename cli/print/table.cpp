#include "cli/print/table.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "model/verdict.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

// In the order of Style.
constexpr std::string_view style_escapes[] = {"\x1b[0m",  "\x1b[1m",  "\x1b[2m",
                                              "\x1b[32m", "\x1b[31m", "\x1b[33m"};

}  // namespace

// fmt pads by display width, counting a Chinese character as two columns.
size_t display_width(std::string_view text) {
  const size_t field = 2 * text.size() + 1;
  return field - (fmt::formatted_size("{:{}}", text, field) - text.size());
}

std::string styled(std::string_view text, Style style) {
  static const bool colour = log::wants_colour(STDOUT_FILENO);
  if (style == Style::plain || !colour) return printable(text);
  return fmt::format("{}{}{}", style_escapes[static_cast<int>(style)], printable(text), style_escapes[0]);
}

std::string printable_with_styles(std::string_view text) {
  if (!log::wants_colour(STDOUT_FILENO)) return printable(text);
  std::string result;
  while (!text.empty()) {
    const auto* const style = std::ranges::find_if(
        style_escapes, [&](std::string_view escape) { return text.starts_with(escape); });
    const bool is_style = style != std::end(style_escapes);
    const std::string_view part = is_style ? *style : text.substr(0, text.find('\x1b', 1));
    result += is_style ? std::string(part) : printable(part);
    text.remove_prefix(part.size());
  }
  return result;
}

Style style_of_verdict(std::string_view verdict) {
  const auto known = parse_verdict(verdict);
  if (!known) return Style::notice;
  return known == Verdict::accepted ? Style::good : Style::bad;
}

Cell::Cell(std::string_view text, Style style) : text(printable(text)), style(style) {
  std::ranges::replace_if(this->text, [](char c) { return c == '\n' || c == '\t'; }, ' ');
}

Table::Table(const std::vector<std::string>& titles) {
  for (const std::string_view title : titles) {
    right_.push_back(title.starts_with('>'));
    heading_.emplace_back(title.substr(right_.back() ? 1 : 0), Style::bold);
  }
}

std::string Table::render() const {
  std::vector<size_t> widths(heading_.size());
  for (const auto& row : rows_) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], display_width(row[i].text));
  }
  for (size_t i = 0; i < heading_.size(); ++i)
    if (widths[i] > 0) widths[i] = std::max(widths[i], display_width(heading_[i].text));

  std::string text;
  const auto add_line = [&](const std::vector<Cell>& row) {
    std::string line;
    for (size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string padding(widths[i] - display_width(row[i].text), ' ');
      const std::string cell = row[i].text.empty() ? "" : styled(row[i].text, row[i].style);
      line += i < right_.size() && right_[i] ? padding + cell : cell + padding;
      line += "  ";
    }
    text += line.erase(line.find_last_not_of(' ') + 1) + "\n";
  };
  if (!heading_.empty() && !rows_.empty()) add_line(heading_);
  std::ranges::for_each(rows_, add_line);
  return text;
}

}  // namespace pond
