#include "remote/duck/pages.hpp"

#include <libxml/HTMLparser.h>
#include <libxml/xpath.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <memory>

#include "model/notation.hpp"
#include "model/verdict.hpp"
#include "remote/http.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond::remote::duck {
namespace {

constexpr size_t not_found = std::string_view::npos;

const xmlChar* xml_text(const char* text) { return reinterpret_cast<const xmlChar*>(text); }

class Page {
 public:
  explicit Page(std::string_view html)
      : document_(htmlReadMemory(html.data(), static_cast<int>(html.size()), nullptr, "UTF-8",
                                 HTML_PARSE_NONET | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING),
                  xmlFreeDoc),
        context_(xmlXPathNewContext(document_.get()), xmlXPathFreeContext) {}

  std::vector<xmlNode*> all(const std::string& path, xmlNode* from = nullptr) const {
    const auto result = evaluate(path, from);
    if (!result || xmlXPathNodeSetIsEmpty(result->nodesetval)) return {};
    return {result->nodesetval->nodeTab, result->nodesetval->nodeTab + result->nodesetval->nodeNr};
  }

  // The text of the first match.
  std::string exact_text(const std::string& path, xmlNode* from = nullptr) const {
    const auto result = evaluate("string(" + path + ")", from);
    return result ? reinterpret_cast<const char*>(result->stringval) : "";
  }

  // The same, trimmed and with plain spaces.
  std::string text(const std::string& path, xmlNode* from = nullptr) const {
    return std::string(trim(with_breaking_spaces(exact_text(path, from))));
  }

  std::vector<std::string> texts(const std::string& path, xmlNode* from) const {
    std::vector<std::string> found;
    for (xmlNode* node : all(path, from)) found.push_back(text(".", node));
    return found;
  }

  xmlNode* table_with(std::string_view heading) const {
    const auto tables = all(
        fmt::format("//th[normalize-space(translate(., '\u00A0', ' ')) = '{}']/ancestor::table[1]", heading));
    return tables.empty() ? nullptr : tables[0];
  }

  bool is_missing() const { return text("//h2") == "找不到此页面"; }

 private:
  std::unique_ptr<xmlXPathObject, void (*)(xmlXPathObject*)> evaluate(const std::string& path,
                                                                      xmlNode* from) const {
    context_->node = from;
    return {document_ ? xmlXPathEval(xml_text(path.c_str()), context_.get()) : nullptr, xmlXPathFreeObject};
  }

