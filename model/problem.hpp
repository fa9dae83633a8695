// A problem, whatever format it came in. It is plain data, and all its paths are absolute.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/knobs.hpp"
#include "model/objective.hpp"
#include "model/reach.hpp"
#include "model/verdict.hpp"

namespace pond {

struct Limits {
  int64_t time_ns = 2'000'000'000;
  int64_t memory_bytes = int64_t{256} << 20;
  int64_t output_bytes = int64_t{64} << 20;

  bool operator==(const Limits&) const = default;
};

// A program that comes with a problem: a checker, an interactor, a generator or a reference solution. It is
// a stranger's code.
struct JuryProgram {
  // How a checker or an interactor is called, and how it answers. Those after the first two are Hydro's.
  enum class Protocol { testlib, kattis, hydro_testlib, hydro_kattis, hustoj, lemon, qduoj, syzoj };

  // A source in C or C++, a script, an executable, or a folder of sources or with a `run` script.
  std::filesystem::path path;
  std::vector<std::filesystem::path> include_folders{};
  std::vector<std::string> flags{};              // for the compiler, after -O2
  std::map<std::string, std::string> headers{};  // name -> text, of headers that no file holds: params.h
  Protocol protocol = Protocol::testlib;
  Limits limits{30'000'000'000, int64_t{4} << 30, int64_t{1} << 30};
  Reach reach{};  // what it may read besides its own folder and its include folders
  std::vector<std::filesystem::path> linked_sources{};  // that are compiled with it
  std::vector<std::filesystem::path> working_files{};   // that a checker or an interactor finds in its folder
  std::map<std::string, std::string> constants{};       // "{{name}}" -> what stands for that in its files

  bool operator==(const JuryProgram&) const = default;
};

// How an input that no file holds is made: it is what the generator prints.
struct Recipe {
  JuryProgram generator;
  std::vector<std::string> arguments{};
  std::string written_file{};  // the input is this file, which the generator writes, and not what it prints
};

// A comparison of output and answer token by token, as Kattis's default check makes it.
struct TokenRule {
  bool case_sensitive = false;
  bool space_sensitive = false;
  std::optional<double> absolute_tolerance{};
  std::optional<double> relative_tolerance{};
  bool by_lines = false;        // in place of all that: the very same lines, however they end
  std::string stock_checker{};  // in place of all that: one of testlib's own checkers, by name
};

struct Case {
  enum class Role {
    timed,    // judged, and counts towards time and memory
    untimed,  // judged once, for its answer alone
    extra,    // runs only when named
  };

  // What becomes of a score that a checker gives.
  enum class Marking {
    by_verdict,  // none is expected
    bounded,     // it stands in for `points`, which is the most
    open,        // it stands in for `points`, and may be more
    demanded,    // there must be one, of any size
  };

  std::string name;
  Role role = Role::timed;
  std::optional<double> tolerance{};
  std::map<std::string, std::string> params{};  // function problems: what the driver reads
  std::optional<uint64_t> seed{};  // of a saved case of a function problem, in place of the run's

  // The rest is for problems on stdin and stdout.
  std::filesystem::path input{};   // empty if there is a recipe, or no input at all
  std::filesystem::path answer{};  // empty: what the problem's reference prints, or nothing if it has none
  std::optional<Recipe> recipe{};
  std::string input_sha256{};  // as the problem states them, or empty
  std::string answer_sha256{};
  std::string input_digest{};  // of the two files as a snapshot has kept them; empty without one
  std::string answer_digest{};
  std::string group{};
  double points = 1;   // for an accepted output, where the problem has groups
  bool saved = false;  // by `pond stress --save`: it is checked, but is not one of the problem's own tests
  std::optional<TokenRule> token_rule{};  // without a checker or a tolerance; unset: line by line
  std::optional<double> full_marks{};     // of a checker that gives points; unset: 1, or 100 if it gives more
  bool ignore_case = false;               // without a checker: letters match in either case
  std::vector<std::string> checker_arguments{};  // for a checker or an interactor, after its files
  double points_if_failed = 0;
  Marking marking = Marking::by_verdict;
  std::optional<int64_t> time_limit_ns{};  // where the case has less than the problem
  std::optional<int64_t> memory_limit_bytes{};
};

// Cases and groups, its members, that get one verdict and one score together. Groups make a tree, whose root
// has the empty name. Members come in the order of the problem's cases.
struct CaseGroup {
  enum class Scoring { sum, average, min, max, all_or_nothing };
  enum class Ruling {
    first_failure,
    kattis_worst,  // RE, MLE, TLE, OLE, WA
    hydro_worst,   // RE, OLE, MLE, TLE, WA
    always_accepted,
  };
  // When the members that remain no longer count.
  enum class Stop { never, at_failure, at_zero, at_full_points };

