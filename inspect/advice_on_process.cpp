// Advice on the time that a program spends in the kernel and in libraries.
#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <map>
#include <string_view>
#include <utility>

#include "inspect/advice.hpp"
#include "model/notation.hpp"

namespace pond {
namespace {

// What the cures are taken to cost.
constexpr double own_formatting_ns_per_byte = 1;
constexpr double large_call_ns_per_byte = 0.4;

// A set of charges, summed up.
class Burden {
 public:
  void add(const Charge& charge) {
    time_ns += charge.time_ns;
    page_faults += charge.page_faults;
    functions_[charge.function] += charge.time_ns;
    if (charge.line) lines_[{charge.line->file, charge.line->line}] += charge.time_ns;
    if (charge.bytes > 0) sizes_.push_back(charge.bytes);
  }

  std::string functions_with_verb() const {
    if (functions_.empty()) return "";
    return heaviest_of(functions_) + (functions_.size() == 1 ? " takes" : " and the like take");
  }

  std::optional<SourceLine> main_line() const {
    if (lines_.empty()) return std::nullopt;
    const auto [file, line] = heaviest_of(lines_);
    return SourceLine{file, line};
  }

  std::optional<int64_t> usual_bytes() const {
    return sizes_.empty() ? std::nullopt : std::optional(median_time(sizes_));
  }

  double time_ns = 0;
  double page_faults = 0;

 private:
  template <class Key>
  static Key heaviest_of(const std::map<Key, double>& times) {
    return std::ranges::max_element(times, {}, [](const auto& entry) { return entry.second; })->first;
  }

  std::map<std::string, double> functions_;
  std::map<std::pair<std::string, int>, double> lines_;
  std::vector<int64_t> sizes_;
};

enum class LibraryWork { input, output, allocation, other };

LibraryWork work_of(std::string_view function) {
  const auto has_any = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words,
                               [&](auto word) { return function.find(word) != std::string_view::npos; });
  };
  if (has_any({"scanf", "istream", "operator>>", "getc", "gets", "getline", "uflow", "strtol", "strtoul"}))
    return LibraryWork::input;
  if (has_any({"printf", "ostream", "operator<<", "endl", "putc", "puts", "overflow", "flush"}))
    return LibraryWork::output;
  return has_any({"alloc", "free", "operator new", "operator delete"}) ? LibraryWork::allocation
                                                                       : LibraryWork::other;
}

class ProcessAdviser {
 public:
  explicit ProcessAdviser(const Evidence& evidence)
      : evidence_(evidence), floor_(evidence.floor.value_or(Floor())) {
    std::map<std::string, Burden> other_functions;
    for (const Charge& charge : evidence.charges) {
      phases_[charge.phase].add(charge);
      if (charge.phase != Phase::library || charge.function.empty()) continue;
      const LibraryWork work = work_of(charge.function);
      (work == LibraryWork::other ? other_functions[charge.function] : libraries_[work]).add(charge);
    }
    on_page_faults();
    on_small_calls("small_reads", "reads", phases_[Phase::reading], floor_.input_bytes);
    on_small_calls("small_writes", "writes", phases_[Phase::writing], floor_.output_bytes);
    on_formatting("library_input", libraries_[LibraryWork::input], floor_.input_bytes,
                  "reading the input in one piece and parsing it yourself");
    on_formatting("library_output", libraries_[LibraryWork::output], floor_.output_bytes,
                  "formatting into a buffer of your own");
    const Burden& allocation = libraries_[LibraryWork::allocation];
    add("allocation", "allocating and freeing take", allocation, "arrays that are allocated once",
        0.9 * allocation.time_ns);
    for (const auto& [function, burden] : other_functions)
      add("library_call", function + " takes", burden, "each tenth less of it", burden.time_ns / 10);
    const Burden &start = phases_[Phase::start], &waiting = phases_[Phase::waiting];
    if (floor_.start_ns > 0 && start.time_ns > 1.5 * floor_.start_ns)
      add("start", "start and loading take", start, "a program that needs no shared C++ library",
          start.time_ns - floor_.start_ns);
    add("waiting", "sleeping and waiting take", waiting, "never waiting", waiting.time_ns);
  }

  std::vector<Advice> advice;

 private:
  void add(const char* kind, const std::string& subject, const Burden& burden, const std::string& cure,
           double saving_ns) {
    if (saving_ns > 0)
      advice.push_back(AdviceDraft{kind, subject, burden.time_ns, burden.main_line(), cure, saving_ns}.finish(
          evidence_.breakdown));
  }

  void on_page_faults() {
    constexpr double page_kb = 4, huge_page_kb = 2048;
    constexpr double cold_factor =
        2;  // a page that the machine has not used lately costs more than the probe's
    const Burden& burden = phases_[Phase::page_faults];
    const double faults = burden.page_faults, pages = evidence_.memory_kb / page_kb;
    const std::string subject = "page faults take";
    if (faults > 2 * pages + floor_.input_bytes / (1024 * page_kb)) {
      add("page_faults", subject, burden, "keeping memory, which it now frees and faults in again,",
          burden.time_ns * (1 - pages / faults));
      return;
    }
    // The other faults are of huge pages already, or of mapped files.
    const MachineCosts& costs = evidence_.costs;
    const double small_ns =
        std::min(burden.time_ns, cold_factor * std::min(faults, pages) * costs.small_page_ns);
    const double gain = 1 - costs.huge_page_ns / costs.small_page_ns;
    if (gain > 0.3 && evidence_.memory_kb >= huge_page_kb)
      add("page_faults", subject, burden,
          "huge pages (madvise with MADV_HUGEPAGE, on arrays aligned to 2 MB)", gain * small_ns);
    else
      add("page_faults", subject, burden, "touching half as much memory", small_ns / 2);
  }

  void on_small_calls(const char* kind, const char* calls, const Burden& burden, int64_t bytes) {
    constexpr int64_t large_bytes = 16 << 10;
    const auto size = burden.usual_bytes();
    if (!size || *size >= large_bytes || bytes < 4 * *size) return;
    add(kind, fmt::format("small {}, of about {} bytes each, take", calls, *size), burden,
        fmt::format("{} of 64 KB or more", calls), burden.time_ns - large_call_ns_per_byte * bytes);
  }

  void on_formatting(const char* kind, const Burden& burden, int64_t bytes, const char* cure) {
    add(kind, burden.functions_with_verb(), burden, cure,
        burden.time_ns - own_formatting_ns_per_byte * bytes);
  }

  const Evidence& evidence_;
  Floor floor_;
  std::map<Phase, Burden> phases_;
  std::map<LibraryWork, Burden> libraries_;
};

}  // namespace

std::vector<Advice> advice_on_process(const Evidence& evidence) { return ProcessAdviser(evidence).advice; }

}  // namespace pond
