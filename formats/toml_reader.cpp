#include "formats/toml_reader.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "model/notation.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr size_t largest_file = size_t{256} << 10;

// toml++ limits the nesting of values, but recurses once for every part of a dotted key.
constexpr ptrdiff_t most_dots_in_a_line = 1000;

std::optional<std::string> literal_of(const toml::node& node) {
  if (const auto* string = node.as_string()) return string->get();
  if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
  if (const auto* real = node.as_floating_point()) return fmt::format("{:#}", real->get());
  if (const auto* boolean = node.as_boolean()) return boolean->get() ? "true" : "false";
  return std::nullopt;
}

toml::table parse(const fs::path& file) {
  const std::string bytes = read_file(file, largest_file);
  for (int number = 0; const auto line : lines_of(bytes))
    if (++number, std::ranges::count(line, '.') > most_dots_in_a_line)
      throw InputError("{}:{}: keys nest too deeply", display_path(file), number);
  try {
    return toml::parse(bytes);
  } catch (const toml::parse_error& error) {
    throw InputError("{}:{}: {}; the file must be TOML, saved as UTF-8", display_path(file),
                     error.source().begin.line, error.description());
  }
}

}  // namespace

struct TomlReader::State {
  std::string file;
  std::shared_ptr<const toml::table> table;  // shares ownership of the whole document
  std::vector<std::string> asked{};

  const toml::node* find(std::string_view key) const {
    if (const auto* exact = table->get(key)) return exact;
    for (const auto& [name, node] : *table)
      if (lower(name) == key) return &node;
    return nullptr;
  }

  std::string place(const toml::node* node) const {
    return fmt::format("{}:{}", file, std::max(1U, (node ? node : table.get())->source().begin.line));
  }

  // What `convert` makes of the value, if there is one. It returns nothing to refuse it.
  template <class Convert>
  auto read(std::string_view key, std::string_view expected, Convert convert) {
    const toml::node* node = find(key);
    asked.emplace_back(key);
    auto value = node ? convert(*node) : std::nullopt;
    if (node && !value) throw InputError("{}: '{}' must be {}", place(node), key, expected);
    return value;
  }

  std::optional<int64_t> quantity(std::string_view key, std::string_view expected, auto parse) {
    return read(key, expected, [&](const toml::node& node) {
      const auto value = parse(node.value_or(std::string_view()));
      return value > 0 ? value : std::nullopt;
    });
  }

  TomlReader child(const toml::table& inner) const {
    return TomlReader(std::make_shared<State>(State{file, {table, &inner}}));
  }
};

TomlReader::TomlReader(const fs::path& file)
    : state_(std::make_shared<State>(State{display_path(file), std::make_shared<toml::table>(parse(file))})) {
}

std::optional<std::string> TomlReader::text(std::string_view key) {
  return state_->read(key, "text in quotes",
                      [](const toml::node& node) { return node.value<std::string>(); });
}

std::optional<int64_t> TomlReader::integer(std::string_view key) {
  return state_->read(key, "a whole number without quotes, 0 or more", [](const toml::node& node) {
    const auto value = node.value_exact<int64_t>();
    return value >= 0 ? value : std::nullopt;
  });
}

std::optional<double> TomlReader::number(std::string_view key) {
  return state_->read(key, "a number without quotes, 0 or more", [](const toml::node& node) {
    const auto value = node.value<double>();
    return value >= 0 && std::isfinite(*value) ? value : std::nullopt;
  });
}

std::optional<bool> TomlReader::boolean(std::string_view key) {
  return state_->read(key, "true or false", [](const toml::node& node) { return node.value_exact<bool>(); });
}

std::optional<int64_t> TomlReader::time(std::string_view key) {
  return state_->quantity(key, R"(a time with its unit, such as "2 s" or "300 ms")", parse_time);
}

std::optional<int64_t> TomlReader::size(std::string_view key) {
  return state_->quantity(key, R"(a size with its unit, such as "256 MB")", parse_size);
}

std::optional<std::string> TomlReader::literal(std::string_view key) {
  return state_->read(key, "a number, a boolean or text", literal_of);
}

std::optional<std::vector<std::string>> TomlReader::literals(std::string_view key) {
  using List = std::optional<std::vector<std::string>>;
  return state_->read(key, "a list of plain values in [ ]", [](const toml::node& node) -> List {
    if (!node.is_array()) return std::nullopt;
    std::vector<std::string> values;
    for (const auto& item : *node.as_array()) {
      const auto value = literal_of(item);
      if (!value) return std::nullopt;
      values.push_back(*value);
    }
    return values;
  });
}

TomlReader::Kind TomlReader::kind(std::string_view key) const {
  const toml::node* node = state_->find(key);
  if (node->is_integer()) return Kind::integer;
  return node->is_string() ? Kind::text : Kind::other;
}

TomlReader TomlReader::table(std::string_view key) {
  static const toml::table empty;
  const auto found = state_->read(key, "a table", [](const toml::node& node) {
    return node.is_table() ? std::optional(node.as_table()) : std::nullopt;
  });
  return state_->child(*found.value_or(&empty));
}

std::vector<TomlReader> TomlReader::tables(std::string_view key) {
  const auto found = state_->read(key, "a list of tables", [](const toml::node& node) {
    const bool is_empty = node.is_array() && node.as_array()->empty();
    return is_empty || node.is_array_of_tables() ? std::optional(node.as_array()) : std::nullopt;
  });
  std::vector<TomlReader> readers;
  if (found)
    for (const auto& item : **found) readers.push_back(state_->child(*item.as_table()));
  return readers;
}

std::vector<std::string> TomlReader::keys() const {
  std::vector<std::string> names;
  for (const auto& [name, node] : *state_->table) names.emplace_back(name);
  std::ranges::sort(names, [&](const std::string& a, const std::string& b) {
    return state_->find(a)->source().begin < state_->find(b)->source().begin;
  });
  return names;
}

void TomlReader::reject_unknown_keys() const {
  for (const auto& [name, node] : *state_->table) {
    if (std::ranges::any_of(state_->asked, [&](const auto& key) { return state_->find(key) == &node; }))
      continue;
    try {
      throw_unknown("key", name, state_->asked);
    } catch (const InputError& error) {
      throw InputError("{}: {}", state_->place(&node), error.what());
    }
  }
}

void TomlReader::fail(std::string_view key, std::string_view message) const {
  throw InputError("{}: {}", state_->place(state_->find(key)), message);
}

}  // namespace pond
