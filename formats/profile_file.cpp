#include "formats/profile_file.hpp"

#include "formats/site_tables.hpp"
#include "formats/toml_reader.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

Cpu read_cpu(TomlReader table) {
  Cpu cpu;
  cpu.name = table.text("name").value_or("this machine");
  cpu.model = table.text("model").value_or(cpu.model);
  cpu.march = table.text("march").value_or("");
  cpu.features = table.literals("features");
  if (cpu.features)
    for (auto& feature : *cpu.features) feature = lower(feature);
  for (auto& level : table.tables("caches")) {
    const auto size = level.size("size");
    const auto ways = level.integer("ways");
    level.reject_unknown_keys();
    if (!size || !ways) level.fail("size", "a cache needs a size and its ways");
    cpu.caches.push_back({*size, *ways});
  }
  table.reject_unknown_keys();
  return cpu;
}

// The first of `choices` is the default.
template <class Value>
Value read_choice(TomlReader& table, std::string_view key,
                  const std::vector<std::pair<std::string, Value>>& choices) {
  const std::string chosen = lower(table.text(key).value_or(choices.front().first));
  std::vector<std::string> words;
  for (const auto& [word, value] : choices) {
    if (word == chosen) return value;
    words.push_back(word);
  }
  table.fail(key, fmt::format("{} is one of {}, not '{}'", key, join(words, ", "), chosen));
}

void read_languages(TomlReader& table, Profile& profile) {
  TomlReader languages = table.table("languages");
  const auto in_c = table.literals("c_languages");
  for (const auto& name : languages.keys())
    profile.languages[name] = {.flags = *languages.literals(name),
                               .is_c = !in_c && name.find("++") == std::string::npos};
  const auto spelling_of = [&](std::string_view key, const std::string& name) {
    try {
      return profile.find_language(name);
    } catch (const InputError& error) {
      table.fail(key, error.what());
    }
  };
  for (const auto& name : in_c.value_or(std::vector<std::string>()))
    profile.languages.at(spelling_of("c_languages", name)).is_c = true;
  for (const auto& name : table.literals("grader_languages").value_or(std::vector<std::string>()))
    profile.languages.at(spelling_of("grader_languages", name)).uses_grader = true;
  if (const auto name = table.text("default_language"))
    profile.default_language = spelling_of("default_language", *name);
}

std::optional<SourceLimit> read_source_limit(TomlReader& table) {
  using enum SourceLimit::Unit;
  const auto count = table.integer("source_limit");
  const auto unit =
      read_choice<SourceLimit::Unit>(table, "source_unit", {{"characters", characters}, {"bytes", bytes}});
  return count ? std::optional(SourceLimit{*count, unit}) : std::nullopt;
}

}  // namespace

Profile load_profile(const std::filesystem::path& file) {
  TomlReader table(file);
  Profile profile;
  profile.name = file.stem();
  profile.compiler = table.text("compiler").value_or(profile.compiler);
  profile.flags = table.literals("flags").value_or(profile.flags);
  profile.libraries = table.literals("libraries").value_or(profile.libraries);
  profile.source_limit = read_source_limit(table);
  CompilerLimits& limits = profile.compiler_limits;
  limits.time_ns = table.time("compile_time_limit").value_or(limits.time_ns);
  limits.memory_bytes = table.size("compile_memory_limit").value_or(limits.memory_bytes);
  profile.run_model = read_choice<RunModel>(table, "run_model",
                                            {{"preloaded", RunModel::preloaded},
                                             {"judgeduck", RunModel::judge_duck},
                                             {"process", RunModel::process}});
  profile.total_verdict = read_choice<TotalVerdict>(
      table, "total_verdict",
      {{"first", TotalVerdict::first_failure}, {"worst", TotalVerdict::worst_failure}});
  profile.objective = read_choice<Objective>(
      table, "objective",
      {{"max", Objective::max}, {"sum", Objective::sum}, {"geomean", Objective::geomean}});
  read_languages(table, profile);
  profile.cpu = read_cpu(table.table("cpu"));
  profile.site = read_site(table.table("site"));
  profile.threshold = read_threshold(table.table("threshold"));
  table.reject_unknown_keys();
  if (profile.languages.empty()) table.fail("languages", "a profile needs a [languages] table");
  return profile;
}

}  // namespace pond
