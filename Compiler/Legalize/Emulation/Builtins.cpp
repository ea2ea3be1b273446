// Builtins.cpp - OpenCL's builtins on doubles, as what LLVM has for them.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "Compiler/Legalize/Arithmetic.h"
#include "Compiler/Legalize/Emulation/Word.h"
#include "Compiler/Legalize/Lanes.h"
#include "Compiler/Legalize/Rewrites/FloatFormat.h"
#include "common/IR/Intrinsics.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace IGC;

using Lanes = ArrayRef<Value *>;

//===----------------------------------------------------------------------===//
// Arithmetic and tests
//===----------------------------------------------------------------------===//

/// Returns how many doubles the function takes, or 0 if it is not emulated.
static unsigned getMathArity(StringRef Name) {
  return isOneOf(Name, "sqrt fabs floor ceil trunc rint round") ? 1
         : isOneOf(Name, "copysign fmod fmin fmax min max")     ? 2
         : isOneOf(Name, "fma mad clamp")                       ? 3
                                                                : 0;
}

static Value *buildMath(IRBuilderBase &B, StringRef Name, Lanes X) {
  if (Name == "fmod")
    return B.CreateFRem(X[0], X[1]);
  if (Name == "clamp")
    return B.CreateMinNum(B.CreateMaxNum(X[0], X[1]), X[2]);
  Name = isOneOf(Name, "fmin min")   ? "minnum"
         : isOneOf(Name, "fmax max") ? "maxnum"
         : Name == "mad"             ? "fmuladd"
                                     : Name;
  return B.CreateIntrinsic(findIntrinsics(Name).front(), {B.getDoubleTy()}, X);
}

static std::optional<CmpInst::Predicate> findRelation(StringRef Name) {
  return StringSwitch<std::optional<CmpInst::Predicate>>(Name)
      .Case("isequal", CmpInst::FCMP_OEQ)
      .Case("isnotequal", CmpInst::FCMP_UNE)
      .Case("isgreater", CmpInst::FCMP_OGT)
      .Case("isgreaterequal", CmpInst::FCMP_OGE)
      .Case("isless", CmpInst::FCMP_OLT)
      .Case("islessequal", CmpInst::FCMP_OLE)
      .Case("islessgreater", CmpInst::FCMP_ONE)
      .Case("isordered", CmpInst::FCMP_ORD)
      .Case("isunordered", CmpInst::FCMP_UNO)
      .Default(std::nullopt);
}

static unsigned getTestArity(StringRef Name) {
  return findRelation(Name)
             ? 2
             : isOneOf(Name, "signbit isnan isinf isfinite isnormal");
}

static Value *buildTest(IRBuilderBase &B, StringRef Name, Lanes X) {
  if (std::optional<CmpInst::Predicate> Relation = findRelation(Name))
    return B.CreateFCmp(*Relation, X[0], X[1]);
  FloatFormat Format(X[0]->getType());
  Word Bits(B, toBits(B, X[0]));
  Word Size = Bits & (Format.getSignMask() - 1);
  uint64_t Infinity = Format.getInfinityBits(), Least = Format.getImplicitBit();
  return (Name == "signbit"    ? Bits.isNegative()
          : Name == "isnan"    ? Size > Infinity
          : Name == "isinf"    ? Size == Infinity
          : Name == "isfinite" ? Size < Infinity
                               : Size - Least < Infinity - Least)
      .get();
}

//===----------------------------------------------------------------------===//
// Conversions and accesses
//===----------------------------------------------------------------------===//

/// \p Name is what follows `convert_`, such as `uint4_sat_rte`.
static Value *buildConversion(CallInst &I, StringRef Name, Value *X,
                              Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  Type *To = I.getType()->getScalarType();
  StringRef Suffix = Name.rsplit('_').second;
  if (X->getType() == To)
    return X;
  if (To->isFloatingPointTy()) {
    // The mangled name ends in the letter of the operand's type.
    bool IsSigned =
        !StringRef("htjm").contains(I.getCalledFunction()->getName().back());
    if (isOneOf(Suffix, "rtz rtp rtn"))
      return buildSoftConversion(X, To, IsSigned,
                                 Suffix == "rtz" ? RoundingMode::TowardZero
                                 : Suffix == "rtp"
                                     ? RoundingMode::TowardPositive
                                     : RoundingMode::TowardNegative,
                                 R);
    return B.Insert(CastInst::Create(
        CastInst::getCastOpcode(X, IsSigned, To, true), X, To));
  }
  if (isOneOf(Suffix, "rte rtp rtn"))
    X = B.CreateUnaryIntrinsic(Suffix == "rte"   ? Intrinsic::rint
                               : Suffix == "rtp" ? Intrinsic::ceil
                                                 : Intrinsic::floor,
                               X);
  // Without `_sat` too, a number out of range must not give poison.
  return B.CreateIntrinsic(Name.consume_front("u") ? Intrinsic::fptoui_sat
                                                   : Intrinsic::fptosi_sat,
                           {To, X->getType()}, {X});
}

