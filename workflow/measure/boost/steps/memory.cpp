// Huge pages where the judge has them, and an allocator for small objects.
#include <fmt/format.h>

#include <algorithm>

#include "workflow/measure/boost/step.hpp"

namespace pond::boosting {
namespace {

// Pages, slabs and the stack may each waste up to a third of what the original leaves of the limit. It is
// rounded, so that the text does not change from run to run.
int64_t spare_megabytes(const Original& original) {
  constexpr int64_t unit = 8, most = 256;
  const int64_t left = (original.source.problem->limits.memory_bytes - original.peak_bytes) >> 20;
  return std::min(left / 3 / unit * unit, most);
}

// What `new` gave could reach free or realloc, if the source calls those.
bool may_replace_new(const Original& original) {
  const Habits& habits = original.habits;
  return original.is_whole_program() && habits.uses({"operator new", "operator new[]"}) &&
         !habits.defines({"operator new*", "operator delete*"}) && !habits.uses({"free", "realloc"});
}

Proposal propose_memory(const Original& original, Draft draft) {
  const Habits& habits = original.habits;
  if (const auto reason = habits.concurrency()) return Declined{*reason};
  if (habits.defines({"malloc", "free"}) || habits.uses({"sbrk", "brk", "mallopt", "malloc_*", "mallinfo*"}))
    return Declined{"it manages the heap itself"};
  if (habits.uses({"setrlimit", "prlimit"})) return Declined{"it manages the stack itself"};
  const int64_t spare = spare_megabytes(original);
  if (spare <= 0) return Declined{"it is too near the memory limit"};
  const bool has_huge_pages =
      original.source.profile.run_model == RunModel::process && !original.source.problem->is_function();
  if (!has_huge_pages && !may_replace_new(original))
    return Declined{"its runs get no huge pages, and it has no `new` that can be replaced"};

  draft.prelude += fmt::format("#define POND_SPARE_BYTES ({}UL << 20)\n", spare);
  if (has_huge_pages)
    draft.prelude += fmt::format("#define POND_GROWS_HEAP {:d}\n#include \"common/boost/huge_pages.h\"\n",
                                 !habits.uses({"calloc"}));
  if (may_replace_new(original)) draft.prelude += "#include \"common/boost/small_objects.hpp\"\n";
  return draft;
}

}  // namespace

const Step memory_step{"memory", "take nodes from one array, and madvise large arrays with MADV_HUGEPAGE", 1,
                       propose_memory, Promise::much};

}  // namespace pond::boosting
