// Operations.h - Which instructions can move, and what each costs to run.

#pragma once

namespace llvm {
class Instruction;
} // namespace llvm

namespace IGC::licm {

/// Costs, in simple arithmetic instructions.
constexpr unsigned MemoryCost = 8;
constexpr unsigned MathCost = 12;
constexpr unsigned SamplerCost = 32;

/// Whether \p I is of a kind that can run elsewhere, given its operands, the
/// memory that it reads, and that it does not fault.
bool isMovable(const llvm::Instruction &I);

/// Whether \p I, which is movable, can also run later than it does.
bool isSinkable(const llvm::Instruction &I);

/// Whether the instruction after \p I always runs.
bool alwaysContinues(const llvm::Instruction &I);

/// Whether other threads or shaders may see or change memory at \p I.
bool isSynchronization(const llvm::Instruction &I);

unsigned getCost(const llvm::Instruction &I);

} // namespace IGC::licm
