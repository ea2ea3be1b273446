// Refusals.cpp - What legalization cannot do, found before it edits anything.

#include "Compiler/Legalize/Driver/Refusals.h"

#include "Compiler/Legalize/Driver/Dispatch.h"
#include "Compiler/Legalize/Rewrites/AggregateSplitter.h"
#include "Compiler/Legalize/Rewrites/Division.h"
#include "Compiler/Legalize/Rewrites/Rewrites.h"
#include "Compiler/Legalize/Types.h"

#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;
using namespace IGC;

using Refusal = std::optional<std::string>;

/// Whether the type of \p I or of an operand passes \p Test.
template <typename TestT>
static bool hasType(const Instruction &I, TestT Test) {
  return Test(I.getType()) || any_of(I.operands(), [&](const Value *V) {
           return Test(V->getType());
         });
}

static bool hasOddWidth(const Instruction &I, TypeInfo &Types) {
  return hasType(I, [&](Type *T) { return Types.holdsOddWidth(T); });
}

Refusal IGC::findOversizedValue(const Instruction &I, TypeInfo &Types) {
  if (hasType(I, [](Type *T) { return isa<ScalableVectorType>(T); }))
    return "a scalable vector has no fixed lanes to work on";
  Refusal Reason;
  hasType(I, [&](Type *T) {
    Reason = Types.findExceededLimit(T);
    return Reason.has_value();
  });
  return Reason;
}

bool IGC::isNeverRefused(const Instruction &I) {
  // OpenCL's longest vector is far within the limits, whatever its lanes are.
  constexpr unsigned ShortVectorLanes = 16;
  if (isa<StoreInst, InsertElementInst>(I))
    return isConstantVector(*I.getOperand(0)) &&
           getLaneCount(I.getOperand(0)->getType()) <= ShortVectorLanes;
  return isa<BinaryOperator, CmpInst, SelectInst>(I) &&
         (I.getType()->isIntegerTy(1) || I.getType()->isDoubleTy());
}

static Type *getStoredType(const Instruction &I) {
  if (const auto *Alloca = dyn_cast<AllocaInst>(&I))
    return Alloca->getAllocatedType();
  const auto *GEP = dyn_cast<GetElementPtrInst>(&I);
  return GEP ? GEP->getSourceElementType() : nullptr;
}

/// Whether \p I passes its values on as they are, to or from a signature.
static bool isPassThrough(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call ? Call->getIntrinsicID() == Intrinsic::not_intrinsic
              : isa<ReturnInst, ResumeInst>(I);
}

/// Whether odd widths in \p I are dealt with, though it has no rule.
static bool isKnownToWidthLowering(const Instruction &I, TypeInfo &Types) {
  return isa<BinaryOperator, ICmpInst, TruncInst, ZExtInst, SExtInst,
             BitCastInst, SelectInst, PHINode, FreezeInst, InsertElementInst,
             ExtractElementInst>(I) ||
         AggregateSplitter::handles(I, Types);
}

/// New code for an edge goes before the terminator, or after an invoke.
static bool hasNoRoomForCode(const Instruction &I) {
  auto IsDispatch = [](const BasicBlock *Block) {
    return isa<CatchSwitchInst>(Block->getTerminator());
  };
  const auto *Phi = dyn_cast<PHINode>(&I);
  return (Phi &&
          (IsDispatch(I.getParent()) || any_of(Phi->blocks(), IsDispatch))) ||
         any_of(I.operands(),
                [](const Value *V) { return isa<CallBrInst>(V); });
}

static constexpr char NoRoom[] =
    "a catchswitch or a callbr leaves no place for a conversion";
static constexpr char BigEndian[] =
    "odd widths and packed booleans need a little-endian layout";

Refusal IGC::findMergeRefusal(const ReturnInst &Exit, TypeInfo &Types) {
  if (Exit.getParent()->getTerminatingMustTailCall() ||
      Exit.getParent()->getTerminatingDeoptimizeCall())
    return "a return after a musttail or deoptimize call cannot be merged with "
           "the others";
  if (!hasType(Exit, [&](Type *T) { return Types.isIrregular(T); }))
    return std::nullopt;
  if (hasNoRoomForCode(Exit))
    return NoRoom;
  if (Types.getLayout().isBigEndian() && hasOddWidth(Exit, Types))
    return BigEndian;
  return findOversizedValue(Exit, Types);
}

