// The text of a bundle as it grows. What is decided only at the end is kept beside it: whether there are
// #line directives, and which `#pragma once` needs a macro to stand in for it.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace pond::generator {

// A file's names in #line directives, as string literals.
struct LineNames {
  std::string local;
  std::string published;
};

std::string string_literal(std::string_view text);

class Listing {
 public:
  void append(std::string_view text) { text_ += text; }

  // What comes next starts a line of its own.
  void end_line();

  // The next line is `line` of that file. `names` must outlive the listing.
  void mark_line(int line, const LineNames& names);

  // `#define macro` goes here if anything, earlier or later, calls need(macro).
  void define_if_needed(const std::string& macro);
  void need(const std::string& macro) { needed_.insert(macro); }

  // With no `name` there are no #line directives.
  std::string render(std::string LineNames::* name = nullptr) const;

 private:
  struct Insertion {
    size_t at = 0;
    std::string macro{};
    int line = 0;
    const LineNames* names = nullptr;
  };

  std::string text_;
  std::vector<Insertion> insertions_;
  std::set<std::string> needed_;
};

}  // namespace pond::generator
