// FrameAccess.cpp - Turns a piece's spills and fills into accesses to its
// frame.
//
// A fill takes the value from its definition if that ran in this piece, and
// from a load at the entry if not. A value is stored only by the piece that
// defines it, and only on the way to a cut that it crosses.

#include "Optimizer/Continuations/Split/FrameAccess.h"

#include "Compiler/Target/GenISA.h"
#include "common/LLVMCompat/IR.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

#include <map>

using namespace llvm;

namespace IGC::continuations {

Value *createFrameAddress(uint64_t Offset, Type *T, IRBuilderBase &B) {
  Value *Address = B.GetInsertBlock()->getParent()->getArg(0);
  if (Offset != 0)
    Address = B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Address, Offset);
  return B.CreatePointerBitCastOrAddrSpaceCast(Address, T);
}

namespace {

class FrameLowering {
public:
  FrameLowering(Function &Piece, unsigned Position, ArrayRef<PieceExit> Exits,
                const Plan &P)
      : Piece(Piece), Position(Position), Exits(Exits), P(P),
        Loads(Piece.getEntryBlock().getTerminator()) {}
  std::vector<SlotAccess> run();

private:
  /// What the piece knows of one crossing value.
  struct Variable {
    CallInst *Spill = nullptr;
    Value *Loaded = nullptr;
    std::unique_ptr<SSAUpdater> Versions;
  };
  /// The booleans to put in each byte, by their place in it.
  using PendingBits = std::map<uint64_t, std::map<unsigned, Value *>>;

  Value *getAddress(uint64_t Offset, Type *T, IRBuilderBase &B) const;
  Value *loadField(const Field &F);
  Value *load(unsigned Index);
  Value *getValueIn(BasicBlock *BB, unsigned Index);
  void store(unsigned Index, Value *V, PendingBits &Bits, IRBuilderBase &B);
  void storeBits(const PendingBits &Bits, unsigned Next, IRBuilderBase &B);
  SmallPtrSet<BasicBlock *, 16> findBlocksBoundForCuts() const;
  void storeAtDefinitions(IndexSet &Unsaved);
  void storeAtExit(const PieceExit &Exit, const IndexSet &Unsaved);

  Function &Piece;
  unsigned Position;
  ArrayRef<PieceExit> Exits;
  const Plan &P;
  IRBuilder<> Loads;
  std::map<unsigned, Variable> Variables;
  DenseMap<uint64_t, Value *> LoadedBytes;
  std::vector<SlotAccess> Made;
};

} // namespace

Value *FrameLowering::getAddress(uint64_t Offset, Type *T,
                                 IRBuilderBase &B) const {
  unsigned Space = Piece.getArg(0)->getType()->getPointerAddressSpace();
  return createFrameAddress(Offset, compat::getPointerTo(T, Space), B);
}

Value *FrameLowering::loadField(const Field &F) {
  uint64_t Offset = F.BitOffset / 8;
  auto Load = [&](Type *T) {
    LoadInst *New =
        Loads.CreateAlignedLoad(T, getAddress(Offset, T, Loads),
                                commonAlignment(P.Layout.alignment(), Offset));
    Made.push_back(
        {New, Offset, P.Layout.meetsAlloca(Offset, F.Bits, Position)});
    return New;
  };
  if (!F.isBit())
    return Load(F.Stored);
  Value *&Byte = LoadedBytes[Offset];
  if (!Byte)
    Byte = Load(Loads.getInt8Ty());
  return Loads.CreateIsNotNull(Loads.CreateAnd(Byte, 1 << F.BitOffset % 8));
}

Value *FrameLowering::load(unsigned Index) {
  Value *&Loaded = Variables[Index].Loaded;
  if (Loaded)
    return Loaded;
  const Value *Def = P.Live.Values[Index].Def;
  Loaded = UndefValue::get(Def->getType());
  for (const Field &F : P.Layout.fieldsOf(Index))
    Loaded = F.decode(loadField(F), Loaded, Loads);
  if (isa<Instruction>(Loaded))
    Loaded->setName(Def->getName());
  return Loaded;
}

/// Returns the value at the end of \p BB. A fill is never in the block of its
/// definition, so that serves for fills too.
Value *FrameLowering::getValueIn(BasicBlock *BB, unsigned Index) {
  Variable &V = Variables[Index];
  if (!V.Spill)
    return load(Index);
  Value *Def = V.Spill->getArgOperand(0);
  if (!P.Live.Values[Index].Cuts.contains(Position))
    return Def;
  // The piece has both the value from the last round of a loop, and the next.
  if (!V.Versions) {
    V.Versions = std::make_unique<SSAUpdater>();
    V.Versions->Initialize(Def->getType(), Def->getName());
    V.Versions->AddAvailableValue(&Piece.getEntryBlock(), load(Index));
    V.Versions->AddAvailableValue(V.Spill->getParent(), Def);
  }
  return V.Versions->GetValueAtEndOfBlock(BB);
}

void FrameLowering::store(unsigned Index, Value *V, PendingBits &Bits,
                          IRBuilderBase &B) {
  for (const Field &F : P.Layout.fieldsOf(Index)) {
    uint64_t Offset = F.BitOffset / 8;
    Value *Encoded = F.encode(V, B);
    if (F.isBit())
      Bits[Offset][F.BitOffset % 8] = Encoded;
    else
      Made.push_back(
          {B.CreateAlignedStore(Encoded, getAddress(Offset, F.Stored, B),
                                commonAlignment(P.Layout.alignment(), Offset)),
           Offset});
  }
}

