// A submission to the online judge. A field that could not be read is empty or unset, never zero.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pond {

// A row of results: the whole submission's, or one case's. The verdict is the judge's word, whatever it is.
struct OnlineResult {
  std::string verdict;
  std::optional<double> score;
  std::optional<int64_t> time_ns;
  std::optional<int64_t> memory_kb;

  bool accepted() const { return verdict == "Accepted"; }
};

struct OnlineCase {
  std::string name;
  OnlineResult result;
  std::string detail;  // such as the compiler's messages
};

struct Submission {
  std::optional<int64_t> sid;
  std::string site;
  std::string author;
  std::string problem;  // the site's id for it
  std::string language;
  std::string submitted;  // as the site writes it
  std::optional<std::string> source;

  bool final = false;  // until then, the result is only progress
  OnlineResult result;
  std::vector<OnlineCase> cases;
};

// "duck:SID". `is_ref` looks only at the prefix, and `parse_ref` throws an InputError for a bad number.
bool is_ref(std::string_view text);
int64_t parse_ref(std::string_view text);
std::string format_ref(int64_t sid);

// The text without what editors and browsers change: a byte-order mark, CR before LF, and blank ends.
std::string comparable_source(std::string_view text);

// For reading prose and figures that went through a browser: no-break and full-width spaces become plain
// ones, and every line end becomes LF.
std::string with_plain_spaces(std::string_view text);

}  // namespace pond
