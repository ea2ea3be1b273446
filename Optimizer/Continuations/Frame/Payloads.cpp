// Payloads.cpp - Turns the payloads of suspend calls into values.
//
// This is SROA for one alloca. LLVM's would take every other too, and gives up
// on one whose address a call gets.

#include "Optimizer/Continuations/Frame/Payloads.h"

#include "Compiler/Target/Operations.h"
#include "Optimizer/Continuations/Analysis/AllocaUses.h"
#include "Optimizer/Continuations/Analysis/Partition.h"
#include "common/IR/Values.h"
#include "common/LLVMCompat/IR.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

#include <map>

using namespace llvm;

namespace IGC::continuations {

/// Each call copies all of a payload, so a larger one stays in the frame.
static constexpr uint64_t MaxPayloadBytes = 256;

namespace {

class Payload {
public:
  explicit Payload(AllocaInst &Alloca)
      : Uses(Alloca, nullptr), DL(Alloca.getModule()->getDataLayout()) {}

  bool analyze(bool AllCallsCopy);
  void rewrite(SmallVectorImpl<AllocaInst *> &Promotable,
               SmallVectorImpl<WeakVH> &Copies);

private:
  struct Slice {
    Type *T;
    AllocaInst *Own = nullptr;
  };

  bool addCall(CallInst &Call, bool AllCallsCopy);
  bool addAccess(const Access &A);
  void fillGaps(uint64_t Begin, uint64_t End);
  uint64_t sizeOf(Type *T) const { return DL.getTypeStoreSize(T); }
  void rewriteAccess(const Access &A);
  void copyAround(CallInst &Call, bool IsWritten,
                  SmallVectorImpl<WeakVH> &Copies);

  AllocaUses Uses;
  const DataLayout &DL;
  /// By their offsets. They cover the alloca, and do not overlap.
  std::map<uint64_t, Slice> Slices;
  /// Whether each may write to it.
  SmallMapVector<CallInst *, bool, 2> Calls;
};

} // namespace

bool Payload::addCall(CallInst &Call, bool AllCallsCopy) {
  bool IsWritten = false;
  for (Use &U : Call.operands()) {
    if (!is_contained(Uses.Pointers, U.get()))
      continue;
    unsigned Index = U.getOperandNo();
    if (!Call.isArgOperand(&U))
      return false;
    const Function *Callee = Call.getCalledFunction();
    auto Says = [&](AttributeList List) {
      return List.getParamAttrs(Index).hasAttribute("igc-payload");
    };
    if (!AllCallsCopy && !Call.isByValArgument(Index) &&
        !Says(Call.getAttributes()) &&
        !(Callee && Says(Callee->getAttributes())))
      return false;
    IsWritten |= !Call.isByValArgument(Index) && !Call.onlyReadsMemory(Index);
  }
  Calls[&Call] = IsWritten;
  return true;
}

bool Payload::addAccess(const Access &A) {
  if (!A.Bytes)
    return false;
  if (const auto *Fill = dyn_cast<MemSetInst>(A.At))
    return !Fill->isVolatile() && isa<ConstantInt>(Fill->getValue());
  if (!isa<LoadInst, StoreInst>(A.At) || A.At->isVolatile() || A.At->isAtomic())
    return false;
  Type *T = getLoadStoreType(A.At);
  if (T->isAggregateType() || T->getScalarType()->isIntegerTy(1) ||
      hasOddLanes(T))
    return false;
  Type *Known = Slices.try_emplace(A.Bytes->Begin, Slice{T}).first->second.T;
  return CastInst::isBitCastable(Known, T);
}

/// These bytes are for the callees alone.
void Payload::fillGaps(uint64_t Begin, uint64_t End) {
  for (uint64_t Size = 0; Begin < End; Begin += Size) {
    Size = Begin % 4 || End - Begin < 4 ? 1 : 4;
    Slices[Begin] = {Type::getIntNTy(Uses.Alloca->getContext(), 8 * Size)};
  }
}

bool Payload::analyze(bool AllCallsCopy) {
  if (!Uses.Size || *Uses.Size > MaxPayloadBytes ||
      any_of(Uses.Pointers,
             [](Value *V) { return isa<PHINode, SelectInst, FreezeInst>(V); }))
    return false;
  for (const Access &A : Uses.Accesses)
    if (target::isSuspendCall(*A.At)
            ? !addCall(*cast<CallInst>(A.At), AllCallsCopy)
            : !A.At->isLifetimeStartOrEnd() && !addAccess(A))
      return false;

  uint64_t End = 0;
  for (auto [Begin, Part] : decltype(Slices)(Slices)) {
    if (Begin < End)
      return false;
    fillGaps(End, Begin);
    End = Begin + sizeOf(Part.T);
  }
  fillGaps(End, *Uses.Size);
  auto IsBound = [&](uint64_t At) {
    return At == Uses.Size || Slices.count(At);
  };
  return !Calls.empty() && all_of(Uses.Accesses, [&](const Access &A) {
    return !isa<MemSetInst>(A.At) ||
           (IsBound(A.Bytes->Begin) && IsBound(A.Bytes->End));
  });
}

void Payload::rewriteAccess(const Access &A) {
  IRBuilder<> B(A.At);
  if (auto *Fill = dyn_cast<MemSetInst>(A.At)) {
    const APInt &Byte = cast<ConstantInt>(Fill->getValue())->getValue();
    for (auto &[Begin, Part] : make_range(Slices.lower_bound(A.Bytes->Begin),
                                          Slices.lower_bound(A.Bytes->End))) {
      Value *Bits = B.getInt(APInt::getSplat(8 * sizeOf(Part.T), Byte));
      if (Part.T->isPtrOrPtrVectorTy())
        Bits = B.CreateBitCast(Bits, DL.getIntPtrType(Part.T));
      B.CreateStore(B.CreateBitOrPointerCast(Bits, Part.T), Part.Own);
    }
  } else if (Slice &Part = Slices[A.Bytes->Begin]; isa<LoadInst>(A.At)) {
    A.At->replaceAllUsesWith(
        B.CreateBitCast(B.CreateLoad(Part.T, Part.Own), A.At->getType()));
  } else {
    B.CreateStore(B.CreateBitCast(A.At->getOperand(0), Part.T), Part.Own);
  }
  A.At->eraseFromParent();
}

/// The alloca then lives only around each call.
void Payload::copyAround(CallInst &Call, bool IsWritten,
                         SmallVectorImpl<WeakVH> &Copies) {
  AllocaInst *Whole = Uses.Alloca;
  unsigned Space = Whole->getType()->getAddressSpace();
  IRBuilder<> B(&Call);
  auto GetAddress = [&](uint64_t Offset, Type *T) {
    Value *Bytes =
        B.CreateBitCast(Whole, compat::getPointerTo(B.getInt8Ty(), Space));
    if (Offset)
      Bytes = B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Bytes, Offset);
    return B.CreateBitCast(Bytes, compat::getPointerTo(T, Space));
  };
  B.CreateLifetimeStart(Whole);
  for (auto &[Offset, Part] : Slices) {
    Value *Latest = B.CreateLoad(Part.T, Part.Own);
    Copies.push_back(
        B.CreateAlignedStore(Latest, GetAddress(Offset, Part.T),
                             commonAlignment(Whole->getAlign(), Offset)));
  }

