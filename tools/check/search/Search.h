// Search.h - Looks for inputs that reach the code, and the edges of its cases.

#pragma once

#include "tools/check/search/Coverage.h"
#include "tools/check/search/Inputs.h"

namespace IGC::check {

/// Runs the inputs that a search comes up with.
class Bench {
public:
  virtual ~Bench() = default;

  /// Runs one version, and records its values.
  virtual Run observe(const llvm::Function &Version, const Input &In) = 0;
  /// Compares both versions, and tells the search if they agree.
  virtual void compare(const Input &In) = 0;
  /// How much of the budget is spent. It is 1 or more once the search is over.
  virtual double getProgress() const = 0;
};

class Search {
public:
  Search(const InputSpace &Space, const llvm::Function &After, uint64_t Seed);

  /// Notes an input on which the versions agree.
  void add(const Input &In, const Run &Old, const Run &New);
  void run(Bench &Runner);

  const Coverage &getCoverage() const { return Seen; }

private:
  using Block = const llvm::BasicBlock *;

  const llvm::Function &getVersion(Block Where) const;
  Input pickInput(Block Reaching);
  Block pickBlock();
  bool isFrontier(Block Target) const;
  void reachNewBlocks(Bench &Runner);
  void reach(Bench &Runner, Block Target, bool StartsAfresh);
  void probe(Bench &Runner, const llvm::Instruction &I, int Distance);
  void probeOperand(Bench &Runner);
  void probeOverlap(Bench &Runner);

  const InputSpace &Space;
  const llvm::Function &After;
  Random Source;
  Coverage Seen;
  /// A few of the inputs that reach each block.
  std::deque<Input> Pool;
  llvm::DenseMap<Block, llvm::SmallVector<const Input *, 4>> Witnesses;
  /// The blocks that have witnesses, and those of them that are changed.
  std::vector<Block> Reached, ReachedChanges;
  std::map<llvm::Type *, std::vector<llvm::APInt>> Landmarks;
};

} // namespace IGC::check
