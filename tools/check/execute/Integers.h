// Integers.h - Integer operations on lanes whose bits may be unknown.

#pragma once

#include "common/LLVMCompat/Semantics.h"
#include "tools/check/execute/Lanes.h"

#include <optional>

namespace IGC::check {

/// Whether the division or remainder \p Opcode may trap on these operands.
bool mayTrap(unsigned Opcode, const Lane &A, const Lane &B);

/// A division must not trap.
Lane computeInteger(unsigned Opcode, const Lane &A, const Lane &B,
                    compat::PoisonFlags Flags = {});

Lane compareIntegers(llvm::CmpInst::Predicate Predicate, const Lane &A,
                     const Lane &B, compat::PoisonFlags Flags = {});

Lane resize(const Lane &A, unsigned Width, bool IsSigned = false,
            compat::PoisonFlags Flags = {});

Lane select(const Lane &Condition, const Lane &IfTrue, const Lane &IfFalse);

/// Whether the add, sub or mul \p Opcode overflows, as an i1.
Lane computeOverflow(unsigned Opcode, bool IsSigned, const Lane &A,
                     const Lane &B);

/// Returns nothing if \p ID is not an integer intrinsic that works by lanes.
std::optional<Lane> computeIntegerIntrinsic(llvm::Intrinsic::ID ID,
                                            llvm::ArrayRef<Lane> Operands);

} // namespace IGC::check
