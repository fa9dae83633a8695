#include "tune/tuner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "model/notation.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"
#include "support/median.hpp"
#include "tune/race.hpp"
#include "tune/search/search.hpp"
#include "tune/space.hpp"

namespace pond {
namespace {

constexpr double most_variants = 10'000;
constexpr double screening_ends = 0.6;  // shares of the budget
constexpr double screening_may_finish = 0.75;
constexpr double race_ends = 0.85;

// What is kept back for the confirmation: an interval that bears one outlier, and the set-up of its layouts.
constexpr int64_t rounds_kept_back = 24;
constexpr size_t fewest_confirming_rounds = 9;

// Begins the reason of a row whose job was lost. Such a row is measured again when the sweep resumes.
constexpr std::string_view lost_mark = "lost: ";
constexpr std::string_view baseline_mark = "the baseline";

struct Contender {
  SweepVariant row;
  std::vector<double> ratios{};

  bool is_racing() const { return row.status == VariantStatus::accepted && !ratios.empty(); }
};

// A variant whose job was lost goes first, so that its row is replaced.
std::vector<Knobs> starts_of(const SweepPlan& plan, const std::vector<SweepVariant>& earlier_rows) {
  std::vector<Knobs> starts;
  for (const SweepVariant& row : earlier_rows)
    if (row.reason.starts_with(lost_mark)) starts.push_back(row.knobs);
  starts.push_back(plan.defaults);
  for (Knobs winner : plan.earlier_winners) {
    winner.insert(plan.defaults.begin(), plan.defaults.end());
    starts.push_back(winner);
  }
  return starts;
}

class Tuner {
 public:
  Tuner(const SweepPlan& plan, Measurer& measurer, Notebook& notebook,
        const std::vector<SweepVariant>& earlier_rows)
      : plan_(plan),
        measurer_(measurer),
        notebook_(notebook),
        search_(plan.sweep, starts_of(plan, earlier_rows)),
        space_size_(static_cast<size_t>(std::min(size_of(plan.sweep), most_variants))) {
    for (const SweepVariant& row : earlier_rows)
      if (!row.reason.starts_with(lost_mark))
        contenders_[row.knobs] = {row, std::vector(row.pairs, row.ratio.value_or(1))};
    for (const auto& [knobs, contender] : contenders_) teach(contender.row);
    result_.resumed = contenders_.size();
  }

  SweepResult run() {
    try {
      if (choose_baseline()) {
        screen();
        if (Contender* leader = find_leader()) confirm(*leader);
      }
    } catch (const Interrupted&) {
      result_.interrupted = true;
    }
    const Uninterrupted shield;
    finish();
    return result_;
  }

 private:
  int64_t time_until(double share) const {
    return static_cast<int64_t>(share * static_cast<double>(plan_.budget_ns)) - measurer_.elapsed_ns();
  }

  // For screening and racing, which end at that share of the budget at the latest.
  int64_t spare_ns(double share) const {
    return std::min(time_until(share), time_until(1) - rounds_kept_back * round_ns_);
  }

  void show(std::string_view step, int64_t left_ns) const {
    log::progress(fmt::format("{}; about {} left", step, format_wait(std::min(left_ns, time_until(1)))));
  }

  // The variant becomes the baseline if the row that this returns is accepted.
  SweepVariant try_as_baseline(const Knobs& knobs) {
    SweepVariant row = measurer_.build({&knobs, 1}).at(0);
    if (row.status != VariantStatus::accepted) return row;
    row.reason = measurer_.check(knobs);
    if (row.reason.empty()) {
      result_.baseline = knobs;
      baseline_code_ = row.code_sha256;
    } else {
      row.status = VariantStatus::failed;
    }
    return row;
  }

  bool choose_baseline() {
    const SweepVariant start = try_as_baseline({});
    if (start.status == VariantStatus::accepted) return true;
    result_.default_failure = start.reason;
    for (const auto& [knobs, contender] : contenders_)  // the rows of a resumed sweep refer to its baseline
      if (contender.row.reason == baseline_mark && try_as_baseline(knobs).status == VariantStatus::accepted)
        return true;
    for (auto next = search_.next(1); !next.empty(); next = search_.next(1)) {
      const SweepVariant row = try_as_baseline(next[0]);
      if (row.status == VariantStatus::accepted) {
        screen_batch(next, "the baseline", time_until(1));
        return true;
      }
      contenders_[row.knobs] = {row};
      teach(row);
      notebook_.save(row);
      if (time_until(1) < 0) break;
    }
    return false;
  }

