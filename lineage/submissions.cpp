#include "lineage/submissions.hpp"

#include <algorithm>
#include <set>

#include "lineage/citations.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond::lineage {
namespace {

struct StoredSubmission {
  int64_t row = 0;
  NodeId node = 0;
  std::string site;
};

// Those that `ref` may stand for, the surest first.
std::vector<StoredSubmission> stored_as(Store& store, const SubmissionRef& ref) {
  return store.all(
      "SELECT id, node, site FROM submission WHERE judge = ?1 AND sid = ?2 AND (?3 = '' OR site IN (?3, '')) "
      "ORDER BY site != ?3, listed DESC, id",
      {ref.judge, ref.id, ref.site},
      [](Row& row) { return StoredSubmission{row.integer(), row.integer(), row.text()}; });
}

std::optional<int64_t> row_of(Store& store, const SubmissionRef& ref) {
  const auto stored = stored_as(store, ref);
  return stored.empty() ? std::nullopt : std::optional(stored[0].row);
}

OnlineResult read_online_result(Row& row) {
  return {row.text(), row.maybe_number(), row.maybe_integer(), row.maybe_integer()};
}

// The node made here from which `pond gen` could have written `text`, with --lines, --strip-comments or
// --minify. A copy with comments of its own is someone's work, and gets its own node.
std::optional<NodeId> generated_from(Store& store, std::string_view problem, std::string_view text) {
  const auto comments_in = [](std::string_view source) {
    std::set<std::string> lines;
    for (const auto& block : comment_blocks(without_preamble(source)))
      for (const auto line : lines_of(block.text)) lines.emplace(line);
    return lines;
  };
  const auto comments = comments_in(text);
  for (const NodeId node : store.integers("SELECT id FROM node WHERE token_key = ? AND +problem = ? AND "
                                          "(kernel != '' OR run NOT NULL) ORDER BY id DESC",
                                          {token_key(text), problem}))
    if (std::ranges::includes(comments_in(source_of(store, node)->text), comments)) return node;
  return std::nullopt;
}

NodeId cited_node(Store& store, const Citation& cited, const SubmissionRef& citing,
                  const SubmissionPlace& place) {
  // A copy of a site keeps the links of the original, so a link's own site counts only if the store has it.
  SubmissionRef ref = cited.ref;
  if (const auto stored = stored_as(store, ref); !stored.empty() && !ref.site.empty()) return stored[0].node;
  ref.site = ref.judge == citing.judge ? citing.site : "";
  if (const auto stored = stored_as(store, ref); !stored.empty()) return stored[0].node;
  const NodeId node = add_placeholder(store, place.problem, cited.author);
  store.run("INSERT INTO submission (node, judge, sid, site, author) VALUES (?, ?, ?, ?, ?)",
            {node, ref.judge, ref.id, ref.site, cited.author});
  return node;
}

void link_citations(Store& store, NodeId node, const Submission& submission, const SubmissionPlace& place) {
  auto citations = read_citations(*submission.source, place.sites);
  std::erase_if(citations,
                [&](const Citation& cited) { return format_ref(cited.ref) == format_ref(submission.ref); });
  save_citations(store, node, citations);
  for (const auto& cited : citations) {
    const NodeId parent = cited_node(store, cited, submission.ref, place);
    // Comments can claim anything; an edge that would close a cycle stays a citation only.
    if (cited.direct) link(store, node, parent, EdgeKind::cited);
  }
}

NodeId place_source(Store& store, const Submission& submission, const SubmissionPlace& place) {
  const std::string& text = *submission.source;
  const auto filed = node_of_submission(store, submission.ref);
  if (const auto known = submitted_bytes(store, submission.ref)) {
    if (comparable_source(with_breaking_spaces(*known)) == comparable_source(with_breaking_spaces(text)))
      return *filed;
    throw InputError("{} is already stored with another source, as @{}; check the number and the site",
                     format_ref(submission.ref), *filed);
  }
  auto node = place.node ? place.node : find_node(store, place.problem, text);
  // What pond generated cites what the lineage already says.
  bool generated = place.node || (node && without_preamble(text) != text);
  if (!node) generated = (node = generated_from(store, place.problem, text)).has_value();

  const NodeSource source{.problem = place.problem,
                          .text = text,
                          .folder = place.folder,
                          .language = submission.language,
                          .author = submission.author};
  if (node && filed)
    merge_placeholder(store, *filed, *node);
  else if (filed)
    fill_placeholder(store, *(node = filed), source);
  else if (!node)
    node = add_node(store, source);
  if (!generated) link_citations(store, *node, submission, place);
  return *node;
}

NodeId place_without_source(Store& store, const Submission& submission, const SubmissionPlace& place) {
  const auto node = node_of_submission(store, submission.ref);
  if (!node) return add_placeholder(store, place.problem, submission.author);
  store.run("UPDATE node SET problem = ? WHERE id = ? AND file IS NULL", {place.problem, node});
  return *node;
}

// The row for this submission, made if need be. One without an id is known by its node and its result.
int64_t submission_row(Store& store, NodeId node, const Submission& submission) {
  const OnlineResult& result = submission.result;
  if (const auto row = row_of(store, submission.ref)) return *row;
  const auto row = store.integer(
      "SELECT id FROM submission WHERE node = ? AND judge = ? AND (sid IS NULL OR ? = '') AND verdict = ? "
      "AND time_ns IS ? AND memory_kb IS ?",
      {node, submission.ref.judge, submission.ref.id, result.verdict, result.time_ns, result.memory_kb});
  return row ? *row
             : store.insert("INSERT INTO submission (node, judge) VALUES (?, ?)",
                            {node, submission.ref.judge});
}

void save_online_result(Store& store, int64_t row, const Submission& submission) {
  const OnlineResult& result = submission.result;
  // The cases of an earlier judging do not explain the new result.
  const bool rejudged = contradicts_store(store, submission);
  // A figure that this page did not give keeps its value, unless the verdict has changed.
  store.run(
      "UPDATE submission SET verdict = ?1, score = coalesce(?2, iif(verdict = ?1, score, NULL)), "
      "time_ns = coalesce(?3, iif(verdict = ?1, time_ns, NULL)), "
      "memory_kb = coalesce(?4, iif(verdict = ?1, memory_kb, NULL)), outdated = ?5 WHERE id = ?6",
      {result.verdict, result.score, result.time_ns, result.memory_kb, submission.outdated, row});
  if (submission.cases.empty() && !rejudged) return;
  store.run("DELETE FROM submission_case WHERE submission = ?", {row});
  int64_t position = 0;
  for (const auto& [name, outcome, detail] : submission.cases)
    store.run(
        "INSERT INTO submission_case VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        {row, position++, name, outcome.verdict, outcome.score, outcome.time_ns, outcome.memory_kb, detail});
}

}  // namespace

NodeId record_submission(Store& store, const Submission& submission, const SubmissionPlace& place) {
  const NodeId node = submission.source ? place_source(store, submission, place)
                                        : place_without_source(store, submission, place);
  // A citation only claims an author, so the site's word replaces it. A node made here keeps its maker.
  if (!submission.author.empty())
    store.run("UPDATE node SET author = ? WHERE id = ? AND (author = '' OR file IS NULL)",
              {submission.author, node});
  if (submission.ref.id.empty() && !submission.final) return node;

  const int64_t row = submission_row(store, node, submission);
  const auto file = submission.source ? std::optional(add_file(store, *submission.source)) : std::nullopt;
  // What was sent or fetched is exact, while a copy from a browser may not be.
  store.run(R"sql(
    UPDATE submission SET
      sid = coalesce(nullif(?1, ''), sid), file = iif(NOT listed AND ?3 != '', coalesce(?2, file), coalesce(file, ?2)),
      site = coalesce(nullif(?3, ''), site), listed = listed OR ?3 != '', author = coalesce(nullif(?4, ''), author),
      language = coalesce(nullif(?5, ''), language), submitted = coalesce(nullif(?6, ''), submitted)
    WHERE id = ?7)sql",
            {submission.ref.id, file, submission.ref.site, submission.author, submission.language,
             submission.submitted, row});
  if (submission.final) save_online_result(store, row, submission);
  return node;
}

