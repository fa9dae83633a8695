// Pages that the judge's own server rendered.
#include "remote/duck/pages.hpp"

#include "model/notation.hpp"
#include "remote/duck/judge.hpp"
#include "remote/duck/saved_page.hpp"
#include "remote/http.hpp"
#include "tests/helpers/playground.hpp"
#include "workflow/history/truncation.hpp"

namespace pond::remote::duck {
namespace {

std::string real_page(const std::string& name) { return read_file(*test::shared_file("duck-pages") / name); }

std::string result_in_words(const OnlineResult& result) {
  return fmt::format("{}, {}, {}, {}", result.verdict, result.score.value_or(-1), format_time(result.time_ns),
                     format_memory(result.memory_kb));
}

std::string rows_in_words(const std::vector<Submission>& rows) {
  std::string text;
  for (const auto& row : rows)
    text += fmt::format("{} {} {}; ", row.ref.id, row.author, result_in_words(row.result));
  return text;
}

}  // namespace

TEST_CASE("the judge's own submission pages" * doctest::skip(!test::shared_file("duck-pages"))) {
  const struct {
    const char* name;
    int sid;
    bool final;
    size_t cases;
    const char* result;
  } pages[] = {{"accepted", 1, true, 4, "Accepted, 100, 8.412 s, 381 MB + 488 KB"},
               {"wrong-answer", 2, true, 2, "Wrong Answer, 0, 480.239 ms, 213 MB + 964 KB"},
               {"compile-error", 3, true, 1, "Compile Error, 0, 0 ns, 0 KB"},
               {"time-limit", 4, true, 2, "Time Limit Exceeded, 0, 5 s, 381 MB + 488 KB"},
               {"compiled-not-run", 12, false, 1, "Compile OK, 0, 0 ns, 0 KB"},
               {"running", 13, false, 2, "Running 1 of 3, 34, 92.4 us, 8 KB"},
               {"queued", 14, false, 0, "Unknown, 0, 0 ns, 0 KB"}};
  for (const auto& page : pages) {
    const auto submission =
        parse_submission_page(real_page(fmt::format("submission-{}.html", page.name))).value();
    CHECK(submission.ref.id == std::to_string(page.sid));
    CHECK(submission.final == page.final);
    CHECK(submission.cases.size() == page.cases);
    CHECK(result_in_words(submission.result) == page.result);
    CHECK(submission.source == real_page("submitted-source.txt"));
    CHECK(fmt::format("{} {} {} {}", submission.author, submission.problem, submission.language,
                      submission.submitted) == "account_a 1001 C++11 2026-12-26 00:22:20");
  }
  const auto cases = parse_submission_page(real_page("submission-accepted.html"))->cases;
  CHECK(result_in_words(cases[0].result) == "Compile OK, -1, N/A, N/A");
  CHECK(cases[3].name == "Testcase #3");
  CHECK(result_in_words(cases[3].result) == "Accepted, 33, 70 ms, 2 MB");
  CHECK_CONTAINS(parse_submission_page(real_page("submission-compile-error.html"))->cases[0].detail,
                 "expected ';' before '}' token <here>");
  CHECK(!parse_submission_page(real_page("submission-missing.html")));
  CHECK_THROWS_AS(parse_submission_page(real_page("submission-accepted.html").substr(0, 6000)), ToolError);
  CHECK_THROWS_AS(parse_submission_page(real_page("board.html")), ToolError);
}

TEST_CASE("the judge's own lists" * doctest::skip(!test::shared_file("duck-pages"))) {
  CHECK(rows_in_words(*parse_board(real_page("board.html"))) ==
        "11 account_b Accepted, -1, 612.346 ms, 762 MB + 968 KB; 5 account_a Accepted, -1, 705 ms, 762 MB + "
        "968 KB; ");
  CHECK(parse_board(real_page("board-empty.html"))->empty());
  CHECK(!parse_board(real_page("submission-missing.html")));
  std::string sids;
  for (const auto& row : parse_submission_list(real_page("submissions-page-1.html")))
    sids += fmt::format("{} ", row.ref.id);
  CHECK(sids == "14 13 12 10 9 8 7 6 5 4 ");
  CHECK(rows_in_words(parse_submission_list(real_page("submissions-page-2.html"))) ==
        "3 account_a Compile Error, 0, 0 ns, 0 KB; 2 account_a Wrong Answer, 0, 480.239 ms, 213 MB + 964 KB; "
        "1 account_a Accepted, 100, 8.412 s, 381 MB + 488 KB; ");
  CHECK(parse_submission_list(real_page("submissions-past-the-end.html")).empty());
  CHECK(account_on_page(real_page("board.html")) == "account_a");
}

TEST_CASE("a copied page is refused wherever its rows are cut") {
  const std::string source = "int f() { return 1; }\n";
  const std::string page = source +
                           "| Compilation | N/A | N/A | Compile OK | Score: N/A | more |\n"
                           "| Testcase #1 | 1 ms | 8 KB | Accepted | Score: 50 | more |\n"
                           "| Testcase #2 | 1 ms | 8 KB | Wrong Answer | Score: 0 | more |";
  const auto refused = [](std::string_view text) {
    try {
      return !sign_of_truncation(*parse_saved_page(text).source).empty();
    } catch (const InputError&) {
      return true;
    }
  };
  for (size_t size = source.size() + 1; size <= page.size(); ++size)
    CHECK_MESSAGE(refused(page.substr(0, size)) == (size < page.size()), page.substr(0, size));
}

TEST_CASE("a site has one spelling, and plain http is for loopback") {
  CHECK(canonical_site("HTTPS://Judge.Example:443/duck/") == "https://judge.example/duck");
  CHECK(canonical_site("judge.example") == "https://judge.example");
  CHECK(canonical_site("http://[::1]:8000") == "http://[::1]:8000");
  for (const char* url : {"http://judge.example", "http://127.0.0.1.example",
                          "http://localhost@judge.example", "ftp://localhost", "file:///tmp",
                          "https://me:secret@judge.example", "https://judge.example?a", "https://"})
    CHECK_THROWS_AS(canonical_site(url), InputError);
}

TEST_CASE("a session cookie as a browser shows it") {
  for (const char* text : {"abc", " sessionid=abc; Path=/", "Cookie: theme=dark; sessionid=abc\r"})
    CHECK(session_in(text) == "abc");
  for (const char* text : {"", "a b", "a\r\nHost: b", "theme=dark; size=2", "sessionid=\"\""})
    CHECK(session_in(text).empty());
}

}  // namespace pond::remote::duck
