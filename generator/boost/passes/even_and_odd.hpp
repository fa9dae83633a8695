// Keeps 64-bit work on eight 32-bit lanes in place, as one vector for the even lanes and one for the odd.
//
// The vectoriser widens the first four lanes and the last four, which takes slow shuffles across the halves
// of a register, both there and back. Where all that work is lane by lane, the order does not matter.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassManager.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

#include <array>

#include "splats.hpp"

namespace pond_passes {

// Splits all of a block's wide vectors, or none.
class LaneSplitter {
 public:
  explicit LaneSplitter(llvm::BasicBlock& block) : block_(block), builder_(block.getContext()) {}

  void run() {
    if (!llvm::all_of(block_, [&](const llvm::Instruction& operation) { return can_split(operation); }))
      return;
    llvm::SmallVector<llvm::WeakTrackingVH> replaced;
    for (llvm::Instruction& operation : block_) {
      builder_.SetInsertPoint(&operation);
      if (has_lanes_of(64, &operation) && !is_splat(&operation)) {
        halves_[&operation] = {half_of(operation, even), half_of(operation, odd)};
      } else if (is_narrowing(&operation) && halves_.contains(operation.getOperand(0))) {
        const Halves halves = halves_[operation.getOperand(0)];
        operation.replaceAllUsesWith(is_sign_test(&operation) ? builder_.CreateIsNeg(joined(halves, high))
                                                              : joined(halves, low));
        replaced.emplace_back(&operation);
      }
    }
    llvm::RecursivelyDeleteTriviallyDeadInstructions(replaced);
  }

 private:
  static constexpr unsigned lanes = 8, even = 0, odd = 1;
  static constexpr int low = 0, high = 1;  // the words of a wide lane
  using Halves = std::array<llvm::Value*, 2>;

  static bool has_lanes_of(unsigned bits, const llvm::Value* value) {
    const auto* type = llvm::dyn_cast<llvm::FixedVectorType>(value->getType());
    return type && type->getNumElements() == lanes && type->getScalarSizeInBits() == bits;
  }
  static bool is_sign_test(const llvm::Value* value) {
    namespace match = llvm::PatternMatch;
    return match::match(value,
                        match::m_SpecificICmp(llvm::ICmpInst::ICMP_SLT, match::m_Value(), match::m_Zero()));
  }
  static bool is_narrowing(const llvm::Value* value) {
    return (llvm::isa<llvm::TruncInst>(value) && has_lanes_of(32, value)) || is_sign_test(value);
  }
  static bool is_widening(const llvm::Instruction& operation) {
    return llvm::isa<llvm::ZExtInst, llvm::SExtInst>(operation) && has_lanes_of(32, operation.getOperand(0));
  }
  static bool is_multiply_add(const llvm::Instruction& operation) {
    const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(&operation);
    return call && call->getIntrinsicID() == llvm::Intrinsic::fmuladd;
  }

  bool is_here(const llvm::Value* value) const {
    const auto* operation = llvm::dyn_cast<llvm::Instruction>(value);
    return operation && operation->getParent() == &block_;
  }

  bool can_split(const llvm::Instruction& operation) const {
    if (!has_lanes_of(64, &operation) || is_splat(&operation)) return true;
    const auto is_ready = [&](const llvm::Value* operand) {
      return llvm::isa<llvm::Function>(operand) ||
             (has_lanes_of(64, operand) && (is_here(operand) || is_splat(operand)));
    };
    const auto is_split_too = [&](const llvm::Value* user) {
      return is_here(user) && (has_lanes_of(64, user) || is_narrowing(user));
    };
    const bool is_lane_by_lane =
        llvm::isa<llvm::BinaryOperator, llvm::BitCastInst>(operation) || is_multiply_add(operation);
    return (is_widening(operation) || (is_lane_by_lane && llvm::all_of(operation.operands(), is_ready))) &&
           llvm::all_of(operation.users(), is_split_too);
  }

  llvm::Value* extended(llvm::Value* low_words, bool is_signed) {
    return is_signed ? builder_.CreateAShr(builder_.CreateShl(low_words, 32), 32)
                     : builder_.CreateAnd(low_words, UINT32_MAX);
  }

  // Instructions are chosen block by block. So a factor from another block is extended again, to show that it
  // has 32 bits, and that one multiplication will do.
  llvm::Value* operand_half(const llvm::Instruction& operation, unsigned index, unsigned half) {
    llvm::Value* const operand = operation.getOperand(index);
    if (!is_splat(operand)) return halves_[operand][half];
    llvm::Value* const all = builder_.CreateVectorSplat(lanes / 2, lane_of_splat(builder_, operand));
    for (const bool is_signed : {false, true})
      if (operation.getOpcode() == llvm::Instruction::Mul &&
          fits_a_word(operand, is_signed, block_.getDataLayout()))
        return extended(all, is_signed);
    return all;
  }

  llvm::Value* half_of(const llvm::Instruction& operation, unsigned half) {
    llvm::Type* const type = llvm::FixedVectorType::get(operation.getType()->getScalarType(), lanes / 2);
    if (is_widening(operation)) {
      // An unused lane may be undefined, which must not spread to its neighbour.
      llvm::Value* const pairs = builder_.CreateBitCast(builder_.CreateFreeze(operation.getOperand(0)), type);
      return extended(half == odd ? builder_.CreateLShr(pairs, 32) : pairs,
                      llvm::isa<llvm::SExtInst>(operation));
    }
    const auto operand = [&](unsigned index) { return operand_half(operation, index, half); };
    if (is_multiply_add(operation))
      return builder_.CreateIntrinsic(llvm::Intrinsic::fmuladd, {type}, {operand(0), operand(1), operand(2)});
    if (llvm::isa<llvm::BitCastInst>(operation)) return builder_.CreateBitCast(operand(0), type);
    return builder_.CreateBinOp(llvm::cast<llvm::BinaryOperator>(operation).getOpcode(), operand(0),
                                operand(1));
  }

  llvm::Value* joined(Halves halves, int word) {
    llvm::SmallVector<int> order{0, 8, 2, 10, 4, 12, 6, 14};
    for (int& index : order) index += word;
    llvm::Type* const words = llvm::FixedVectorType::get(builder_.getInt32Ty(), lanes);
    return builder_.CreateShuffleVector(builder_.CreateBitCast(halves[even], words),
                                        builder_.CreateBitCast(halves[odd], words), order);
  }

  llvm::BasicBlock& block_;
  llvm::IRBuilder<> builder_;
  llvm::DenseMap<const llvm::Value*, Halves> halves_;
};

// It must come last, since other passes would undo it.
struct SplitEvenAndOddLanes : llvm::PassInfoMixin<SplitEvenAndOddLanes> {
  static llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager&) {
    for (llvm::BasicBlock& block : function) LaneSplitter(block).run();
    return llvm::PreservedAnalyses::none();
  }
};

}  // namespace pond_passes
