// Strassen's identities as a table.
#pragma once

namespace strassen {

// Two quadrants, numbered row by row: first + sign · second. With sign 0 the first stands alone.
struct Pair {
  int first, second, sign;
};

// a · b is added to c.first and, times c.sign, to c.second.
struct Rule {
  Pair a, b, c;
};

// The classic form: an operand has two terms at most. In Winograd's it has four, and would outgrow a byte.
constexpr Rule rules[7] = {
    {{0, 3, +1}, {0, 3, +1}, {0, 3, +1}}, {{2, 3, +1}, {0, 0, 0}, {2, 3, -1}},
    {{0, 0, 0}, {1, 3, -1}, {1, 3, +1}},  {{3, 3, 0}, {2, 0, -1}, {0, 2, +1}},
    {{0, 1, +1}, {3, 3, 0}, {1, 0, -1}},  {{2, 0, -1}, {0, 1, +1}, {3, 3, 0}},
    {{1, 3, -1}, {2, 3, +1}, {0, 0, 0}},
};

}  // namespace strassen