/// Returns the vector that a `vloadN` or a `vstoreN` of doubles moves, or null.
static Type *getMovedType(const CallInst &I, StringRef Name) {
  bool Stores = Name.consume_front("vstore");
  unsigned Count = 0;
  if ((!Stores && !Name.consume_front("vload")) ||
      Name.getAsInteger(10, Count) || !target::isOpenCLLength(Count) ||
      I.arg_size() != 2u + Stores || Stores != I.getType()->isVoidTy() ||
      !I.getArgOperand(Stores)->getType()->isIntegerTy() ||
      !I.getArgOperand(Stores + 1)->getType()->isPointerTy())
    return nullptr;
  Type *T = Stores ? I.getArgOperand(0)->getType() : I.getType();
  return hasDoubleLanes(T) && getLaneCount(T) == Count ? T : nullptr;
}

static Value *buildAccess(CallInst &I, Type *T, IRBuilderBase &B) {
  bool Stores = I.getType()->isVoidTy();
  Value *Index = I.getArgOperand(Stores);
  Value *Offset = B.CreateMul(Index, constantLike(Index, 8 * getLaneCount(T)));
  Value *Address = getAddressOf(B, I.getArgOperand(Stores + 1), T, Offset);
  if (Stores)
    return B.CreateAlignedStore(I.getArgOperand(0), Address, Align(8));
  return B.CreateAlignedLoad(T, Address, Align(8));
}

//===----------------------------------------------------------------------===//
// The rewrite
//===----------------------------------------------------------------------===//

bool IGC::isDoubleBuiltin(const CallInst &I) {
  StringRef Name = getBuiltinName(I);
  if (getMovedType(I, Name))
    return true;
  // A module can declare such a name with any type.
  auto HasLanes = [&](const Value *V) {
    Type *T = V->getType();
    return (T->isIntOrIntVectorTy() || T->isFPOrFPVectorTy()) &&
           !hasIrregularLanes(T) && T->getScalarSizeInBits() <= 64 &&
           !isa<ScalableVectorType>(T) &&
           (!T->isVectorTy() || getLaneCount(T) == getLaneCount(I.getType()));
  };
  if (I.arg_empty() || !HasLanes(&I) || !all_of(I.args(), HasLanes))
    return false;
  bool TakesDoubles = all_of(
      I.args(), [](const Value *V) { return hasDoubleLanes(V->getType()); });
  if (Name.consume_front("convert_"))
    return I.arg_size() == 1 && (TakesDoubles || hasDoubleLanes(I.getType()));
  if (I.getType()->isIntOrIntVectorTy())
    return TakesDoubles && getTestArity(Name) == I.arg_size();
  return TakesDoubles && hasDoubleLanes(I.getType()) &&
         getMathArity(Name) == I.arg_size();
}

// call double @_Z4sqrtd(double %x)
//   --> llvm.sqrt(%x), for each lane
Value *IGC::lowerDoubleBuiltin(CallInst &I, Rewriter &R) {
  IRBuilderBase &B = R.getBuilder();
  StringRef Name = getBuiltinName(I);
  if (Type *Moved = getMovedType(I, Name))
    return buildAccess(I, Moved, B);
  bool Converts = Name.consume_front("convert_");
  Type *T = I.getType();
  Value *Result = buildLanes(B, T, [&](unsigned Lane) {
    SmallVector<Value *, 3> X;
    for (Value *Argument : I.args())
      X.push_back(getLane(B, Argument, Lane));
    if (Converts)
      return buildConversion(I, Name, X[0], R);
    if (hasDoubleLanes(T))
      return buildMath(B, Name, X);
    // Truth is 1 for a scalar, and -1 in a vector.
    return B.CreateIntCast(buildTest(B, Name, X), T->getScalarType(),
                           /*isSigned=*/T->isVectorTy());
  });
  return forwardToExtracts(I, Result, R);
}
