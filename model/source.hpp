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

// One file of code: bundled, with its knobs set, before generated comments and minifying.
struct SourceText {
  std::string text;           // a node's identity
  std::string located_text;   // with #line directives, so that messages point into the user's own files
  std::string numbered_text;  // with #line directives that name no path of this machine
};

// What a SRC on the command line stands for: one file of code, and all that is known about it.
struct Source : SourceText {
  std::string label;  // for messages: "mmmf4k/ring16:unroll=16", "mine.cpp", "@12"
  std::optional<Problem> problem;
  Profile profile;
  std::string language;  // one of the profile's

  std::string variant;           // empty unless it is one of the problem's
  std::filesystem::path kernel;  // the entry file, canonical; empty for a stored source
  std::optional<int64_t> node;   // set for a stored source
  Knobs knobs;                   // those that the variant or the user set

  std::vector<std::filesystem::path> inputs;  // every file that was read, canonical
};

}  // namespace pond
