#include "inspect/loops.hpp"

#include <doctest/doctest.h>

namespace pond {
namespace {

using Loops = std::vector<std::vector<size_t>>;

// Instruction i has the address i.
Loops loops_of(std::initializer_list<const char*> texts) {
  std::vector<Instruction> code;
  for (const char* text : texts) code.push_back({.address = code.size(), .text = text});
  return loops_in(code);
}

TEST_CASE("loops follow the control flow, whatever the layout") {
  CHECK(loops_of({"nop", "nop", "jne 1 <f>", "jne 0 <f>", "ret"}) == Loops{{1, 2}, {0, 1, 2, 3}});
  CHECK(loops_of({"je 3 <f>", "nop", "ret", "nop", "jmp 1 <f>"}).empty());
  CHECK(loops_of({"je 4 <f>", "nop", "jne 0 <f>", "ret", "nop", "jmp 2 <f>"}) == Loops{{0, 1, 2, 4, 5}});
  CHECK(loops_of({"jmp *%rax", "nop", "jne 1 <f>", "jmp ff <g>"}) == Loops{{1, 2}});
}

}  // namespace
}  // namespace pond