  std::string name;
  std::string parent{};
  std::optional<double> points{};  // full marks, where they are stated
  Scoring scoring = Scoring::sum;
  Ruling ruling = Ruling::first_failure;
  Stop stop = Stop::never;
  bool one_accepted_suffices = false;
  bool lower_is_better = false;
  std::vector<std::string> needs{};  // groups that must be accepted, or this one earns nothing
  // If set, the problem's scorer runs with these, in place of `scoring` and `ruling`.
  std::optional<std::vector<std::string>> scorer_arguments{};
};

// What a problem expects of one of its own solutions on some of its cases.
struct Expectation {
  std::string scope{};                // in the format's own words; empty for the whole problem
  std::vector<std::string> cases{};   // that the scope takes in
  std::vector<Verdict> permitted{};   // for each of them; empty: any
  std::vector<Verdict> required{};    // one of them gets one of these; empty: none needs to
  std::vector<std::string> groups{};  // that the scope names, each of which scores between these two
  std::optional<double> least_score{};
  std::optional<double> most_score{};
  bool sets_time_limit = false;  // its cases count for the problem's TimeLimitRule
};

// A solution that comes with a problem, and what the problem expects of it.
struct JurySolution {
  JuryProgram program;
  std::string expected{};           // in the format's own words: "wrong_answer", "main", "TLE"
  std::vector<Verdict> allowed{};   // for each case, besides Accepted
  std::vector<Verdict> required{};  // some case gets one of these; empty: none needs to
  bool verdict_suffices = false;    // if the first case that fails gets one of those, the rest do not matter
  bool uses_grader = false;
  bool sets_time_limit = false;             // it counts for the problem's TimeLimitRule
  std::string skipped{};                    // why it is not to be judged, or empty
  bool is_partial = false;                  // it gets some of the marks, and not all
  std::vector<Expectation> expectations{};  // further ones
};

// A time limit that is a multiple of the time of the slowest jury solution, rounded up to whole steps.
struct TimeLimitRule {
  double multiplier = 2;
  int64_t step_ns = 1'000'000'000;
};

// What a problem adds to every solution in one language.
struct IncludedCode {
  std::vector<std::filesystem::path> sources{};  // that it is linked with
  std::vector<std::filesystem::path> headers{};  // and folders of headers, that it may include

  std::vector<std::filesystem::path> folders() const;  // that hold the headers
};

struct Variant {
  std::string name;
  std::string about{};
  std::filesystem::path kernel{};
  std::vector<std::string> needs{};  // CPU features, as /proc/cpuinfo spells them
  Knobs knobs{};
  Sweep sweep{};
};

struct Problem {
  std::string id;
  std::string title;
  std::string format;  // "pond", "Library Checker", "Kattis", ...
  std::filesystem::path folder;
  std::filesystem::path archive;  // the zip file that `folder` was unpacked from, or empty
  std::filesystem::path file;     // that describes it; for a folder of tests, a missing problem.toml
  Reach reach;                    // which holds all its files
  std::string profile;            // that it names or implies, or empty
  Limits limits;
  std::optional<TimeLimitRule> time_limit_rule;  // set while limits.time_ns is still to be derived
  std::optional<int64_t> source_bytes;           // the most that a submission may have
  std::optional<Objective> objective;
  uint64_t seed = 1;

  std::filesystem::path driver;        // empty for a problem on stdin and stdout
  std::vector<std::string> libraries;  // that the driver's reference links
  std::vector<std::string> shape;      // the driver's parameters that describe a shape

  std::string input_file;  // that a solution reads in place of stdin, or empty
  std::string output_file;

  std::optional<JuryProgram> checker;
  std::optional<JuryProgram> interactor;
  std::optional<JuryProgram> reference;  // a right solution
  std::optional<JuryProgram> validator;  // of inputs: it reads one, and exits with 0 if that is valid
  std::optional<JuryProgram> generator;  // of random inputs, from a seed
  std::optional<JuryProgram> grader;     // the main() that a solution without one is linked with
  std::optional<JuryProgram> scorer;     // Kattis's grader: it makes one result of those of a group's members
  std::map<std::string, IncludedCode> included;  // for "c" and for "c++"

  std::vector<Case> cases;
  std::vector<CaseGroup> groups;  // if there are none, each case is worth an equal share of 100
  std::string tests_version;      // Library Checker's testcases_version, or empty
  std::vector<JurySolution> solutions;
  std::vector<Variant> variants;
  std::string default_variant;
  std::map<std::filesystem::path, std::string> program_digests;  // a snapshot's, of its programs' files

  bool is_function() const { return !driver.empty(); }
  const char* fallback_profile() const { return is_function() ? "duck" : "local"; }  // if nothing names one
  const std::filesystem::path& location() const { return archive.empty() ? folder : archive; }  // for -p

  // Whether the reference makes the answers that no file holds. After a dialogue, only a checker reads one.
  bool makes_answers() const { return reference && (!interactor || checker); }
  Limits limits_of(const Case& test) const;
  IncludedCode included_for(bool is_c) const;

  // These match in any letter case, and throw an InputError that lists the near names.
  const Case& find_case(std::string_view name) const;
  const Variant& find_variant(std::string_view name) const;  // "" is the default
};

// All that a program may read: its reach, its own folder and its include folders.
Reach reach_of(const JuryProgram& program);

// The problem's driver as a program. One from an archive gets only the include folders within its reach.
JuryProgram driver_of(const Problem& problem, std::vector<std::filesystem::path> include_folders = {});

}  // namespace pond
