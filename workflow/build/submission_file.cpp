#include "workflow/build/submission_file.hpp"

#include <algorithm>

#include "generator/minify.hpp"
#include "generator/source_file.hpp"
#include "history/nodes.hpp"
#include "history/resolve.hpp"
#include "model/submission.hpp"
#include "remote/judges.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

std::string shrunk(std::string_view code, const FileOptions& options, bool keep_lines) {
  const std::string text = with_line_feeds(without_bom(code));
  generator::CreditMarks marks = remote::judge_names();
  for (auto& mark : marks) mark += ':';  // of JUDGE:ID
  if (options.minify) return generator::minify(text, keep_lines, marks);
  return options.strip_comments ? generator::strip_comments(text, keep_lines, marks) : text;
}

std::string opening_comment(const Source& source) {
  std::vector<std::string> facts;
  if (source.problem) facts.push_back("problem " + source.problem->id);
  if (!source.variant.empty()) facts.push_back("variant " + source.variant);
  if (const Knobs knobs = knob_values(source); !knobs.empty()) facts.push_back(to_string(knobs));
  return comment_line(
      fmt::format("{}{}{}", generated_marker.substr(3), facts.empty() ? "" : ": ", join(facts, ", ")));
}

// "big.hpp 61234, main.cpp 5120"
std::string largest_files(const Source& source, const FileOptions& options) {
  const std::string text = shrunk(source.numbered_text, options, false);
  std::map<std::string, size_t> sizes;
  size_t end = text.size();
  const auto directives = generator::directives_in(text, scan(text));
  for (size_t i = directives.size(); i-- > 0;) {
    const auto& directive = directives[i];
    if (directive.name != "line" || directive.operands.size() != 2) continue;
    sizes[string_value(directive.operands[1])] +=
        characters_in(text.substr(directive.end, end - directive.end));
    end = directive.begin;
  }
  std::vector<std::pair<std::string, size_t>> ranked(sizes.begin(), sizes.end());
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<std::string, size_t>::second);
  ranked.resize(std::min<size_t>(ranked.size(), 5));
  std::string list;
  for (const auto& [name, size] : ranked)
    list += fmt::format("{}{} {}", list.empty() ? "" : ", ", name, size);
  return list;
}

std::string excess_of(std::string_view file, const Source& source, const FileOptions& options) {
  auto limit = source.profile.source_limit;
  if (!limit && source.problem && source.problem->source_bytes)
    limit = SourceLimit{*source.problem->source_bytes, SourceLimit::Unit::bytes};
  if (!limit) return "";
  const bool in_bytes = limit->unit == SourceLimit::Unit::bytes;
  const auto size = static_cast<int64_t>(in_bytes ? file.size() : characters_in(file));
  if (size <= limit->count) return "";
  return fmt::format("{} has {} {}, and the judge takes {}{}. The most are in {}", source.label, size,
                     in_bytes ? "bytes" : "characters", limit->count,
                     options.minify ? "" : "; try --strip-comments or --minify",
                     largest_files(source, options));
}

}  // namespace

std::string submission_file(const Workspace& workspace, const Source& source, const FileOptions& options,
                            const SourceText& code) {
  if (!source.added_flags.empty())
    throw InputError(
        "the judge gets a file and no flags, so --define and --flag are for runs here alone; put "
        "a #define or a #pragma in the source");
  if (generator::find_defect(source.text)) {
    // A header's defects were refused when it was bundled, so this one is the entry's own.
    const auto defect = generator::find_defect(source.node ? source.text : read_file(source.kernel));
    if (defect)
      throw InputError("{}:{}: {}", source.node ? source.label : display_path(source.kernel), defect->line,
                       defect->what);
  }
  const bool numbered = options.lines || generator::sees_line_numbers(code.text);
  const std::string file =
      opening_comment(source) + references_block(workspace, source) +
      shrunk(numbered ? code.numbered_text : without_generated_line(code.text), options, numbered);
  if (const auto excess = excess_of(file, source, options); !excess.empty()) throw InputError("{}", excess);
  return file;
}

std::string excess_size(const Source& source) { return excess_of(source.text, source, {}); }

}  // namespace pond