  std::unique_ptr<xmlDoc, void (*)(xmlDoc*)> document_;
  std::unique_ptr<xmlXPathContext, void (*)(xmlXPathContext*)> context_;
};

[[noreturn]] void throw_unreadable(std::string_view html, std::string_view lacking) {
  if (is_challenge(html)) throw ToolError("the page is a challenge that only a browser can pass");
  throw ToolError("the page titled '{}' has no {}: the site's layout may have changed",
                  shortened(Page(html).text("//title"), 80), lacking);
}

// The parser mends whatever it is given, so a page that was cut short would lose rows without a sign.
bool has_closing_tag(std::string_view html) { return lower(html).find("</html>") != not_found; }

void require_whole(std::string_view html) {
  if (const std::string fault = passing_fault_of(html); !fault.empty()) throw ToolError("{}", fault);
  if (!has_closing_tag(html)) throw_unreadable(html, "end");
}

// The text that "lt" or "#x27" stands for. One that stands for nothing comes back as it was written.
std::string entity_text(std::string_view name) {
  std::optional<int> number;
  if (name.starts_with('#'))
    number = lower(name).starts_with("#x") ? parse_number<int>(name.substr(2), 16)
                                           : parse_number<int>(name.substr(1));
  if (number > 0 && number < 0x80) return {static_cast<char>(*number)};
  return Page(fmt::format("<pre>&{};</pre>", name)).exact_text("//pre");
}

// The HTML parser drops control characters, such as a form feed, and a source must come back byte for byte.
// Tags are there only in a page that a browser has highlighted and saved.
std::string unescaped_source(std::string_view html) {
  constexpr size_t longest_entity = 12;
  const auto in_name = [](unsigned char c) { return std::isalnum(c) || c == '#'; };
  std::map<std::string_view, std::string> entities;
  std::string source;
  for (size_t i = 0; i < html.size(); ++i) {
    const size_t length = html[i] == '&' ? html.substr(i, longest_entity).find(';') : not_found;
    const std::string_view name = length == not_found ? "" : html.substr(i + 1, length - 1);
    if (!name.empty() && std::ranges::all_of(name, in_name)) {
      if (!entities.contains(name)) entities.emplace(name, entity_text(name));
      source += entities.at(name);
      i += length;
    } else if (html[i] == '<') {
      i = std::min(html.find('>', i), html.size());
    } else {
      source += html[i];
    }
  }
  return source;
}

// What is inside <pre><code>.
std::optional<std::string_view> source_markup(std::string_view html) {
  const size_t begin = html.find('>', html.find("<code", html.find("<pre")));
  const size_t end = html.find("</code>", begin);
  if (end == not_found) return std::nullopt;
  return html.substr(begin + 1, end - begin - 1);
}

std::optional<double> parse_score(std::string_view text) {
  const auto score = parse_number<double>(trim(text));
  return score && std::isfinite(*score) ? score : std::nullopt;
}

std::optional<int64_t> parse_kilobytes(std::string_view text) {
  const auto bytes = parse_size(text);
  return bytes ? std::optional(*bytes / 1024) : std::nullopt;
}

// Lists abbreviate the verdicts. Any other word stays as it is.
std::string spelled_out(std::string_view status) {
  constexpr std::pair<std::string_view, std::string_view> abbreviations[] = {{"PD", "Pending"},
                                                                             {"COMP", "Compiling"},
                                                                             {"COK", "Compile OK"},
                                                                             {"RUN", "Running"},
                                                                             {"Failed", "Judge Failed"}};
  for (const auto& [brief, full] : abbreviations)
    if (lower(status) == lower(brief)) return std::string(full);
  const auto verdict = parse_verdict(status);
  return std::string(verdict ? to_string(*verdict) : status);
}

// The cell reads "1001. 排序", or "1002." while the problem is hidden.
std::string_view problem_in(std::string_view cell) {
  const size_t title = cell.find(". ");
  if (title != not_found) return cell.substr(0, title);
  return cell.ends_with('.') ? cell.substr(0, cell.size() - 1) : cell;
}

std::vector<Submission> table_rows(const Page& page, xmlNode* table) {
  const auto headings = page.texts(".//th", table);
  std::vector<Submission> rows;
  for (xmlNode* row : page.all(".//tr[td]", table)) {
    const auto cells = page.texts("td", row);
    if (cells.size() != headings.size())
      throw ToolError("a row has {} cells under {} headings: the site's layout may have changed",
                      cells.size(), headings.size());
    Submission& submission = rows.emplace_back();
    for (size_t i = 0; i < cells.size(); ++i) read_column(submission, headings[i], cells[i]);
  }
  return rows;
}

std::vector<Submission> numbered_rows(const Page& page, std::string_view html, std::string_view heading) {
  xmlNode* table = page.table_with(heading);
  if (!table) throw_unreadable(html, fmt::format("table of submission numbers ({})", heading));
  auto rows = table_rows(page, table);
  if (!std::ranges::all_of(rows, [](const Submission& row) { return !row.ref.id.empty(); }))
    throw_unreadable(html, "number in one of its rows");
  return rows;
}

}  // namespace