  // A duplicate is as fast as its original.
  void teach(const SweepVariant& row) {
    const Contender* original =
        row.status == VariantStatus::duplicate ? original_of(row.code_sha256) : nullptr;
    search_.learn(row.knobs, original ? original->row.ratio : row.ratio);
  }

  // The first variant that had this machine code.
  const Contender* original_of(const std::string& code) const {
    for (const auto& [knobs, contender] : contenders_)
      if (contender.row.code_sha256 == code && contender.row.status != VariantStatus::duplicate)
        return &contender;
    return nullptr;
  }

  // Builds a batch, and settles those that need no timing. Returns the others.
  std::vector<Contender*> build(std::span<const Knobs> batch) {
    std::vector<Contender*> untimed;
    for (SweepVariant& row : measurer_.build(batch)) {
      const bool compiled = row.status == VariantStatus::accepted;
      if (const Contender* original = compiled ? original_of(row.code_sha256) : nullptr) {
        row.status = VariantStatus::duplicate;
        row.reason = "the same machine code as " + to_string(original->row.knobs);
      } else if (row.code_sha256 == baseline_code_) {
        row.reason = baseline_mark;
        row.ratio = 1;
      }
      Contender& kept = contenders_[row.knobs] = {row};
      if (row.status == VariantStatus::accepted && !row.ratio) untimed.push_back(&kept);
    }
    return untimed;
  }

  void measure(const std::vector<Contender*>& group, size_t rounds, SweepPart part, std::string_view step,
               int64_t left_after_ns) {
    if (group.empty()) return;
    const int64_t started = measurer_.elapsed_ns();
    std::vector<Knobs> variants;
    variants.reserve(group.size());
    for (const Contender* contender : group) variants.push_back(contender->row.knobs);
    size_t done = 0;
    const auto show_progress = [&] {
      show(fmt::format("{}: {} of {}", step, done, group.size()),
           left_after_ns + static_cast<int64_t>((group.size() - done) * rounds) * round_ns_);
    };
    show_progress();
    measurer_.measure(result_.baseline, variants, rounds, part, [&](size_t i, const Measurement& found) {
      add(*group[i], found);
      if (part == SweepPart::confirm) result_.confirmation = found;
      ++done;
      show_progress();
    });
    round_ns_ = std::max<int64_t>(
        (measurer_.elapsed_ns() - started) / static_cast<int64_t>(group.size() * rounds), 1);
  }

  void add(Contender& contender, const Measurement& found) {
    SweepVariant& row = contender.row;
    if (!found.lost.empty()) {
      result_.lost.push_back(fmt::format("{}: {}", to_string(row.knobs), found.lost));
      if (contender.is_racing()) return;
    }
    contender.ratios.insert(contender.ratios.end(), found.ratios.begin(), found.ratios.end());
    row.reason = found.lost.empty() ? found.failure : std::string(lost_mark) + found.lost;
    row.status = row.reason.empty() ? VariantStatus::accepted : VariantStatus::failed;
    row.ratio = row.reason.empty() ? std::optional(median(contender.ratios)) : std::nullopt;
    row.pairs = static_cast<int64_t>(contender.ratios.size());
    row.cases = found.cases;
    if (row.ratio) result_.round_ns = std::min(result_.round_ns.value_or(INT64_MAX), found.round_ns);
    notebook_.save(row);
  }

  void screen_batch(const std::vector<Knobs>& batch, const std::string& step, int64_t left_ns) {
    show(step + ", compiling", left_ns);
    measure(build(batch), rounds_within(100'000'000, 4), SweepPart::screen, step + ", timing", left_ns);
    for (const Knobs& knobs : batch) {
      notebook_.save(contenders_[knobs].row);
      teach(contenders_[knobs].row);
    }
  }

  // The search learns only between batches, so they start small, unless one batch can finish the space.
  size_t batch_size(size_t untried) const {
    if (untried <= measurer_.batch_size()) return untried;
    return std::min(measurer_.batch_size(), std::max(Search::good_batch_size, contenders_.size() / 2));
  }

