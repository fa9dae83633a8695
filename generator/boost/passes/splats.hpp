// Vectors whose lanes are all the same. LLVM's own test does not see through a widening.
#pragma once

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/KnownBits.h>

namespace pond_passes {

inline bool is_splat(const llvm::Value* vector) {
  const bool is_widened = llvm::isa<llvm::ZExtInst, llvm::SExtInst>(vector);
  return llvm::getSplatValue(is_widened ? llvm::cast<llvm::CastInst>(vector)->getOperand(0) : vector) !=
         nullptr;
}

inline llvm::Value* lane_of_splat(llvm::IRBuilder<>& builder, llvm::Value* splat) {
  if (llvm::Value* const lane = llvm::getSplatValue(splat)) return lane;
  const auto* widening = llvm::cast<llvm::CastInst>(splat);
  return builder.CreateCast(widening->getOpcode(), llvm::getSplatValue(widening->getOperand(0)),
                            splat->getType()->getScalarType());
}

// Of a number, or of each lane.
inline bool fits_a_word(const llvm::Value* value, bool is_signed, const llvm::DataLayout& layout) {
  return (is_signed ? llvm::ComputeMaxSignificantBits(value, layout)
                    : llvm::computeKnownBits(value, layout).countMaxActiveBits()) <= 32;
}

}  // namespace pond_passes
