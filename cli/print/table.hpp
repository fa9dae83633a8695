// Text for the terminal. Whatever goes through a Cell is made printable first.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pond {

enum class Style { plain, bold, dim, good, bad, notice };

size_t display_width(std::string_view text);

// `text` made printable, and coloured if stdout wants colour.
std::string styled(std::string_view text, Style style);

// `text` made printable, but for the colours that styled() has put into it.
std::string printable_with_styles(std::string_view text);

// good for "Accepted", bad for the other verdicts, notice for any other word.
Style style_of_verdict(std::string_view verdict);

struct Cell {
  Cell(std::string_view text, Style style = Style::plain);
  Cell(const std::string& text) : Cell(std::string_view(text)) {}
  Cell(const char* text) : Cell(std::string_view(text)) {}

  std::string text;
  Style style;
};

class Table {
 public:
  // A title that starts with '>' aligns its column to the right. With no titles there is no heading.
  explicit Table(const std::vector<std::string>& titles = {});

  void add(std::vector<Cell> row) { rows_.push_back(std::move(row)); }

  // Columns that are empty in every row are left out.
  std::string render() const;

 private:
  std::vector<Cell> heading_;
  std::vector<bool> right_;
  std::vector<std::vector<Cell>> rows_;
};

}  // namespace pond