static Refusal findOperationRefusal(const Instruction &I, TypeInfo &Types,
                                    const LegalizeOptions &Options) {
  const DataLayout &Layout = Types.getLayout();
  bool HasRule = findRule(I, Types, Options);
  bool IsOdd = hasOddWidth(I, Types) && !isPassThrough(I);
  bool IsPacked =
      isa<BitCastInst, LoadInst, StoreInst>(I) && hasType(I, isBoolVector);
  bool IsDivided = !Options.Target.HasFDiv && isExpandedDivision(I);
  if (!HasRule && !IsOdd && !IsPacked && !IsDivided &&
      !AggregateSplitter::handles(I, Types))
    return std::nullopt;

  if (Refusal Reason = findOversizedValue(I, Types))
    return Reason;
  if (Type *Stored = getStoredType(I);
      Stored && Types.isIrregular(Stored) &&
      Layout.getTypeAllocSize(Stored).isScalable())
    return "a scalable vector has no fixed size";
  if (IsOdd && I.isAtomic())
    return "the target has no atomic access of this width";
  if (IsOdd && !HasRule && !isKnownToWidthLowering(I, Types))
    return "this operation exists only for 8, 16, 32 and 64 bits";
  if (hasNoRoomForCode(I))
    return NoRoom;

  // These rewrites take a float apart, and know only the formats of GPUs.
  if (HasRule && isa<BinaryOperator, CastInst, CallInst>(I) &&
      !isa<BitCastInst>(I) && hasType(I, [](Type *T) {
        return T->isFPOrFPVectorTy() && T->getScalarSizeInBits() > 64;
      }))
    return "the target has no float wider than double";
  if (HasRule && isa<PtrToIntInst, IntToPtrInst, GetElementPtrInst>(I) &&
      hasType(I, [&](Type *T) {
        return T->isPtrOrPtrVectorTy() &&
               Layout.getPointerTypeSizeInBits(T) > 64;
      }))
    return "the target has no pointer wider than 64 bits";
  if (Layout.isBigEndian() &&
      (IsOdd || IsPacked || AggregateSplitter::handles(I, Types)))
    return BigEndian;
  return std::nullopt;
}

/// Judges the instructions that the constant operands of \p I would become.
static Refusal findConstantRefusal(const Instruction &I, TypeInfo &Types,
                                   const LegalizeOptions &Options) {
  SmallVector<const User *> Pending = {&I};
  SmallPtrSet<const Value *, 8> Seen;
  while (!Pending.empty())
    for (const Value *Operand : Pending.pop_back_val()->operands()) {
      if (!isa<ConstantExpr, ConstantAggregate>(Operand) ||
          !Seen.insert(Operand).second)
        continue;
      Pending.push_back(cast<User>(Operand));
      if (Refusal Reason = Types.findExceededLimit(Operand->getType()))
        return Reason;
      if (const auto *E = dyn_cast<ConstantExpr>(Operand)) {
        unique_value Exposed(E->getAsInstruction());
        if (Refusal Reason = findOperationRefusal(cast<Instruction>(*Exposed),
                                                  Types, Options))
          return Reason;
      }
    }
  return std::nullopt;
}

Refusal IGC::findRefusal(const Instruction &I, TypeInfo &Types,
                         const LegalizeOptions &Options) {
  if (any_of(I.operands(),
             [&](Value *V) { return needsExpansion(*V, Options); })) {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (Call && Call->isInlineAsm())
      return "inline assembly may need its constant expression as an immediate";
    if (I.isEHPad() || hasNoRoomForCode(I))
      return "exception handling leaves no place to expand a constant";
    if (Refusal Reason = findConstantRefusal(I, Types, Options))
      return Reason;
  }
  return findOperationRefusal(I, Types, Options);
}
