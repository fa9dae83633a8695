#include "formats/yaml_reader.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>

#include "formats/open_package.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr size_t largest_yaml_file = size_t{1} << 20;
constexpr std::string_view merge_key = "<<";

const char* invisible_cause(std::string_view bytes) {
  if (bytes.find("\u00A0") != std::string_view::npos) return ", in which a no-break space is no space";
  return bytes.find("\n\t") != std::string_view::npos ? ", in which a tab cannot indent a line" : "";
}

YAML::Node parse_yaml(const fs::path& file, const std::map<std::string, std::string>& constants) {
  OpenPackage::require(file);
  std::string bytes = read_file(file, largest_yaml_file);
  for (const auto& [name, value] : constants) bytes = with_replaced(std::move(bytes), name, value);
  try {
    // yaml-cpp reads UTF-16, which has zero bytes, but does not take a lone CR for the line break that it is.
    return YAML::Load(bytes.find('\0') == std::string::npos ? with_line_feeds(bytes) : bytes);
  } catch (const YAML::Exception& error) {
    throw InputError("{}:{}: {}; the file must be YAML{}", display_path(file), error.mark.line + 1, error.msg,
                     invisible_cause(bytes));
  }
}

using YamlEntry = std::pair<YAML::Node, YAML::Node>;

// The last that is given, or else that of a map which is merged in: "<<: *defaults".
std::optional<YamlEntry> find_yaml_entry(const YAML::Node& map, std::string_view key, int merges_left) {
  std::optional<YamlEntry> found;
  std::vector<YAML::Node> merged;
  for (const auto& item : map) {
    if (lower(item.first.Scalar()) == lower(key)) found.emplace(item.first, item.second);
    if (item.first.Scalar() != merge_key || merges_left == 0) continue;
    if (item.second.IsMap()) merged.push_back(item.second);
    if (item.second.IsSequence())
      for (const YAML::Node& one : item.second) merged.push_back(one);
  }
  for (const YAML::Node& other : merged)
    if (!found && other.IsMap())
      if (const auto inherited = find_yaml_entry(other, key, merges_left - 1)) found.emplace(*inherited);
  return found;
}

}  // namespace

struct YamlReader::State {
  std::string file;
  YAML::Node node;

  std::optional<YamlEntry> entry(std::string_view key) const {
    constexpr int deepest_merge = 3;
    return find_yaml_entry(node, key, deepest_merge);
  }

  std::optional<YAML::Node> value(std::string_view key) const {
    const auto found = entry(key);
    return found && !found->second.IsNull() ? std::optional(found->second) : std::nullopt;
  }

  std::string place(const YAML::Node& of) const {
    return fmt::format("{}:{}", file, std::max(of.Mark().line, 0) + 1);
  }
};

YamlReader::YamlReader() : YamlReader(State()) {}

YamlReader::YamlReader(const fs::path& file, const std::map<std::string, std::string>& constants)
    : YamlReader(State{display_path(file), parse_yaml(file, constants)}) {}

YamlReader::YamlReader(State state) : state_(std::make_shared<State>(std::move(state))) {
  if (!state_->node.IsNull() && !state_->node.IsMap())
    throw InputError("{}: expected lines of the form 'key: value'", state_->place(state_->node));
}

bool YamlReader::has(std::string_view key) const { return state_->value(key).has_value(); }

bool YamlReader::has_map(std::string_view key) const { return has(key) && state_->value(key)->IsMap(); }

bool YamlReader::has_text(std::string_view key) const { return has(key) && state_->value(key)->IsScalar(); }

std::optional<std::string> YamlReader::text(std::string_view key) const {
  const auto value = state_->value(key);
  if (!value) return std::nullopt;
  if (!value->IsScalar()) fail(key, fmt::format("'{}' must be a single value", key));
  return std::string(trim(value->Scalar()));
}

std::optional<double> YamlReader::number(std::string_view key) const {
  if (!has(key)) return std::nullopt;
  const auto value = parse_number<double>(*text(key));
  if (!value || !std::isfinite(*value) || *value < 0)
    fail(key, fmt::format("'{}' must be a number, not negative", key));
  return value;
}

std::optional<double> YamlReader::signed_number(std::string_view key) const {
  if (!has(key)) return std::nullopt;
  const auto value = parse_number<double>(*text(key));
  if (!value || !std::isfinite(*value)) fail(key, fmt::format("'{}' must be a number", key));
  return value;
}

bool YamlReader::is_true(std::string_view key) const {
  bool truth = false;
  if (has(key) && !YAML::convert<bool>::decode(*state_->value(key), truth))
    fail(key, fmt::format("'{}' must be true or false", key));
  return truth;
}

std::optional<std::vector<std::string>> YamlReader::words(std::string_view key) const {
  const auto value = state_->value(key);
  if (!value) return std::nullopt;
  std::vector<std::string> words;
  if (!value->IsSequence()) {
    const std::string line = *text(key);
    for (const auto word : words_of(line)) words.emplace_back(word);
    return words;
  }
  for (const auto& item : *value) {
    if (!item.IsScalar()) fail(key, fmt::format("'{}' must be a list of single values", key));
    words.push_back(item.Scalar());
  }
  return words;
}

YamlReader YamlReader::map(std::string_view key) const {
  if (has(key) && !has_map(key)) fail(key, fmt::format("'{}' must hold lines of the form 'key: value'", key));
  return YamlReader(State{state_->file, state_->value(key).value_or(YAML::Node())});
}

std::vector<YamlReader> YamlReader::maps(std::string_view key) const {
  const auto value = state_->value(key);
  if (!value) return {};
  if (!value->IsSequence()) fail(key, fmt::format("'{}' must be a list", key));
  std::vector<YamlReader> readers;
  for (const YAML::Node& item : *value) readers.push_back(YamlReader(State{state_->file, item}));
  return readers;
}

std::vector<std::string> YamlReader::keys() const {
  std::vector<std::string> names;
  for (const auto& item : state_->node)
    if (const std::string& name = item.first.Scalar();
        name != merge_key && std::ranges::count(names, name) == 0)
      names.push_back(name);
  return names;
}

std::vector<std::string> YamlReader::keys_besides(std::string_view known) const {
  const std::string lowered = lower(known);
  const auto words = words_of(lowered);
  auto names = keys();
  std::erase_if(names, [&](const std::string& name) {
    return !has(name) || std::ranges::count(words, lower(name)) > 0;
  });
  return names;
}

std::string YamlReader::place(std::string_view key) const {
  const auto found = state_->entry(key);
  return state_->place(found ? found->first : state_->node);
}

void YamlReader::fail(std::string_view key, std::string_view message) const {
  throw InputError("{}: {}", place(key), message);
}

void YamlReader::refuse(std::string_view key, std::string_view what) const {
  fail(key, fmt::format("'{}' asks for {}, which pond does not support", key, what));
}

}  // namespace pond