  void screen() {
    const size_t todo = space_size_ - std::min(space_size_, contenders_.size());
    const int64_t started = measurer_.elapsed_ns();
    for (size_t done = 0; done < todo && result_.lost.empty();) {
      const int64_t each_ns =
          (measurer_.elapsed_ns() - started) / std::max<int64_t>(static_cast<int64_t>(done), 1);
      const int64_t rest_ns = each_ns * static_cast<int64_t>(todo - done);
      const bool can_finish = done > 0 && rest_ns <= spare_ns(screening_may_finish);
      if (done > 0 && spare_ns(screening_ends) <= 0 && !can_finish) break;
      // Before the first batch, a variant is taken to cost what the baseline did.
      const int64_t affordable =
          spare_ns(screening_ends) / std::max<int64_t>(done > 0 ? each_ns : started, 1);
      const size_t most = can_finish ? todo : std::max<int64_t>(affordable, 1);
      const auto batch = search_.next(std::min(batch_size(todo - done), most));
      // The race and the confirmation take at most as long again.
      screen_batch(batch, fmt::format("variants {} to {} of {}", done + 1, done + batch.size(), todo),
                   done == 0 ? time_until(1) : rest_ns + each_ns * static_cast<int64_t>(todo));
      done += batch.size();
    }
  }

  size_t rounds_within(int64_t time_ns, int64_t most) const {
    return round_ns_ == 0 ? 1 : std::clamp<int64_t>(time_ns / round_ns_, 1, most);
  }

  Contender* find_leader() {
    if (result_.round_ns > plan_.budget_ns) return nullptr;
    std::vector<Contender*> racers;
    std::vector<double> ratios;
    for (auto& [knobs, contender] : contenders_) {
      if (!contender.is_racing()) continue;
      racers.push_back(&contender);
      ratios.push_back(*contender.row.ratio);
    }
    const auto may_go_on = [&] { return result_.lost.empty() && spare_ns(race_ends) > 0; };
    int64_t most_rounds = 4;
    const auto leader = race(ratios, [&](const std::vector<size_t>& field) {
      if (!may_go_on()) return false;
      std::vector<Contender*> group(field.size());
      std::ranges::transform(field, group.begin(), [&](size_t i) { return racers[i]; });
      const auto stages = static_cast<int64_t>(std::bit_width(field.size() - 1));
      const int64_t each_ns = spare_ns(race_ends) / stages / static_cast<int64_t>(field.size());
      const size_t rounds = rounds_within(each_ns, most_rounds);
      measure(group, rounds, SweepPart::race, "race",
              2 * stages * static_cast<int64_t>(field.size() * rounds) * round_ns_);
      for (const size_t i : field) ratios[i] = racers[i]->row.ratio.value_or(INFINITY);
      most_rounds = std::min<int64_t>(2 * most_rounds, 64);
      return may_go_on();
    });
    return leader && result_.lost.empty() ? racers[*leader] : nullptr;
  }

  void confirm(Contender& leader) {
    const size_t rounds = rounds_within(time_until(1), 200);
    if (rounds < fewest_confirming_rounds) {
      log::warning("the budget leaves no time to confirm {}, so the default stays",
                   to_string(leader.row.knobs));
      return;
    }
    measure({&leader}, rounds, SweepPart::confirm, "confirming the leader", 0);
    if (result_.confirmation.ratio) result_.leader = leader.row.knobs;
  }

  void finish() {
    // An interrupt leaves variants that were built and never timed.
    std::erase_if(contenders_, [](const auto& entry) {
      return entry.second.row.status == VariantStatus::accepted && !entry.second.row.ratio;
    });
    for (auto& [knobs, contender] : contenders_) {
      if (contender.row.status == VariantStatus::duplicate) {
        if (const Contender* original = original_of(contender.row.code_sha256))
          contender.row.ratio = original->row.ratio;
        notebook_.save(contender.row);
      }
      result_.rows.push_back(contender.row);
    }
    std::ranges::stable_sort(result_.rows, {}, [](const SweepVariant& row) {
      return std::pair(row.ratio.value_or(INFINITY), row.status);
    });
    if (!result_.is_finished()) return;
    if (std::ranges::count(result_.rows, VariantStatus::accepted, &SweepVariant::status) == 0) return;
    result_.best = result_.baseline.empty() ? plan_.defaults : result_.baseline;
    if (result_.leader && result_.confirmation.ratio->change() == Change::faster)
      result_.best = result_.leader;
  }

  const SweepPlan& plan_;
  Measurer& measurer_;
  Notebook& notebook_;
  Search search_;
  size_t space_size_;  // or as much of it as one sweep may try
  std::map<Knobs, Contender> contenders_;
  std::string baseline_code_;
  int64_t round_ns_ = 0;  // what one round cost lately
  SweepResult result_;
};

}  // namespace

SweepResult run_sweep(const SweepPlan& plan, Measurer& measurer, Notebook& notebook) {
  return Tuner(plan, measurer, notebook, notebook.earlier_rows()).run();
}

}  // namespace pond
