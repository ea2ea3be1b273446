// Equivalence.h - Runs a function before and after passes, and compares.
//
// Wherever the original is defined, the new code is held to these rules.
//
// - The result and visible memory agree in every bit that the original defines.
//   Poison and undef may be refined, never added, and undef may not become
//   poison. Any NaN equals any NaN.
// - Calls that leave the module, suspend points among them, keep their order
//   and arguments. Of a byval argument, only the bytes count. Each convergent
//   call is made by the same lanes.
// - Atomics keep their order and width, and their ordering and scope may only
//   grow. One of 8 or 16 bits may be done on its dword.
// - Fences count as calls, and keep their ordering and scope. Equal ones may
//   merge if no access to visible, writable memory is left between them.
// - Memory at a call agrees in all that the call may read. Fences, suspend
//   points and convergent calls see noalias buffers too. On a third of the
//   inputs, the call then overwrites what it may.
// - No new byte is written, and none is needed outside the part of a buffer
//   that the original used. If the passes only legalize, no new byte is read.
//   Volatile accesses keep their sequence and values, though one may be split.
// - Attributes, flags and metadata hold as the code runs, unless the original
//   breaks them too. What no run can refute, such as reassoc, may not be new.
// - It ends, without far more steps, calls or accesses than the original.
// - Derived constants get what the evaluator computes from the same uniforms.
//
// Globals and functions are matched by name. An unnamed one is followed through
// the passes, or matched by its position in two files.
//
// An input is skipped if the original gives nothing but undef or poison, or if
// the outcome depends on the order of work-items, the address of an alloca,
// regrouping under reassoc, or a division that was copied or scalarized. So is
// one on which an emulated double differs only where it is denormal.
//
// Beside those in docs/checking.md, these are the blind spots.
//
// - Two uses of one freeze are not known to be equal, and !invariant.group is
//   not checked. Cast pointers keep their bits in every address space.
// - A call sees an alloca only from the pointer that it is passed onward, and
//   not through a pointer in memory.
// - Volatile accesses of allocas are not compared.
// - If the passes remove any access, a lost one of two equal fences is caught
//   only if a store stood between them.
// - A stand-in's result is undefined if an operand is, unless that operand is a
//   constant or a pointer. An image or a sampler of a target type is a random
//   number, which only stand-ins can use.
// - frem, and floor and ceil of a double, become integer code, which does not
//   flush. Where flushing would change their result, any result passes.
// - A run may write about 36 MiB. A buffer reaches 256 GiB each way with 64-bit
//   pointers, and 2 MiB with 32-bit ones. Local buffers share 32 KiB.

#pragma once

#include "tools/check/compare/Quotients.h"
#include "tools/check/compare/Refinement.h"
#include "tools/check/search/Coverage.h"
#include "tools/check/search/Given.h"

#include "llvm/ADT/MapVector.h"

#include <memory>

namespace IGC::check {

struct CheckOptions {
  Environment Machine;
  Tolerance Allowed;
  /// Whether fdiv and frem may be as inexact as legal IR lets them be.
  bool AllowsInexactDivision = false;
  /// Whether sums and products may be grouped otherwise, where flags allow it.
  bool AllowsRegrouping = false;
  /// Whether the module has fast-relaxed-math.
  bool IsRelaxed = false;

  /// Whether the original, too, reads the results of derived constants.
  bool SharesPayload = false;
  /// May adjust the machine for each input.
  std::function<void(const Input &, Environment &)> Prepare;

  uint64_t Seed = 1;
  unsigned NumInputs = 64;
  /// A function with no more argument bits than this is tried on every value.
  unsigned ExhaustiveBits = 8;
  /// The search that follows makes this many runs for each input.
  unsigned ProbesPerInput = 1;
  Given Fixed;

  /// Sees inputs on which the versions agree, and may still object to one.
  std::function<std::optional<std::string>(
      const llvm::Function &Before, const llvm::Function &After,
      llvm::ArrayRef<Input> Inputs, const Environment &)>
      SecondOpinion;
};

struct Verdict {
  enum Kind { Agrees, Differs, NotRun } Result = NotRun;
  /// The call and both results, or why the function was not run. If the
  /// versions agree, it tells of the inputs that were skipped, if any were.
  std::string Detail;
  /// The inputs on which the original is defined, and the versions agree.
  unsigned NumCompared = 0;
  unsigned NumTried = 0;
  Shares Seen = {};
};

/// Two versions of a module, in one context.
class Comparison {
public:
  /// Call this before the passes change \p M.
  explicit Comparison(llvm::Module &M);
  /// Otherwise only the divisions that say so may be inexact.
  Comparison(const llvm::Module &Before, llvm::Module &After,
             bool AllDivisionsAreInexact);
  ~Comparison();

  const llvm::Module &getOriginal() const { return *Original; }

  /// \p Before is a definition in the original.
  Verdict check(const llvm::Function &Before,
                const CheckOptions &Options) const;

private:
  Origins findOrigins() const;

  const llvm::Module &Transformed;
  std::unique_ptr<llvm::Module> Copy;
  const llvm::Module *Original;
  Replacements Divisions;
  /// What each unnamed global or function of the original has become.
  llvm::MapVector<const llvm::GlobalValue *, llvm::WeakTrackingVH> Unnamed;
};

} // namespace IGC::check
