#include "workflow/measure/stress/shrink.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

namespace pond {
namespace {

using DrawnValues = std::vector<int64_t>;

// Passes that cost a run for each choice wait until there are no more than this.
constexpr size_t few_choices = 200;
constexpr size_t leading_choices = 8;  // where the sizes of a long input are drawn

bool is_simpler(const Example& a, const Example& b) {
  if (a.input.size() != b.input.size()) return a.input.size() < b.input.size();
  if (a.choices.size() != b.choices.size()) return a.choices.size() < b.choices.size();
  return std::ranges::lexicographical_compare(a.choices, b.choices, {}, &Choice::distance, &Choice::distance);
}

int64_t moved_towards_simplest(const Choice& choice, uint64_t steps) {
  steps = std::min(steps, choice.distance());
  return static_cast<int64_t>(static_cast<uint64_t>(choice.value) +
                              (choice.value < choice.simplest() ? steps : -steps));
}

// Calls `works` with ever better guesses at the most steps, up to `most`, for which it holds.
void find_most_steps(uint64_t most, const std::function<bool(uint64_t)>& works) {
  if (most == 0 || works(most) || (most > 1 && works(most - 1))) return;
  // A long number need only lose digits, so the search ends once it knows the first two.
  uint64_t good = 0;
  for (uint64_t bad = most - 1; bad - good > 1 + (most - good) / 64;) {
    const uint64_t middle = good + (bad - good) / 2;
    (works(middle) ? good : bad) = middle;
  }
}

class Shrinker {
 public:
  Shrinker(Example failing, Replayer& replayer) : best_(std::move(failing)), replayer_(replayer) {}

  Example run() {
    do {
      improved_ = false;
      find_counts();
      shorten_lists();
      if (improved_) continue;
      if (best_.choices.size() <= few_choices) drop_blocks();
      simplify_in_bulk();
      lower_in_step();
      lower_each();
    } while (improved_ && !replayer_.is_out_of_time());
    return best_;
  }

 private:
  std::optional<Example> replay(const DrawnValues& draws) {
    return replayer_.is_out_of_time() ? std::nullopt : replayer_.replay(draws);
  }

  bool attempt(const DrawnValues& draws) {
    auto example = replay(draws);
    if (!example || !is_simpler(*example, best_)) return false;
    const size_t digest = std::hash<std::string>()(example->input);
    if (passing_.contains(digest)) return false;
    if (!replayer_.still_fails(*example)) {
      passing_.insert(digest);
      return false;
    }
    best_ = std::move(*example);
    return improved_ = true;
  }

  // False past the last choice, and for all once the time is spent.
  bool has_choice(size_t at) const { return at < best_.choices.size() && !replayer_.is_out_of_time(); }

  DrawnValues draws() const {
    DrawnValues values(best_.choices.size());
    std::ranges::transform(best_.choices, values.begin(), &Choice::value);
    return values;
  }

  // A count is a choice that, one less, makes the generator draw fewer: by the width of an item of its list.
  void find_counts() {
    item_widths_.clear();
    const size_t size = best_.choices.size();
    for (size_t at = 0; at < (size <= few_choices ? size : leading_choices); ++at) {
      if (best_.choices[at].distance() == 0) continue;
      DrawnValues lowered = draws();
      lowered[at] = moved_towards_simplest(best_.choices[at], 1);
      if (const auto example = replay(lowered); example && example->choices.size() < size)
        item_widths_[at] = size - example->choices.size();
    }
  }

  void shorten_lists() {
    for (const auto& [count, width] : item_widths_) {
      lower_together({count});
      drop_items(count, width);
    }
    if (improved_) return;
    // A sum that overflows needs fewer terms once they are extreme.
    for (const int64_t extreme : {INT64_MAX, INT64_MIN})
      for (const auto& [range, places] : places_by_range()) {
        DrawnValues raised = draws();
        for (const size_t at : places) raised[at] = extreme;
        for (const auto& [count, width] : item_widths_) {
          DrawnValues shorter = raised;
          shorter[count] = moved_towards_simplest(best_.choices[count], 1);
          if (attempt(shorter)) return;
        }
      }
  }

