#include "model/submission.hpp"

#include <algorithm>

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

std::string with_plain_spaces(std::string_view text) {
  constexpr std::pair<std::string_view, char> spellings[] = {
      {"\u00A0", ' '}, {"\u3000", ' '}, {"\r\n", '\n'}, {"\r", '\n'}};
  std::string result;
  while (!text.empty()) {
    const auto* odd =
        std::ranges::find_if(spellings, [&](const auto& pair) { return text.starts_with(pair.first); });
    const bool plain = odd == std::end(spellings);
    result += plain ? text[0] : odd->second;
    text.remove_prefix(plain ? 1 : odd->first.size());
  }
  return result;
}

std::string comment_line(std::string_view text) {
  std::string line = printable(text);
  std::ranges::replace(line, '\n', ' ');
  line = trim("// " + line);
  return line + (line.ends_with('\\') || line.ends_with("?\?/") ? " .\n" : "\n");
}

std::string_view without_generated_line(std::string_view text) {
  const size_t end = text.find('\n');
  const bool generated = end != std::string_view::npos && without_bom(text).starts_with(generated_marker) &&
                         !trim(text.substr(0, end)).ends_with('\\');
  return generated ? text.substr(end + 1) : text;
}

}  // namespace pond
