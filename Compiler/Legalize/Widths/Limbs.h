// Limbs.h - Arithmetic on an integer of any width, held in standard ones.

#pragma once

#include "llvm/IR/IRBuilder.h"

namespace IGC {

/// What the top word holds above the integer's last bit.
enum class Padding { Garbage, Zeros, Signs };

/// An integer, or a vector of them, as words with the lowest first. A standard
/// width is its own word. Up to 64 bits, an odd one has one i32 or i64; a wider
/// one has as many i32 as it needs. For a vector, each word is a vector.
/// On a device without i64, that too has two.
struct Limbs {
  llvm::SmallVector<llvm::Value *, 2> Words;
  unsigned Bits = 0;
  Padding Pad = Padding::Garbage;

  static unsigned getWordBits(unsigned Bits);
  static unsigned getWordCount(unsigned Bits);

  unsigned getWordBits() const {
    return Words.size() > 1 ? 32 : getWordBits(Bits);
  }
  /// The bits of the top word that are not part of the integer.
  unsigned getPaddingBits() const {
    return Words.size() * getWordBits() - Bits;
  }
  bool isPadded(Padding Kind) const { return Pad == Kind || !getPaddingBits(); }
};

/// Splits a constant integer, or a constant vector of them.
Limbs getConstantLimbs(llvm::Constant &C);

/// Each operation takes any padding, and cleans it only if the result depends
/// on it. None sets a wrap flag, since the padding may wrap.
class LimbBuilder {
public:
  explicit LimbBuilder(llvm::IRBuilderBase &B) : B(B) {}

  Limbs pad(Limbs X, Padding Kind);
  /// Truncates, or extends with \p Extension.
  Limbs resize(Limbs X, unsigned Bits, Padding Extension);

  /// Division takes a single word only.
  Limbs apply(llvm::Instruction::BinaryOps Opcode, const Limbs &X,
              const Limbs &Y);
  llvm::Value *compare(llvm::CmpInst::Predicate Predicate, Limbs X, Limbs Y);

  /// Runs \p Operation on each pair of words. It must keep a padding that both
  /// operands have.
  Limbs combine(const Limbs &X, const Limbs &Y,
                llvm::function_ref<llvm::Value *(llvm::Value *, llvm::Value *)>
                    Operation);

  /// Like the builder's, but a zero operand costs no instruction.
  llvm::Value *buildOr(llvm::Value *X, llvm::Value *Y);
  llvm::Value *buildShift(llvm::Instruction::BinaryOps Opcode, llvm::Value *X,
                          llvm::Value *Amount);

private:
  Limbs applyBitwise(llvm::Instruction::BinaryOps Opcode, const Limbs &X,
                     const Limbs &Y);
  Limbs add(const Limbs &X, const Limbs &Y);
  Limbs subtract(const Limbs &X, const Limbs &Y);
  Limbs multiply(const Limbs &X, const Limbs &Y);
  Limbs shift(llvm::Instruction::BinaryOps Opcode, Limbs X, const Limbs &Y);
  void shiftWords(Limbs &X, llvm::Value *Amount, llvm::Value *Fill);
  llvm::Value *buildSum(llvm::Value *X, llvm::Value *Y);

  llvm::IRBuilderBase &B;
};

/// Regroups the bits of \p Source into the lanes of \p To, which is an integer
/// or a vector of them. A lane of the result
/// depends on no lane of the source that it does not overlap, so poison spreads
/// no further than in a bitcast.
Limbs regroupBits(llvm::IRBuilderBase &B, const Limbs &Source, llvm::Type *To);

} // namespace IGC
