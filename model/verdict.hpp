#pragma once

#include <optional>
#include <string_view>

namespace pond {

enum class Verdict {
  accepted,
  wrong_answer,
  time_limit,
  memory_limit,
  output_limit,
  runtime_error,
  compile_error,
};

// The judge's words: "Accepted", "Wrong Answer", ...
std::string_view to_string(Verdict verdict);

// Those words or their initials ("AC", "WA", "TLE", ...), in any letter case.
std::optional<Verdict> parse_verdict(std::string_view text);

}  // namespace pond
