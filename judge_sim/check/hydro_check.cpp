#include "judge_sim/check/hydro_check.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "support/error.hpp"
#include "support/text.hpp"
#include "support/warden.hpp"

namespace pond {
namespace {

constexpr size_t hydro_message_bytes = 1024;

Check hydro_ruling(std::string_view role, Verdict verdict, double points, std::string_view words) {
  Check check{.verdict = verdict, .points = points};
  if (verdict == Verdict::accepted) return check;
  const std::string reason = shortened(trim(words), hydro_message_bytes);
  check.fault = fmt::format("the {} {}{}{}", role,
                            points > 0 ? fmt::format("gives it {:g} points", points) : "refuses it",
                            reason.empty() ? "" : ": ", reason);
  return check;
}

Check hydro_checker_ruling(bool is_right, double points, std::string_view words) {
  return is_right ? Check() : hydro_ruling("checker", Verdict::wrong_answer, points, words);
}

// What is no number counts as 0.
double hydro_number(std::string_view text) {
  const double number = parse_number<double>(trim(text)).value_or(0);
  return std::isfinite(number) ? number : 0;
}

// A fraction; or a percentage, if it is above 1.
double hydro_share(std::string_view text, char end) {
  const double number = hydro_number(text.substr(0, text.find(end)));
  return number > 1 ? number / 100 : number;
}

bool drop_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Takes "name(12)" from the start of the text.
std::optional<uint32_t> take_order(std::string_view& text, std::string_view name) {
  std::string_view rest = trim(text);
  if (!drop_prefix(rest, name) || !drop_prefix(rest, "(") || rest.find(')') == std::string_view::npos)
    return std::nullopt;
  const auto value = parse_number<uint32_t>(rest.substr(0, rest.find(')')));
  if (value) text = rest.substr(rest.find(')') + 1);
  return value;
}

// status(N) and score(N) overrule the rest. They stand at the start of a line of the message, and the first
// run of them counts.
void follow_orders(std::string_view message, Verdict& verdict, double& points) {
  using enum Verdict;
  // By Hydro's numbers, from 1. The last is its Compile Error, which no case can get here.
  constexpr std::array statuses{accepted,     wrong_answer,  time_limit,  memory_limit,
                                output_limit, runtime_error, wrong_answer};
  constexpr uint32_t format_error = 31;
  bool has_orders = false;
  for (auto line : lines_of(message)) {
    for (;; has_orders = true) {
      if (const auto status = take_order(line, "status")) {
        if (*status >= 1 && *status <= statuses.size()) verdict = statuses.at(*status - 1);
        if (*status == format_error) verdict = wrong_answer;
      } else if (const auto score = take_order(line, "score")) {
        points = *score;
      } else {
        break;
      }
    }
    if (has_orders && !trim(line).empty()) return;
  }
}

// One run of a checker, in a folder of its own.
class HydroCall {
 public:
  HydroCall(const Jury& checker, const std::vector<fs::path>& working_files, const CheckedTexts& texts)
      : checker_(checker), texts_(texts), full_(texts.test.points) {
    stocked(folder_, working_files);
  }

  Check testlib() const {
    return read_hydro_run(checker_, "checker", run({&texts_.input, &texts_.output, &texts_.answer}),
                          texts_.test);
  }

  // For HUSTOJ and QDUOJ, whose exit code says it all.
  Check by_exit_code(bool gets_answer) const {
    const JuryRun ran = gets_answer ? run({&texts_.input, &texts_.answer, &texts_.output})
                                    : run({&texts_.input, &texts_.output});
    require(ran.status.signal == 0, ran);
    return hydro_checker_ruling(ran.ok(), 0, ran.out.bytes());
  }

  Check lemon() const {
    const JuryRun ran =
        run({&texts_.input, &texts_.output, &texts_.answer, fmt::format("{}", full_), "score", "message"});
    require(ran.ok(), ran);
    const double points = std::floor(hydro_number(written("score")));
    return hydro_checker_ruling(points == full_, points, written("message"));
  }

  Check syzoj() const {
    write_file(folder_ / "input", texts_.input.bytes());
    write_file(folder_ / "user_out", texts_.output.bytes());
    write_file(folder_ / "answer", texts_.answer.bytes());
    write_file(folder_ / "code", "");
    const JuryRun ran = run({});
    require(ran.ok(), ran);
    const double percent = hydro_number(ran.out.bytes());
    return hydro_checker_ruling(percent == 100, std::floor(percent * full_ / 100), ran.err);
  }

