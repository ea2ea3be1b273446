// AllocaUses.h - What each instruction does with an alloca's memory.

#pragma once

#include "llvm/IR/Instructions.h"

#include <optional>

namespace IGC::continuations {

struct Access {
  /// One instruction's accesses take effect in this order.
  enum Effect {
    Compare, ///< Looks at the address only.
    Read,
    Write,
    Escape, ///< From here on, any instruction may use the memory.
    Begin,  ///< Of a lifetime.
    End,
  };
  struct Span {
    uint64_t Begin;
    uint64_t End;
  };

  llvm::Instruction *At;
  Effect Kind;
  /// The bytes that a read may touch or a write must, if they are known.
  std::optional<Span> Bytes = std::nullopt;
};

struct AllocaUses {
  /// \p StackSave is the last llvm.stacksave before it in its block, if any.
  AllocaUses(llvm::AllocaInst &Alloca, llvm::Instruction *StackSave);

  bool has(Access::Effect Kind) const;

  llvm::AllocaInst *Alloca;
  /// In bytes. Unknown if the count is, or the type is scalable.
  std::optional<uint64_t> Size;
  llvm::SmallVector<Access> Accesses;
  /// The alloca, and the values that may point into it.
  llvm::SmallVector<llvm::Value *> Pointers;
  /// All calls of llvm.lifetime.*, even those that Accesses does not trust.
  llvm::SmallVector<llvm::Instruction *, 2> Markers;
};

} // namespace IGC::continuations
