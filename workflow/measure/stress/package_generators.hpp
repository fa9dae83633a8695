// New inputs from the generators that make a package's own tests.
//
// Library Checker's take a seed as their only argument, and get ones that no test has. Any other gets the
// arguments of one of its tests with a number after them, since testlib draws its seed from all the
// arguments.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "judge_sim/check/jury.hpp"

namespace pond {

class PackageGenerators {
 public:
  // Some of `cases` must have a recipe. If no generator heeds its seed, that is an InputError.
  PackageGenerators(const Problem& problem, const std::vector<Case>& cases, std::optional<Jury> validator);

  // The calls take turns. They were written for a few seeds only, so one that fails, or prints what the
  // validator refuses, passes its turn on.
  std::string make(uint64_t seed) const;

 private:
  struct Call {
    size_t generator = 0;
    std::vector<std::string> arguments;  // before the seed
    uint64_t first_seed = 0;
  };

  bool is_valid(const TestText& input) const;
  std::optional<std::string> valid_input(const Call& call, uint64_t round) const;

  std::vector<std::optional<Jury>> generators_;
  std::vector<Call> calls_;
  std::optional<Jury> validator_;
};

}  // namespace pond
