// SplitDivision.cpp - Divides by a uniform with a product.
//
// Floats follow Target/Reciprocals.h, with a reciprocal that is exact. Integers
// follow Granlund and Montgomery, "Division by invariant integers using
// multiplication", figures 4.1 and 5.1, which hold for every divisor but 0.
// LLVM's DivisionByConstantInfo will not do: it picks a sequence by the
// divisor.

#include "Compiler/DerivedConstants/Lowering.h"
#include "Compiler/DerivedConstants/Split.h"
#include "Compiler/Target/Cost.h"
#include "Compiler/Target/Forms.h"
#include "Compiler/Target/Reciprocals.h"

#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::derived;

using Terms = SmallVector<Term, 3>;

/// Fills in the parts of \p S with what \p Derive makes of each lane.
static void deriveParts(Split &S, const Lanes &Divisor, ProgramBuilder &B,
                        function_ref<Terms(Term)> Derive) {
  for (size_t Lane = 0; Lane < Divisor.size() && !B.isOverfull(); ++Lane) {
    Terms Own = Derive({B, Divisor[Lane]});
    S.Parts.resize(Own.size() * Divisor.size());
    for (size_t Part = 0; Part < Own.size(); ++Part)
      S.Parts[Part * Divisor.size() + Lane] = Own[Part].id();
  }
}

//===----------------------------------------------------------------------===//
// Floats
//===----------------------------------------------------------------------===//

static Terms deriveScaledInverse(Term Y) {
  Term Bits = Y.asInteger();
  Term Quarter = Bits >> Bits.bits(2) & Bits.bits(target::ScaleMask);
  Term Scale = (Bits.bits(target::TopScale) - Quarter)
                   .convert(Opcode::Bitcast, ValueType::F32);
  Term Scaled = Y * Scale;
  return {Scale, Y.number(1) / Scaled};
}

/// y * (1 / y) is 1 or the float below it, and OpenCL programs rely on 1. Any
/// quotient that comes out as that float is within 2.5 ULP of 1.
static Value *roundUpToOne(IRBuilderBase &B, Value *Quotient) {
  Type *T = Quotient->getType();
  Value *IsBelow = B.CreateFCmpOEQ(Quotient, ConstantFP::get(T, 1 - 0x1p-24));
  return B.CreateSelect(IsBelow, ConstantFP::get(T, 1), Quotient);
}

/// Returns the cost of a lane afterwards, or nothing if \p I must stay.
static std::optional<unsigned> splitFloats(Split &S, const Uniform &Divisor,
                                           ProgramBuilder &Program,
                                           const SplitOptions &Options) {
  Instruction &I = *S.Where;
  Type *T = I.getType();
  bool IsLoose =
      I.hasAllowReciprocal() || I.hasApproxFunc() || Options.IsRelaxed;
  bool IsStated =
      Options.RoundsCorrectly || I.hasMetadata(LLVMContext::MD_fpmath);
  if (!IsLoose && (T->getScalarType()->isDoubleTy() ||
                   (IsStated && !target::allowsApproximation(I))))
    return std::nullopt;

  // The error in float is far below the last place of a half.
  bool Widens = !IsLoose && T->getScalarType()->isHalfTy();
  bool Scales = !IsLoose && !Widens && !target::isModerate(I.getOperand(1));
  bool KeepsOne = !IsLoose && !Widens && Options.IsOpenCL;
  S.PartType =
      Widens ? T->getWithNewType(Type::getFloatTy(T->getContext())) : T;
  deriveParts(S, Divisor.Scalars, Program, [&](Term Y) -> Terms {
    if (Widens)
      Y = Y.convert(Opcode::FCast, ValueType::F32);
    return Scales ? deriveScaledInverse(Y) : Terms{Y.number(1) / Y};
  });
  S.Rewrite = [&I, KeepsOne](IRBuilderBase &B, ArrayRef<Value *> Factors) {
    // The reciprocal of a tiny divisor may be infinite where no quotient is.
    FastMathFlags Flags = I.getFastMathFlags();
    Flags.setNoInfs(false);
    Flags.setNoNaNs(false);
    B.setFastMathFlags(Flags);
    Value *Quotient = B.CreateFPExt(I.getOperand(0), Factors[0]->getType());
    for (Value *Factor : Factors)
      Quotient = B.CreateFMul(Quotient, Factor);
    if (KeepsOne)
      Quotient = roundUpToOne(B, Quotient);
    replaceInstruction(I, B.CreateFPTrunc(Quotient, I.getType()));
  };
  return 1 + Scales + 2 * (Widens || KeepsOne);
}

