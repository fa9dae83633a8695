#include "inspect/counts.hpp"

#include <algorithm>
#include <utility>

namespace pond {
namespace {

class CountPlacer {
 public:
  CountPlacer(const CallgrindReport& report, const CodeMap& code) : code_(code) {
    for (const CallgrindReport::Call& call : report.calls) calls_to_[call.callee].push_back(&call);
    std::map<std::pair<std::string, Line>, Events>
        homeless;  // by function, and its line in a library's header
    for (const CallgrindReport::Cost& cost : report.costs) {
      counts.total += cost.events;
      if (cost.address) counts.by_address[*cost.address] += cost.events;
      const CodePlace place = place_of(cost);
      (place.users ? placed_[{cost.function, key_of(place.users)}]
                   : homeless[{cost.function, key_of(place.written)}]) += cost.events;
    }
    for (const auto& [key, events] : homeless)
      for (const auto event : every_event)
        hand_to_callers({key.first, key.second, event, events.*event}, {key.first}, 1);
    for (const auto& [key, events] : placed_) {
      const auto& [file, line] = key.second;
      counts.places.push_back(
          {key.first, file.empty() ? std::nullopt : std::optional(SourceLine{file, line}), events});
    }
  }

  Counts counts;

 private:
  using Line = std::pair<std::string, int>;

  // One event's count in code that has no line of the user's.
  struct Stray {
    std::string function;
    Line fallback;
    double Events::* event;
    double count;
  };

  static Line key_of(const std::optional<SourceLine>& line) {
    return line ? Line(line->file, line->line) : Line();
  }

  CodePlace place_of(const CallgrindReport::Cost& cost) const {
    const Instruction* const instruction = cost.address ? code_.at_address(*cost.address) : nullptr;
    return instruction ? code_.place_of(*instruction) : CodePlace();
  }

  // `share` of the count has come up through the functions of `path`.
  void hand_to_callers(const Stray& stray, std::vector<std::string> path, double share) {
    constexpr double least_followed_share = 0.002;
    if (stray.count == 0) return;
    auto calls =
        share < least_followed_share ? std::vector<const CallgrindReport::Call*>() : calls_to_[path.back()];
    std::erase_if(calls, [&](const auto* call) {
      return call->events.*stray.event == 0 || std::ranges::count(path, call->function) > 0;
    });
    if (calls.empty()) placed_[{stray.function, stray.fallback}].*stray.event += share * stray.count;
    double whole = 0;
    for (const auto* call : calls) whole += call->events.*stray.event;
    for (const auto* call : calls) {
      const double part = share * (call->events.*stray.event) / whole;
      if (const auto line = place_of(*call).users) {
        placed_[{stray.function, key_of(line)}].*stray.event += part * stray.count;
        continue;
      }
      path.push_back(call->function);
      hand_to_callers(stray, path, part);
      path.pop_back();
    }
  }

  const CodeMap& code_;
  std::map<std::string, std::vector<const CallgrindReport::Call*>> calls_to_;
  std::map<std::pair<std::string, Line>, Events> placed_;  // by function and line
};

}  // namespace

Counts place_counts(const CallgrindReport& report, const CodeMap& code) {
  return CountPlacer(report, code).counts;
}

}  // namespace pond
