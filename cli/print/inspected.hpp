// How `pond inspect` shows one source, or two.
#pragma once

#include <optional>
#include <string>

#include "support/json.hpp"
#include "workflow/measure/inspect.hpp"

namespace pond {

// `full` lists every loop, and long ones whole.
std::string inspection_text(const Inspection& report, bool full);
Json inspection_json(const Inspection& report);

std::string pair_inspection_text(const PairInspection& inspected, bool full);
Json pair_inspection_json(const PairInspection& inspected);

// The pieces that the two have in common.
namespace inspected_parts {

constexpr size_t listed_loops = 3;

std::string source_summary(const Inspection& report);  // the compiler, the lint, the run and what was skipped
std::string cache_table(const CacheMisses& cache);
std::string model_note(const Cpu& cpu);
std::string share_text(int64_t part, int64_t whole);
std::string short_place(const std::optional<SourceLine>& line);

Json json_without_loops(const Inspection& report);
Json loop_json(const HotLoop& loop, const Inspection& report);

}  // namespace inspected_parts
}  // namespace pond