  Instruction *Next = Call.getNextNode();
  B.SetInsertPoint(Next);
  for (auto &[Offset, Part] : Slices) {
    if (!IsWritten)
      break;
    Copies.push_back(B.CreateAlignedLoad(
        Part.T, GetAddress(Offset, Part.T),
        commonAlignment(Whole->getAlign(), Offset), Whole->getName()));
    B.CreateStore(Copies.back(), Part.Own);
  }
  B.CreateLifetimeEnd(Whole);
  for (Instruction *I = Call.getNextNode(); I != Next; I = I->getNextNode())
    I->setMetadata(BeforeCutKind, MDNode::get(Call.getContext(), {}));
}

void Payload::rewrite(SmallVectorImpl<AllocaInst *> &Promotable,
                      SmallVectorImpl<WeakVH> &Copies) {
  // The variable is no longer in this memory.
  replaceDbgUsesWithUndef(Uses.Alloca);
  IRBuilder<> B(Uses.Alloca);
  Uses.Alloca->setMetadata(BeforeCutKind, MDNode::get(B.getContext(), {}));
  for (Slice &Part : make_second_range(Slices))
    Promotable.push_back(
        Part.Own = B.CreateAlloca(Part.T, nullptr, Uses.Alloca->getName()));
  for (const Access &A : Uses.Accesses)
    if (A.Bytes)
      rewriteAccess(A);
  for (Instruction *Marker : Uses.Markers) {
    B.SetInsertPoint(Marker);
    // Untrusted markers may be for a part alone.
    if (Uses.has(Access::Begin))
      for (Slice &Part : make_second_range(Slices))
        B.CreateStore(UndefValue::get(Part.T), Part.Own);
    Marker->eraseFromParent();
  }
  for (auto [Call, IsWritten] : Calls)
    copyAround(*Call, IsWritten, Copies);
}

bool promotePayloads(Function &F, bool AllCallsCopy) {
  SmallVector<AllocaInst *> Allocas, Promotable;
  for (Instruction &I : F.getEntryBlock())
    if (isStaticAlloca(&I))
      Allocas.push_back(cast<AllocaInst>(&I));
  SmallVector<WeakVH> Copies;
  for (AllocaInst *Alloca : Allocas)
    if (Payload Own(*Alloca); Own.analyze(AllCallsCopy))
      Own.rewrite(Promotable, Copies);
  if (Promotable.empty())
    return false;

  DominatorTree Tree(F);
  PromoteMemToReg(Promotable, Tree);
  for (Value *Copy : Copies)
    if (auto *Store = dyn_cast_or_null<StoreInst>(Copy);
        Store && isa<UndefValue>(Store->getValueOperand()))
      Store->eraseFromParent();
  return true;
}

} // namespace IGC::continuations
