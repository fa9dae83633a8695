#include "model/submission.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {

constexpr std::string_view ref_prefix = "duck:";

bool is_ref(std::string_view text) { return lower(text.substr(0, ref_prefix.size())) == ref_prefix; }

int64_t parse_ref(std::string_view text) {
  const auto sid = is_ref(text) ? parse_number<int64_t>(text.substr(ref_prefix.size())) : std::nullopt;
  if (!sid || *sid <= 0)
    throw InputError("'{}' names no submission; write duck:SID, as in duck:121767", text);
  return *sid;
}

std::string format_ref(int64_t sid) { return fmt::format("{}{}", ref_prefix, sid); }

std::string comparable_source(std::string_view text) {
  std::string result;
  for (const auto line : lines_of(trim(without_bom(text)))) result.append(line) += '\n';
  return result;
}

}  // namespace pond
