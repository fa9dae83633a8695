#include "workflow/build/diff.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/log.hpp"
#include "support/scanner.hpp"
#include "workspace/build.hpp"

namespace pond {
namespace {

bool is_same_code(std::string_view a, std::string_view b) {
  return std::ranges::equal(scan_code(a), scan_code(b), {}, &Token::spelling, &Token::spelling);
}

std::optional<bool> has_same_machine_code(const Workspace& workspace, const std::array<Source, 2>& sources) {
  std::optional<std::string> hashes[2];
  for (const int side : {0, 1}) {
    hashes[side] = machine_code_hash(workspace, sources[side]);
    if (hashes[side]) continue;
    log::warning("{} does not compile, so its machine code is unknown", sources[side].label);
    return std::nullopt;
  }
  return hashes[0] == hashes[1];
}

}  // namespace

Differences diff_two_sources(const Workspace& workspace, const DiffRequest& request) {
  const auto sources = resolve_pair(workspace, request.specs[0], request.specs[1], request.source);
  for (const Source& source : sources)
    if (source.text.size() > largest_diffed_source)
      throw InputError("{} is larger than the limit of {} KB for a diff", source.label,
                       largest_diffed_source >> 10);
  Differences found{diff_sources(sources[0].located_text, sources[1].located_text)};
  const Knobs after = knob_values(sources[1]);
  for (const auto& [name, value] : knob_values(sources[0]))
    if (after.contains(name) && !is_same_code(value, after.at(name)))
      found.knobs.push_back({name, value, after.at(name)});
  if (sources[0].problem && !request.no_compile)
    found.same_machine_code = has_same_machine_code(workspace, sources);
  return found;
}

}  // namespace pond
