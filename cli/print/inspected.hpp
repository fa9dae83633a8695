// How `pond inspect` shows one source, or two.
#pragma once

#include <string>
#include <vector>

#include "cli/print/table.hpp"
#include "support/json.hpp"
#include "workflow/measure/inspect/inspect.hpp"

namespace pond {

enum class Detail {
  first_screen,
  usual,
  full,  // every loop, and long ones whole
};

std::string inspection_text(const Inspection& report, Detail detail);
Json inspection_json(const Inspection& report);

std::string pair_inspection_text(const PairInspection& inspected, Detail detail);
Json pair_inspection_json(const PairInspection& inspected);

// The pieces that the two have in common.
namespace inspected_parts {

constexpr size_t listed_loops = 3;

std::string source_summary(const Inspection& report);  // the compiler, the lint, the run and what was skipped
std::string cache_table(const CacheMisses& cache);
std::string model_note(const Cpu& cpu);
std::string share_text(int64_t samples, const Inspection& report);  // of the judged time
std::string loop_place(const HotLoop& loop);                        // "main.cpp:12 (reader.hpp:40)"
std::vector<Cell> count_cells(const HotLoop& loop);  // its passes, branch misses and measured cycles

Json run_json(const Inspection& report);  // the source, the case, the verdict and the time
Json part_json(const PairInspection& inspected, const TimePart& part);
Json json_without_loops(const Inspection& report);
Json loop_json(const HotLoop& loop, const Inspection& report);

}  // namespace inspected_parts
}  // namespace pond
