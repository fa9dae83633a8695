#include "workflow/measure/dispatch/shapes.hpp"

#include <algorithm>
#include <cmath>

#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr std::string_view shape_mark = "pond-shape";

// One run of each, for the verdict alone.
std::vector<CaseResult> run_once(const Workspace& workspace, Runner& runner, const Source& source,
                                 std::vector<Case> cases) {
  Job job = job_for(workspace, Task::judge, source);
  for (Case& test : cases) test.role = Case::Role::untimed;
  job.context.problem.cases = std::move(cases);
  return runner.run_one(job).judged.cases;
}

Shape printed_shape(const CaseResult& result) {
  for (const auto line : lines_of(result.errors)) {
    if (!line.starts_with(shape_mark)) continue;
    Shape shape;
    for (const auto word : words_of(line.substr(shape_mark.size())))
      shape.push_back(parse_number<int64_t>(word).value_or(0));
    return shape;
  }
  throw InputError("the shape of the case {} cannot be measured ({}: {}); check `shape` in problem.toml",
                   result.name, to_string(result.verdict), result.message);
}

// A value with a decimal point is no size, and stays.
std::string shrunk_numbers(std::string_view text, double (*shrink)(double)) {
  constexpr std::string_view digits = "0123456789";
  constexpr int64_t least_size = 8;  // smaller numbers are often modes or ranks
  if (text.find('.') != std::string_view::npos) return std::string(text);
  std::string shrunk;
  while (!text.empty()) {
    const auto piece = text.substr(0, std::max<size_t>(text.find_first_not_of(digits), 1));
    const auto number = parse_number<int64_t>(piece).value_or(0);
    shrunk += number < least_size ? std::string(piece)
                                  : std::to_string(std::llround(shrink(static_cast<double>(number))) | 1);
    text.remove_prefix(piece.size());
  }
  return shrunk;
}

}  // namespace

std::string shape_printer_body(const std::vector<std::string>& measures) {
  std::string formats, values;
  for (const auto& measure : measures) {
    formats += " %lld";
    values += fmt::format(", static_cast<long long>({})", measure);
  }
  return fmt::format("  std::fprintf(stderr, \"\\n{}{}\\n\"{});\n  std::_Exit(1);\n", shape_mark, formats,
                     values);
}

std::vector<Shape> measure_shapes(const Workspace& workspace, Runner& runner, const Source& printer,
                                  const std::vector<Case>& cases) {
  std::vector<Shape> shapes;
  std::ranges::transform(run_once(workspace, runner, printer, cases), std::back_inserter(shapes),
                         printed_shape);
  return shapes;
}

std::vector<Case> shrunk_cases(const std::vector<Case>& cases) {
  using Shrink = double (*)(double);
  constexpr Shrink third = [](double n) { return n / 3; }, root = [](double n) { return std::sqrt(n); };
  std::vector<Case> shrunk;
  for (const Case& original : cases) {
    for (const Shrink shrink : {third, root}) {
      Case test = original;
      test.name = fmt::format("untuned_{}", shrunk.size() + 1);
      for (auto& [name, value] : test.params) value = shrunk_numbers(value, shrink);
      const auto has_it = [&](const Case& other) { return other.params == test.params; };
      if (std::ranges::none_of(cases, has_it) && std::ranges::none_of(shrunk, has_it)) shrunk.push_back(test);
    }
  }
  return shrunk;
}

std::vector<UntunedShape> judge_untuned(const Workspace& workspace, Runner& runner, const Source& dispatcher,
                                        const Source& default_variant, const std::vector<Case>& cases) {
  std::vector<UntunedShape> shapes;
  for (const Case& test : cases) {
    UntunedShape& shape = shapes.emplace_back(UntunedShape{test.params});
    const auto run = [&](const Source& source) { return run_once(workspace, runner, source, {test}).at(0); };
    try {
      const CaseResult result = run(dispatcher);
      shape.message = result.message;
      if (result.verdict == Verdict::accepted || run(default_variant).verdict == Verdict::accepted)
        shape.verdict = result.verdict;
      else
        shape.message = fmt::format("{} fails on it too: {}", default_variant.label, result.message);
    } catch (const Error& refusal_of_driver) {
      shape.message = refusal_of_driver.what();
    }
  }
  return shapes;
}

}  // namespace pond