  // Takes ever shorter stretches out of a list, and lowers its count to match.
  void drop_items(size_t count, size_t width) {
    if (!has_choice(count)) return;
    for (size_t items = std::min(best_.choices[count].distance(), best_.choices.size()); items > 0;
         items /= 2) {
      const size_t length = items * width;
      const size_t stride = best_.choices.size() <= few_choices && items == 1 ? 1 : length;
      for (size_t start = count + 1; has_choice(start + length - 1);) {
        DrawnValues shorter = without(start, length);
        shorter[count] = moved_towards_simplest(best_.choices[count], items);
        if (!attempt(shorter)) start += stride;
      }
    }
  }

  DrawnValues without(size_t start, size_t length) const {
    DrawnValues rest = draws();
    rest.erase(rest.begin() + start, rest.begin() + start + length);
    return rest;
  }

  // For lists that end by chance, and draws that the generator rejected.
  void drop_blocks() {
    for (const size_t length : {4, 3, 2, 1})
      for (size_t start = 0; has_choice(start + length - 1);)
        if (!attempt(without(start, length))) ++start;
  }

  void simplify_in_bulk() {
    for (size_t length = best_.choices.size(); length > 2; length /= 2)
      for (size_t start = 0; has_choice(start); start += length) {
        DrawnValues simpler = draws();
        for (size_t at = start; at < std::min(start + length, simpler.size()); ++at)
          if (!item_widths_.contains(at)) simpler[at] = best_.choices[at].simplest();
        if (simpler != draws()) attempt(simpler);
      }
  }

  // The choices that are no counts. Those from one range tend to be of one kind, such as keys or vertices.
  std::map<std::pair<int64_t, int64_t>, std::vector<size_t>> places_by_range() const {
    std::map<std::pair<int64_t, int64_t>, std::vector<size_t>> places;
    for (size_t at = 0; at < best_.choices.size(); ++at)
      if (!item_widths_.contains(at)) places[{best_.choices[at].low, best_.choices[at].high}].push_back(at);
    return places;
  }

  // Lowers a choice together with its equals, and then with all above it too, which keeps their order.
  void lower_in_step() {
    if (best_.choices.size() > few_choices) return;
    for (const auto& [range, places] : places_by_range())
      for (const size_t pivot : places)
        for (const bool with_larger : {true, false}) {
          if (!has_choice(places.back())) return;
          const uint64_t least = best_.choices[pivot].distance();
          std::vector<size_t> group{pivot};
          for (const size_t at : places) {
            const uint64_t distance = best_.choices[at].distance();
            if (at != pivot && (with_larger ? distance >= least : distance == least)) group.push_back(at);
          }
          if (group.size() > 1) lower_together(group);
        }
  }

  void lower_each() {
    for (size_t at = 0; has_choice(at); ++at) lower_together({at});
  }

  // By as many steps as the first of them can go.
  void lower_together(const std::vector<size_t>& places) {
    if (!has_choice(std::ranges::max(places))) return;
    const std::vector<Choice> before = best_.choices;
    DrawnValues lowered = draws();
    find_most_steps(before[places.front()].distance(), [&](uint64_t steps) {
      for (const size_t at : places) lowered[at] = moved_towards_simplest(before[at], steps);
      return attempt(lowered);
    });
  }

  Example best_;
  Replayer& replayer_;
  bool improved_ = false;
  std::map<size_t, size_t> item_widths_;  // by the place of the list's count
  std::set<size_t> passing_;              // digests of the inputs that are known not to fail
};

}  // namespace

Example shrink(Example failing, Replayer& replayer) { return Shrinker(std::move(failing), replayer).run(); }

}  // namespace pond
