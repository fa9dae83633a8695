// Two loops may be unrolled differently, so a count alone proves nothing: it is also held against the length.
// Where valgrind has counted both, its figures come first, and instructions that seldom run are passed over.
#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>

#include "inspect/advice.hpp"
#include "inspect/loop_pairs.hpp"
#include "judge_sim/build/x86.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr double clearly_more = 1.25;

class CauseFinder {
 public:
  CauseFinder(const HotLoop& slow, const HotLoop& fast) : slow_(slow), fast_(fast) {}

  std::vector<Cause> find() {
    if (has_counts()) add_stalls();
    if (is_more(count_in(fast_, {"prefetch"}), count_in(slow_, {"prefetch"}), fast_, slow_))
      add(Kind::prefetch, fmt::format("it has {} prefetches, against {}", count_in(slow_, {"prefetch"}),
                                      count_in(fast_, {"prefetch"})));
    const bool is_same = std::ranges::equal(slow_.body, fast_.body, {}, mnemonic_of, mnemonic_of) &&
                         slow_.vector_bytes == fast_.vector_bytes && !has_more_spills() &&
                         !has_longer_chain();
    if (!is_same) add_differences_in_code();
    if (has_counts()) add_more_executed(is_same);
    if (!causes_.empty()) return causes_;
    if (is_same)
      return {{Kind::same_code,
               has_counts()
                   ? "its instructions and its counts are much the same; pond does not know why it is slower"
                   : "its instructions are the same, so it makes more passes, waits longer for memory or "
                     "branches, or lies at a worse address"}};
    return {{Kind::unexplained,
             has_counts() ? "neither its counts nor its instructions show why; pond does not know"
                          : "its instructions do not show why, and without counts pond does not know"}};
  }

 private:
  using Kind = Cause::Kind;
  using Stems = std::initializer_list<std::string_view>;

  static std::string_view mnemonic_of(const SampledInstruction& entry) {
    return entry.instruction.mnemonic();
  }

  static std::string width_of(const HotLoop& loop) {
    return loop.vector_bytes == 0 ? "scalars" : fmt::format("vectors of {} bytes", loop.vector_bytes);
  }

  static bool runs_often(const HotLoop& loop, const SampledInstruction& entry) {
    constexpr double least_share = 0.05;
    return !loop.counts || entry.events.instructions >= least_share * loop.counts->passes;
  }

  // A scalar loop may copy a pair of words through a vector register.
  static bool is_vectorised(const HotLoop& loop) {
    constexpr size_t most_for_each_packed = 5;
    const size_t packed = std::ranges::count_if(loop.body, [&](const SampledInstruction& entry) {
      return runs_often(loop, entry) &&
             x86::decode(entry.instruction).value_or(x86::Operation()).packed_bytes() > 0;
    });
    return packed >= 2 && packed * most_for_each_packed >= loop.body.size();
  }

  static double cycles_of(const HotLoop& loop) { return loop.counts->passes * loop.counts->measured_cycles; }

  static int64_t count_in(const HotLoop& loop, Stems stems) {
    return std::ranges::count_if(loop.body, [&](const SampledInstruction& entry) {
      return runs_often(loop, entry) &&
             std::ranges::any_of(stems, [&](auto stem) { return mnemonic_of(entry).starts_with(stem); });
    });
  }

  void add(Kind kind, const std::string& message) { causes_.push_back({kind, message}); }

  bool has_models() const { return slow_.model && fast_.model; }

  bool has_counts() const { return slow_.counts && fast_.counts; }

  static bool is_more(int64_t in_one, int64_t in_other, const HotLoop& one, const HotLoop& other) {
    return in_one > in_other && 1.0 * in_one / one.body.size() > clearly_more * in_other / other.body.size();
  }

  // Whether so many more cycles are a fair part of the difference.
  bool explains_much(double more_cycles) const {
    constexpr double least_share = 0.2;
    const double difference = cycles_of(slow_) - cycles_of(fast_);
    return difference > 0 && more_cycles >= least_share * difference;
  }

  bool counts_more(double Events::* event, double factor = clearly_more) const {
    return slow_.counts->events.*event > factor * fast_.counts->events.*event;
  }

  void add_counted(Kind kind, std::string_view deed, double Events::* event) {
    add(kind, fmt::format("it has {} {}, against {}", rough_count(slow_.counts->events.*event), deed,
                          rough_count(fast_.counts->events.*event)));
  }