std::optional<NodeId> node_of_submission(Store& store, const SubmissionRef& ref) {
  const auto stored = stored_as(store, ref);
  if (stored.empty()) return std::nullopt;
  const auto elsewhere = [&](const StoredSubmission& other) { return other.node != stored[0].node; };
  if (!ref.site.empty() || std::ranges::none_of(stored, elsewhere)) return stored[0].node;
  std::vector<std::string> choices;
  choices.reserve(stored.size());
  for (const auto& [row, node, site] : stored) choices.push_back(fmt::format("@{} on {}", node, site));
  throw InputError("{} is on several sites; name its node: {}", format_ref(ref), join(choices, ", "));
}

std::vector<Submission> submissions_of(Store& store, NodeId node) {
  return store.all(R"sql(
    SELECT judge, sid, iif(listed, site, ''), author, language, submitted, verdict NOT NULL, verdict, score, time_ns,
      memory_kb, outdated
    FROM submission WHERE node = ?
    ORDER BY iif(verdict = 'Accepted', coalesce(time_ns, 9e18), NULL) NULLS LAST, verdict IS NULL,
      length(sid) DESC, sid DESC)sql",
                   {node}, [](Row& row) {
                     return Submission{.ref = {row.text(), row.text(), row.text()},
                                       .author = row.text(),
                                       .language = row.text(),
                                       .submitted = row.text(),
                                       .final = row.flag(),
                                       .result = read_online_result(row),
                                       .outdated = row.flag()};
                   });
}

