// Reading a package's YAML. Keys match in any letter case, a key with no value counts as missing, of a key
// given twice the later holds, and every error names the file and the line.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace pond {

class YamlReader {
 public:
  YamlReader();  // an empty map
  // Of a file that holds a map, or nothing. The constants are filled in first.
  explicit YamlReader(const std::filesystem::path& file,
                      const std::map<std::string, std::string>& constants = {});

  bool has(std::string_view key) const;
  bool has_map(std::string_view key) const;
  bool has_text(std::string_view key) const;

  std::optional<std::string> text(std::string_view key) const;
  std::optional<double> number(std::string_view key) const;  // finite, not negative
  std::optional<double> signed_number(std::string_view key) const;
  bool is_true(std::string_view key) const;

  // The items of a list, or the words of a text.
  std::optional<std::vector<std::string>> words(std::string_view key) const;

  // A missing map reads as an empty one.
  YamlReader map(std::string_view key) const;
  std::vector<YamlReader> maps(std::string_view key) const;
  std::vector<std::string> keys() const;

  // `known` is a list of words.
  std::vector<std::string> keys_besides(std::string_view known) const;

  // "file:line" of `key`, or of this map if it has no such key.
  std::string place(std::string_view key) const;
  [[noreturn]] void fail(std::string_view key, std::string_view message) const;
  // For a key that would change a verdict.
  [[noreturn]] void refuse(std::string_view key, std::string_view what) const;

 private:
  struct State;
  explicit YamlReader(State state);

  std::shared_ptr<const State> state_;
};

}  // namespace pond
