// A brief as one page of Markdown. Whatever a person or a program wrote stands in it as quoted text.
#pragma once

#include <string>

#include "workflow/measure/climb/brief.hpp"

namespace pond {

constexpr size_t largest_brief = 8000;  // bytes

// What a climb adds for its editor.
struct TurnNotes {
  std::string file;     // to edit
  std::string outcome;  // of the last turn, in pond's words
  std::string message;  // the editor's own
  std::string detail;   // the compiler's messages, or the input on which it failed
};

std::string brief_page(const Brief& brief, const TurnNotes& notes = {});

}  // namespace pond
