#include "runner/job_file.hpp"

#include <cmath>
#include <cstdlib>

#include "runner/fields.hpp"
#include "support/error.hpp"
#include "tests/helpers/playground.hpp"

namespace pond {
namespace {

struct AnyField {
  template <class T>
  operator T() const {
    std::abort();
  }
};

// A struct has as many fields as it takes initialisers.
template <class T, class... Taken>
constexpr size_t count_fields() {
  if constexpr (requires { T{Taken()..., AnyField()}; }) {
    return count_fields<T, Taken..., AnyField>();
  } else {
    return sizeof...(Taken);
  }
}

// Code takes its base as one initialiser.
template <>
constexpr size_t count_fields<Code>() {
  return count_fields<Code, AnyField>() - 1 + count_fields<SourceText>();
}

template <class T>
void check_field_lists() {
  if constexpr (HasFields<T>) {
    const T value{};
    size_t listed = 0;
    for_each_field(value, [&]<class Field>(std::string_view, const Field&) {
      ++listed;
      check_field_lists<Field>();
    });
    CHECK_MESSAGE(listed == count_fields<T>(), "add the new field to runner/fields.hpp, beside ",
                  fields_of(value).first);
  } else if constexpr (requires { typename T::mapped_type; }) {
    check_field_lists<typename T::mapped_type>();
  } else if constexpr (requires { typename T::value_type; }) {
    check_field_lists<typename T::value_type>();
  }
}

Json through_text(const Json& json) { return Json::parse(json.dump(-1)).value(); }

}  // namespace

TEST_CASE("every field of a job and of a result is written") {
  check_field_lists<PackedJob>();
  check_field_lists<JobResult>();
}

TEST_CASE("a job comes back from its file as it was, whatever bytes it holds") {
  Job job{.task = Task::compare, .compare_plan = {Objective::sum, true, 5, 12}};
  Code& code = job.sources.emplace_back();
  for (int byte = 0; byte < 256; ++byte) code.located_text += static_cast<char>(byte);
  code.located_text += "%41 100%";
  job.context.problem.seed = UINT64_MAX;
  job.context.problem.cases = {
      {.name = "大", .tolerance = 0.1, .params = {{"n", "4"}}, .input = "/a b/1.in"}};
  job.context.problem.checker = JuryProgram{"/check.cpp"};
  job.context.profile.languages["C"] = {{"-std=c11"}, true};

  const Job read = job_from_json(through_text(to_json(job)));
  CHECK(read.sources.at(0).located_text == code.located_text);
  CHECK(read.context.problem.seed == UINT64_MAX);
  CHECK(read.context.problem.cases.at(0).name == "大");
  CHECK(read.context.problem.cases.at(0).tolerance == 0.1);
  CHECK(read.context.profile.languages.at("C").is_c);
  CHECK(read.compare_plan.rounds == 12);
  CHECK(to_json(read).dump() == to_json(job).dump());

  change_paths(job, [](const fs::path& path) { return "/there" / path.relative_path(); });
  CHECK(job.context.problem.cases[0].input == "/there/a b/1.in");
  CHECK(job.context.problem.cases[0].answer.empty());
  CHECK(job.context.problem.checker->path == "/there/check.cpp");
}

TEST_CASE("a result keeps its machine and an infinite error, and one that lacks a field is refused") {
  JobResult result{.setting = {.machine = "node7"}};
  result.judged.cases.push_back({.accuracy = Accuracy{.max_abs_error = INFINITY}});
  result.compared.failures[1] = Failure{Verdict::time_limit, "slow"};
  const JobResult read = result_from_json(through_text(to_json(result)));
  CHECK(read.setting.machine == "node7");
  CHECK(std::isinf(read.judged.cases.at(0).accuracy->max_abs_error));
  CHECK_FALSE(read.compared.failures[0]);
  CHECK(read.compared.failures[1]->verdict == Verdict::time_limit);
  CHECK_THROWS_AS(result_from_json(Json::object({{"machine", "node7"}})), ToolError);
}

}  // namespace pond
