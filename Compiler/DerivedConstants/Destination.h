// Destination.h - Where the results of a function's program go.

#pragma once

#include "Compiler/DerivedConstants/ProgramBuilder.h"
#include "common/MDFrameWork.h"

#include "llvm/IR/IRBuilder.h"

namespace IGC::derived {

class Destination {
public:
  virtual ~Destination() = default;

  /// Comes first. It emits an error and fails if nothing can be added.
  virtual bool open() { return true; }

  /// The program to add to.
  virtual const IndexedProgram &getProgram() const = 0;
  virtual unsigned countFreeDwords() const = 0;
  /// Returns nothing if the results are not in a payload.
  virtual std::optional<unsigned> getFirstDword() const = 0;

  /// Makes sure of the free dwords, which is slow. Returns whether they
  /// changed.
  virtual bool recount() { return false; }

  /// These come last, and in this order.
  virtual void reserve(unsigned /*ResultDwords*/) {}
  virtual llvm::Value *read(llvm::IRBuilderBase &B, llvm::Type *T,
                            unsigned Dword) = 0;
  virtual void publish(const ProgramBuilder &Draft) = 0;
};

inline FlushModes getFlushModes(const CompOptions &Options) {
  return {Options.FloatDenormMode16 == FLOAT_DENORM_FLUSH_TO_ZERO,
          Options.FloatDenormMode32 == FLOAT_DENORM_FLUSH_TO_ZERO,
          Options.FloatDenormMode64 == FLOAT_DENORM_FLUSH_TO_ZERO};
}

} // namespace IGC::derived
