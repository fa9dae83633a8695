#include "model/problem.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

template <class Item>
const Item& find_named(const std::vector<Item>& items, std::string_view name, const std::string& kind) {
  if (const auto exact = std::ranges::find(items, name, &Item::name); exact != items.end()) return *exact;
  std::vector<std::string> names;
  for (const Item& item : items) {
    if (lower(item.name) == lower(name)) return item;
    names.push_back(item.name);
  }
  throw_unknown(kind, name, names);
}

}  // namespace

std::vector<std::filesystem::path> IncludedCode::folders() const {
  std::vector<std::filesystem::path> found;
  for (const auto& header : headers)
    if (std::ranges::count(found, header.parent_path()) == 0) found.push_back(header.parent_path());
  return found;
}

IncludedCode Problem::included_for(bool is_c) const {
  const auto code = included.find(is_c ? "c" : "c++");
  return code == included.end() ? IncludedCode() : code->second;
}

Limits Problem::limits_of(const Case& test) const {
  return {test.time_limit_ns.value_or(limits.time_ns), test.memory_limit_bytes.value_or(limits.memory_bytes),
          limits.output_bytes};
}

const Case& Problem::find_case(std::string_view name) const { return find_named(cases, name, id + " case"); }

const Variant& Problem::find_variant(std::string_view name) const {
  if (variants.empty()) throw InputError("{0} has no variants; name a source file and add -p {0}", id);
  return find_named(variants, name.empty() ? default_variant : name, id + " variant");
}

Reach reach_of(const JuryProgram& program) {
  Reach reach = program.reach;
  std::error_code missing;
  const auto own_folder = is_directory(program.path, missing) ? program.path : program.path.parent_path();
  if (!reach.allows(own_folder)) reach.add_own(own_folder);
  for (const auto& folder : program.include_folders)
    if (!reach.allows(folder)) reach.add(folder);
  return reach;
}

JuryProgram driver_of(const Problem& problem, std::vector<std::filesystem::path> include_folders) {
  if (!problem.archive.empty())
    std::erase_if(include_folders, [&](const auto& folder) { return !problem.reach.allows(folder); });
  return {.path = problem.driver, .include_folders = std::move(include_folders), .reach = problem.reach};
}

}  // namespace pond