std::optional<Submission> parse_submission_page(std::string_view html) {
  require_whole(html);
  const Page page(html);
  if (page.is_missing()) return std::nullopt;
  xmlNode* summary = page.table_with("状态");
  xmlNode* dates = page.table_with("评测时间");
  const auto summary_rows = summary ? table_rows(page, summary) : std::vector<Submission>();
  if (summary_rows.empty()) throw_unreadable(html, "status (状态)");
  if (!dates) throw_unreadable(html, "judging time (评测时间)");
  const auto markup = source_markup(html);
  if (!markup) throw_unreadable(html, "source (代码)");

  Submission submission = summary_rows[0];
  submission.source = unescaped_source(*markup);
  if (const std::string title = page.text("//h2"); !title.empty())
    submission.ref.id = numeric_id(words_of(title).back());
  const auto headings = page.texts(".//th", dates), cells = page.texts(".//td", dates);
  for (size_t i = 0; i < std::min(headings.size(), cells.size()); ++i)
    read_column(submission, headings[i], cells[i]);
  submission.final = submission.final && is_final_status(submission.result.verdict);
  for (xmlNode* box : page.all("//div[contains(concat(' ', @class, ' '), ' alert ')]"))
    if (auto test = parse_case_row(page.texts(".//td", box))) {
      test->detail = page.text(".//textarea", box);
      submission.cases.push_back(std::move(*test));
    }
  return submission;
}

std::optional<std::vector<Submission>> parse_board(std::string_view html) {
  require_whole(html);
  const Page page(html);
  if (page.is_missing()) return std::nullopt;
  if (!page.all("//p[contains(., '还没有人')]").empty()) return std::vector<Submission>();
  auto rows = numbered_rows(page, html, "提交编号");
  for (auto& row : rows) {
    row.result.verdict = to_string(Verdict::accepted);
    row.final = true;
  }
  return rows;
}

std::vector<Submission> parse_submission_list(std::string_view html) {
  require_whole(html);
  auto rows = numbered_rows(Page(html), html, "编号");
  for (auto& row : rows) {
    row.final = is_final_status(row.result.verdict);
    if (row.result.verdict == "Done") row.result.verdict.clear();
  }
  return rows;
}

bool is_server_error_page(std::string_view html) {
  constexpr std::string_view heading = "服务器错误";
  return html.find(heading) != not_found && Page(html).text("//h2") == heading;
}

std::string passing_fault_of(std::string_view html) {
  if (is_server_error_page(html)) return "the page reports a server error (服务器错误)";
  if (has_closing_tag(html) || is_challenge(html)) return "";
  return "the page is truncated, or not HTML: it has no </html>";
}

std::string account_on_page(std::string_view html) {
  return Page(html).text("//nav//a[starts-with(@href, '/user/profile/')]");
}

bool is_final_status(std::string_view status) {
  const std::string word = lower(spelled_out(status));
  return !word.empty() && word != "n/a" && word != "unknown" && word != "pending" && word != "compile ok" &&
         !word.starts_with("compiling") && !word.starts_with("running");
}

std::optional<OnlineCase> parse_case_row(const std::vector<std::string>& cells) {
  constexpr std::string_view score = "score:";
  if (cells.size() < 5 || !lower(cells[4]).starts_with(score)) return std::nullopt;
  return OnlineCase{cells[0],
                    {spelled_out(cells[3]), parse_score(std::string_view(cells[4]).substr(score.size())),
                     parse_time(cells[1]), parse_kilobytes(cells[2])}};
}

void read_column(Submission& submission, std::string_view heading, std::string_view text) {
  if (heading == "编号" || heading == "提交编号") submission.ref.id = numeric_id(text);
  if (heading == "用户") submission.author = text;
  if (heading == "题号" || heading == "题目") submission.problem = problem_in(text);
  if (heading == "状态" || heading == "评测状态") submission.result.verdict = spelled_out(text);
  if (heading == "得分") submission.result.score = parse_score(text);
  if (heading == "用时") submission.result.time_ns = parse_time(text);
  if (heading == "内存") submission.result.memory_kb = parse_kilobytes(text);
  if (heading == "语言") submission.language = text;
  if (heading == "提交时间") submission.submitted = text;
  if (heading == "评测时间") submission.final = !text.empty() && text != "N/A";
}

}  // namespace pond::remote::duck
