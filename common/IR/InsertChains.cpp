// InsertChains.cpp - Finds the insertvalue that wrote a leaf of an aggregate.

#include "common/IR/InsertChains.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace IGC;

const InsertChains::Link &InsertChains::getLink(InsertValueInst *Last) {
  SmallVector<InsertValueInst *> Unseen;
  Value *Start = Last;
  while (isa<InsertValueInst>(Start) && !Links.count(Start)) {
    Unseen.push_back(cast<InsertValueInst>(Start));
    Start = Unseen.back()->getAggregateOperand();
  }
  auto Known = Links.find(Start);
  Link Current = Known != Links.end()
                     ? Known->second
                     : Link{Unseen.back(), 0, WriterMaps.getEmptyMap()};
  for (InsertValueInst *Insert : reverse(Unseen)) {
    auto Number =
        PathNumbers.try_emplace(Insert->getIndices(), PathNumbers.size()).first;
    Current.Writers = WriterMaps.add(Current.Writers, Number->second, Insert);
    ++Current.Position;
    Links.try_emplace(Insert, Current);
  }
  return Links.find(Last)->second;
}

/// An insertvalue writes the leaf if its own path is a prefix of \p Path.
InsertValueInst *InsertChains::findWriter(const Link &Last,
                                          ArrayRef<unsigned> Path) const {
  auto GetPosition = [&](Value *V) { return Links.find(V)->second.Position; };
  InsertValueInst *Latest = nullptr;
  for (; !Path.empty(); Path = Path.drop_back()) {
    auto Number = PathNumbers.find(Path);
    if (Number == PathNumbers.end())
      continue;
    InsertValueInst *const *Writer = Last.Writers.lookup(Number->second);
    if (Writer && (!Latest || GetPosition(*Writer) > GetPosition(Latest)))
      Latest = *Writer;
  }
  return Latest;
}

Value *InsertChains::stepBack(Value *V, SmallVectorImpl<unsigned> &Path) {
  if (Path.empty() || !isa<InsertValueInst, ExtractValueInst>(V))
    return nullptr;
  if (auto *Extract = dyn_cast<ExtractValueInst>(V)) {
    Path.insert(Path.begin(), Extract->idx_begin(), Extract->idx_end());
    return Extract->getAggregateOperand();
  }
  const Link &Last = getLink(cast<InsertValueInst>(V));
  InsertValueInst *Writer = findWriter(Last, Path);
  if (!Writer)
    return Last.First->getAggregateOperand();
  Path.erase(Path.begin(), Path.begin() + Writer->getNumIndices());
  return Writer->getInsertedValueOperand();
}
