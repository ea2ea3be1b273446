// Differences.h - The parts of findDifference, shared by its files.

#pragma once

#include "tools/check/compare/Refinement.h"

#include "llvm/ADT/Twine.h"

namespace IGC::check {

using Difference = std::optional<std::string>;

// Refinement.cpp
bool refinesAll(llvm::ArrayRef<Lane> Before, llvm::ArrayRef<Lane> After,
                llvm::Type *T, double Ulps);
std::string contrast(const llvm::Twine &What, const std::string &Before,
                     const std::string &After);

// Objects.cpp
/// A byte or a float that differs, with both its values.
struct Mismatch {
  uint64_t Offset;
  std::string Before, After;
};

/// \p After must be at least as long as \p Before.
std::optional<Mismatch> findMismatch(llvm::ArrayRef<Byte> Before,
                                     llvm::ArrayRef<Byte> After,
                                     const llvm::Module &M, double Ulps,
                                     size_t Begin = 0, size_t End = SIZE_MAX);
/// Compares the line at \p Start in two versions of \p O.
Difference compareLine(const Object &O, const Contents &Before,
                       const Contents &After, uint64_t Start,
                       const llvm::Module &M, double Ulps);
Difference compareMemory(const Memory &Before, const Memory &After,
                         const llvm::Module &M, const Tolerance &Allowed);
Difference compareAtomics(const Run &Before, const Run &After,
                          const llvm::Module &M);
Difference compareVolatileOrder(const Memory &Before, const Memory &After);
/// The buffers of the arguments need be no larger than \p Before has shown.
Difference compareExtents(const Memory &Before, const Memory &After);

// Calls.cpp
Difference compareTraces(const Run &Before, const Run &After,
                         const llvm::Module &M, double Ulps);
/// The traces and the final memory of the runs must agree.
Difference compareMemoryAtCalls(const Run &Before, const Run &After,
                                const llvm::Module &M, double Ulps);

} // namespace IGC::check
