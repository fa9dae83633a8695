// callgrind's events, by instruction and by the user's line.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "inspect/callgrind.hpp"
#include "inspect/code_map.hpp"

namespace pond {

struct Counts {
  struct Place {
    std::string function;
    std::optional<SourceLine> line;  // unset for what no line of the user's called, such as the loader
    Events events;
  };

  Events total;
  std::map<uint64_t, Events> by_address;  // of the program's own file
  std::vector<Place> places;
};

// Code without a line of the user's, such as a library's, goes to the lines that called it, in proportion.
Counts place_counts(const CallgrindReport& report, const CodeMap& code);

}  // namespace pond
