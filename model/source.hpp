#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "model/knobs.hpp"
#include "model/problem.hpp"
#include "model/profile.hpp"

namespace pond {

// What a SRC on the command line stands for: one file of code, and all that is known about it.
struct Source {
  std::string label;  // for messages: "mmmf4k/ring16:unroll=16", "mine.cpp", "@12"
  std::optional<Problem> problem;
  Profile profile;
  std::string language;  // one of the profile's

  std::string variant;           // empty unless it is one of the problem's
  std::filesystem::path kernel;  // the entry file, canonical; empty for a stored source
  std::optional<int64_t> node;   // set for a stored source
  Knobs knobs;                   // those that the variant or the user set

  // Bundled, with the knobs set, before generated comments, #line and minifying. A node's identity.
  std::string text;
  // The same with #line directives, so that the compiler's messages point into `inputs`.
  std::string located_text;
  std::vector<std::filesystem::path> inputs;  // every file that was read, canonical
};

}  // namespace pond
