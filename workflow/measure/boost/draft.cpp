#include "workflow/measure/boost/draft.hpp"

#include <vector>

#include "generator/bundle.hpp"
#include "generator/minify.hpp"
#include "generator/source_file.hpp"
#include "model/submission.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workflow/build/submission_file.hpp"

namespace pond::boosting {
namespace {

constexpr std::string_view boosted_marker = "// Made faster by pond boost";

std::string pasted_prelude(const Workspace& workspace, const Draft& draft) {
  if (draft.prelude.empty()) return "";
  const fs::path solutions = fs::canonical(workspace.installed("solutions"));
  const fs::path entry = solutions / "prelude";
  const auto bundle = generator::bundle_text(draft.prelude, entry, {entry, {solutions}, solutions},
                                             [](const std::string&) { return false; });
  return generator::strip_comments(bundle.code.text, false);
}

// The prelude's headers come before any such macro of the source, which would then be half in force.
constexpr const char* library_mode_check = R"(#if defined(_GLIBCXX_DEBUG) || defined(_GLIBCXX_PARALLEL)
#error "the source sets a mode of the C++ library"
#endif
)";

std::string ending_of(const Draft& draft) {
  return !draft.prelude.empty() && draft.body.find("_GLIBCXX_") != std::string::npos ? library_mode_check
                                                                                     : "";
}

// The most readable first.
std::vector<std::string> layouts_of(const Workspace& workspace, const Source& original, const Draft& draft) {
  const bool keeps_lines = generator::sees_line_numbers(draft.body);
  if (draft.assembly.empty()) {
    const std::string head =
        fmt::format("{}. The original follows its prelude.\n{}", boosted_marker, draft.pragmas);
    const std::string prelude = pasted_prelude(workspace, draft);
    const std::string small_prelude = generator::minify(prelude, false);
    const std::string body = draft.body + ending_of(draft);
    return {fmt::format("{}{}\n// The original:\n{}", head, prelude, body),
            fmt::format("{}{}\n// The original:\n{}", head, small_prelude, body),
            fmt::format("{}{}\n{}", head, small_prelude, generator::minify(body, keeps_lines))};
  }
  const std::string head = fmt::format("{}, and compiled by {}.\n", boosted_marker, draft.compiler);
  const std::string body = first_draft(original).body;
  const auto with_original = [&](const std::string& text) {
    return fmt::format("{}#if 0  // the original\n{}\n#endif\n{}", head, text, draft.assembly);
  };
  return {with_original(body), with_original(generator::minify(body, keeps_lines)),
          fmt::format("{}// The judge's limit leaves no room for the original.\n{}", head, draft.assembly)};
}

bool fits_the_judge(const Workspace& workspace, const Source& original, const SourceText& text) {
  constexpr size_t room_for_credit = 500;  // that the new node's own ancestry may add
  SourceText padded = text;
  padded.text.append(room_for_credit, '\n');
  padded.numbered_text.append(room_for_credit, '\n');
  try {
    submission_file(workspace, original, {}, padded);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

Draft first_draft(const Source& original) {
  for (const Token& token : scan(original.text))
    if (token.is_comment() && token.text.starts_with(boosted_marker))
      throw InputError("{} is boosted already; boost its original", original.label);
  const bool needs_lines = generator::sees_line_numbers(original.text);
  const std::string_view text = needs_lines ? original.numbered_text : without_generated_line(original.text);
  return {.body = with_line_feeds(without_bom(text)) + "\n"};
}

std::string program_text(const Workspace& workspace, const Draft& draft) {
  return fmt::format("{}\n{}{}", pasted_prelude(workspace, draft), draft.body, ending_of(draft));
}

std::optional<Source> source_of(const Workspace& workspace, const Source& original, const Draft& draft) {
  for (const auto& layout : layouts_of(workspace, original, draft)) {
    const SourceText text = generator::single_file(layout, "boosted");
    if (!fits_the_judge(workspace, original, text)) continue;
    Source source = original;
    static_cast<SourceText&>(source) = text;
    static_cast<Origin&>(source) = {};
    source.label = original.label + " boosted";
    return source;
  }
  return std::nullopt;
}

}  // namespace pond::boosting
