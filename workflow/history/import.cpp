#include "workflow/history/import.hpp"

#include <algorithm>
#include <cctype>

#include "history/naming.hpp"
#include "history/online_problems.hpp"
#include "lineage/notes.hpp"
#include "lineage/queries.hpp"
#include "remote/judges.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/scanner.hpp"
#include "support/text.hpp"
#include "workflow/history/truncation.hpp"
#include "workspace/zipped_problem.hpp"

namespace pond {
namespace {

// A title that is not a comment cannot be told from code for certain, so it is stored with the rest.
void warn_of_title(std::string_view source) {
  const auto first = trim(split(trim(without_bom(source)), '\n')[0]);
  const bool heading = first.size() > 2 && first.starts_with("# ") && !std::islower(first[2] & 0xFF);
  if (heading || first.find_first_of("/#;{(<=") == std::string_view::npos)
    log::warning("the first line, '{}', may be a title; it is stored as part of the source",
                 shortened(first, 60));
}

// Copying from a browser can turn spaces into no-break ones. No compiler takes those between tokens, so one
// there shows that the copy has done it, unless the judge could not compile the source either.
void restore_spaces(Submission& submission, bool from_page) {
  std::string& source = *submission.source;
  bool in_code = false, in_literal = false;
  for (const Token& token : scan_code(source)) {
    const bool literal = token.kind == Token::Kind::string || token.kind == Token::Kind::character;
    // What follows a literal's closing quote is its suffix.
    const size_t suffix = literal ? token.text.find_last_of("\"'") + 1 : 0;
    in_literal |= has_no_break_space(token.text.substr(0, suffix));
    in_code |= has_no_break_space(token.text.substr(suffix));
  }
  if (in_code && submission.result.verdict == "Compile Error") {
    log::warning(
        "the source has no-break spaces (U+00A0), which may be why it did not compile; they are kept");
  } else if (in_code) {
    source = with_breaking_spaces(source);
    log::warning(
        "the source had no-break spaces (U+00A0), as copies from a browser do; they are stored as plain "
        "spaces{}",
        in_literal ? ", in its strings too" : "");
  } else if (in_literal && from_page) {
    log::warning(
        "a string in the source has no-break spaces (U+00A0); they are kept, but copying may have made them");
  }
}

Submission read_saved_submission(const remote::JudgeKind& judge, const ImportRequest& request,
                                 std::string_view bytes) {
  try {
    if (bytes.find('\0') != std::string_view::npos)
      throw InputError("it is binary or UTF-16; save it as UTF-8");
    Submission submission = judge.read_saved(bytes);
    submission.ref.judge = judge.name;
    restore_spaces(submission, submission.source != bytes);
    // The site's own HTML or JSON is known to be whole, and code that does not compile may look like
    // anything.
    const bool from_site = trim(without_bom(bytes)).find_first_of("<{") == 0;
    const bool trusted = request.force || (from_site && submission.source != bytes) ||
                         submission.result.verdict == "Compile Error";
    if (const auto sign = trusted ? "" : sign_of_truncation(*submission.source); !sign.empty())
      throw InputError("the source looks truncated: {} (--force stores it as it is)", sign);
    return submission;
  } catch (const InputError& error) {
    throw InputError("nothing was imported from {}: {}", request.file, error.what());
  }
}

std::string problem_of_import(const Workspace& workspace, const Profile& profile,
                              const ImportRequest& request, const Submission& submission) {
  auto store = read_store(workspace);
  const std::string& named = request.problem;
  std::string on_page = own_problem_id(profile, submission.problem);
  if (named.empty() && !on_page.empty()) return on_page;
  if (fs::is_directory(named) || is_zip_file(named) || (!named.empty() && named == on_page)) return named;
  if (!named.empty()) return problem_name(workspace, store, named);
  if (const auto nodes = nodes_with_text(store, *submission.source); nodes.size() == 1)
    return load_node(store, nodes[0]).problem;
  throw InputError("{} does not say which problem it solves; name it with -p", request.file);
}

SubmissionRef stated_ref(const std::string& text) {
  if (text.empty()) return {};
  if (!remote::is_ref(text))
    throw InputError("'{}' names no submission; write {}:SID", text, join(remote::judge_names(), ":SID or "));
  return parse_ref(text);
}

}  // namespace

Imported import_file(const Workspace& workspace, const ImportRequest& request) {
  const std::string bytes = read_file(request.file);
  const SubmissionRef stated = stated_ref(request.ref);
  const Profile profile = profile_for(workspace, request.profile, request.problem, stated.judge);
  Imported imported{.submission =
                        read_saved_submission(remote::judge_kind(profile.site.judge), request, bytes)};
  Submission& submission = imported.submission;

  if (!stated.id.empty()) {
    if (!submission.ref.id.empty() && submission.ref.id != stated.id)
      throw InputError("{} is the page of {}, not of {}", request.file, format_ref(submission.ref),
                       request.ref);
    submission.ref = stated;
  }
  if (!request.author.empty()) submission.author = request.author;
  if (!request.language.empty()) submission.language = profile.find_language(request.language);
  if (submission.language.empty() && fs::path(request.file).extension() == ".c") submission.language = "C";
  if (!submission.final && !(submission.cases.empty() && submission.result.verdict.empty()))
    log::warning("judging had not ended when this page was saved, so its result is not stored");
  warn_of_title(*submission.source);

  const auto place =
      place_of_submissions(workspace, profile, problem_of_import(workspace, profile, request, submission));
  auto store = write_store(workspace);
  store.write([&] {
    imported.node = record_submission(store, submission, place);
    add_message(store, imported.node, request.message);
    // A bare source is likely to be edited next, and the edit then descends from it.
    if (with_breaking_spaces(*submission.source) == with_breaking_spaces(bytes))
      set_head(store, place.problem, kernel_name(workspace, fs::canonical(request.file)), imported.node);
  });
  imported.citations = lineage::read_citations(*submission.source, place.sites);
  return imported;
}

}  // namespace pond
