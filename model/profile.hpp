// A judge: how it compiles, what it runs on, and where it lives.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/objective.hpp"
#include "model/site.hpp"

namespace pond {

struct CacheLevel {
  int64_t bytes = 0;
  int64_t ways = 0;
};

struct Cpu {
  std::string name;
  std::string model = "native";                      // llvm-mca's name for it
  std::string march;                                 // what -march=native means there; empty: as here
  std::optional<std::vector<std::string>> features;  // unset: whatever this machine has
  std::vector<CacheLevel> caches;                    // L1 data first; empty: this machine's
};

struct Language {
  std::vector<std::string> flags;  // after the profile's
  bool is_c = false;
  bool uses_grader = false;  // the problem's grader supplies main()
};

// How a judge runs a program, and so what counts as its time and its memory.
enum class RunModel {
  preloaded,   // every page is mapped beforehand and the heap only grows; memory is the pages written
  judge_duck,  // as preloaded, with JudgeDuck's system calls in place of Linux's
  process,     // an ordinary process, from exec to exit; memory is its peak. A function is still preloaded
};

std::string_view to_string(RunModel model);  // as a profile's file spells it

// Which of the failed cases gives the whole run its verdict.
enum class TotalVerdict { first_failure, worst_failure };

struct SourceLimit {
  enum class Unit { characters, bytes };

  int64_t count = 0;
  Unit unit = Unit::characters;
};

// For compiling a solution. Past either it is a Compile Error.
struct CompilerLimits {
  int64_t time_ns = 60'000'000'000;         // of CPU time
  int64_t memory_bytes = int64_t{2} << 30;  // at its peak
};

struct Profile {
  std::string name;
  std::string compiler = "g++";  // a path, a name on PATH, or a path under pond's folder of toolchains
  std::vector<std::string> flags;
  std::map<std::string, Language> languages;  // by the judge's name
  std::string default_language = "C++17";
  std::vector<std::string> libraries;  // folders of headers that the judge has: "atcoder" for <atcoder/all>
  std::optional<SourceLimit> source_limit;
  CompilerLimits compiler_limits;
  RunModel run_model = RunModel::preloaded;
  TotalVerdict total_verdict = TotalVerdict::first_failure;
  Objective objective = Objective::max;  // for a problem that names none
  Cpu cpu;
  Site site;
  Threshold threshold;

  // The judge's spelling of a language, given in any letter case.
  std::string find_language(std::string_view language) const;

  // The language of a file for which none is given.
  std::string language_of(const std::filesystem::path& file) const;
};

}  // namespace pond
