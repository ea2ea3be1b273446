// ProgramBuilder.h - The types, values and memory that the families draw on.

#pragma once

#include "tools/check/execute/Random.h"
#include "tools/check/generate/Generator.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/NoFolder.h"

namespace IGC::check {

/// Builds one function. Every value that it offers is defined, and dominates
/// the insertion point.
///
/// Two draws never share an argument list, whose order compilers differ on.
class ProgramBuilder {
public:
  ProgramBuilder(llvm::Module &M, Random &Dice, const Recipe &Kind,
                 unsigned Depth = 0);

  /// Builds the whole function. It takes one buffer for its output, and two
  /// of data, which may be the same.
  llvm::Function *build(const llvm::Twine &Name, unsigned OutputSpace,
                        unsigned DataSpace);

  llvm::IntegerType *pickInteger();
  llvm::Type *pickFloat();
  unsigned pickLaneCount();
  llvm::FixedVectorType *pickVector();
  /// Returns \p Scalar, or now and then a vector of it.
  llvm::Type *pickShape(llvm::Type *Scalar);
  llvm::Type *pickIntegers();
  llvm::Type *pickFloats();
  llvm::Type *pickAggregate(unsigned Nesting = 2);
  llvm::Type *pickType();

  /// Returns an earlier value, one made from earlier values, or a constant.
  llvm::Value *get(llvm::Type *T);
  llvm::Value *getCondition();
  /// Returns a value whose every lane is less than \p Limit.
  llvm::Value *getBelow(llvm::Type *T, uint64_t Limit);
  llvm::Constant *getConstant(llvm::Type *T);
  /// Replaces any NaN, whose bits the target chooses.
  llvm::Value *withoutNaN(llvm::Value *V);

  /// Offers \p V to later forms. If none takes it, it is stored.
  llvm::Value *add(llvm::Value *V);
  void observe(llvm::Value *V);

  /// Returns a pointer to bytes of the output that nothing else uses.
  llvm::Value *getOutputSlot(llvm::Type *T, llvm::Align Alignment);
  /// Returns a pointer into the caller's data, or null if \p T is too large.
  llvm::Value *getDataPointer(llvm::Type *T, llvm::Align Alignment);
  llvm::AllocaInst *createAlloca(llvm::Type *T, unsigned Count = 1);
  llvm::Value *offsetBy(llvm::Value *Base, llvm::Value *Bytes, llvm::Type *T);

  /// Calls \p Body, and then withdraws the values that it added.
  void inScope(llvm::function_ref<void()> Body);
  void emitForms(unsigned Count);
  /// Has the forms that \p Body emits come from \p Others.
  void withFamilies(llvm::ArrayRef<Family> Others,
                    llvm::function_ref<void()> Body);
  /// Has them draw on \p Sources alone, the first of which is an i64.
  void withValues(llvm::ArrayRef<llvm::Value *> Sources,
                  llvm::function_ref<void()> Body);
  /// Observes and withdraws one of the values of this scope, if it has any.
  void retireValue();
  bool isNested() const { return Depth != 0; }
  bool isClosed() const { return Kind.IsClosed; }
  /// Declares a function whose name spells its type.
  llvm::FunctionCallee declare(llvm::StringRef Stem, llvm::Type *Result,
                               llvm::Type *Parameter);
  /// Whether a form may still hold other forms.
  bool canNest() const { return Depth < 3; }
  void emitReturn();
  /// Builds another function, and returns a call of it.
  llvm::Value *callNewFunction();
  llvm::BasicBlock *createBlock(const llvm::Twine &Name);

  llvm::Module &M;
  const llvm::DataLayout &DL;
  Random &Dice;
  llvm::IRBuilder<llvm::NoFolder> B;

  /// Four elements that forms may read and, unless they are constant, write.
  struct Buffer {
    llvm::Value *First;
    llvm::Type *Element;
    /// Holds its address, if that has escaped.
    llvm::AllocaInst *Holder = nullptr;
  };
  std::vector<Buffer> Buffers;
  /// For each loop around this point, adds an edge to its exit, and returns
  /// that.
  std::vector<std::function<llvm::BasicBlock *()>> Exits;

private:
  llvm::Value *findValue(llvm::function_ref<bool(llvm::Type *)> Accepts);
  llvm::Value *makeScalar(llvm::Type *T);
  llvm::Value *makeVector(llvm::FixedVectorType *T);
  llvm::Value *makeAggregate(llvm::Type *T);
  void storeUnused(size_t First);

  void addBuffers();

  Recipe Kind;
  unsigned Depth;
  llvm::Function *F = nullptr;
  std::vector<llvm::Value *> Pool;
  /// Where the values of the innermost scope start in the pool.
  size_t ScopeStart = 0;
  uint64_t OutputBytes = 0;
};

unsigned countMembers(llvm::Type *Aggregate);
llvm::Type *getMemberType(llvm::Type *Aggregate, unsigned Index);

// The families. Generator.cpp lists them, or has them in a recipe.
void emitIntegerForm(ProgramBuilder &P);
void emitIntegerIntrinsic(ProgramBuilder &P);
void emitBooleanForm(ProgramBuilder &P);
void emitFloatForm(ProgramBuilder &P);
void emitDivision(ProgramBuilder &P);
void emitVectorForm(ProgramBuilder &P);
void emitAggregateForm(ProgramBuilder &P);
void emitMemoryForm(ProgramBuilder &P);
void emitConstantExpression(ProgramBuilder &P);
void emitBranches(ProgramBuilder &P);
void emitLoop(ProgramBuilder &P);
void emitCall(ProgramBuilder &P);
void emitSuspend(ProgramBuilder &P);
void emitConstantBufferForm(ProgramBuilder &P);
void emitWordForm(ProgramBuilder &P);
void emitOpaqueCall(ProgramBuilder &P);
void emitLastUse(ProgramBuilder &P);
void emitScopedBuffer(ProgramBuilder &P);
void emitBufferAccess(ProgramBuilder &P);
void emitBreak(ProgramBuilder &P);
void emitIrreducibleLoop(ProgramBuilder &P);
void emitPoisonedSuspend(ProgramBuilder &P);

} // namespace IGC::check
