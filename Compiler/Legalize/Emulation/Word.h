// Word.h - An integer of the IR, with C's operators.
//
// Each operator builds its instruction, so that an algorithm reads as it would
// in C on unsigned integers. A condition is a word of one bit.

#pragma once

#include "llvm/IR/IRBuilder.h"

namespace IGC {

class Word {
public:
  Word(llvm::IRBuilderBase &B, llvm::Value *V) : B(&B), V(V) {}

  llvm::Value *get() const { return V; }
  llvm::IRBuilderBase &getBuilder() const { return *B; }
  unsigned getWidth() const { return V->getType()->getIntegerBitWidth(); }

  /// Gives a number the width of this word. A word stays as it is.
  Word like(int64_t Number) const {
    return {*B, B->getInt(llvm::APInt(64, Number).sextOrTrunc(getWidth()))};
  }
  Word like(Word Other) const { return Other; }

  /// Truncates or extends.
  Word resize(unsigned Width, bool IsSigned = false) const {
    return {*B, B->CreateIntCast(V, B->getIntNTy(Width), IsSigned)};
  }

#define IGC_WORD_OPERATOR(Symbol, Build, Code)                                 \
  template <typename T> Word operator Symbol(T Other) const {                  \
    return Build(llvm::Code, like(Other));                                     \
  }
  IGC_WORD_OPERATOR(+, compute, Instruction::Add)
  IGC_WORD_OPERATOR(-, compute, Instruction::Sub)
  IGC_WORD_OPERATOR(*, compute, Instruction::Mul)
  IGC_WORD_OPERATOR(&, compute, Instruction::And)
  IGC_WORD_OPERATOR(|, compute, Instruction::Or)
  IGC_WORD_OPERATOR(^, compute, Instruction::Xor)
  IGC_WORD_OPERATOR(<<, compute, Instruction::Shl)
  IGC_WORD_OPERATOR(>>, compute, Instruction::LShr)
  IGC_WORD_OPERATOR(==, compare, CmpInst::ICMP_EQ)
  IGC_WORD_OPERATOR(!=, compare, CmpInst::ICMP_NE)
  IGC_WORD_OPERATOR(<, compare, CmpInst::ICMP_ULT)
  IGC_WORD_OPERATOR(>, compare, CmpInst::ICMP_UGT)
  IGC_WORD_OPERATOR(>=, compare, CmpInst::ICMP_UGE)
#undef IGC_WORD_OPERATOR
  Word operator~() const { return *this ^ -1; }
  Word operator-() const { return like(0) - *this; }

  template <typename T> Word isSignedLess(T Other) const {
    return compare(llvm::CmpInst::ICMP_SLT, like(Other));
  }
  template <typename T> Word isSignedGreater(T Other) const {
    return compare(llvm::CmpInst::ICMP_SGT, like(Other));
  }
  Word isNegative() const { return isSignedLess(0); }

  /// \p Other is zero-extended, if it is narrower.
  Word compute(llvm::Instruction::BinaryOps Opcode, Word Other) const;
  Word compare(llvm::CmpInst::Predicate Predicate, Word Other) const {
    return {*B, B->CreateICmp(Predicate, V, Other.V)};
  }

  /// The results have 32 bits.
  Word countLeadingZeros() const { return count(llvm::Intrinsic::ctlz); }
  Word countTrailingZeros() const { return count(llvm::Intrinsic::cttz); }

private:
  Word count(llvm::Intrinsic::ID Zeros) const;

  llvm::IRBuilderBase *B;
  llvm::Value *V;
};

Word choose(Word Condition, Word IfTrue, Word IfFalse);

template <typename T> Word signedMin(Word X, T Y) {
  return choose(X.isSignedLess(Y), X, X.like(Y));
}
template <typename T> Word signedMax(Word X, T Y) {
  return choose(X.isSignedGreater(Y), X, X.like(Y));
}

} // namespace IGC
