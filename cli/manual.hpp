// The man page, from the commands' own definitions.
#pragma once

#include <string>
#include <vector>

namespace pond {

struct ManualOption {
  std::string names;        // "-o, --output", or "SRC" for an argument
  std::string placeholder;  // for its value
  std::string help;
  bool is_argument = false;
  bool is_required = false;
};

struct ManualCommand {
  std::string group;
  std::string name;
  std::string summary;
  std::string example;
  std::vector<ManualOption> options;
};

// In roff. An option that several commands describe alike is described once.
std::string man_page(const std::string& version, const std::vector<ManualCommand>& commands);

}  // namespace pond
