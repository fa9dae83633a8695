// The languages in which a problem's own programs are written, as data: how a file in each is known, how it
// is run, and how its interpreter says that the program has died.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/files.hpp"

namespace pond {

struct ProgramLanguage {
  enum class Kind {
    compiled,     // by the system's g++
    python,       // by the python3 on PATH, wherever a #! line says that Python is
    interpreted,  // by what its #! line names, or else by the first of `interpreters`
    executable,
  };

  std::string_view name;  // for a compiled language, as g++ takes it after -x
  Kind kind;
  std::vector<std::string_view> extensions{};
  std::vector<std::string_view> interpreters{};  // as a #! line names them, without a version
  bool needs_line_feeds = false;                 // it takes a CR or a byte-order mark for part of a word
  // In a line of stderr that names one of the program's files, these are the interpreter's words.
  std::vector<std::string_view> complaints{};
};

// By the file's extension and its first line. Null if it is in no language that pond can run.
const ProgramLanguage* language_of_program(const fs::path& file);

// By the extension alone; null for a file that is not a source in C or C++.
const ProgramLanguage* compiled_language_of(const fs::path& file);

// The words of the #! line that `text` starts with, if it does.
std::vector<std::string> shebang_of(std::string_view text);

}  // namespace pond
