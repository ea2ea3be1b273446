// Lowering.h - Translates the IR into a program's scalar operations.
//
// Each function returns no lanes for what the evaluator cannot compute. Flags
// such as nsw and fast are ignored: the exact result is always one that they
// allow.
//
// It has i1, i8 to i64, half, float and double, and vectors of them. Of LLVM's
// intrinsics it lacks the constrained and fixed-point ones, frexp, lround,
// lrint and is.fpclass. Of GenISA's arithmetic it lacks isat, usat, what works
// on pointers, and directed rounding on doubles and to bfloat.

#pragma once

#include "Compiler/DerivedConstants/Term.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace IGC::derived {

/// Undef and poison become zero.
Lanes lowerConstant(const llvm::Constant &C, ProgramBuilder &B);

/// \p Operands leaves out a call's callee. The pair that an overflow intrinsic
/// gives becomes the lanes of the value, and then those of the flag.
Lanes lowerInstruction(const llvm::Instruction &I,
                       llvm::ArrayRef<Lanes> Operands, ProgramBuilder &B);

Lanes lowerCall(const llvm::CallInst &Call, llvm::ArrayRef<Lanes> Operands,
                ProgramBuilder &B);

Lanes lowerGenISA(const llvm::CallInst &Call, llvm::ArrayRef<Lanes> Operands,
                  ProgramBuilder &B);

/// Lowers a function of OpenCL C, or one of HLSL by its \p Name in OpenCL.
Lanes lowerBuiltin(const llvm::CallInst &Call, llvm::StringRef Name,
                   bool IsUnsigned, llvm::ArrayRef<Lanes> Operands,
                   ProgramBuilder &B);

/// Returns the opcode for one of LLVM's intrinsics, such as "sqrt".
std::optional<Opcode> getIntrinsicOpcode(llvm::StringRef Name);

/// What GenISA and the shading languages share.
Term lowerRsq(Term X);
inline Term lowerFraction(Term X) { return X - X.apply(Opcode::Floor); }
inline Term lowerSaturate(Term X) {
  return X.apply(Opcode::MaxNum, X.number(0))
      .apply(Opcode::MinNum, X.number(1));
}

/// Returns the opcode that does to one lane what an instruction does to each.
std::optional<Opcode> getLanewiseOpcode(unsigned InstructionOpcode);

/// Calls \p Lower for each lane. A scalar operand serves every lane.
Lanes mapLanes(llvm::ArrayRef<Lanes> Operands,
               llvm::function_ref<ValueId(llvm::ArrayRef<ValueId>)> Lower);

Lanes mapTerms(llvm::ArrayRef<Lanes> Operands, ProgramBuilder &B,
               llvm::function_ref<Term(llvm::ArrayRef<Term>)> Lower);

/// Applies \p Op, whose result has the type of its first operand, to each lane.
Lanes mapOpcode(Opcode Op, llvm::ArrayRef<Lanes> Operands, ProgramBuilder &B);

} // namespace IGC::derived