  void add_stalls() {
    const CycleSplit slow = split_cycles(slow_), fast = split_cycles(fast_);
    const double branches = slow.branch_misses - fast.branch_misses,
                 misses = slow.cache_misses - fast.cache_misses;
    if (counts_more(&Events::branch_misses) && explains_much(branches))
      add_counted(Kind::branch_misses, "mispredicted branches", &Events::branch_misses);
    if (explains_much(misses) && counts_more(&Events::last_misses))
      add_counted(Kind::cache_misses, "misses in L2", &Events::last_misses);
    else if (explains_much(misses) && counts_more(&Events::first_misses))
      add_counted(Kind::cache_misses, "misses in L1", &Events::first_misses);
    if (misses > branches) std::ranges::reverse(causes_);
  }

  void add_differences_in_code() {
    if (slow_.vector_bytes < fast_.vector_bytes && is_vectorised(fast_) &&
        (!has_counts() || counts_more(&Events::instructions)))
      add(Kind::vectorisation, fmt::format("it works on {}, against {}", width_of(slow_), width_of(fast_)));
    if (has_more_spills())
      add(Kind::spill, fmt::format("it has {} and {}, against {} and {}", counted(slow_.spills, "spill"),
                                   counted(slow_.reloads, "reload"), fast_.spills, fast_.reloads));
    add_if_more(Kind::division, "division", {"div", "idiv", "vdiv"});
    add_if_more(Kind::call, "call", {"call"});
    if (has_longer_chain() &&
        (!has_counts() || explains_much(split_cycles(slow_).work - split_cycles(fast_).work)))
      add_chain();
    if (has_counts()) return;
    if (causes_.empty() && has_models() && slow_.model->cycles > 1.02 * fast_.model->cycles)
      add(Kind::more_work,
          fmt::format("a pass has {} and takes {:.1f} modelled cycles, against {} and {:.1f}",
                      counted(slow_.body.size(), "instruction"), slow_.model->cycles, fast_.body.size(),
                      fast_.model->cycles));
    if (count_in(slow_, {"j"}) > 1) add_if_more(Kind::branches, "jump", {"j"});
  }

  void add_more_executed(bool is_same_code) {
    constexpr double slightly_more = 1.02;
    if (!counts_more(&Events::instructions, slightly_more)) return;
    const LoopCounts &slow = *slow_.counts, &fast = *fast_.counts;
    if (is_same_code && slow.passes > slightly_more * fast.passes)
      add(Kind::more_passes,
          fmt::format("it makes {} passes, against {}", rough_count(slow.passes), rough_count(fast.passes)));
    else if (causes_.empty() && explains_much(split_cycles(slow_).work - split_cycles(fast_).work))
      add_counted(Kind::more_work, "instructions to run", &Events::instructions);
  }

  bool has_more_spills() const {
    return is_more(slow_.spills + slow_.reloads, fast_.spills + fast_.reloads, slow_, fast_);
  }

  void add_if_more(Kind kind, std::string_view noun, Stems stems) {
    const int64_t in_slow = count_in(slow_, stems), in_fast = count_in(fast_, stems);
    if (is_more(in_slow, in_fast, slow_, fast_))
      add(kind, fmt::format("it has {}, against {}", counted(in_slow, noun), in_fast));
  }

  // A chain that is as long, but has less work beside it, is as bad: one sum in place of four.
  bool has_longer_chain() const {
    if (!has_models() || slow_.model->chain.empty()) return false;
    const Throughput &slow = *slow_.model, &fast = *fast_.model;
    return fast.chain.empty() || slow.cycles > 1.1 * fast.cycles ||
           slow.cycles / slow.least_cycles > clearly_more * fast.cycles / fast.least_cycles;
  }

  void add_chain() {
    const Throughput &slow = *slow_.model, &fast = *fast_.model;
    add(Kind::dependency_chain,
        fmt::format("each pass waits for the one before, through {}: {:.1f} modelled cycles for {:.1f} of "
                    "work, against {:.1f} for {:.1f}",
                    shortened(join(slow.chain, ", "), 60), slow.cycles, slow.least_cycles, fast.cycles,
                    fast.least_cycles));
  }

  const HotLoop& slow_;
  const HotLoop& fast_;
  std::vector<Cause> causes_;
};

}  // namespace

std::string_view to_string(Cause::Kind kind) {
  constexpr std::string_view names[] = {"vectorisation", "spill",      "dependency_chain", "division",
                                        "call",          "more_work",  "branches",         "branch_misses",
                                        "cache_misses",  "prefetch",   "more_passes",      "same_code",
                                        "unmatched",     "unexplained"};
  return names[static_cast<int>(kind)];
}

std::vector<Cause> causes_of(const LoopPair& pair, int side) {
  if (!pair.sides[1 - side]) return {{Cause::Kind::unmatched, "the other source has no hot code like it"}};
  return CauseFinder(pair.sides[side].value(), *pair.sides[1 - side]).find();
}

}  // namespace pond
