// Integers.cpp - Integer operations on lanes whose bits may be unknown.

#include "tools/check/execute/Integers.h"

#include "llvm/IR/Intrinsics.h"

using namespace llvm;

namespace IGC::check {

static bool overflows(unsigned Opcode, bool IsSigned, const APInt &A,
                      const APInt &B) {
  bool Flag = false;
  if (Opcode == Instruction::Add)
    (void)(IsSigned ? A.sadd_ov(B, Flag) : A.uadd_ov(B, Flag));
  else if (Opcode == Instruction::Sub)
    (void)(IsSigned ? A.ssub_ov(B, Flag) : A.usub_ov(B, Flag));
  else if (Opcode == Instruction::Shl)
    return (IsSigned ? A.shl(B).ashr(B) : A.shl(B).lshr(B)) != A;
  else if (unsigned Width = A.getBitWidth(); IsSigned)
    return !(A.sext(2 * Width) * B.sext(2 * Width)).isSignedIntN(Width);
  else
    return !(A.zext(2 * Width) * B.zext(2 * Width)).isIntN(Width);
  return Flag;
}

/// These operations are monotonic in each operand, so the extremes decide.
static bool mayOverflow(unsigned Opcode, bool IsSigned, const Lane &A,
                        const Lane &B) {
  if (A.isKnown() && B.isKnown())
    return overflows(Opcode, IsSigned, A.Bits, B.Bits);
  for (const APInt &X : {A.min(IsSigned), A.max(IsSigned)})
    for (const APInt &Y : {B.min(IsSigned), B.max(IsSigned)})
      if (overflows(Opcode, IsSigned, X, Y))
        return true;
  return false;
}

Lane computeOverflow(unsigned Opcode, bool IsSigned, const Lane &A,
                     const Lane &B) {
  Taint Cause = std::max(A.Kind, B.Kind);
  APInt May(1, mayOverflow(Opcode, IsSigned, A, B));
  return Cause == Taint::None ? May : Lane::derive(May, May, Cause);
}

bool mayTrap(unsigned Opcode, const Lane &A, const Lane &B) {
  if (B.min().isZero())
    return true;
  bool IsSigned = Opcode == Instruction::SDiv || Opcode == Instruction::SRem;
  return IsSigned && B.max().isAllOnes() &&
         A.min(/*IsSigned=*/true).isMinSignedValue();
}

static APInt computeBits(unsigned Opcode, const APInt &A, const APInt &B) {
  switch (Opcode) {
  case Instruction::Add:
    return A + B;
  case Instruction::Sub:
    return A - B;
  case Instruction::Mul:
    return A * B;
  case Instruction::UDiv:
    return A.udiv(B);
  case Instruction::SDiv:
    return A.sdiv(B);
  case Instruction::URem:
    return A.urem(B);
  case Instruction::SRem:
    return A.srem(B);
  case Instruction::Shl:
    return A.shl(B);
  case Instruction::LShr:
    return A.lshr(B);
  case Instruction::AShr:
    return A.ashr(B);
  case Instruction::And:
    return A & B;
  case Instruction::Or:
    return A | B;
  default:
    return A ^ B;
  }
}

/// The bits of a product that the unknown bits of \p A can reach.
static APInt spreadThroughProduct(const Lane &A, const Lane &B) {
  unsigned Low = A.Unknown.countTrailingZeros() + B.max().countTrailingZeros();
  unsigned High = A.max().getActiveBits() + B.max().getActiveBits();
  High = std::min(High, A.width());
  return APInt::getBitsSet(A.width(), std::min(Low, High), High);
}

static APInt computeUnknownBits(unsigned Opcode, const Lane &A, const Lane &B) {
  APInt Either = A.Unknown | B.Unknown;
  switch (Opcode) {
  case Instruction::Add:
    return Either | ((A.min() + B.min()) ^ (A.max() + B.max()));
  case Instruction::Sub:
    return Either | ((A.min() - B.max()) ^ (A.max() - B.min()));
  case Instruction::Mul:
    return spreadThroughProduct(A, B) | spreadThroughProduct(B, A);
  case Instruction::And:
    return Either & A.max() & B.max();
  case Instruction::Or:
    return Either & ~A.min() & ~B.min();
  case Instruction::Xor:
    return Either;
  default:
    if (Instruction::isShift(Opcode) && B.isKnown())
      return computeBits(Opcode, A.Unknown, B.Bits);
    return APInt::getAllOnes(A.width());
  }
}

static bool mayBreakPromise(unsigned Opcode, const Lane &A, const Lane &B,
                            compat::PoisonFlags Flags) {
  if (Instruction::isShift(Opcode) && B.max().uge(A.width()))
    return true;
  if ((Flags.NoUnsignedWrap && mayOverflow(Opcode, false, A, B)) ||
      (Flags.NoSignedWrap && mayOverflow(Opcode, true, A, B)) ||
      (Flags.Disjoint && A.max().intersects(B.max())))
    return true;
  if (!Flags.Exact)
    return false;
  if (Instruction::isShift(Opcode))
    return B.max().ugt(A.max().countTrailingZeros());
  if (!A.isKnown() || !B.isKnown())
    return true;
  return Opcode == Instruction::UDiv ? !A.Bits.urem(B.Bits).isZero()
                                     : !A.Bits.srem(B.Bits).isZero();
}

Lane computeInteger(unsigned Opcode, const Lane &A, const Lane &B,
                    compat::PoisonFlags Flags) {
  Taint Cause = std::max(A.Kind, B.Kind);
  if (Cause == Taint::Poison || mayBreakPromise(Opcode, A, B, Flags))
    return Lane::poison(A.width());
  if (Cause == Taint::None)
    return computeBits(Opcode, A.Bits, B.Bits);
  return Lane::derive(computeBits(Opcode, A.Bits, B.Bits),
                      computeUnknownBits(Opcode, A, B), Cause);
}

static bool isDecided(CmpInst::Predicate Predicate, const Lane &A,
                      const Lane &B) {
  if (ICmpInst::isEquality(Predicate))
    return (A.Bits ^ B.Bits).intersects(~(A.Unknown | B.Unknown));
  bool IsSigned = CmpInst::isSigned(Predicate);
  return ICmpInst::compare(A.min(IsSigned), B.max(IsSigned), Predicate) ==
         ICmpInst::compare(A.max(IsSigned), B.min(IsSigned), Predicate);
}

Lane compareIntegers(CmpInst::Predicate Predicate, const Lane &A, const Lane &B,
                     compat::PoisonFlags Flags) {
  if (Flags.SameSign &&
      ((A.Bits ^ B.Bits) | A.Unknown | B.Unknown).isNegative())
    return Lane::poison(1);
  Taint Cause = std::max(A.Kind, B.Kind);
  bool IsKnown = Cause == Taint::None || isDecided(Predicate, A, B);
  return Lane::derive(APInt(1, ICmpInst::compare(A.Bits, B.Bits, Predicate)),
                      APInt(1, !IsKnown), Cause);
}

Lane resize(const Lane &A, unsigned Width, bool IsSigned,
            compat::PoisonFlags Flags) {
  if ((Flags.NonNegative && A.max().isNegative()) ||
      (Flags.NoUnsignedWrap && !A.max().isIntN(Width)) ||
      (Flags.NoSignedWrap &&
       !(A.min(true).isSignedIntN(Width) && A.max(true).isSignedIntN(Width))))
    return Lane::poison(Width);
  auto Resize = [&](const APInt &Bits) {
    return IsSigned ? Bits.sextOrTrunc(Width) : Bits.zextOrTrunc(Width);
  };
  return Lane::derive(Resize(A.Bits), Resize(A.Unknown), A.Kind);
}

Lane select(const Lane &Condition, const Lane &IfTrue, const Lane &IfFalse) {
  if (Condition.isKnown())
    return Condition.Bits.isOne() ? IfTrue : IfFalse;
  return Lane::derive(IfTrue.Bits,
                      (IfTrue.Bits ^ IfFalse.Bits) | IfTrue.Unknown |
                          IfFalse.Unknown,
                      std::max({Condition.Kind, IfTrue.Kind, IfFalse.Kind}));
}

static Lane funnelShift(bool IsLeft, const Lane &High, const Lane &Low,
                        const Lane &Amount) {
  unsigned Width = High.width();
  Taint Cause = std::max({High.Kind, Low.Kind, Amount.Kind});
  if (!Amount.isKnown())
    return Lane::unknown(Width, Cause);
  unsigned Count = Amount.Bits.urem(Width);
  auto Shift = [&](const APInt &H, const APInt &L) {
    return H.concat(L).extractBits(Width, IsLeft ? Width - Count : Count);
  };
  return Lane::derive(Shift(High.Bits, Low.Bits),
                      Shift(High.Unknown, Low.Unknown), Cause);
}

static Lane countZeros(bool IsLeading, const Lane &A, const Lane &BansZero) {
  if (BansZero.Bits.isOne() && A.min().isZero())
    return Lane::poison(A.width());
  auto Count = [&](const APInt &Bits) {
    return IsLeading ? Bits.countLeadingZeros() : Bits.countTrailingZeros();
  };
  if (A.isPoison() || Count(A.min()) != Count(A.max()))
    return Lane::unknown(A.width(), A.Kind);
  return Lane::of(A.width(), Count(A.Bits));
}

/// The intrinsics for which one unknown bit spoils the whole result.
static std::optional<APInt> computeFromKnown(Intrinsic::ID ID, const APInt &A,
                                             const APInt &B) {
  switch (ID) {
  case Intrinsic::abs:
    return A.abs();
  case Intrinsic::ctpop:
    return Lane::of(A.getBitWidth(), compat::countOnes(A)).Bits;
  case Intrinsic::uadd_sat:
    return A.uadd_sat(B);
  case Intrinsic::sadd_sat:
    return A.sadd_sat(B);
  case Intrinsic::usub_sat:
    return A.usub_sat(B);
  case Intrinsic::ssub_sat:
    return A.ssub_sat(B);
  case Intrinsic::ushl_sat:
    return overflows(Instruction::Shl, false, A, B)
               ? APInt::getMaxValue(A.getBitWidth())
               : A.shl(B);
  case Intrinsic::sshl_sat:
    if (!overflows(Instruction::Shl, true, A, B))
      return A.shl(B);
    return A.isNegative() ? APInt::getSignedMinValue(A.getBitWidth())
                          : APInt::getSignedMaxValue(A.getBitWidth());
  default:
    return std::nullopt;
  }
}

std::optional<Lane> computeIntegerIntrinsic(Intrinsic::ID ID,
                                            ArrayRef<Lane> Operands) {
  const Lane &A = Operands.front(), &B = Operands.back();
  switch (ID) {
  case Intrinsic::smin:
    return select(compareIntegers(CmpInst::ICMP_SLT, A, B), A, B);
  case Intrinsic::smax:
    return select(compareIntegers(CmpInst::ICMP_SGT, A, B), A, B);
  case Intrinsic::umin:
    return select(compareIntegers(CmpInst::ICMP_ULT, A, B), A, B);
  case Intrinsic::umax:
    return select(compareIntegers(CmpInst::ICMP_UGT, A, B), A, B);
  case Intrinsic::bswap:
    return Lane::derive(A.Bits.byteSwap(), A.Unknown.byteSwap(), A.Kind);
  case Intrinsic::bitreverse:
    return Lane::derive(A.Bits.reverseBits(), A.Unknown.reverseBits(), A.Kind);
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return funnelShift(ID == Intrinsic::fshl, A, Operands[1], Operands[2]);
  case Intrinsic::ctlz:
  case Intrinsic::cttz:
    return countZeros(ID == Intrinsic::ctlz, A, B);
  case Intrinsic::abs:
    if (B.Bits.isOne() && A.min(/*IsSigned=*/true).isMinSignedValue())
      return Lane::poison(A.width());
    break;
  case Intrinsic::ushl_sat:
  case Intrinsic::sshl_sat:
    if (B.max().uge(A.width()))
      return Lane::poison(A.width());
    break;
  default:
    break;
  }
  std::optional<APInt> Bits = computeFromKnown(ID, A.Bits, B.Bits);
  if (!Bits)
    return std::nullopt;
  Taint Cause = getWorstTaint(Operands);
  return Cause == Taint::None ? *Bits : Lane::unknown(A.width(), Cause);
}

} // namespace IGC::check
