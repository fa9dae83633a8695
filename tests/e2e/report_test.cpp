#include <fmt/format.h>
#include <unistd.h>

#include "lineage/notes.hpp"
#include "lineage/submissions.hpp"
#include "tests/helpers/recording.hpp"
#include "tests/helpers/tuning.hpp"

namespace pond::test {
namespace {

constexpr std::string_view markup_as_text =
    R"(</style><script>document.write("ran")</script><img src=x> & 缓存)";

// A rival's entry, then `count` nodes that branch and improve. Every tenth is submitted, and every seventh
// is a dead end.
void record_history(const Playground& playground, int count) {
  auto store = store_in(playground);
  const auto submit = [&](int sid, std::string author, std::string text, int64_t time_ns) {
    const Submission submission{.ref = {"duck", std::to_string(sid)},
                                .author = std::move(author),
                                .source = std::move(text),
                                .final = true,
                                .result = {"Accepted", 100, time_ns, 8}};
    return record_submission(store, submission, {.problem = "p"});
  };
  store.write([&] {
    lineage::NodeId tip = submit(1, std::string(markup_as_text), "int f() { return 0; }", 480'000'000);
    for (int i = 1; i <= count; ++i) {
      const std::string text = fmt::format("int f() {{ return {}; }} auto s = R\"({})\";", i, markup_as_text);
      const int64_t time_ns = 500'000'000 - 100'000'000L * i / count + (i % 7 == 0 ? 30'000'000 : 0);
      const auto node =
          add_judged(store, text, official_run(time_ns), {tip}, fmt::format("step {} {}", i, markup_as_text));
      if (i % 10 == 0) submit(i, "me", text, time_ns);
      if (i % 7 == 0) add_note(store, {node, std::string(markup_as_text), true, "+7%"});
      if (i % 7 != 0) tip = node;
    }
  });
}

size_t occurrences(std::string_view text, std::string_view part) {
  size_t count = 0;
  for (size_t at = 0; (at = text.find(part, at)) != std::string_view::npos; ++at) ++count;
  return count;
}

TEST_CASE("the report shows times, the lineage, notes and diffs, and text stays text") {
  const Playground playground;
  CHECK(playground.pond({"report"}).code == 2);
  record_history(playground, 20);
  CHECK(playground.pond_json({"report", "p", "-u", "me", "-o", "r.html"})["nodes"].integer() == 21);
  const std::string page = read_file(playground / "r.html");
  for (const char* part :
       {"Best <b>400 ms", "Rival <b>480 ms", R"(class="rival-line")", "Dead end: ", "+ return 20", "缓存"})
    CHECK_CONTAINS(page, part);
  CHECK(occurrences(page, R"(<path class="dead")") == 2);
  CHECK(occurrences(page, R"(<circle class="rival")") == 1);
  CHECK(occurrences(page, "</style>") == 1);
  for (const char* part : {"<script", "<img", "://"}) CHECK(occurrences(page, part) == 0);
}

TEST_CASE("the report plots each swept knob") {
  const SleepingArena arena;
  arena.write("k.cpp", knobbed_kernel);
  REQUIRE(
      arena.pond({"tune", "k.cpp", "-p", "twice", "-D", "delay=1,5", "-D", "unused=0,1", "--budget", "30s"})
          .code == 0);
  REQUIRE(arena.pond({"report"}).code == 0);
  for (const char* knob : {"delay", "unused"})
    CHECK_CONTAINS(read_file(arena / "report.html"), fmt::format("<figcaption>{}</figcaption><svg", knob));
}

// What a script finds in the report, which is shown in a frame of a page of its own.
constexpr std::string_view examiner =
    R"(<iframe src="report.html#n500" width="1200" height="900"></iframe><pre></pre><script>
onload = () => {
  const page = frames[0].document, all = query => [...page.querySelectorAll(query)];
  const middle = element => { const box = element.getBoundingClientRect(); return box.top + box.height / 2; };
  const brightness = colour => colour.match(/\d+/g).slice(0, 3).reduce((sum, part) => sum + part / 3, 0);
  const style = frames[0].getComputedStyle(page.body);
  document.querySelector('pre').textContent = 'found:' + [
    'rows ' + all('.row').length,
    'shown ' + all('article').filter(card => card.offsetHeight).map(card => card.id),
    'foreign ' + all('script, img').length,
    'level ' + (Math.abs(middle(all('.row').at(-1)) - middle(all('nav circle').at(-1))) < 2),
    'fits ' + (page.documentElement.scrollWidth <= 1200),
    'lighter text ' + (brightness(style.color) > brightness(style.backgroundColor))].join(';');
};</script>)";

TEST_CASE("a browser shows 1,000 nodes in light and dark" * doctest::skip(!find_program("chromium"))) {
  const Playground playground;
  record_history(playground, 999);
  REQUIRE(playground.pond({"report", "-u", "me"}).code == 0);
  playground.write("examine.html", examiner);
  for (const bool dark : {false, true}) {
    std::vector<std::string> command{"chromium",
                                     "--headless",
                                     "--disable-gpu",
                                     "--no-first-run",
                                     "--disable-background-networking",
                                     "--disable-component-update",
                                     "--disable-sync",
                                     "--host-resolver-rules=MAP * ~NOTFOUND",
                                     "--allow-file-access-from-files",
                                     "--user-data-dir=" + (playground / "browser").string(),
                                     fmt::format("--blink-settings=preferredColorScheme={:d}", !dark),
                                     "--dump-dom",
                                     "file://" + (playground / "examine.html").string()};
    if (geteuid() == 0) command.emplace_back("--no-sandbox");  // it refuses to start otherwise
    const Reply reply = playground.run(command);
    INFO(reply.err);
    CHECK_CONTAINS(
        reply.out,
        fmt::format("found:rows 1000;shown n500;foreign 0;level true;fits true;lighter text {}", dark));
  }
}

}  // namespace
}  // namespace pond::test
