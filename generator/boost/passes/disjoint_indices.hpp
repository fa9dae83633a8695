// Lets LLVM see that a[base | i] walks through adjacent elements, as it does in most transforms and subset
// sums.
//
// That holds if base has none of the bits that i reaches. So such a loop gets a copy, and a test before it.
// If the test passes, the loop runs with sums in place of the ors, and otherwise the copy runs.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PassManager.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace pond_passes {

// The loop keeps running where `condition` holds, and a copy of it runs elsewhere. It must have a single
// exit.
inline void keep_loop_if(llvm::Value* condition, llvm::Loop& loop, llvm::LoopInfo& loops,
                         llvm::DominatorTree& dominators) {
  llvm::BasicBlock* const test = loop.getLoopPreheader();
  llvm::BasicBlock* const exit = loop.getExitBlock();
  llvm::BasicBlock* const exiting = loop.getExitingBlock();
  llvm::BasicBlock* const entry = llvm::SplitBlock(test, test->getTerminator(), &dominators, &loops);
  llvm::ValueToValueMapTy copy_of;
  llvm::SmallVector<llvm::BasicBlock*> copied_blocks;
  llvm::Loop* const copy =
      llvm::cloneLoopWithPreheader(entry, test, &loop, copy_of, ".copy", &loops, &dominators, copied_blocks);
  llvm::remapInstructionsInBlocks(copied_blocks, copy_of);
  llvm::ReplaceInstWithInst(test->getTerminator(),
                            llvm::BranchInst::Create(entry, copy->getLoopPreheader(), condition));
  for (llvm::PHINode& result : exit->phis()) {
    llvm::Value* const value = result.getIncomingValueForBlock(exiting);
    llvm::Value* const copied = copy_of.lookup(value);
    result.addIncoming(copied ? copied : value, llvm::cast<llvm::BasicBlock>(copy_of[exiting]));
  }
  dominators.changeImmediateDominator(exit, test);
}

// The indices of one loop: each is its counter, or'ed with values that the loop does not change.
class DisjointIndices {
 public:
  DisjointIndices(const llvm::Loop& loop, llvm::ScalarEvolution& evolution)
      : loop_(loop), evolution_(evolution), before_loop_(loop.getLoopPreheader()->getTerminator()) {
    for (llvm::BasicBlock* block : loop.blocks())
      for (llvm::Instruction& operation : *block)
        if (operation.getOpcode() == llvm::Instruction::Or && operation.getType()->isIntegerTy() &&
            makes_address(&operation))
          if (const auto index = as_index(&operation)) indices_.emplace_back(&operation, *index);
  }

  // Whether every base has its lowest bit above the counter's last value. Null if there is nothing to test,
  // or no way to.
  llvm::Value* make_test() {
    const bool has_open_or = llvm::any_of(indices_, [](const auto& entry) {
      return !llvm::cast<llvm::PossiblyDisjointInst>(entry.first)->isDisjoint();
    });
    if (!has_open_or) return nullptr;
    const llvm::SCEV* const last_count = evolution_.getBackedgeTakenCount(&loop_);
    llvm::SCEVExpander expander(evolution_, "last");
    if (llvm::isa<llvm::SCEVCouldNotCompute>(last_count) ||
        !expander.isSafeToExpandAt(last_count, &*before_loop_.GetInsertPoint()))
      return nullptr;
    llvm::Value* const last = expander.expandCodeFor(last_count, nullptr, before_loop_.GetInsertPoint());

    llvm::Type* widest = last->getType();
    for (const auto& [operation, index] : indices_)
      if (operation->getType()->getIntegerBitWidth() > widest->getIntegerBitWidth())
        widest = operation->getType();
    llvm::Value* bits = llvm::ConstantInt::get(widest, 0);
    for (auto& [operation, index] : indices_) {
      index.base = before_loop_.CreateFreeze(before_loop_.CreateOr(index.parts_of_base));
      bits = before_loop_.CreateOr(before_loop_.CreateZExt(index.base, widest), bits);
    }
    llvm::Value* const below_lowest = before_loop_.CreateAnd(
        before_loop_.CreateNot(bits), before_loop_.CreateSub(bits, llvm::ConstantInt::get(widest, 1)));
    return before_loop_.CreateICmpULE(before_loop_.CreateZExt(last, widest), below_lowest);
  }

  // For the loop that runs once the test has passed.
  void make_disjoint() {
    for (const auto& [operation, index] : indices_) {
      operation->setOperand(0, index.counter);
      operation->setOperand(1, index.base);
      llvm::cast<llvm::PossiblyDisjointInst>(operation)->setIsDisjoint(true);
    }
  }

 private:
  struct Index {
    llvm::Value* counter = nullptr;
    llvm::SmallVector<llvm::Value*> parts_of_base{};
    llvm::Value* base = nullptr;
  };

  static bool makes_address(const llvm::Value* value) {
    return llvm::any_of(value->users(), [](const llvm::User* user) {
      return llvm::isa<llvm::GetElementPtrInst>(user) ||
             (llvm::isa<llvm::CastInst>(user) && makes_address(user));
    });
  }

  bool counts_from_zero(llvm::Value* value) const {
    const auto* steps = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution_.getSCEV(value));
    return steps && steps->getLoop() == &loop_ && steps->getStart()->isZero() &&
           steps->getStepRecurrence(evolution_)->isOne();
  }

  std::optional<Index> as_index(llvm::Value* value) const {
    const auto* operation = llvm::dyn_cast<llvm::PossiblyDisjointInst>(value);
    if (!operation) return counts_from_zero(value) ? std::optional(Index{value}) : std::nullopt;
    const bool is_base_first = loop_.isLoopInvariant(operation->getOperand(0));
    llvm::Value* const part = operation->getOperand(is_base_first ? 0 : 1);
    auto index =
        loop_.isLoopInvariant(part) ? as_index(operation->getOperand(is_base_first ? 1 : 0)) : std::nullopt;
    if (index) index->parts_of_base.push_back(part);
    return index;
  }

  const llvm::Loop& loop_;
  llvm::ScalarEvolution& evolution_;
  llvm::IRBuilder<> before_loop_;
  llvm::SmallVector<std::pair<llvm::Instruction*, Index>> indices_;
};

// Loops must be in simplified and closed form.
struct AddDisjointIndices : llvm::PassInfoMixin<AddDisjointIndices> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
    auto& loops = analyses.getResult<llvm::LoopAnalysis>(function);
    auto& dominators = analyses.getResult<llvm::DominatorTreeAnalysis>(function);
    auto& evolution = analyses.getResult<llvm::ScalarEvolutionAnalysis>(function);
    for (llvm::Loop* loop : loops.getLoopsInPreorder()) {
      if (!loop->isInnermost() || !loop->isLoopSimplifyForm() || !loop->isSafeToClone() ||
          !loop->getExitingBlock() || !loop->getExitBlock())
        continue;
      DisjointIndices indices(*loop, evolution);
      llvm::Value* const are_disjoint = indices.make_test();
      if (!are_disjoint) continue;
      keep_loop_if(are_disjoint, *loop, loops, dominators);
      indices.make_disjoint();
      evolution.forgetAllLoops();
    }
    return llvm::PreservedAnalyses::none();
  }
};

}  // namespace pond_passes
