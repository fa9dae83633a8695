#include "inspect/loops.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "judge_sim/build/x86.hpp"

namespace pond {
namespace {

// A depth-first search. An edge to an instruction that is still open closes a loop, with that as its head.
struct FlowSearch {
  std::vector<size_t> entered, left;  // by the search's clock, from 1
  Edges predecessors;
  std::map<size_t, std::vector<size_t>> tails;  // by head

  explicit FlowSearch(Edges next) : entered(next.size()), left(next.size()), predecessors(next.size()) {
    size_t clock = 0;
    for (size_t start = 0; start < next.size(); ++start) {  // only a switch's table leads to some
      for (std::vector<size_t> open(entered[start] == 0, start); !open.empty();) {
        const size_t at = open.back();
        if (entered[at] == 0) entered[at] = ++clock;
        if (next[at].empty()) {
          left[at] = ++clock;
          open.pop_back();
          continue;
        }
        const size_t to = next[at].back();
        next[at].pop_back();
        predecessors[to].push_back(at);
        if (entered[to] == 0) open.push_back(to);
        if (entered[to] != 0 && left[to] == 0) tails[to].push_back(at);
      }
    }
  }

  bool lies_under(size_t at, size_t head) const {
    return entered[at] >= entered[head] && left[at] <= left[head];
  }
};

}  // namespace

Edges successors_in(std::span<const Instruction> code) {
  Edges next(code.size());
  for (size_t at = 0; at < code.size(); ++at) {
    if (const auto target = x86::jump_target(code[at]);
        target >= code[0].address && target <= code.back().address)
      next[at].push_back(std::ranges::lower_bound(code, *target, {}, &Instruction::address) - code.begin());
    if (at + 1 < code.size() && !x86::ends_flow(code[at])) next[at].push_back(at + 1);
  }
  return next;
}

std::vector<std::vector<size_t>> loops_in(std::span<const Instruction> function) {
  const FlowSearch search(successors_in(function));
  std::vector<std::vector<size_t>> loops;
  for (auto [head, open] : search.tails) {
    std::set<size_t> body{head};
    while (!open.empty()) {
      const size_t at = open.back();
      open.pop_back();
      if (search.lies_under(at, head) && body.insert(at).second)
        std::ranges::copy(search.predecessors[at], std::back_inserter(open));
    }
    loops.emplace_back(body.begin(), body.end());
  }
  std::ranges::stable_sort(loops, {}, &std::vector<size_t>::size);
  return loops;
}

}  // namespace pond
