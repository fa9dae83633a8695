// Speeds up a search for divisors, such as `for (i = 2; i * i <= n; ++i) if (n % i == 0) ...`.
//
// Almost every pass of such a loop finds nothing and does nothing. So each pass first looks eight ahead, by
// dividing in floating point. If no quotient is whole and the loop would not end, it skips them all.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PassManager.h>
#include <llvm/IR/PatternMatch.h>

#include <optional>

namespace pond_passes {

// A loop whose header tests a remainder, and goes straight to its latch unless that is 0.
class DivisorSearch {
 public:
  static std::optional<DivisorSearch> of(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
    namespace match = llvm::PatternMatch;
    DivisorSearch search;
    search.header_ = loop.getHeader();
    search.latch_ = loop.getLoopLatch();
    llvm::BasicBlock *if_zero = nullptr, *otherwise = nullptr;
    const auto is_zero = match::m_SpecificICmp(
        llvm::ICmpInst::ICMP_EQ, match::m_OneUse(match::m_BinOp(search.remainder_)), match::m_Zero());
    if (!match::match(search.header_->getTerminator(),
                      match::m_Br(match::m_OneUse(is_zero), if_zero, otherwise)) ||
        !match::match(search.remainder_, match::m_IRem(match::m_Value(), match::m_Value())) ||
        otherwise != search.latch_ || otherwise == search.header_ || otherwise == if_zero ||
        !llvm::isa<llvm::BranchInst>(otherwise->getTerminator()))
      return std::nullopt;
    const auto* divisors =
        llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(search.remainder_->getOperand(1)));
    const auto* step = divisors && divisors->getLoop() == &loop
                           ? llvm::dyn_cast<llvm::SCEVConstant>(divisors->getStepRecurrence(evolution))
                           : nullptr;
    const llvm::Type* const type = search.remainder_->getType();
    if (!step || step->getAPInt().ugt(greatest_step) || !(type->isIntegerTy(32) || type->isIntegerTy(64)))
      return std::nullopt;
    search.step_ = step->getAPInt().getZExtValue();
    return search.keeps_dividend(loop) && search.only_computes() ? std::optional(search) : std::nullopt;
  }

  // The header keeps its phis and gains the test. The rest of it follows as a new block.
  void add_look_ahead() const {
    llvm::BasicBlock* const one_pass = header_->splitBasicBlock(remainder_);
    header_->getTerminator()->eraseFromParent();
    llvm::IRBuilder<> builder(header_);
    llvm::MDNode* const likely = llvm::MDBuilder(builder.getContext()).createLikelyBranchWeights();
    const auto go_on_if = [&](llvm::Value* condition) {
      llvm::BasicBlock* const next =
          llvm::BasicBlock::Create(builder.getContext(), "ahead", header_->getParent(), one_pass);
      builder.CreateCondBr(condition, next, one_pass, likely);
      builder.SetInsertPoint(next);
    };
    Values values;
    for (unsigned pass = 0; pass < passes_at_once; ++pass)
      go_on_if(copy_idle_pass(builder, *one_pass, values));
    go_on_if(is_in_range(builder));
    go_on_if(builder.CreateNot(has_whole_quotient(builder)));
    builder.CreateBr(header_);
    for (llvm::PHINode& phi : header_->phis()) phi.addIncoming(values[&phi], builder.GetInsertBlock());
  }

 private:
  using Values = llvm::DenseMap<llvm::Value*, llvm::Value*>;  // each one's copy in the latest pass

  static constexpr unsigned passes_at_once = 8, greatest_step = 1 << 10;

  static llvm::Value* latest(const Values& values, llvm::Value* value) {
    return values.lookup_or(value, value);
  }

  // What `value` is at the end of a pass that came from `test`, in terms of the start of that pass.
  llvm::Value* after_idle_pass(llvm::Value* value, const llvm::BasicBlock& test) const {
    auto* const phi = llvm::dyn_cast<llvm::PHINode>(value);
    return phi && phi->getParent() == latch_ ? phi->getIncomingValueForBlock(&test) : value;
  }

  bool keeps_dividend(const llvm::Loop& loop) const {
    llvm::Value* const dividend = remainder_->getOperand(0);
    const auto* phi = llvm::dyn_cast<llvm::PHINode>(dividend);
    return loop.isLoopInvariant(dividend) ||
           (phi && phi->getParent() == header_ &&
            after_idle_pass(phi->getIncomingValueForBlock(latch_), *header_) == phi);
  }

