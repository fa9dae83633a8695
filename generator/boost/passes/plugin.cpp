// What `pond boost` adds to clang's optimiser. pond compiles this with that clang, and has it load the
// result.
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Transforms/Utils/LCSSA.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Vectorize/LoopVectorize.h>

#include "disjoint_indices.hpp"
#include "even_and_odd.hpp"
#include "remainders.hpp"
#include "trial_division.hpp"
#include "whole_program.hpp"

namespace pond_passes {
namespace {

void add_passes(llvm::PassBuilder& builder) {
  builder.registerPipelineStartEPCallback(
      [](llvm::ModulePassManager& passes, llvm::OptimizationLevel) { passes.addPass(CloseWholeProgram()); });
  // The vectoriser runs early, so that all of the usual passes after it see the expanded remainders.
  builder.registerVectorizerStartEPCallback([](llvm::FunctionPassManager& passes, llvm::OptimizationLevel) {
    passes.addPass(llvm::LoopSimplifyPass());
    passes.addPass(llvm::LCSSAPass());
    passes.addPass(AddDisjointIndices());
    passes.addPass(OfferVectorRemainders());
    passes.addPass(llvm::LoopVectorizePass());
    passes.addPass(ExpandRemainders());
  });
  builder.registerVectorizerEndEPCallback([](llvm::FunctionPassManager& passes, llvm::OptimizationLevel) {
    passes.addPass(SkipTrialDivisions());
  });
  builder.registerOptimizerLastEPCallback(
      [](llvm::ModulePassManager& passes, llvm::OptimizationLevel, llvm::ThinOrFullLTOPhase) {
        passes.addPass(llvm::createModuleToFunctionPassAdaptor(SplitEvenAndOddLanes()));
      });
}

}  // namespace
}  // namespace pond_passes

// NOLINTNEXTLINE(readability-identifier-naming): clang looks for this name
extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "pond", "1", pond_passes::add_passes};
}