void FrameLowering::storeBits(const PendingBits &Bits, unsigned Next,
                              IRBuilderBase &B) {
  for (const auto &[Offset, Bools] : Bits) {
    Value *Address = getAddress(Offset, B.getInt8Ty(), B);
    // A byte is read only if it has live bits, and those were written whole.
    unsigned Others = 0;
    for (unsigned Bit = 0; Bit != 8; ++Bit)
      if (!Bools.count(Bit) && P.Layout.holdsBit(Offset * 8 + Bit, Next))
        Others |= 1 << Bit;
    Value *Byte = nullptr;
    if (Others)
      Byte = B.CreateAnd(B.CreateAlignedLoad(B.getInt8Ty(), Address, Align(1)),
                         Others);
    for (auto [Bit, Bool] : Bools) {
      Value *Placed = B.CreateZExt(Bool, B.getInt8Ty());
      if (Bit != 0)
        Placed = B.CreateShl(Placed, Bit);
      Byte = Byte ? B.CreateOr(Byte, Placed) : Placed;
    }
    Made.push_back({B.CreateAlignedStore(Byte, Address, Align(1)), Offset});
  }
}

/// Returns the blocks that run at most once, and from which no path returns.
SmallPtrSet<BasicBlock *, 16> FrameLowering::findBlocksBoundForCuts() const {
  SmallPtrSet<BasicBlock *, 16> Bound, Leaving, MayReturn;
  for (const PieceExit &Exit : Exits)
    Leaving.insert(Exit.LastAct->getParent());
  for (auto Component = scc_begin(&Piece); !Component.isAtEnd(); ++Component) {
    bool Returns = any_of(*Component, [&](BasicBlock *BB) {
      if (succ_empty(BB))
        return !Leaving.count(BB);
      return any_of(successors(BB),
                    [&](BasicBlock *Succ) { return MayReturn.count(Succ); });
    });
    if (Returns)
      MayReturn.insert(Component->begin(), Component->end());
    else if (!Component.hasCycle())
      Bound.insert(Component->front());
  }
  return Bound;
}

/// One store at the definition spares one at each exit, and a load of an old
/// value only to store it again. But the slot must be free that early.
void FrameLowering::storeAtDefinitions(IndexSet &Unsaved) {
  IndexSet Everywhere, Somewhere;
  if (Exits.size() > 1 && !P.Layout.hasAllocasDuring(Position))
    Everywhere = Unsaved;
  for (const PieceExit &Exit : Exits) {
    Everywhere = Everywhere & P.Live.LiveInto[Exit.Next];
    Somewhere |= Unsaved & P.Live.LiveInto[Exit.Next];
  }
  IndexSet OwnSlot = Everywhere | (Somewhere & P.Live.LiveInto[Position]);
  if (OwnSlot.empty())
    return;

  SmallPtrSet<BasicBlock *, 16> Bound = findBlocksBoundForCuts();
  for (unsigned Index : OwnSlot.list()) {
    CallInst *Spill = Variables[Index].Spill;
    if (!Bound.count(Spill->getParent()) ||
        any_of(P.Layout.fieldsOf(Index), std::mem_fn(&Field::isBit)))
      continue;
    IRBuilder<> B(Spill);
    PendingBits None;
    store(Index, Spill->getArgOperand(0), None, B);
    Unsaved.reset(Index);
  }
}

void FrameLowering::storeAtExit(const PieceExit &Exit,
                                const IndexSet &Unsaved) {
  BasicBlock *BB = Exit.LastAct->getParent();
  // What comes from a payload is known only after the call.
  SmallPtrSet<Value *, 8> Late;
  for (Instruction &I : make_range(Exit.LastAct->getIterator(), BB->end()))
    Late.insert(&I);
  IRBuilder<> Before(Exit.LastAct), After(BB->getTerminator());
  PendingBits Bits;
  bool HasLateBits = false;
  for (unsigned Index : (Unsaved & P.Live.LiveInto[Exit.Next]).list()) {
    Value *V = getValueIn(BB, Index);
    store(Index, V, Bits, Late.count(V) ? After : Before);
    HasLateBits |= Late.count(V) &&
                   any_of(P.Layout.fieldsOf(Index), std::mem_fn(&Field::isBit));
  }
  storeBits(Bits, Exit.Next, HasLateBits ? After : Before);
}

static unsigned getSlot(const CallInst *Marker) {
  Value *Slot = Marker->getArgOperand(Marker->arg_size() - 1);
  return cast<ConstantInt>(Slot)->getZExtValue();
}

std::vector<SlotAccess> FrameLowering::run() {
  SmallVector<CallInst *> Fills;
  IndexSet Unsaved;
  for (Instruction &I : instructions(Piece)) {
    GenISA Kind = getCalledGenISA(I);
    if (Kind == GenISA::FillValue) {
      Fills.push_back(cast<CallInst>(&I));
    } else if (Kind == GenISA::SpillValue) {
      unsigned Index = getSlot(cast<CallInst>(&I));
      Variables[Index].Spill = cast<CallInst>(&I);
      Unsaved.set(Index);
    }
  }

  for (CallInst *Fill : Fills) {
    Fill->replaceAllUsesWith(getValueIn(Fill->getParent(), getSlot(Fill)));
    Fill->eraseFromParent();
  }
  storeAtDefinitions(Unsaved);
  for (const PieceExit &Exit : Exits)
    storeAtExit(Exit, Unsaved);

  for (auto &[Index, V] : Variables)
    if (V.Spill)
      V.Spill->eraseFromParent();
  return std::move(Made);
}

std::vector<SlotAccess> lowerFrameAccesses(Function &Piece, unsigned Position,
                                           ArrayRef<PieceExit> Exits,
                                           const Plan &P) {
  return FrameLowering(Piece, Position, Exits, P).run();
}

} // namespace IGC::continuations
