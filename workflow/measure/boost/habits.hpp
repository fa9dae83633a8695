// What a source does that bears on boosting it. Its object file tells that after macros, conditionals and the
// judge's headers have had their say. Its tokens tell the rest.
#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "judge_sim/build/build.hpp"
#include "support/scanner.hpp"

namespace pond::boosting {

// A '*' at either end of a pattern stands for any text.
using Patterns = std::initializer_list<std::string_view>;

class Habits {
 public:
  // The code must compile, and outlive this.
  Habits(const Builder& builder, const Code& code);

  // Each gives the first name that matches. Functions and objects are named without their parameters, as in
  // "scanf", "std::cin" and "operator new", whatever the C library's headers turn them into.
  std::optional<std::string> uses(Patterns patterns) const;  // of a library
  std::optional<std::string> defines(Patterns patterns) const;
  std::optional<std::string> executes(Patterns mnemonics) const;
  std::optional<std::string> says(Patterns words) const;  // a token, with the quotes of a string

  Tokens tokens() const { return tokens_; }

  // These give a reason, such as "it calls pthread_create".
  std::optional<std::string> concurrency() const;       // threads, signal handlers or processes
  std::optional<std::string> fragile_rounding() const;  // that other options or compilers could change

  bool computes_reals() const { return !real_operations_.empty(); }
  // Whether the compiler has fused nothing in either, or each has as many floating-point operations of each
  // kind.
  bool fuses_like(const Habits& other) const;

  bool depends_on_chance() const;  // or on the clock

 private:
  std::vector<Token> tokens_;
  std::set<std::string> used_, defined_, mnemonics_, words_;
  std::map<std::string, int> real_operations_;  // how many there are of each mnemonic
  bool has_contractions_ = false;               // the compiler has fused a multiplication and an addition
};

}  // namespace pond::boosting
