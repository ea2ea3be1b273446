// VectorIntrinsics.cpp - The intrinsics that reduce, reorder or mask lanes.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Arithmetic.h"
#include "Compiler/Legalize/Lanes.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace IGC;

/// Returns the name, less the prefixes that it has lost over the releases.
static StringRef getShortName(const Instruction &I) {
  StringRef Name = getIntrinsicName(I);
  Name.consume_front("experimental.");
  Name.consume_front("vector.");
  return Name;
}

static Value *combine(IRBuilderBase &B, StringRef Name, Value *X, Value *Y) {
  for (auto Opcode :
       {Instruction::Add, Instruction::Mul, Instruction::And, Instruction::Or,
        Instruction::Xor, Instruction::FAdd, Instruction::FMul})
    if (Name == Instruction::getOpcodeName(Opcode))
      return B.CreateBinOp(Opcode, X, Y);
  Intrinsic::ID ID = StringSwitch<Intrinsic::ID>(Name)
                         .Case("smax", Intrinsic::smax)
                         .Case("smin", Intrinsic::smin)
                         .Case("umax", Intrinsic::umax)
                         .Case("umin", Intrinsic::umin)
                         .Case("fmax", Intrinsic::maxnum)
                         .Case("fmin", Intrinsic::minnum)
                         .Case("fmaximum", Intrinsic::maximum)
                         .Default(Intrinsic::minimum);
  return B.CreateBinaryIntrinsic(ID, X, Y);
}

// vector.reduce.add(%v)
//   --> lane 0 + lane 1 + ..., in that order
Value *IGC::lowerReduction(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  StringRef Name = getIntrinsicName(I).rsplit('.').second;
  // The sums and products of floats have a start value before the vector.
  Value *Result = nullptr;
  for (Value *Operand : I.args())
    for (unsigned Index = 0; Index != getLaneCount(Operand->getType());
         ++Index) {
      Value *Lane = getLane(B, Operand, Index);
      Result = Result ? combine(B, Name, Result, Lane) : Lane;
    }
  return Result;
}

bool IGC::isReordering(const IntrinsicInst &I) {
  StringRef Name = getShortName(I).rtrim("2345678");
  return isOneOf(Name, "reverse extract insert interleave deinterleave "
                       "stepvector get.active.lane.mask") ||
         (isOneOf(Name, "splice splice.left splice.right") &&
          isa<ConstantInt>(I.getArgOperand(2)));
}

/// Returns lane \p At of result number \p Part.
static Value *findSource(IntrinsicInst &I, unsigned Part, uint64_t At,
                         IRBuilderBase &B) {
  StringRef Name = getShortName(I).rtrim("2345678");
  Type *LaneType = I.getType()->getScalarType();
  if (Name == "stepvector")
    return B.getInt(APInt(64, At).zextOrTrunc(LaneType->getIntegerBitWidth()));
  Value *First = I.getArgOperand(0), *Last = I.getArgOperand(I.arg_size() - 1);
  if (Name == "get.active.lane.mask") {
    // The sum of the base and the lane's number does not wrap.
    Value *Room = B.CreateBinaryIntrinsic(Intrinsic::usub_sat, Last, First);
    return isUIntN(Room->getType()->getIntegerBitWidth(), At)
               ? B.CreateICmpUGT(Room, constantLike(Room, At))
               : B.getFalse();
  }

  uint64_t Count = getLaneCount(First->getType());
  if (Name == "reverse")
    return getLane(B, First, Count - 1 - At);
  if (Name == "interleave")
    return getLane(B, I.getArgOperand(At % I.arg_size()), At / I.arg_size());
  if (Name == "deinterleave")
    return getLane(B, First, At * I.getType()->getStructNumElements() + Part);

  int64_t Start = cast<ConstantInt>(Last)->getSExtValue();
  if (Name == "extract")
    return getLane(B, First, Start + At);
  Value *Second = I.getArgOperand(1);
  if (Name == "insert")
    return At - Start < getLaneCount(Second->getType())
               ? getLane(B, Second, At - Start)
               : getLane(B, First, At);
  // A splice is a window on both operands in a row.
  At +=
      Name == "splice.right" ? Count - Start : Start + (Start < 0 ? Count : 0);
  if (At >= 2 * Count)
    return PoisonValue::get(LaneType);
  return getLane(B, At < Count ? First : Second, At % Count);
}

