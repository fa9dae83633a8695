#include "inspect/loop_pairs.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>
#include <utility>

#include "inspect/function_names.hpp"
#include "support/scanner.hpp"

namespace pond {
namespace {

using Bag = std::multiset<std::string>;

// What a loop is recognised by.
struct LoopLook {
  explicit LoopLook(const HotLoop& hot) : loop(&hot), function(short_function(hot.function())) {
    std::set<std::string_view> lines;
    for (const auto& entry : hot.body) {
      mnemonics.emplace(entry.instruction.mnemonic());
      lines.insert(entry.source);
    }
    for (const auto line : lines)
      for (const Token& token : scan_code(line))
        if (token.kind == Token::Kind::identifier) words.emplace(token.text);
  }

  const HotLoop* loop;
  std::string function;
  Bag words;
  Bag mnemonics;
};

// From 0 for nothing in common to 1 for the same.
double bag_likeness(const Bag& a, const Bag& b) {
  std::vector<std::string> common;
  std::ranges::set_intersection(a, b, std::back_inserter(common));
  return common.empty() ? 0 : 2.0 * common.size() / (a.size() + b.size());
}

// Unset if they are not the same loop at all.
std::optional<double> loop_likeness(const LoopLook& a, const LoopLook& b) {
  const bool same_function = a.function == b.function, same_kind = a.loop->kind == b.loop->kind;
  const double words = bag_likeness(a.words, b.words), mnemonics = bag_likeness(a.mnemonics, b.mnemonics);
  bool related = words >= (same_function ? 0.3 : 0.6) || mnemonics >= 0.6;
  if (a.words.empty() || b.words.empty()) related = same_function && mnemonics >= 0.6;  // a library's
  if (a.loop->kind == HotLoop::Kind::straight || b.loop->kind == HotLoop::Kind::straight)
    related = same_function && same_kind;
  if (!related) return std::nullopt;
  // A compiler makes several loops of one. This keeps a hot body from pairing with the other's cold
  // remainder.
  const double decades_apart = std::abs(std::log10((a.loop->time_ns + 1) / (b.loop->time_ns + 1)));
  return 0.5 * words + 0.3 * same_function + 0.1 * same_kind + 0.1 * mnemonics - 0.15 * decades_apart;
}

// The loop that takes at least half of the time of all.
std::optional<size_t> main_loop_of(const std::vector<HotLoop>& loops) {
  double total_ns = 0;
  for (const HotLoop& loop : loops) total_ns += loop.time_ns;
  const auto found =
      std::ranges::find_if(loops, [&](const HotLoop& loop) { return 2 * loop.time_ns >= total_ns; });
  if (found == loops.end() || found->kind == HotLoop::Kind::straight) return std::nullopt;
  return found - loops.begin();
}

}  // namespace

std::vector<LoopPair> match_loops(std::vector<HotLoop> a, std::vector<HotLoop> b) {
  struct Candidate {
    double likeness;
    size_t in_a, in_b;
  };
  std::vector<Candidate> candidates;
  const std::vector<LoopLook> looks_a(a.begin(), a.end()), looks_b(b.begin(), b.end());
  for (size_t i = 0; i < a.size(); ++i)
    for (size_t j = 0; j < b.size(); ++j)
      if (const auto likeness = loop_likeness(looks_a[i], looks_b[j]))
        candidates.push_back({*likeness, i, j});
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::likeness);
  // Programs that were written apart still do their main work in their main loops.
  if (const auto in_a = main_loop_of(a), in_b = main_loop_of(b); in_a && in_b)
    candidates.push_back({0, *in_a, *in_b});

  std::vector<LoopPair> pairs(a.size());
  for (size_t i = 0; i < a.size(); ++i) pairs[i].sides[0] = std::move(a[i]);
  std::vector<bool> matched(b.size());
  for (const auto& [likeness, in_a, in_b] : candidates) {
    if (pairs[in_a].sides[1] || matched[in_b]) continue;
    matched[in_b] = true;
    pairs[in_a].sides[1] = std::move(b[in_b]);
  }
  for (size_t j = 0; j < b.size(); ++j)
    if (!matched[j]) pairs.emplace_back().sides[1] = std::move(b[j]);
  std::ranges::stable_sort(pairs, std::greater(),
                           [](const LoopPair& pair) { return pair.time_ns(pair.slower()); });
  return pairs;
}

}  // namespace pond
