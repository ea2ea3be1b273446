// Term.h - A value of a program, whose operators add to the program.

#pragma once

#include "Compiler/DerivedConstants/ProgramBuilder.h"

namespace IGC::derived {

class Term {
public:
  Term(ProgramBuilder &B, ValueId Id) : B(&B), Id(Id) {}
  ValueId id() const { return Id; }

  ValueType getType() const { return B->getType(Id); }
  unsigned getWidth() const { return getBits(getType()); }
  ProgramBuilder &getBuilder() const { return *B; }

  /// Literals of this term's type.
  Term bits(uint64_t Bits) const {
    return {*B, B->addConstant(getType(), Bits)};
  }
  Term number(double Value) const {
    return {*B, B->addFloat(getType(), Value)};
  }

  template <typename... Terms> Term apply(Opcode Op, Terms... Others) const {
    return {*B, B->add(Op, {Id, Others.Id...})};
  }
  Term convert(Opcode Op, ValueType To) const {
    return {*B, B->addCast(Op, To, Id)};
  }
  Term test(Opcode Op, Term Other) const {
    return {*B, B->addCompare(Op, Id, Other.Id)};
  }
  Term select(Term IfTrue, Term IfFalse) const {
    return {*B, B->addSelect(Id, IfTrue.Id, IfFalse.Id)};
  }
  /// The same bits as an integer.
  Term asInteger() const {
    return convert(Opcode::Bitcast, getIntegerType(getType()));
  }
  Term isNegative() const {
    return asInteger().test(Opcode::SLt, asInteger().bits(0));
  }

  Term operator+(Term Y) const { return pick(Opcode::Add, Opcode::FAdd, Y); }
  Term operator-(Term Y) const { return pick(Opcode::Sub, Opcode::FSub, Y); }
  Term operator*(Term Y) const { return pick(Opcode::Mul, Opcode::FMul, Y); }
  /// These take integers as unsigned.
  Term operator/(Term Y) const { return pick(Opcode::UDiv, Opcode::FDiv, Y); }
  Term operator>>(Term Y) const { return apply(Opcode::LShr, Y); }
  Term operator<<(Term Y) const { return apply(Opcode::Shl, Y); }
  Term operator&(Term Y) const { return apply(Opcode::And, Y); }
  Term operator|(Term Y) const { return apply(Opcode::Or, Y); }
  Term operator^(Term Y) const { return apply(Opcode::Xor, Y); }
  Term operator~() const { return {*B, B->addNot(Id)}; }

private:
  Term pick(Opcode OnIntegers, Opcode OnFloats, Term Y) const {
    return apply(isFloat(getType()) ? OnFloats : OnIntegers, Y);
  }

  ProgramBuilder *B;
  ValueId Id;
};

} // namespace IGC::derived