std::vector<OnlineCase> online_cases_of(Store& store, NodeId node, const SubmissionRef& ref) {
  return store.all(R"sql(
    SELECT name, verdict, score, time_ns, memory_kb, detail FROM submission_case
    WHERE submission = (
      SELECT id FROM submission WHERE node = ? AND judge = ? AND sid IS nullif(?, '') AND ? IN ('', site)
      ORDER BY verdict != 'Accepted', time_ns)
    ORDER BY position)sql",
                   {node, ref.judge, ref.id, ref.site},
                   [](Row& row) { return OnlineCase{row.text(), read_online_result(row), row.text()}; });
}

std::optional<std::string> submitted_bytes(Store& store, const SubmissionRef& ref) {
  return store.first("SELECT bytes FROM submission JOIN file ON file.id = file WHERE submission.id = ?",
                     {row_of(store, ref)}, [](Row& row) { return row.text(); });
}

bool is_complete(Store& store, const SubmissionRef& ref) {
  return store
      .integer(
          "SELECT 1 FROM submission WHERE id = ? AND file NOT NULL AND verdict NOT NULL "
          "AND (verdict != 'Accepted' OR EXISTS (SELECT 1 FROM submission_case WHERE submission = "
          "submission.id))",
          {row_of(store, ref)})
      .has_value();
}

bool contradicts_store(Store& store, const Submission& row) {
  const OnlineResult& result = row.result;
  return store
      .integer(
          "SELECT 1 FROM submission WHERE id = ?1 AND "
          "(iif(?2 = '', verdict = 'Accepted', verdict != ?2) OR time_ns != ?3 OR memory_kb != ?4)",
          {row_of(store, row.ref), result.verdict, result.time_ns, result.memory_kb})
      .has_value();
}

int64_t add_intent(Store& store, const Intent& intent) {
  return store.insert(
      "INSERT INTO intent (node, file, judge, site, account, site_problem, language, after_sid) "
      "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
      {intent.node, add_file(store, intent.bytes), intent.judge, intent.site, intent.account,
       intent.site_problem, intent.language, intent.after_id});
}

std::vector<Intent> open_intents(Store& store, std::string_view judge, std::string_view site) {
  return store.all(
      "SELECT intent.id, node, judge, site, account, site_problem, language, after_sid, bytes, acknowledged "
      "FROM intent JOIN file ON file.id = file WHERE judge = ? AND site = ? ORDER BY intent.id",
      {judge, site}, [](Row& row) {
        return Intent{row.integer(), row.integer(), row.text(), row.text(), row.text(),
                      row.text(),    row.text(),    row.text(), row.text(), row.flag()};
      });
}

void acknowledge_intent(Store& store, int64_t id) {
  store.run("UPDATE intent SET acknowledged = 1 WHERE id = ?", {id});
}

void close_intent(Store& store, int64_t id) { store.run("DELETE FROM intent WHERE id = ?", {id}); }

}  // namespace pond::lineage
