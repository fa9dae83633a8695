// Before gcc 13, to include <iostream> is to construct eight streams, whether or not any is used.
#include "workflow/measure/boost/step.hpp"

namespace pond::boosting {
namespace {

Proposal propose_start(const Original& original, Draft draft) {
  const Habits& habits = original.habits;
  if (!habits.uses({"std::ios_base::Init::Init"}) ||
      habits.uses({"std::cin", "std::cout", "std::cerr", "std::clog", "std::wc*", "*sync_with_stdio"}))
    return Declined{"it constructs no stream that it does not use"};
  // That header's `static ios_base::Init __ioinit;` then declares a function.
  draft.prelude += "#define __ioinit pond_no_streams()\n";
  return draft;
}

}  // namespace

const Step start_step{"start", "include neither <iostream> nor <bits/stdc++.h>", 1, propose_start};

}  // namespace pond::boosting
