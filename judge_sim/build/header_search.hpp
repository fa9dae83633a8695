// The headers that a file may include, found without a compiler. It errs towards too many.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/files.hpp"

namespace pond {

struct MentionedHeader {
  std::string name;
  bool quoted = false;
};

// What is in quotes or in angle brackets on a preprocessor's line. Besides each header that the text
// includes, that is one in a branch that is not taken, one that __has_include asks for, and one that a macro
// names.
std::vector<MentionedHeader> mentioned_headers(std::string_view text);

class HeaderSearch {
 public:
  // Adds the file, and each header that it may include from its own folder or from `folders`, with theirs.
  void add(const fs::path& file, const std::vector<fs::path>& folders);

  const std::set<fs::path>& found() const { return found_; }
  const std::set<fs::path>& absent() const { return absent_; }  // where a new file could be included
  bool misses_quoted_header() const { return misses_quoted_header_; }

 private:
  std::set<fs::path> found_;
  std::set<fs::path> absent_;
  std::set<std::pair<fs::path, std::vector<fs::path>>> followed_;  // each file, with each include path
  bool misses_quoted_header_ = false;
};

// Every file that one of `names` leads to from one of `folders`. It costs a listing of each folder, however
// many names there are.
std::set<fs::path> headers_in(const std::set<fs::path>& folders, const std::set<std::string>& names);

}  // namespace pond