//===----------------------------------------------------------------------===//
// Integers
//===----------------------------------------------------------------------===//

/// Returns a digit of Knuth's algorithm D, in base 2^32, and leaves the
/// remainder in \p Rest. The top bit of \p D is set, so the estimate is at most
/// two too high.
static Term divideDigit(Term &Rest, Term D) {
  Term Half = D.bits(32);
  auto IsBelow = [](Term A, Term B) {
    return A.test(Opcode::ULt, B).convert(Opcode::UCast, ValueType::I64);
  };
  Term Digit = (Rest / (D >> Half)).apply(Opcode::UMin, D.bits(UINT32_MAX));
  Term Product = Digit * D, Low = Rest << Half;
  Term High = (Rest >> Half) - Digit.apply(Opcode::UMulH, D);
  High = High - IsBelow(Low, Product);
  Rest = Low - Product;
  for (unsigned Round = 0; Round < 2; ++Round) {
    Term IfNegative = High.apply(Opcode::AShr, D.bits(63));
    Term Back = D & IfNegative;
    Digit = Digit + IfNegative;
    Rest = Rest + Back;
    High = High + IsBelow(Rest, Back);
  }
  return Digit;
}

/// Returns 2^N * \p Rest / \p D for a width of N, where Rest is below D.
static Term divideFraction(Term Rest, Term D) {
  if (D.getWidth() == 32) {
    Term Wide = D.convert(Opcode::UCast, ValueType::I64);
    Rest = Rest.convert(Opcode::UCast, ValueType::I64) << Wide.bits(32);
    return (Rest / Wide).convert(Opcode::UCast, ValueType::I32);
  }
  Term Shift = D.apply(Opcode::Ctlz);
  Rest = Rest << Shift;
  Term High = divideDigit(Rest, D << Shift) << D.bits(32);
  return High | divideDigit(Rest, D << Shift);
}

static Term roundUpLog2(Term D) {
  return D.bits(D.getWidth()) - (D - D.bits(1)).apply(Opcode::Ctlz);
}

/// The multiplier, and the shifts before and after the sum.
static Terms deriveUnsigned(Term D) {
  Term One = D.bits(1), Log = roundUpLog2(D);
  Term First = Log.apply(Opcode::UMin, One), Second = Log - First;
  // In two steps, because 2^Log may wrap to zero.
  Term Power = One << First << Second;
  return {divideFraction(Power - D, D) + One, First, Second};
}

/// The multiplier, the shift, and the divisor's sign in every bit.
static Terms deriveSigned(Term D) {
  Term One = D.bits(1), Size = D.apply(Opcode::Abs);
  Term Shift = roundUpLog2(Size).apply(Opcode::USubSat, One);
  Term Rest = (One << Shift).apply(Opcode::URem, Size);
  return {divideFraction(Rest, Size) + One, Shift,
          D.apply(Opcode::AShr, D.bits(D.getWidth() - 1))};
}

/// It uses no type that is wider than 64 bits.
static Value *multiplyHigh(IRBuilderBase &B, Value *X, Value *Y,
                           bool IsSigned) {
  Type *T = X->getType();
  if (T->getScalarSizeInBits() == 32) {
    Type *Wide = T->getWithNewBitWidth(64);
    X = B.CreateIntCast(X, Wide, IsSigned);
    Value *Product = B.CreateMul(X, B.CreateIntCast(Y, Wide, IsSigned));
    return B.CreateTrunc(B.CreateLShr(Product, 32), T);
  }
  Value *LowX = B.CreateAnd(X, UINT32_MAX), *HighX = B.CreateLShr(X, 32);
  Value *LowY = B.CreateAnd(Y, UINT32_MAX), *HighY = B.CreateLShr(Y, 32);
  auto MultiplyAdd = [&](Value *First, Value *Second, Value *Third) {
    return B.CreateAdd(B.CreateMul(First, Second), Third);
  };
  Value *Middle =
      MultiplyAdd(HighX, LowY, B.CreateLShr(B.CreateMul(LowX, LowY), 32));
  Value *Carry = B.CreateLShr(
      MultiplyAdd(LowX, HighY, B.CreateAnd(Middle, UINT32_MAX)), 32);
  Value *High =
      B.CreateAdd(MultiplyAdd(HighX, HighY, B.CreateLShr(Middle, 32)), Carry);
  if (!IsSigned)
    return High;
  High = B.CreateSub(High, B.CreateAnd(B.CreateAShr(X, 63), Y));
  return B.CreateSub(High, B.CreateAnd(B.CreateAShr(Y, 63), X));
}

