// Refusals.cpp - What legalization cannot do, found before it edits anything.
//
// These are refused whether or not the back end is named:
//
// - a value past a limit, if it has odd widths or booleans in memory, or is
//   shuffled, selected or divided;
// - an atomic access of an odd width, va_arg of one, and the intrinsics that
//   have no expansion at one, such as the masked ones;
// - frem, copysign or a conversion that would take apart a float wider than
//   double;
// - an odd width or a shuffle in a scalable vector, or beside a pointer wider
//   than 64 bits;
// - odd widths, packed booleans and bitcasts of split vectors in a big-endian
//   layout;
// - a conversion on an edge from catchswitch or callbr, and a constant
//   expression that inline assembly takes;
// - a second ret that must be merged, where one follows a musttail or
//   deoptimize call.

#include "Compiler/Legalize/Driver/Refusals.h"

#include "Compiler/Legalize/Rewrites/Rewrites.h"
#include "Compiler/Legalize/Types.h"
#include "Compiler/Target/Forms.h"

#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;
using namespace IGC;

using Refusal = std::optional<std::string>;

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

static Type *getStoredType(const Instruction &I) {
  if (const auto *Alloca = dyn_cast<AllocaInst>(&I))
    return Alloca->getAllocatedType();
  const auto *GEP = dyn_cast<GetElementPtrInst>(&I);
  return GEP ? GEP->getSourceElementType() : nullptr;
}

/// Whether \p I passes its values on as they are, to or from a signature.
static bool isPassThrough(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call ? Call->getIntrinsicID() == Intrinsic::not_intrinsic ||
                    target::isOwnIntrinsic(*Call->getCalledFunction())
              : isa<ReturnInst, ResumeInst>(I);
}

