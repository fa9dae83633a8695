#include "cli/flags.hpp"

#include <fmt/format.h>

#include <cctype>

#include "history/resolve.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "workflow/build/submission_file.hpp"
#include "workflow/measure/compare.hpp"
#include "workflow/online/online.hpp"
#include "workspace/conditions.hpp"

namespace pond {

void declare_flags(Options& options, SourceOptions& source) {
  options.text("-p,--problem", "PROBLEM", source.problem, "The problem, by id, by folder or by zip file");
  options.repeated("-I", "DIR", source.include_folders, "A folder of headers");
  options.repeated("-D", "K=V", source.defines, "Set a knob");
  options.text("--profile", "NAME", source.profile, "The judge to imitate, by name or by file");
  options.text("--lang", "LANG", source.language, "One of the profile's: its usual C++, or C for a .c file");
  declare_compiler_flags(options, source);
}

void declare_compiler_flags(Options& options, SourceOptions& source) {
  options.add("--define", "NAME[=VALUE]", "Define a macro, such as LOCAL; the run is not official",
              [&source](const std::string& text) {
                if (text.empty() || (std::isalpha(text[0] & 0xFF) == 0 && text[0] != '_'))
                  throw InputError("--define takes NAME or NAME=VALUE, not '{}'", text);
                source.added_flags.push_back("-D" + text);
              });
  options.add("--flag", "FLAG", "Give the compiler one more flag, such as -O3; the run is not official",
              [&source](const std::string& text) {
                if (text.size() < 2 || text[0] != '-')
                  throw InputError("--flag takes one flag of the compiler's, such as -O3, not '{}'", text);
                source.added_flags.push_back(text);
              });
}

void declare_flags(Options& options, Conditions& conditions) {
  options.repeated("--case", "NAME", conditions.cases,
                   "Run only these cases, by name or by glob; `pond problems ID` lists them");
  options.repeated("--param", "K=V", conditions.params, "Set a parameter of the problem's driver");
  options.integer("--seed", conditions.seed, 0, INT64_MAX, "Make the inputs from this seed");
  options.time("--time-limit", conditions.time_limit, "In place of the problem's, such as 300ms");
  options.size("--memory-limit", conditions.memory_limit, "In place of the problem's, such as 32MB");
  options.size("--output-limit", conditions.output_limit, "In place of the problem's, such as 1MB");
  options.number("--tolerance", conditions.tolerance,
                 "The error allowed: absolute in arrays, absolute or relative in text");
  options.text("--checker", "FILE", conditions.checker, "A testlib-style checker, as source or as a program");
}

void declare_flags(Options& options, Measuring& measuring, const char* budget_help) {
  options.time("--budget", measuring.budget_ns, budget_help);
  options.add("--objective", "WHAT", "max, sum or geomean of the cases' times (the problem's, or else max)",
              [&measuring](const std::string& text) {
                measuring.objective = parse_objective(text);
                if (!measuring.objective)
                  throw InputError("--objective takes max, sum or geomean, not '{}'", text);
              });
  options.flag("--as-linked", measuring.as_linked,
               "Time the file as the judge would link it, in that one layout");
  declare_flags(options, measuring.runner_choice);
}

void declare_flags(Options& options, FileOptions& file) {
  options.flag("--lines", file.lines, "Write #line directives, so that the judge's messages name your files");
  options.flag("--strip-comments", file.strip_comments, "Leave out comments, but for licences and credit");
  options.flag("--minify", file.minify, "Leave out comments and spare white space");
}

void declare_flags(Options& options, SiteOptions& site) {
  options.text("--site", "URL", site.site, "The online judge, in place of the profile's");
  options.time("--timeout", site.timeout_ns, "For each request (30s by default)");
  options.time("--pause", site.pause_ns, "Between requests (250ms by default; less only on loopback)");
}

void declare_flags(Options& options, RunnerChoice& runner_choice) {
  options.add("--on", "HOST", "Measure on this machine, over ssh; it needs pond too",
              [&runner_choice](const std::string& text) {
                // An unset variable in a script must not turn into a measurement here.
                if (text.empty()) throw InputError("--on takes a host's name, not an empty one");
                runner_choice.host = text;
              });
  options.add("--runner", "WHERE", "local, or slurm to measure on a cluster (local)",
              [&runner_choice](const std::string& text) {
                runner_choice.on_slurm = lower(text) == "slurm";
                if (!runner_choice.on_slurm && lower(text) != "local")
                  throw_unknown("runner", text, {"local", "slurm"});
              });
  options.time("--deadline", runner_choice.deadline_ns,
               "Cancel a Slurm job that gives no result for this long (twice the budget, and 30s)");
}

void PageOptions::declare(Options& options) {
  options.integer("-n,--limit", count_, 1, unlimited,
                  fmt::format("List this many at most ({} by default)", usual_).c_str());
  options.flag("--all", all_, "List them all");
}

}  // namespace pond