static Value *divideUnsigned(IRBuilderBase &B, Value *X, ArrayRef<Value *> By) {
  Value *High = multiplyHigh(B, X, By[0], /*IsSigned=*/false);
  Value *Half = B.CreateLShr(B.CreateSub(X, High), By[1]);
  return B.CreateLShr(B.CreateAdd(High, Half), By[2]);
}

static Value *divideSigned(IRBuilderBase &B, Value *X, ArrayRef<Value *> By) {
  Value *High = multiplyHigh(B, X, By[0], /*IsSigned=*/true);
  Value *Floor = B.CreateAShr(B.CreateAdd(X, High), By[1]);
  Value *Sign = B.CreateAShr(X, X->getType()->getScalarSizeInBits() - 1);
  return B.CreateSub(B.CreateXor(B.CreateSub(Floor, Sign), By[2]), By[2]);
}

static std::optional<unsigned> splitIntegers(Split &S, const Uniform &Divisor,
                                             ProgramBuilder &Program,
                                             const SplitOptions &Options) {
  Instruction &I = *S.Where;
  unsigned Bits = I.getType()->getScalarSizeInBits();
  if (Bits == 1)
    return std::nullopt;
  unsigned Kind = I.getOpcode();
  bool IsSigned = Kind == Instruction::SDiv || Kind == Instruction::SRem;
  bool IsRemainder = Kind == Instruction::URem || Kind == Instruction::SRem;
  // The GPU might compute another divisor than the multiplier is for.
  S.KeepsUniforms = IsRemainder && !Divisor.HasWork;
  S.PartType = I.getType()->getWithNewBitWidth(std::max(Bits, 32U));
  deriveParts(S, Divisor.Scalars, Program, [&](Term D) {
    D = D.convert(IsSigned ? Opcode::SCast : Opcode::UCast,
                  *getLaneType(S.PartType));
    Terms Parts = IsSigned ? deriveSigned(D) : deriveUnsigned(D);
    if (IsRemainder && Divisor.HasWork)
      Parts.push_back(D);
    return Parts;
  });
  S.Rewrite = [&I, IsSigned, IsRemainder, MayFreeze = Options.MayFreeze](
                  IRBuilderBase &B, ArrayRef<Value *> By) {
    Value *X = I.getOperand(0);
    // Its uses must agree on one value.
    if (MayFreeze && !isGuaranteedNotToBeUndefOrPoison(X))
      X = B.CreateFreeze(X);
    Value *Wide = B.CreateIntCast(X, By[0]->getType(), IsSigned);
    Value *Result = B.CreateTrunc(IsSigned ? divideSigned(B, Wide, By)
                                           : divideUnsigned(B, Wide, By),
                                  I.getType());
    if (IsRemainder) {
      Value *D =
          By.size() == 4 ? B.CreateTrunc(By[3], I.getType()) : I.getOperand(1);
      Result = B.CreateSub(X, B.CreateMul(Result, D));
    }
    replaceInstruction(I, Result);
  };
  return (IsSigned ? 8 : 6) + 2 * IsRemainder;
}

std::optional<Split> derived::splitDivision(BinaryOperator &I,
                                            UniformFinder Find,
                                            ProgramBuilder &B,
                                            const SplitOptions &Options) {
  if (!I.isIntDivRem() && I.getOpcode() != Instruction::FDiv)
    return std::nullopt;
  Uniform Divisor = Find(I.getOperand(1));
  if (!Divisor.HasRoot)
    return std::nullopt;
  Split S;
  S.Uniforms = {I.getOperand(1)};
  S.Where = &I;
  std::optional<unsigned> Left =
      (I.isIntDivRem() ? splitIntegers : splitFloats)(S, Divisor, B, Options);
  if (!Left)
    return std::nullopt;
  uint64_t After =
      *Left * Divisor.Scalars.size() * getDwords(B.getType(Divisor.Scalars[0]));
  S.Gain = std::max(target::getCost(I, Options.GPU), After) - After;
  return S;
}
