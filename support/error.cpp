#include "support/error.hpp"

#include <algorithm>
#include <cerrno>
#include <numeric>
#include <system_error>

#include "support/text.hpp"

namespace pond {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replace = diagonal + (letter != b[j - 1]);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

void throw_errno(std::string_view action) {
  throw ToolError("cannot {}: {}", action, std::generic_category().message(errno));
}

void throw_unknown(std::string_view kind, std::string_view name, const std::vector<std::string>& known) {
  constexpr size_t most_listed = 12;
  if (known.empty()) throw InputError("unknown {} '{}'; there are none", kind, name);
  std::vector<std::string> near;
  for (const auto& candidate : known)
    if (edit_distance(lower(name), lower(candidate)) <= 1 + name.size() / 4) near.push_back(candidate);
  if (!near.empty() && near.size() <= most_listed)
    throw InputError("unknown {} '{}'; did you mean {}?", kind, name, join(near, " or "));
  std::vector<std::string> listed = known;
  if (listed.size() > most_listed) {
    listed.resize(most_listed);
    listed.emplace_back("...");
  }
  throw InputError("unknown {} '{}'; choose from {}", kind, name, join(listed, ", "));
}

}  // namespace pond