  // The header holds nothing but its test, and the latch nothing that is unsafe to do early.
  bool only_computes() const {
    constexpr int size_of_test = 3, most_in_latch = 8;
    const auto latch_work =
        llvm::make_range(latch_->getFirstNonPHIIt(), latch_->getTerminator()->getIterator());
    return std::distance(header_->getFirstNonPHIIt(), header_->end()) == size_of_test &&
           &*header_->getFirstNonPHIIt() == remainder_ &&
           std::distance(latch_work.begin(), latch_work.end()) <= most_in_latch &&
           llvm::all_of(latch_work, [](const llvm::Instruction& operation) {
             return !operation.mayReadOrWriteMemory() && !llvm::isa<llvm::CallBase>(operation) &&
                    llvm::isSafeToSpeculativelyExecute(&operation);
           });
  }

  // Returns whether the loop goes on after the pass.
  llvm::Value* copy_idle_pass(llvm::IRBuilder<>& builder, const llvm::BasicBlock& test,
                              Values& values) const {
    const auto now = [&](llvm::Value* value) { return latest(values, after_idle_pass(value, test)); };
    for (llvm::Instruction& operation :
         llvm::make_range(latch_->getFirstNonPHIIt(), latch_->getTerminator()->getIterator())) {
      llvm::Instruction* const copy = builder.Insert(operation.clone());
      copy->dropPoisonGeneratingAnnotations();
      for (llvm::Use& operand : copy->operands()) operand = now(operand);
      values[&operation] = copy;
    }
    const auto* branch = llvm::cast<llvm::BranchInst>(latch_->getTerminator());
    llvm::Value* const condition = branch->isConditional() ? now(branch->getCondition()) : builder.getTrue();
    Values next;
    for (llvm::PHINode& phi : header_->phis()) next[&phi] = now(phi.getIncomingValueForBlock(latch_));
    values = std::move(next);
    return branch->getSuccessor(0) == header_ ? condition : builder.CreateNot(condition);
  }

  // Doubles then hold the dividend and all the divisors exactly, and none of them is negative or wraps
  // around.
  llvm::Value* is_in_range(llvm::IRBuilder<>& builder) const {
    llvm::Type* const type = remainder_->getType();
    const auto is_below = [&](llvm::Value* value, int bits) {
      return builder.CreateICmpULT(value, llvm::ConstantInt::get(type, 1ULL << bits));
    };
    llvm::Value* const divisor_less_one =
        builder.CreateSub(remainder_->getOperand(1), llvm::ConstantInt::get(type, 1));
    return builder.CreateAnd(is_below(remainder_->getOperand(0), type->isIntegerTy(64) ? 52 : 31),
                             is_below(divisor_less_one, 30));
  }

  // A quotient that is whole comes out exactly, so no divisor is missed.
  llvm::Value* has_whole_quotient(llvm::IRBuilder<>& builder) const {
    const auto in_all_lanes = [&](llvm::Value* integer) {
      return builder.CreateVectorSplat(passes_at_once, builder.CreateSIToFP(integer, builder.getDoubleTy()));
    };
    llvm::SmallVector<double> offsets;
    for (unsigned pass = 0; pass < passes_at_once; ++pass)
      offsets.push_back(static_cast<double>(pass * step_));
    llvm::Value* const divisors =
        builder.CreateFAdd(in_all_lanes(remainder_->getOperand(1)),
                           llvm::ConstantDataVector::get(builder.getContext(), offsets));
    llvm::Value* const quotients = builder.CreateFDiv(in_all_lanes(remainder_->getOperand(0)), divisors);
    llvm::Value* const rounder = llvm::ConstantFP::get(quotients->getType(), 0x1p52);
    llvm::Value* const rounded = builder.CreateFSub(builder.CreateFAdd(quotients, rounder), rounder);
    return builder.CreateOrReduce(builder.CreateFCmpOEQ(quotients, rounded));
  }

  llvm::BasicBlock *header_ = nullptr, *latch_ = nullptr;
  llvm::BinaryOperator* remainder_ = nullptr;
  uint64_t step_ = 0;
};

struct SkipTrialDivisions : llvm::PassInfoMixin<SkipTrialDivisions> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
    auto& evolution = analyses.getResult<llvm::ScalarEvolutionAnalysis>(function);
    llvm::SmallVector<DivisorSearch> searches;
    for (const llvm::Loop* loop : analyses.getResult<llvm::LoopAnalysis>(function).getLoopsInPreorder())
      if (const auto search = DivisorSearch::of(*loop, evolution)) searches.push_back(*search);
    for (const DivisorSearch& search : searches) search.add_look_ahead();
    return searches.empty() ? llvm::PreservedAnalyses::all() : llvm::PreservedAnalyses::none();
  }
};

}  // namespace pond_passes
