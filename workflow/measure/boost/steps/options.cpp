// Options that a source can set for itself. None lets the compiler fuse or reorder floating-point operations.
#include <fmt/format.h>

#include "support/text.hpp"
#include "workflow/measure/boost/instructions.hpp"
#include "workflow/measure/boost/step.hpp"

namespace pond::boosting {
namespace {

Proposal with_pragma(const Original& original, Draft draft, std::string_view pragma) {
  if (!draft.assembly.empty()) return Declined{"a pragma cannot change another compiler's assembly"};
  if (const auto reason = original.habits.fragile_rounding()) return Declined{*reason};
  if (draft.pragmas.empty()) draft.pragmas = "#pragma GCC optimize(\"fp-contract=off\")\n";
  draft.pragmas += fmt::format("#pragma GCC {}\n", pragma);
  return draft;
}

Proposal propose_o3(const Original& original, Draft draft) {
  return with_pragma(original, std::move(draft), "optimize(\"O3\")");
}

Proposal propose_unrolling(const Original& original, Draft draft) {
  return with_pragma(original, std::move(draft), "optimize(\"unroll-loops\")");
}

Proposal propose_isa(const Original& original, Draft draft) {
  const auto extensions = unused_extensions(original);
  if (extensions.empty()) return Declined{"the judge's CPU has no more instructions that it may be given"};
  return with_pragma(original, std::move(draft), fmt::format("target(\"{}\")", join(extensions, ",")));
}

}  // namespace

const Step o3_step{"O3", "#pragma GCC optimize(\"O3\")", 1, propose_o3};
const Step unroll_step{"unroll", "#pragma GCC optimize(\"unroll-loops\")", 1, propose_unrolling};
const Step isa_step{"isa", "#pragma GCC target with the judge's extensions, such as \"avx2\"", 1,
                    propose_isa};

}  // namespace pond::boosting
