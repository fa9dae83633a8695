// Exact remainders of 64-bit lanes by a constant, without dividing. Each comes out as 32-bit lanes.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "splats.hpp"

namespace pond_passes {

class VectorRemainder {
 public:
  static constexpr uint64_t least_divisor = 1 << 16, greatest_divisor = INT32_MAX;

  // It writes its operations before `place`.
  VectorRemainder(llvm::Instruction& place, bool is_signed, uint64_t divisor)
      : builder_(&place), layout_(place.getDataLayout()), is_signed_(is_signed), divisor_(divisor) {}

  llvm::Value* of(llvm::Value* x) {
    longs_ = llvm::cast<llvm::FixedVectorType>(x->getType());
    words_ = longs_->getWithNewBitWidth(32);
    if (auto* product = llvm::dyn_cast<llvm::MulOperator>(x)) {
      for (const int side : {0, 1}) {
        llvm::Value* const factors = product->getOperand(side);
        llvm::Value* const lanes = product->getOperand(1 - side);
        if (is_splat(factors) && fits_a_word(factors, is_signed_, layout_) &&
            fits_a_word(lanes, is_signed_, layout_))
          return of_product(builder_.CreateTrunc(lanes, words_), lane_of_splat(builder_, factors));
      }
    }
    return of_any(x);
  }

 private:
  llvm::Value* splat(llvm::Value* scalar) {
    return builder_.CreateVectorSplat(longs_->getNumElements(), scalar);
  }
  llvm::Value* divisors() const { return llvm::ConstantInt::get(words_, divisor_); }
  llvm::Value* high_words(llvm::Value* x) { return builder_.CreateTrunc(builder_.CreateLShr(x, 32), words_); }
  llvm::Value* minimum(llvm::Value* a, llvm::Value* b) {
    return builder_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, a, b);
  }
  llvm::Value* size_of(llvm::Value* x) {
    return is_signed_ ? builder_.CreateBinaryIntrinsic(llvm::Intrinsic::abs, x, builder_.getFalse()) : x;
  }

  // Shoup's product, for a factor that all lanes share. With f = factor · 2^32 / divisor, the high word of
  // lane · f is the quotient or one less.
  llvm::Value* of_product(llvm::Value* lanes, llvm::Value* factor) {
    llvm::Value* const reduced = builder_.CreateURem(size_of(factor), builder_.getInt64(divisor_));
    llvm::Value* const fraction =
        builder_.CreateAnd(builder_.CreateUDiv(builder_.CreateShl(reduced, 32), builder_.getInt64(divisor_)),
                           UINT32_MAX);  // it has no more bits
    llvm::Value* const sizes = size_of(lanes);
    llvm::Value* const quotient =
        high_words(builder_.CreateMul(builder_.CreateZExt(sizes, longs_), splat(fraction)));
    llvm::Value* const product =
        builder_.CreateMul(sizes, splat(builder_.CreateTrunc(reduced, builder_.getInt32Ty())));
    llvm::Value* const rest = builder_.CreateSub(product, builder_.CreateMul(quotient, divisors()));
    llvm::Value* const size = minimum(rest, builder_.CreateSub(rest, divisors()));
    if (!is_signed_) return size;
    llvm::Value* const signs =
        builder_.CreateXor(lanes, splat(builder_.CreateTrunc(factor, builder_.getInt32Ty())));
    return builder_.CreateSelect(builder_.CreateIsNeg(signs), builder_.CreateNeg(size), size);
  }

  // The leading 52 bits of x fit a double exactly. The other 12 are worth less than 1/16 of the divisor, and
  // a quotient below 2^48 has a rounding error below 1/16. So the nearest integer is within 5/8 of x /
  // divisor, and what it leaves of x is less than the divisor in size. The low 32 bits of each are enough to
  // find that.
  llvm::Value* of_any(llvm::Value* x) {
    constexpr int dropped_bits = 12;
    constexpr uint64_t bits_of_2_to_the_52 = 0x433ULL << 52, signed_offset = 1ULL << 51;
    constexpr double rounder = 0x1.8p52;  // adding it leaves the nearest integer in the low bits
    llvm::Type* const doubles = longs_->getWithNewType(builder_.getDoubleTy());

    llvm::Value* const zero_bits =
        llvm::ConstantInt::get(longs_, bits_of_2_to_the_52 | (is_signed_ ? signed_offset : 0));
    llvm::Value* const leading_bits = builder_.CreateXor(builder_.CreateLShr(x, dropped_bits), zero_bits);
    llvm::Value* const leading = builder_.CreateFSub(builder_.CreateBitCast(leading_bits, doubles),
                                                     builder_.CreateBitCast(zero_bits, doubles));
    llvm::Value* const reciprocal =
        llvm::ConstantFP::get(doubles, (1 << dropped_bits) / static_cast<double>(divisor_));
    llvm::Value* const rounded = builder_.CreateIntrinsic(
        llvm::Intrinsic::fmuladd, {doubles}, {leading, reciprocal, llvm::ConstantFP::get(doubles, rounder)});
    llvm::Value* const quotient = builder_.CreateTrunc(builder_.CreateBitCast(rounded, longs_), words_);
    llvm::Value* const rest =
        builder_.CreateSub(builder_.CreateTrunc(x, words_), builder_.CreateMul(quotient, divisors()));
    llvm::Value* const positive = minimum(rest, builder_.CreateAdd(rest, divisors()));
    if (!is_signed_) return positive;
    llvm::Value* const is_negative =
        builder_.CreateAnd(builder_.CreateIsNeg(high_words(x)), builder_.CreateIsNotNull(positive));
    return builder_.CreateSelect(is_negative, builder_.CreateSub(positive, divisors()), positive);
  }

  llvm::IRBuilder<> builder_;
  const llvm::DataLayout& layout_;
  bool is_signed_;
  uint64_t divisor_;
  llvm::FixedVectorType* longs_ = nullptr;
  llvm::Type* words_ = nullptr;
};

}  // namespace pond_passes
