// Run.h - What a function did on one input.

#pragma once

#include "tools/check/execute/Memory.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/AtomicOrdering.h"

#include <deque>

namespace llvm {
class BasicBlock;
class Instruction;
class Value;
} // namespace llvm

namespace IGC::check {

/// The memory that a call may read, or that it may write.
struct Reach {
  enum {
    /// Only what it is passed.
    Passed,
    /// Also all but the buffers of noalias arguments.
    Shared,
    /// It lets other threads run, and they share those buffers too.
    All,
  } Kind = Passed;
  /// The names of the visible objects that it is passed.
  std::vector<std::string> Objects = {};
  /// By argument, the bytes of private memory from that pointer on.
  std::map<unsigned, uint64_t> Extents = {};

  bool covers(const Object &O) const;
};

/// A call or a fence that the world outside the module sees.
struct TracedCall {
  std::string Callee;
  std::vector<llvm::Type *> Types;
  std::vector<Lanes> Arguments;
  /// If it is convergent, a bit for each work-item that makes it with this one.
  uint64_t Peers = 0;

  /// A fence has its ordering and scope in place of a callee.
  bool IsFence = false;
  /// Whether visible memory was accessed since the call or fence before it.
  bool FollowsAccess = false;

  Reach Reads = {}, Writes = {};
  /// By argument, what it may read of private memory or is passed by value.
  std::map<unsigned, ByteString> Payloads = {};
  /// What the objects that it wrote had held before, by name.
  std::map<std::string, Contents> Replaced = {};
  /// The lines of visible objects that were written between this call and the
  /// next, by name and offset, as they were before that.
  std::map<std::pair<std::string, uint64_t>, Line> Overwritten = {};
};

/// An atomic access to visible memory that is at least monotonic.
struct AtomicAccess {
  std::string Object;
  uint64_t Offset, Size;
  llvm::AtomicOrdering Ordering;
  llvm::SyncScope::ID Scope;
  /// Read, Written or both, and the part of that which makes a difference.
  unsigned Does, Needs;
  /// Whether it may fail for no reason.
  bool IsWeak;

  bool canReplace(const AtomicAccess &Old) const;
};

/// An attribute, a flag or metadata that a run has shown to be false. Real
/// modules hold some, so they count only against the code that adds them.
struct BrokenPromise {
  std::string Description;
  const llvm::Instruction *Where;
  /// Whether it is the input that is at fault, if the original breaks it.
  bool RulesOutInput;
};

/// Values keep their addresses as more are added.
class ValueTable {
public:
  ValueTable() = default;
  ValueTable(ValueTable &&) noexcept = default;
  ValueTable &operator=(ValueTable &&) noexcept = default;

  Lanes *find(const llvm::Value *V) const { return Index.lookup(V); }
  Lanes &operator[](const llvm::Value *V) {
    Lanes *&Slot = Index[V];
    if (!Slot)
      Slot = &Storage.emplace_back();
    return *Slot;
  }

private:
  llvm::DenseMap<const llvm::Value *, Lanes *> Index;
  std::deque<Lanes> Storage;
};

/// The last values of one work-item, by function.
using ItemValues = std::map<const llvm::Function *, ValueTable>;

enum class Ending {
  Returned,
  /// It had undefined behavior, or its path depended on an open choice.
  Undefined,
  OutOfSteps,
  /// It needs something that the interpreter has no model of.
  Unsupported,
};

struct Run {
  Ending End = Ending::Returned;
  /// Why it did not return.
  std::string Reason;
  const llvm::Instruction *Where = nullptr;
  /// The results of the work-items, one after another.
  Lanes Result;
  Memory State;
  std::vector<TracedCall> Trace;
  std::vector<AtomicAccess> Atomics;
  /// The first of each kind.
  std::map<std::string, BrokenPromise> BrokenPromises;

  llvm::DenseSet<const llvm::BasicBlock *> Blocks;
  /// By the index of the work-item, if they are recorded.
  std::map<unsigned, ItemValues> Values;
  /// The constants that it used, the addresses of globals among them.
  ValueTable Constants;
  /// What each call of a declared function returned, if they are recorded.
  std::vector<std::pair<llvm::Type *, Lanes>> ExternalResults;
  /// Whether a declared function wrote to memory.
  bool HasExternalWrites = false;
  /// Whether it made an atomic access of less than a dword.
  bool HasNarrowAtomics = false;
  /// Whether work-items took turns at a point that does not order memory.
  bool MayRace = false;

  uint64_t Steps = 0;
  /// Counts the calls, fences, lines of memory and volatile bytes that it kept.
  uint64_t NumRecords = 0;
  /// Sums the sizes of its accesses to visible memory that is not constant.
  uint64_t BytesAccessed = 0;

  /// Returns the reason, with the instruction.
  std::string explain() const;
};

/// Appends \p Where, unless it is null.
std::string explain(const std::string &Reason, const llvm::Instruction *Where);

} // namespace IGC::check
