// What a generator is written with; docs/reference/judging.md has an example. Include it, and define
//
//   void generate(pond::Random& random)
//
// to print one input. If all its chance comes from `random`, then any other choices give a valid input too,
// and `pond stress` shrinks a failure by trying simpler ones. choice.hpp has the exchange.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "choice.hpp"
#include "random.hpp"

void generate(pond::Random& random);

namespace pond::generating {

inline std::uint64_t seed;
inline std::vector<Choice>* choices;  // never destroyed, since they are printed last of all

inline std::int64_t record(std::int64_t wanted, std::int64_t low, std::int64_t high) {
  if (low > high) {
    std::fprintf(stderr, "between(%lld, %lld) has no number to give\n", static_cast<long long>(low),
                 static_cast<long long>(high));
    std::_Exit(1);
  }
  Choice choice{0, low, high};
  choice.value = choice.nearest(wanted);
  choices->push_back(choice);
  return choice.value;
}

// Within one input, all draws from a range lean the same way, so that it can be short and have large values,
// or long and have equal ones. This is swarm testing (Groce, Zhang, Eide, Chen and Regehr, 2012).
inline std::int64_t choose_varied(std::int64_t low, std::int64_t high) {
  enum Leaning { uniform, uniform_too, small, small_too, highest, lowest, repeated, leaning_count };
  static Random random(seed);
  Random of_range(Random(Random(seed).next() + low).next() + high);
  const bool strays = random.below(8) == 0;  // so that a loop which waits for another value ends
  const std::int64_t any = random.between(low, high);
  switch (strays ? uniform : of_range.below(leaning_count)) {
    case small:
    case small_too: {
      const std::int64_t simplest = Choice{0, low, high}.simplest();
      const int bits = 64 - __builtin_clzll(Choice{any, low, high}.distance() | 1);
      return record(simplest + ((any - simplest) >> random.below(bits)), low, high);
    }
    case highest: return record(high, low, high);
    case lowest: return record(low, low, high);
    case repeated:
      return record(choices->empty() ? any : (*choices)[random.below(choices->size())].value, low, high);
    default: return record(any, low, high);
  }
}

// Past the end of the given draws, each is the simplest. A generator that waits for another is given up on.
inline std::int64_t choose_replayed(std::int64_t low, std::int64_t high) {
  static int spare_draws = 1 << 16;
  std::int64_t wanted = 0;
  if (std::fread(&wanted, sizeof wanted, 1, stdin) != 1 && --spare_draws == 0) std::_Exit(1);
  return record(wanted, low, high);
}

// Runs after std::cout is flushed, however the generator ends.
[[gnu::destructor]] inline void print_choices() {
  if (!choices) return;
  const std::uint64_t count = choices->size();
  std::fwrite(choices->data(), sizeof(Choice), count, stdout);
  std::fwrite(&count, sizeof count, 1, stdout);
}

}  // namespace pond::generating

// NOLINTNEXTLINE(misc-definitions-in-headers): a generator is one file
int main(int argc, char** argv) {
  namespace generating = pond::generating;
  generating::seed = argc > 1 ? std::strtoull(argv[1], nullptr, 10) : 0;
  const auto has_flag = [&](const char* flag) { return argc > 2 && std::strcmp(argv[2], flag) == 0; };
  pond::Random random(generating::seed);
  if (has_flag(pond::varied_flag) || has_flag(pond::replay_flag)) {
    generating::choices = new std::vector<pond::Choice>;
    random = pond::Random::steered_by(has_flag(pond::varied_flag) ? generating::choose_varied
                                                                  : generating::choose_replayed);
  }
  generate(random);
}
