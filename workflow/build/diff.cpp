#include "workflow/build/diff.hpp"

#include <algorithm>
#include <ranges>

#include "generator/bundle.hpp"
#include "generator/knobs.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/scanner.hpp"
#include "workspace/build.hpp"

namespace pond {
namespace {

bool is_same_code(std::string_view a, std::string_view b) {
  return std::ranges::equal(scan_code(a), scan_code(b), {}, &Token::spelling, &Token::spelling);
}

// The headers and then the entry, each with the source's knobs.
std::string own_text(const Source& source) {
  std::string text;
  for (const auto& [path, bytes] : source.own_files | std::views::reverse) {
    Knobs knobs;
    for (const auto& knob : generator::find_knobs(bytes))
      if (source.knobs.contains(knob.name)) knobs[knob.name] = source.knobs.at(knob.name);
    text += generator::single_file(generator::set_knobs(bytes, knobs), path.string()).located_text + "\n";
  }
  return text;
}

// A new #include is one line of the user's, and not the hundreds of the header that it brings in.
SourceDiff diff_of(const Source& before, const Source& after) {
  SourceDiff whole = diff_sources(before.located_text, after.located_text);
  if (whole.hunks.empty() || before.own_files.empty() || after.own_files.empty()) return whole;
  const auto is_own = [&](const Hunk& hunk) {
    const auto holds = [](const Source& source, const Hunk::Side& side) {
      return side.statements.empty() ||
             std::ranges::count(source.own_files, fs::path(side.file), &OwnFile::path) > 0;
    };
    return holds(before, hunk.removed) && holds(after, hunk.added);
  };
  if (std::ranges::all_of(whole.hunks, is_own)) return whole;
  SourceDiff own = diff_sources(own_text(before), own_text(after));
  return own.hunks.empty() ? whole : own;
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
  Differences found{diff_of(sources[0], sources[1])};
  const Knobs after = knob_values(sources[1]);
  for (const auto& [name, value] : knob_values(sources[0]))
    if (after.contains(name) && !is_same_code(value, after.at(name)))
      found.knobs.push_back({name, value, after.at(name)});
  if (sources[0].problem && !request.no_compile)
    found.same_machine_code = has_same_machine_code(workspace, sources);
  return found;
}

}  // namespace pond
