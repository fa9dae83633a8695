// What a cycle and a page cost on this machine, measured once in pond's own process.
#pragma once

namespace pond {

struct MachineCosts {
  double cycle_ns = 0;
  // To fault in 4 KB and give it back: in a page of its own, and as part of a huge page. The two are about
  // the same where huge pages are not to be had.
  double small_page_ns = 0;
  double huge_page_ns = 0;
};

const MachineCosts& machine_costs();

}  // namespace pond
