// The shapes of a problem's cases, and new ones on which to try a dispatcher.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/runner.hpp"
#include "tune/dispatch/tree.hpp"

namespace pond {

// A case does not say what its driver passes to the function. So the measures are taken by a stand-in for the
// function, with this body, which prints them at the first call and exits.
constexpr std::string_view shape_printer_preface = "#include <cstdio>\n#include <cstdlib>\n";
std::string shape_printer_body(const std::vector<std::string>& measures);

std::vector<Shape> measure_shapes(const Workspace& workspace, Runner& runner, const Source& printer,
                                  const std::vector<Case>& cases);

// Of each case, one copy in which every whole number from 8 up is about a third, and one in which it is about
// its square root. They are odd, which tuned shapes seldom are. Numbers that were equal stay equal.
std::vector<Case> shrunk_cases(const std::vector<Case>& cases);

struct UntunedShape {
  Knobs params;
  std::optional<Verdict>
      verdict;  // unset if the problem does not allow it: the driver or the default fails too
  std::string message;
};

std::vector<UntunedShape> judge_untuned(const Workspace& workspace, Runner& runner, const Source& dispatcher,
                                        const Source& default_variant, const std::vector<Case>& cases);

}  // namespace pond
