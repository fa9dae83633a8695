// Lets LLVM vectorise loops that take a 64-bit remainder by a constant, such as a * b % 998244353.
//
// It leaves those scalar, since AVX2 cannot divide and has no high half of a 64-bit product. So each
// remainder becomes a call of a function that is declared to have vector forms. After the vectoriser, scalar
// calls become remainders again, and vector calls become what vector_remainder.hpp writes.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassManager.h>
#include <llvm/IR/VFABIDemangler.h>

#include <string>

#include "vector_remainder.hpp"

namespace pond_passes {

// Its callee is named after all of this, as in "pond.remainder.u.998244353.8".
struct Remainder {
  static constexpr llvm::StringLiteral prefix = "pond.remainder.";

  bool is_signed = false;
  uint64_t divisor = 0;

  static std::optional<Remainder> of_operation(const llvm::Instruction& operation) {
    const bool is_signed = operation.getOpcode() == llvm::Instruction::SRem;
    if (!is_signed && operation.getOpcode() != llvm::Instruction::URem) return std::nullopt;
    const auto* divisor = llvm::dyn_cast<llvm::ConstantInt>(operation.getOperand(1));
    if (!divisor || !operation.getType()->isIntegerTy(64) || divisor->getValue().isPowerOf2())
      return std::nullopt;
    const uint64_t value = divisor->getZExtValue();
    if (value < VectorRemainder::least_divisor || value > VectorRemainder::greatest_divisor)
      return std::nullopt;
    return Remainder{is_signed, value};
  }

  static std::optional<Remainder> of_call(const llvm::Instruction& operation) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&operation);
    llvm::StringRef name = call && call->getCalledFunction() ? call->getCalledFunction()->getName() : "";
    if (!name.consume_front(prefix)) return std::nullopt;
    Remainder found{.is_signed = name.starts_with('s')};
    name = name.split('.').second;
    name.consumeInteger(10, found.divisor);
    return found;
  }

  // From lanes of 64 bits to lanes of 32.
  llvm::Function* declare(llvm::Module& module, unsigned lanes) const {
    const auto lanes_of = [&](unsigned bits) -> llvm::Type* {
      llvm::Type* lane = llvm::Type::getIntNTy(module.getContext(), bits);
      return lanes == 1 ? lane : llvm::FixedVectorType::get(lane, lanes);
    };
    const std::string name =
        (prefix + (is_signed ? "s." : "u.") + llvm::Twine(divisor) + "." + llvm::Twine(lanes)).str();
    auto* function =
        llvm::cast<llvm::Function>(module.getOrInsertFunction(name, lanes_of(32), lanes_of(64)).getCallee());
    function->setDoesNotAccessMemory();
    function->setDoesNotThrow();
    function->setWillReturn();
    function->setSpeculatable();
    return function;
  }

  // What the call stands for, written before it.
  llvm::Value* expand(llvm::Instruction& call) const {
    llvm::Value* const x = call.getOperand(0);
    if (x->getType()->isVectorTy()) return VectorRemainder(call, is_signed, divisor).of(x);
    llvm::IRBuilder<> builder(&call);
    llvm::Value* const by = builder.getInt64(divisor);
    return builder.CreateTrunc(is_signed ? builder.CreateSRem(x, by) : builder.CreateURem(x, by),
                               call.getType());
  }
};

struct OfferVectorRemainders : llvm::PassInfoMixin<OfferVectorRemainders> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
    const llvm::LoopInfo& loops = analyses.getResult<llvm::LoopAnalysis>(function);
    for (llvm::Instruction& operation : llvm::make_early_inc_range(llvm::instructions(function))) {
      const llvm::Loop* loop = loops.getLoopFor(operation.getParent());
      const auto remainder = Remainder::of_operation(operation);
      if (remainder && loop && loop->isInnermost()) replace_by_call(operation, *remainder);
    }
    return llvm::PreservedAnalyses::none();
  }

  static void replace_by_call(llvm::Instruction& operation, Remainder remainder) {
    llvm::Module& module = *operation.getModule();
    llvm::IRBuilder<> builder(&operation);
    llvm::Function* const scalar = remainder.declare(module, 1);
    llvm::SmallVector<std::string> forms;
    for (const unsigned lanes : {4, 8})
      forms.push_back(("_ZGV_LLVM_N" + llvm::Twine(lanes) + "v_" + scalar->getName() + "(" +
                       remainder.declare(module, lanes)->getName() + ")")
                          .str());
    llvm::CallInst* const call = builder.CreateCall(scalar, operation.getOperand(0));
    llvm::VFABI::setVectorVariantNames(call, forms);
    operation.replaceAllUsesWith(builder.CreateIntCast(call, operation.getType(), remainder.is_signed));
    operation.eraseFromParent();
  }
};

struct ExpandRemainders : llvm::PassInfoMixin<ExpandRemainders> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager&) {
    for (llvm::Instruction& call : llvm::make_early_inc_range(llvm::instructions(function))) {
      const auto remainder = Remainder::of_call(call);
      if (!remainder) continue;
      call.replaceAllUsesWith(remainder->expand(call));
      call.eraseFromParent();
    }
    return llvm::PreservedAnalyses::none();
  }
};

}  // namespace pond_passes
