#include "model/verdict.hpp"

#include "support/text.hpp"

namespace pond {
namespace {

struct Name {
  std::string_view words;
  std::string_view initials;
};

// In the order of the enumeration.
constexpr Name names[] = {
    {"Accepted", "ac"},
    {"Wrong Answer", "wa"},
    {"Time Limit Exceeded", "tle"},
    {"Memory Limit Exceeded", "mle"},
    {"Output Limit Exceeded", "ole"},
    {"Runtime Error", "re"},
    {"Compile Error", "ce"},
};

}  // namespace

std::string_view to_string(Verdict verdict) { return names[static_cast<int>(verdict)].words; }

std::optional<Verdict> parse_verdict(std::string_view text) {
  const std::string wanted = lower(trim(text));
  for (const Name& name : names)
    if (wanted == name.initials || wanted == lower(name.words)) return static_cast<Verdict>(&name - names);
  return std::nullopt;
}

}  // namespace pond
