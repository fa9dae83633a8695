#include "inspect/asm_finding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

namespace pond {
namespace {

// In the order of AsmFinding::Kind.
constexpr std::string_view finding_kinds[] = {"clobber",       "input_written",   "memory",
                                              "early_clobber", "undeclared_read", "unchecked"};

std::string_view name_of_kind(AsmFinding::Kind kind) { return finding_kinds[static_cast<size_t>(kind)]; }

}  // namespace

std::string AsmFinding::describe() const {
  return fmt::format("{}{}: {}: {}", place.file, place.line > 0 ? fmt::format(":{}", place.line) : "",
                     name_of_kind(kind), message);
}

Json AsmFinding::json() const {
  return Json::object(
      {{"kind", name_of_kind(kind)}, {"file", place.file}, {"line", place.line}, {"message", message}});
}

AsmFinding AsmFinding::from_json(const Json& json) {
  const auto* const kind = std::ranges::find(finding_kinds, json["kind"].text().value());
  return {static_cast<Kind>(kind - std::begin(finding_kinds)),
          {json["file"].text().value(), static_cast<int>(json["line"].integer().value())},
          json["message"].text().value()};
}

}  // namespace pond
