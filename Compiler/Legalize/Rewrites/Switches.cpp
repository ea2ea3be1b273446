// Switches.cpp - Turns switches into trees of branches.
//
// LLVM's LowerSwitch is only offered as a pass, and takes time for each edge in
// the size of the phis behind it.

#include "Compiler/Legalize/Rewrites/Rewrites.h"

#include "common/IR/Editing.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/CFG.h"

using namespace llvm;
using namespace IGC;

namespace {

/// Consecutive labels with one destination. Both ends are included.
struct Range {
  APInt Low, High;
  BasicBlock *To;
};

class SwitchLowering {
public:
  explicit SwitchLowering(Rewriter &R) : R(R), B(R.getBuilder()) {}

  void lower(SwitchInst &I);
  void updateSuccessors();

private:
  BasicBlock *search(ArrayRef<Range> Ranges, BasicBlock *Block);
  Value *testRange(const Range &Labels);
  BasicBlock *addBlock();
  void noteEdges(BranchInst *Branch);

  Rewriter &R;
  IRBuilderBase &B;
  SwitchInst *Switch = nullptr;
  /// Null if control never gets there.
  BasicBlock *Default = nullptr;
  /// New blocks go before this one.
  BasicBlock *Next = nullptr;

  /// For each successor and the block of a switch, the blocks that now lead
  /// there.
  using EdgeMap = SmallDenseMap<BasicBlock *, SmallVector<BasicBlock *, 2>, 2>;
  MapVector<BasicBlock *, EdgeMap> Edges;
};

} // namespace

static bool isDeadEnd(const BasicBlock *Block) {
  return isa<UnreachableInst>(Block->front()) && !Block->hasAddressTaken();
}

static SmallVector<Range> getRanges(SwitchInst &I) {
  SmallVector<Range> Cases, Ranges;
  for (const SwitchInst::CaseHandle &Case : I.cases())
    if (const APInt &Label = Case.getCaseValue()->getValue();
        Case.getCaseSuccessor() != I.getDefaultDest())
      Cases.push_back({Label, Label, Case.getCaseSuccessor()});
  sort(Cases, [](const Range &X, const Range &Y) { return X.Low.slt(Y.Low); });
  for (const Range &Case : Cases)
    if (!Ranges.empty() && Ranges.back().To == Case.To &&
        Ranges.back().High + 1 == Case.Low)
      Ranges.back().High = Case.Low;
    else
      Ranges.push_back(Case);
  return Ranges;
}

BasicBlock *SwitchLowering::addBlock() {
  return BasicBlock::Create(B.getContext(), "case", &R.getFunction(), Next);
}

void SwitchLowering::noteEdges(BranchInst *Branch) {
  for (BasicBlock *To : successors(Branch))
    if (auto Found = Edges.find(To); Found != Edges.end()) {
      Found->second[Switch->getParent()].push_back(Branch->getParent());
      // Any of these may close a loop.
      Branch->copyMetadata(*Switch, LLVMContext::MD_loop);
    }
}

Value *SwitchLowering::testRange(const Range &Labels) {
  Value *X = Switch->getCondition();
  if (Labels.Low == Labels.High)
    return B.CreateICmpEQ(X, B.getInt(Labels.Low));
  if (!Labels.Low.isZero())
    X = B.CreateSub(X, B.getInt(Labels.Low));
  return B.CreateICmpULE(X, B.getInt(Labels.High - Labels.Low));
}

/// Returns where to go for a value that is in one of \p Ranges or in no range
/// at all. The code goes into \p Block, or a new one if that is null.
BasicBlock *SwitchLowering::search(ArrayRef<Range> Ranges, BasicBlock *Block) {
  if (Ranges.empty())
    return Switch->getDefaultDest();
  if (Ranges.size() == 1 && !Default)
    return Ranges.front().To;
  Block = Block ? Block : addBlock();

  // A few tests in a row take fewer instructions than a pivot among them.
  constexpr size_t MaxInARow = 8;
  size_t Half = Ranges.size() > MaxInARow ? Ranges.size() / 2 : 0;
  BasicBlock *IfTrue =
      Half ? search(Ranges.take_front(Half), nullptr) : Ranges.front().To;
  BasicBlock *IfFalse = search(Ranges.drop_front(Half ? Half : 1), nullptr);
  B.SetInsertPoint(Block);
  Value *Test =
      Half ? B.CreateICmpSLT(Switch->getCondition(), B.getInt(Ranges[Half].Low))
           : testRange(Ranges.front());
  noteEdges(B.CreateCondBr(Test, IfTrue, IfFalse));
  return Block;
}

void SwitchLowering::lower(SwitchInst &I) {
  BasicBlock *Block = I.getParent();
  Switch = &I;
  Default = isDeadEnd(I.getDefaultDest()) ? nullptr : I.getDefaultDest();
  Next = Block->getNextNode();
  for (BasicBlock *To : successors(&I))
    Edges[To][Block];
  R.moveTo(I);
  SmallVector<Range> Ranges = getRanges(I);
  if (Ranges.size() > (Default ? 0 : 1))
    search(Ranges, Block);
  else
    noteEdges(B.CreateBr(search(Ranges, nullptr)));
  R.erase(I);
}

void SwitchLowering::updateSuccessors() {
  for (auto &[To, Sources] : Edges) {
    for (PHINode &Phi : To->phis()) {
      SmallVector<std::pair<Value *, BasicBlock *>> Incoming;
      SmallPtrSet<BasicBlock *, 8> Seen;
      for (auto [V, From] : zip(Phi.incoming_values(), Phi.blocks()))
        if (auto Found = Sources.find(From); Found == Sources.end())
          Incoming.emplace_back(V, From);
        else if (Seen.insert(From).second)
          for (BasicBlock *Source : Found->second)
            Incoming.emplace_back(V, Source);
      setIncoming(Phi, Incoming);
    }
    if (isDeadEnd(To) && pred_empty(To)) {
      R.erase(To->front());
      To->eraseFromParent();
    }
  }
}

// switch %x, label %other [ 1, label %a   2, label %b ]
//   --> br (%x == 1), %a, (br (%x == 2), %b, %other)
void IGC::lowerSwitches(ArrayRef<Instruction *> Switches, Rewriter &R) {
  SwitchLowering Lowering(R);
  for (Instruction *I : Switches)
    Lowering.lower(cast<SwitchInst>(*I));
  Lowering.updateSuccessors();
  R.noteChangedCFG();
}