/// Whether odd widths in \p I are dealt with, though it has no rule.
static bool isKnownToWidthLowering(const Instruction &I) {
  return isa<BinaryOperator, ICmpInst, TruncInst, ZExtInst, SExtInst,
             BitCastInst, SelectInst, PHINode, FreezeInst, InsertElementInst,
             ExtractElementInst>(I);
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
    "odd widths and packed lanes need a little-endian layout";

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

std::string IGC::describeLack(const Instruction &I, const Rule &Row,
                              const Rewriter &R) {
  const BackEnd &Back = *R.getOptions().Back;
  const auto *Call = dyn_cast<CallInst>(&I);
  StringRef What = Call ? Call->getCalledOperand()->getName() : Row.Name;
  bool OnlyLacksDoubles = Call && !R.getOptions().Target.HasFP64 &&
                          hasType(I, hasDoubleLanes) &&
                          (Row.Traits & rule::Stays ||
                           Back.takes(Call->getIntrinsicID(), I.getType()));
  if (OnlyLacksDoubles)
    return ("the device has no doubles, and no emulation of " + What).str();
  return ("back end '" + Back.getName() + "' has no " + What).str();
}

static Refusal findOperationRefusal(const Instruction &I, Rewriter &R) {
  TypeInfo &Types = R.getTypes();
  const DataLayout &Layout = R.getLayout();
  const Rule *Row = findOperationRule(I, R);
  bool IsOdd = hasOddWidth(I, Types) && !isPassThrough(I);
  bool IsPacked =
      (isa<BitCastInst, LoadInst, StoreInst>(I) && hasType(I, isBoolVector)) ||
      (isa<BitCastInst>(I) &&
       hasType(I, [&](Type *T) { return Types.isSplitVector(T); }));
  if (!Row && !IsOdd && !IsPacked)
    return std::nullopt;
  unsigned Traits = Row ? Row->Traits : rule::None;
  if (Traits & rule::Stays)
    return std::nullopt;

  bool HasRewrite = Row && !Row->isLack();
  if (Row && !HasRewrite && !IsOdd)
    return describeLack(I, *Row, R);
  if (Refusal Reason = findOversizedValue(I, Types))
    return Reason;
  if (Type *Stored = getStoredType(I);
      Stored && Types.isIrregular(Stored) &&
      Layout.getTypeAllocSize(Stored).isScalable())
    return "a scalable vector has no fixed size";
  if (IsOdd && I.isAtomic())
    return "the target has no atomic access of this width";
  if (IsOdd && !HasRewrite && !isKnownToWidthLowering(I))
    return "this operation exists only for 8, 16, 32 and 64 bits";
  if (hasNoRoomForCode(I))
    return NoRoom;

  if (Traits & rule::TakesFloatsApart && hasType(I, [](Type *T) {
        return T->isFPOrFPVectorTy() && T->getScalarSizeInBits() > 64;
      }))
    return "the target has no float wider than double";
  if (Traits & rule::TakesPointersApart && hasType(I, [&](Type *T) {
        return T->isPtrOrPtrVectorTy() &&
               Layout.getPointerTypeSizeInBits(T) > 64;
      }))
    return "the target has no pointer wider than 64 bits";
  if (Layout.isBigEndian() &&
      (IsOdd || IsPacked || (!isa<CallBase>(I) && hasType(I, [&](Type *T) {
         return T->isAggregateType() && Types.isIrregular(T);
       }))))
    return BigEndian;
  return std::nullopt;
}

/// Judges the instructions that the constant operands of \p I would become.
static Refusal findConstantRefusal(const Instruction &I, Rewriter &R) {
  SmallVector<const User *> Pending = {&I};
  SmallPtrSet<const Value *, 8> Seen;
  while (!Pending.empty())
    for (const Value *Operand : Pending.pop_back_val()->operands()) {
      if (!isa<ConstantExpr, ConstantAggregate>(Operand) ||
          !Seen.insert(Operand).second)
        continue;
      Pending.push_back(cast<User>(Operand));
      if (Refusal Reason = R.getTypes().findExceededLimit(Operand->getType()))
        return Reason;
      if (const auto *E = dyn_cast<ConstantExpr>(Operand)) {
        unique_value Exposed(E->getAsInstruction());
        if (Refusal Reason =
                findOperationRefusal(cast<Instruction>(*Exposed), R))
          return Reason;
      }
    }
  return std::nullopt;
}

static Refusal findInstructionRefusal(const Instruction &I, Rewriter &R) {
  if (hasConstantToExpand(I, R.getOptions())) {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (Call && Call->isInlineAsm())
      return "inline assembly may need its constant expression as an immediate";
    if (I.isEHPad() || hasNoRoomForCode(I))
      return "exception handling leaves no place to expand a constant";
    if (Refusal Reason = findConstantRefusal(I, R))
      return Reason;
  }
  return findOperationRefusal(I, R);
}

/// Whether \p Return is an exit, or a loop may yet part it from its suspend
/// call.
static bool mayBecomeExit(const ReturnInst &Return, Rewriter &R) {
  for (const Instruction &I : drop_begin(reverse(*Return.getParent()))) {
    if (target::isSuspendCall(I))
      return false;
    auto [Row, IsUnusual] = matchRule(I, R);
    if (IsUnusual || (Row && Row->Traits & rule::BuildsLoop))
      break;
  }
  return true;
}

/// A quick test for most of what real kernels need rewritten.
static bool isNeverRefused(const Instruction &I) {
  if (isa<BinaryOperator, CmpInst, SelectInst>(I))
    return (I.getType()->isFloatTy() || I.getType()->isIntegerTy(1)) &&
           I.getOperand(1)->getType()->getScalarSizeInBits() <= 64;
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return isa<AssumeInst>(I) || (Call->getIntrinsicID() == Intrinsic::fshl &&
                                  I.getType()->isIntegerTy(32));
  // OpenCL's longest vector is far within the limits, whatever its lanes are.
  auto IsShort = [](const Type *T) {
    return isa<FixedVectorType>(T) && getLaneCount(T) <= 16 &&
           T->getScalarSizeInBits() <= 64;
  };
  if (isa<ShuffleVectorInst>(I))
    return IsShort(I.getType()) && IsShort(I.getOperand(0)->getType());
  return isa<StoreInst, InsertElementInst>(I) && !I.isAtomic() &&
         isConstantVector(*I.getOperand(0)) &&
         IsShort(I.getOperand(0)->getType());
}

/// What a pass can only get wrong, such as an odd width, never stays.
static bool mayStay(const Instruction &I, Rewriter &R) {
  const Rule *Row = matchRule(I, R).First;
  TypeInfo &Types = R.getTypes();
  return !R.getOptions().IsBackEndNamed && Row && Row->Traits & rule::MayStay &&
         (isPassThrough(I) || !hasType(I, [&](Type *T) {
            return Types.holdsOddWidth(T) ||
                   (T->isAggregateType() && !I.isAtomic() && !I.isEHPad() &&
                    Types.isIrregular(T));
          }));
}

std::optional<LegalizeResult> IGC::findRefusal(Findings &Found, Rewriter &R) {
  SmallVector<ArrayRef<Instruction *>> Lists = {Found.Candidates};
  append_range(Lists, make_second_range(Found.Batches));
  std::optional<LegalizeResult> First;
  for (ArrayRef<Instruction *> List : Lists)
    for (Instruction *I : List) {
      if (!Found.HasUnusualValues && R.takes(BackEnd::AnyStructure) &&
          isNeverRefused(*I))
        continue;
      Refusal Reason = findInstructionRefusal(*I, R);
      if (Reason && mayStay(*I, R))
        Found.Staying[I] = *Reason;
      else if (Reason && !First)
        First = {false, 0, I, *Reason};
    }
  if (First)
    return First;

  SmallVector<ReturnInst *> Exits;
  if (Found.Returns > 1)
    for (BasicBlock &Block : R.getFunction())
      if (auto *Return = dyn_cast<ReturnInst>(&Block.back());
          Return && mayBecomeExit(*Return, R))
        Exits.push_back(Return);
  if (Exits.size() > 1)
    for (ReturnInst *Exit : Exits)
      if (Refusal Reason = findMergeRefusal(*Exit, R.getTypes()))
        return {{false, 0, Exit, *Reason}};
  return std::nullopt;
}
