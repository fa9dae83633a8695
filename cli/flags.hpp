// The flags that several commands share. Each fills a plain struct of a workflow's.
#pragma once

#include "cli/options.hpp"

namespace pond {

struct Conditions;
struct FileOptions;
struct Measuring;
struct SiteOptions;
struct SourceOptions;
struct RunnerChoice;

constexpr const char* source_help =
    "A file, PROBLEM, PROBLEM/VARIANT, @ID, @TAG or a submission such as duck:SID";

constexpr const char* sanitize_help = "Run untimed, under AddressSanitizer and UndefinedBehaviorSanitizer";
constexpr const char* fail_fast_help = "Stop at the first case that fails";

void declare_flags(Options& options, SourceOptions& source);
void declare_compiler_flags(Options& options, SourceOptions& source);  // which those above include
void declare_flags(Options& options, Conditions& conditions);
void declare_flags(Options& options, Measuring& measuring,
                   const char* budget_help = "Stop timing after this long (30s)");
void declare_flags(Options& options, FileOptions& file);
void declare_flags(Options& options, SiteOptions& site);
void declare_flags(Options& options, RunnerChoice& runner_choice);  // which Measuring's include

// -n and --all.
class PageOptions {
 public:
  explicit PageOptions(int64_t usual) : usual_(usual) {}
  void declare(Options& options);
  bool was_set() const { return count_ || all_; }
  size_t limit() const { return all_ ? unlimited : count_.value_or(usual_); }

  static constexpr int64_t unlimited = 1'000'000'000;

 private:
  int64_t usual_;
  std::optional<int64_t> count_;
  bool all_ = false;
};

}  // namespace pond