// vector.reverse(%v)
//   --> each lane of the result, taken from where it comes
Value *IGC::lowerReordering(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  auto Build = [&](Type *T, unsigned Part) {
    return buildLanes(B, T,
                      [&](unsigned At) { return findSource(I, Part, At, B); });
  };
  auto *Parts = dyn_cast<StructType>(I.getType());
  if (!Parts)
    return Build(I.getType(), 0);
  Value *Result = PoisonValue::get(Parts);
  for (unsigned Part = 0; Part != Parts->getNumElements(); ++Part)
    Result = B.CreateInsertValue(
        Result, Build(Parts->getElementType(Part), Part), Part);
  return Result;
}

/// The alignment is an operand after the pointer, or else its attribute.
static Align getLaneAlignment(IntrinsicInst &I, unsigned Pointer, Type *Lane,
                              const DataLayout &Layout) {
  auto *Stated = dyn_cast<ConstantInt>(I.getArgOperand(Pointer + 1));
  MaybeAlign Whole = Stated && !Stated->getType()->isVectorTy()
                         ? Stated->getMaybeAlignValue()
                         : I.getParamAlign(Pointer);
  return commonAlignment(Whole.valueOrOne(), Layout.getTypeStoreSize(Lane));
}

// masked.load(%p, %mask, %else)
//   --> for each lane, a load under a branch; likewise the other five
Value *IGC::lowerMaskedAccess(IntrinsicInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  bool IsStore = I.getType()->isVoidTy();
  bool IsPacked =
      isOneOf(getIntrinsicName(I), "masked.expandload masked.compressstore");
  Value *Pointer = I.getArgOperand(IsStore);
  Value *Mask = R.freeze(I.getArgOperand(I.arg_size() - 2 + IsStore));
  Value *Data = I.getArgOperand(IsStore ? 0 : I.arg_size() - 1);
  Type *T = Data->getType()->getScalarType();
  Align Alignment = getLaneAlignment(I, IsStore, T, R.getLayout());
  Value *Stride = B.getInt32(R.getLayout().getTypeStoreSize(T));

  SmallVector<Value *> Lanes;
  Value *Offset = B.getInt32(0);
  for (unsigned Index = 0; Index != getLaneCount(Mask->getType()); ++Index) {
    Value *IsOn = getLane(B, Mask, Index);
    Value *Lane = getLane(B, Data, Index);
    Value *Address = Pointer->getType()->isVectorTy()
                         ? getLane(B, Pointer, Index)
                         : getAddressOf(B, Pointer, T, Offset);
    auto Access = [&]() -> Value * {
      if (IsStore)
        return B.CreateAlignedStore(Lane, Address, Alignment);
      return B.CreateAlignedLoad(T, Address, Alignment);
    };
    if (auto *Known = dyn_cast<ConstantInt>(IsOn)) {
      Lanes.push_back(Known->isOne() ? Access() : Lane);
    } else {
      BasicBlock *Skipped = R.beginLoop("masked", IsOn);
      auto *Done = cast<Instruction>(Access());
      R.endLoop(nullptr);
      if (!IsStore) {
        PHINode *Merged = B.CreatePHI(T, 2);
        Merged->addIncoming(Lane, Skipped);
        Merged->addIncoming(Done, Done->getParent());
        Lanes.push_back(Merged);
      }
    }
    Offset = B.CreateAdd(Offset,
                         IsPacked ? B.CreateSelect(IsOn, Stride, B.getInt32(0))
                                  : Stride);
  }
  if (!IsStore)
    return buildLanes(B, I.getType(), [&](unsigned At) { return Lanes[At]; });
  R.erase(I);
  return nullptr;
}