  // Unlike Kattis, Hydro names the folder without a slash, and reads the score of a refused output only.
  Check kattis() const {
    fs::create_directory(folder_ / "feedback_dir");
    const JuryRun ran = run({&texts_.input, &texts_.answer, "feedback_dir"}, texts_.output.open().get());
    require(ran.status.code == kattis_right || ran.status.code == kattis_wrong, ran);
    if (ran.status.code == kattis_right) return {};
    return hydro_checker_ruling(
        false, hydro_number(written("feedback_dir/score.txt")),
        written("feedback_dir/teammessage.txt") + written("feedback_dir/judgemessage.txt"));
  }

 private:
  static constexpr int kattis_right = 42, kattis_wrong = 43;

  JuryRun run(decltype(JuryCall::arguments) arguments, int input = -1) const {
    JuryRun ran = checker_.run({.arguments = std::move(arguments), .input = input, .folder = folder_.path()});
    if (!ran.ok() && ran.status.code != kattis_right) checker_.throw_if_broken(ran, texts_.output.bytes());
    return ran;
  }

  void require(bool has_worked, const JuryRun& ran) const {
    if (!has_worked) throw ToolError("{} failed: {}", checker_.name(), ran.failure());
  }

  // The start of a file that the checker wrote. A link, which could lead anywhere, is none.
  std::string written(const char* name) const {
    const fs::path file = fs::canonical(folder_.path()) / name;
    std::error_code missing;
    if (fs::canonical(file, missing) != file || !fs::is_regular_file(file)) return "";
    return std::string(TestText::exactly(file).bytes().substr(0, 2 * hydro_message_bytes));
  }

  const Jury& checker_;
  const CheckedTexts& texts_;
  double full_;
  TempDir folder_;
  Ward folder_ward_{folder_.path()};
};

}  // namespace

Check check_as_hydro(const Jury& checker, JuryProgram::Protocol protocol,
                     const std::vector<fs::path>& working_files, const CheckedTexts& texts) {
  using enum JuryProgram::Protocol;
  const HydroCall call(checker, working_files, texts);
  switch (protocol) {
    case hustoj: return call.by_exit_code(true);
    case qduoj: return call.by_exit_code(false);
    case lemon: return call.lemon();
    case syzoj: return call.syzoj();
    case hydro_kattis: return call.kattis();
    default: return call.testlib();
  }
}

Check read_hydro_run(const Jury& jury, std::string_view role, const JuryRun& run, const Case& test) {
  if (!run.trouble.empty() || run.status.signal != 0 || (!run.ok() && trim(run.err).empty()))
    throw ToolError("{} failed: {}", jury.name(), run.failure());
  return read_hydro_words(role, run.whole_err.bytes().substr(0, 2 * hydro_message_bytes), test);
}

Check read_hydro_words(std::string_view role, std::string_view words, const Case& test) {
  Verdict verdict = Verdict::wrong_answer;
  double share = 0;
  std::string_view message = words;
  if (words.starts_with("ok ")) {
    verdict = Verdict::accepted;
    share = 1;
  } else if (drop_prefix(message, "partially correct (")) {
    share = hydro_share(message, ')');
    message.remove_prefix(std::min(message.find(')'), message.size() - 1) + 1);
  } else if (std::string_view rest = words; drop_prefix(rest, "points ")) {
    share = hydro_share(rest, ' ');
    if (share == 1) {
      verdict = Verdict::accepted;
      message = rest.substr(std::min(rest.find(' '), rest.size()));
    }
  } else if (!drop_prefix(message, "wrong answer ")) {
    drop_prefix(message, "wrong output format ");
  }
  double points = share == 1 ? test.points : std::floor(share * test.points);
  follow_orders(message, verdict, points);
  if (verdict == Verdict::accepted && points == test.points) return {};
  return hydro_ruling(role, verdict, points, words);
}

const fs::path& stocked(const TempDir& folder, const std::vector<fs::path>& files) {
  for (const auto& file : files)
    fs::copy_file(file, folder / file.filename(), fs::copy_options::overwrite_existing);
  return folder.path();
}

}  // namespace pond
