#include "cli/print/nodes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "cli/print/submissions.hpp"
#include "model/notation.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

std::string time_if_any(std::optional<int64_t> time_ns) { return time_ns ? format_time(time_ns) : ""; }

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace

std::string node_names(const std::vector<lineage::NodeId>& nodes) {
  std::string text;
  for (const auto node : nodes) text += (text.empty() ? "" : " ") + node_name(node);
  return text;
}

std::string change_text(const std::optional<lineage::TimeChange>& change) {
  return change ? format_change(*change) : "";
}

Cell change_cell(const std::optional<lineage::TimeChange>& change) {
  if (!change || change->within_noise) return {change_text(change), Style::dim};
  return {change_text(change), change->value < 0 ? Style::good : Style::bad};
}

std::string verdict_text(const lineage::Node& node) {
  return node.verdict ? std::string(to_string(*node.verdict)) : "";
}

const char* run_remark(bool official, bool cut_short) {
  if (official) return "";
  return cut_short ? " (cut short)" : " (unofficial)";
}

std::vector<std::string> setting_differences(const std::vector<lineage::StoredSetting>& settings) {
  constexpr size_t digits_of_tests = 6;
  std::vector<std::vector<std::string>> parts(settings.size());
  for (const auto field : {&Setting::machine, &Setting::profile, &Setting::compiler, &Setting::language})
    if (std::ranges::adjacent_find(settings, std::not_equal_to(), field) != settings.end())
      for (size_t i = 0; i < settings.size(); ++i) parts[i].push_back(settings[i].*field);

  std::map<std::string, std::set<std::string>> tests_of_problem;
  for (const auto& setting : settings) tests_of_problem[setting.problem].insert(setting.tests);
  std::map<std::pair<std::string, std::string>, std::set<std::string>> flags_of_language;
  for (const Setting& setting : settings)
    if (!setting.flags.empty()) flags_of_language[{setting.profile, setting.language}].insert(setting.flags);
  std::vector<std::string> texts;
  texts.reserve(settings.size());
  for (size_t i = 0; i < settings.size(); ++i) {
    if (flags_of_language[{settings[i].profile, settings[i].language}].size() > 1)
      parts[i].push_back(settings[i].flags);
    if (const std::string& tests = settings[i].tests; tests_of_problem[settings[i].problem].size() > 1)
      parts[i].push_back("tests " + (tests.empty() ? "unknown" : tests.substr(0, digits_of_tests)));
    if (settings[i].objective != Objective::max) parts[i].emplace_back(to_string(settings[i].objective));
    std::erase(parts[i], "");
    texts.push_back(join(parts[i], ", "));
  }
  return texts;
}

std::string describe(const lineage::Node& node) {
  std::vector<std::string> parts{(node.variant.empty() ? node.kernel : node.variant) +
                                 (node.knobs.empty() ? "" : ":") + to_string(node.knobs)};
  if (node.placeholder) parts.emplace_back("(placeholder)");
  if (node.dead_end) parts.emplace_back("(dead end)");
  if (!node.refuting_case.empty()) parts.push_back(fmt::format("(fails {})", node.refuting_case));
  if (node.is_best) parts.emplace_back("@best");
  for (const auto& tag : node.tags) parts.push_back("@" + tag);
  std::erase(parts, "");
  if (!node.message.empty())
    parts.push_back((parts.empty() ? "" : "· ") + shortened(node.message, longest_described_message));
  return join(parts, " ");
}

std::string node_table(const std::vector<lineage::Node>& nodes, const std::vector<std::string>& before) {
  // A column that says the same of every node is left out.
  const auto varies = [&](const auto& field) {
    std::vector<std::string> values;
    for (const auto& node : nodes)
      if (auto value = field(node); !value.empty()) values.push_back(std::move(value));
    return std::ranges::adjacent_find(values, std::not_equal_to()) != values.end();
  };
  std::vector<lineage::StoredSetting> settings;
  for (const auto& node : nodes)
    if (node.verdict) settings.push_back(node.setting);
  const auto differences = setting_differences(settings);
  auto difference = differences.begin();
  const bool problems = varies([](const auto& node) { return node.problem; });
  const bool authors = std::ranges::any_of(nodes, [](const auto& node) { return node.remote.has_value(); }) ||
                       varies([](const auto& node) { return node.author; });

  Table table({"", "Node", "Parents", "Problem", "Verdict", ">Time", ">Change", "Setting", "Submission",
               "Online", ">Time", ">Change", "Author", "Source"});
  for (size_t i = 0; i < nodes.size(); ++i) {
    const auto& node = nodes[i];
    const Submission remote = node.remote.value_or(Submission());
    const char* remark = node.verdict ? run_remark(node.official, node.cut_short) : "";
    table.add({before.empty() ? "" : before[i],
               {node_name(node.id), Style::bold},
               {node_names(node.parents), Style::dim},
               problems ? node.problem : "",
               {verdict_text(node) + remark, style_of_verdict(verdict_text(node))},
               time_if_any(node.time_ns),
               change_cell(node.change),
               node.verdict ? *difference++ : "",
               format_ref(remote.ref),
               {remote.result.verdict, style_of_verdict(remote.result.verdict)},
               time_if_any(remote.result.time_ns),
               change_cell(node.remote_change),
               authors ? node.author : "",
               describe(node)});
  }
  return table.render();
}

Json with_change(Json object, const std::optional<lineage::TimeChange>& change) {
  return object.set("change", change ? Json(change->value) : Json())
      .set("change_basis", change ? Json(to_string(change->basis)) : Json())
      .set("change_low", change ? change->low : std::nullopt)
      .set("change_high", change ? change->high : std::nullopt)
      .set("within_noise", change ? Json(change->within_noise) : Json());
}

Json node_json(const lineage::Node& node) {
  const Json object =
      Json::object({{"id", node.id},
                    {"problem", node.problem},
                    {"parents", node.parents},
                    {"variant", text_or_null(node.variant)},
                    {"knobs", node.knobs},
                    {"kernel", text_or_null(node.kernel)},
                    {"author", text_or_null(node.author)},
                    {"message", node.message},
                    {"tags", node.tags},
                    {"created", node.created},
                    {"placeholder", node.placeholder},
                    {"dead_end", node.dead_end},
                    {"best", node.is_best},
                    {"fails_saved_case", text_or_null(node.refuting_case)},
                    {"verdict", text_or_null(verdict_text(node))},
                    {"official", node.official},
                    {"machine", text_or_null(node.setting.machine)},
                    {"profile", text_or_null(node.setting.profile)},
                    {"compiler", text_or_null(node.setting.compiler)},
                    {"language", text_or_null(node.setting.language)},
                    {"tests", text_or_null(node.setting.tests)},
                    {"objective", node.verdict ? Json(to_string(node.setting.objective)) : Json()},
                    {"time_ns", node.time_ns},
                    {"memory_kb", node.memory_kb}});
  return with_change(object, node.change)
      .set("remote", node.remote ? with_change(submission_json(*node.remote), node.remote_change) : Json());
}

Json nodes_json(const std::vector<lineage::Node>& nodes) { return Json::array(nodes, node_json); }

}  // namespace pond
