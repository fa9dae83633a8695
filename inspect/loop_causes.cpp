// Two loops may be unrolled differently, so a count alone proves nothing: it is also held against the length.
#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>

#include "inspect/loop_pairs.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr double clearly_more = 1.25;

class CauseFinder {
 public:
  CauseFinder(const HotLoop& slow, const HotLoop& fast) : slow_(slow), fast_(fast) {}

  std::vector<Cause> find() {
    if (std::ranges::equal(slow_.body, fast_.body, {}, mnemonic_of, mnemonic_of) &&
        slow_.vector_bytes == fast_.vector_bytes && !has_more_spills() && !has_longer_chain())
      return {{Kind::same_code,
               "its instructions are the same, so it makes more passes, waits longer for memory or branches, "
               "or lies at a worse address"}};
    if (slow_.vector_bytes < fast_.vector_bytes)
      add(Kind::vectorisation, fmt::format("it works on {}, against {}", width_of(slow_), width_of(fast_)));
    if (has_more_spills())
      add(Kind::spill, fmt::format("it has {} and {}, against {} and {}", counted(slow_.spills, "spill"),
                                   counted(slow_.reloads, "reload"), fast_.spills, fast_.reloads));
    add_if_more(Kind::division, "division", {"div", "idiv", "vdiv"});
    add_if_more(Kind::call, "call", {"call"});
    if (has_longer_chain()) add_chain();
    if (causes_.empty() && has_models() && slow_.model->cycles > 1.02 * fast_.model->cycles)
      add(Kind::more_work,
          fmt::format("a pass has {} and takes {:.1f} modelled cycles, against {} and {:.1f}",
                      counted(slow_.body.size(), "instruction"), slow_.model->cycles, fast_.body.size(),
                      fast_.model->cycles));
    if (count_in(slow_, {"j"}) > 1) add_if_more(Kind::branches, "jump", {"j"});
    if (causes_.empty())
      add(Kind::unexplained,
          "its instructions do not show why; it may make more passes, or wait longer for memory or branches");
    return causes_;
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

  static int64_t count_in(const HotLoop& loop, Stems stems) {
    return std::ranges::count_if(loop.body, [&](const SampledInstruction& entry) {
      return std::ranges::any_of(stems, [&](auto stem) { return mnemonic_of(entry).starts_with(stem); });
    });
  }

  void add(Kind kind, const std::string& message) { causes_.push_back({kind, message}); }

  bool has_models() const { return slow_.model && fast_.model; }

  bool is_more(int64_t in_slow, int64_t in_fast) const {
    return in_slow > in_fast &&
           1.0 * in_slow / slow_.body.size() > clearly_more * in_fast / fast_.body.size();
  }

  bool has_more_spills() const { return is_more(slow_.spills + slow_.reloads, fast_.spills + fast_.reloads); }

  void add_if_more(Kind kind, std::string_view noun, Stems stems) {
    const int64_t in_slow = count_in(slow_, stems), in_fast = count_in(fast_, stems);
    if (is_more(in_slow, in_fast))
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
                                        "call",          "more_work",  "branches",         "same_code",
                                        "unmatched",     "unexplained"};
  return names[static_cast<int>(kind)];
}

std::vector<Cause> causes_of(const LoopPair& pair, int side) {
  if (!pair.sides[1 - side]) return {{Cause::Kind::unmatched, "the other source has no hot code like it"}};
  return CauseFinder(pair.sides[side].value(), *pair.sides[1 - side]).find();
}

}  // namespace pond
