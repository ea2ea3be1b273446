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

/// Compares the bytes of \p Before from \p Begin up to \p End. \p After must be
/// at least as large.
std::optional<Mismatch> findMismatch(const Storage &Before,
                                     const Storage &After,
                                     const llvm::DataLayout &DL, double Ulps,
                                     uint64_t Begin = 0,
                                     uint64_t End = UINT64_MAX);
std::string describeMismatch(const Object &O, const Mismatch &Found);
Difference compareMemory(const Memory &Before, const Memory &After,
                         const llvm::DataLayout &DL, const Tolerance &Allowed);

// Calls.cpp
Difference compareTraces(const Run &Before, const Run &After,
                         const llvm::DataLayout &DL, double Ulps);
/// The traces and the final memory of the runs must agree.
Difference compareMemoryAtCalls(const Run &Before, const Run &After,
                                const llvm::DataLayout &DL, double Ulps);

} // namespace IGC::check
