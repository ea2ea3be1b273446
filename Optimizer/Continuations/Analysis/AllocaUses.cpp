// AllocaUses.cpp - What each instruction does with an alloca's memory.

#include "Optimizer/Continuations/Analysis/AllocaUses.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace IGC::continuations {

static std::optional<uint64_t> getFixedSize(TypeSize Size) {
  return Size.isScalable() ? std::nullopt
                           : std::optional(Size.getKnownMinValue());
}

static std::optional<uint64_t> getConstant(const Value *V) {
  const auto *C = dyn_cast<ConstantInt>(V);
  return C ? std::optional(C->getLimitedValue()) : std::nullopt;
}

namespace {

class UseWalker {
public:
  explicit UseWalker(AllocaUses &Uses)
      : Uses(Uses), DL(Uses.Alloca->getModule()->getDataLayout()) {}
  void run(Instruction *StackSave);

private:
  using Offset = std::optional<uint64_t>;

  void follow(Value *Pointer, Offset At);
  void visit(Use &U, Offset At);
  void visitCall(CallBase &Call, Use &U, Offset At);
  void visitMarker(CallBase &Marker, Offset At);
  void add(Instruction *I, Access::Effect Kind, Offset At,
           std::optional<uint64_t> Length);
  Offset advance(GetElementPtrInst &GEP, Offset At) const;
  void addStackScope(Instruction *Save);

  AllocaUses &Uses;
  const DataLayout &DL;
  DenseMap<Value *, Offset> Offsets;
  bool TrustsMarkers = true;
};

} // namespace

void UseWalker::follow(Value *Pointer, Offset At) {
  if (Offsets.try_emplace(Pointer, At).second)
    Uses.Pointers.push_back(Pointer);
}

void UseWalker::add(Instruction *I, Access::Effect Kind, Offset At,
                    std::optional<uint64_t> Length) {
  Uses.Accesses.push_back({I, Kind});
  if (At && Length && Uses.Size && *At <= *Uses.Size &&
      *Length <= *Uses.Size - *At)
    Uses.Accesses.back().Bytes = {*At, *At + *Length};
}

UseWalker::Offset UseWalker::advance(GetElementPtrInst &GEP, Offset At) const {
  APInt Step(DL.getIndexTypeSizeInBits(GEP.getType()), 0);
  if (!At || GEP.getType()->isVectorTy() || Step.getBitWidth() > 64 ||
      !GEP.accumulateConstantOffset(DL, Step))
    return std::nullopt;
  return *At + Step.getSExtValue();
}

void UseWalker::visitMarker(CallBase &Marker, Offset At) {
  // Older releases give a size, which may be that of only a part.
  bool IsPartial = Marker.arg_size() == 2 &&
                   getConstant(Marker.getArgOperand(0)) < Uses.Size;
  TrustsMarkers &= At == 0u && !IsPartial;
  bool Begins = Marker.getIntrinsicID() == Intrinsic::lifetime_start;
  Uses.Accesses.push_back({&Marker, Begins ? Access::Begin : Access::End});
  Uses.Markers.push_back(&Marker);
}

void UseWalker::visitCall(CallBase &Call, Use &U, Offset At) {
  if (Call.isLifetimeStartOrEnd())
    return visitMarker(Call, At);
  unsigned Index = U.getOperandNo();
  if (auto *Block = dyn_cast<MemIntrinsic>(&Call))
    return add(&Call, Index == 0 ? Access::Write : Access::Read, At,
               getConstant(Block->getLength()));

  Uses.Accesses.push_back({&Call, Access::Read});
  bool IsArgument = Call.isArgOperand(&U);
  if (IsArgument && Call.isByValArgument(Index))
    return;
  Uses.Accesses.push_back({&Call, Access::Write});
  if (!IsArgument || !Call.doesNotCapture(Index) ||
      Call.paramHasAttr(Index, Attribute::Returned))
    Uses.Accesses.push_back({&Call, Access::Escape});
}

void UseWalker::visit(Use &U, Offset At) {
  auto *I = cast<Instruction>(U.getUser());
  auto SizeOf = [&](Value *V) {
    return getFixedSize(DL.getTypeStoreSize(V->getType()));
  };
  if (auto *GEP = dyn_cast<GetElementPtrInst>(I))
    follow(I, advance(*GEP, At));
  else if (isa<BitCastInst, AddrSpaceCastInst>(I))
    follow(I, At);
  else if (isa<PHINode, SelectInst, FreezeInst>(I))
    follow(I, std::nullopt);
  else if (isa<ICmpInst>(I))
    Uses.Accesses.push_back({I, Access::Compare});
  else if (isa<LoadInst>(I))
    add(I, Access::Read, At, SizeOf(I));
  else if (isa<StoreInst>(I) &&
           U.getOperandNo() == StoreInst::getPointerOperandIndex())
    add(I, Access::Write, At, SizeOf(I->getOperand(0)));
  else if (auto *Call = dyn_cast<CallBase>(I))
    visitCall(*Call, U, At);
  else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I) && U.getOperandNo() == 0)
    Uses.Accesses.append({{I, Access::Read}, {I, Access::Write}});
  else
    Uses.Accesses.push_back({I, Access::Escape});
}

/// A dynamic alloca lives until the stack returns to a point saved before it.
void UseWalker::addStackScope(Instruction *Save) {
  Uses.Accesses.push_back({Uses.Alloca, Access::Begin});
  if (!Save)
    return;
  for (User *U : Save->users())
    if (match(U, m_Intrinsic<Intrinsic::stackrestore>()))
      Uses.Accesses.push_back({cast<Instruction>(U), Access::End});
}

void UseWalker::run(Instruction *StackSave) {
  follow(Uses.Alloca, 0);
  for (size_t I = 0; I != Uses.Pointers.size(); ++I) {
    Value *Pointer = Uses.Pointers[I];
    for (Use &U : Pointer->uses())
      visit(U, Offsets[Pointer]);
  }
  // A loop has many instances of a dynamic alloca, and an access is to only
  // one.
  bool IsStatic = Uses.Alloca->isStaticAlloca();
  if (!TrustsMarkers || !IsStatic)
    erase_if(Uses.Accesses, [](const Access &A) {
      return A.Kind == Access::Begin || A.Kind == Access::End;
    });
  if (!IsStatic)
    addStackScope(StackSave);
}

AllocaUses::AllocaUses(AllocaInst &Alloca, Instruction *StackSave)
    : Alloca(&Alloca) {
  const DataLayout &DL = Alloca.getModule()->getDataLayout();
  auto Element = getFixedSize(DL.getTypeAllocSize(Alloca.getAllocatedType()));
  if (Element && Alloca.isStaticAlloca())
    Size = SaturatingMultiply(*Element, *getConstant(Alloca.getArraySize()));
  UseWalker(*this).run(StackSave);
}

bool AllocaUses::has(Access::Effect Kind) const {
  return any_of(Accesses, [&](const Access &A) { return A.Kind == Kind; });
}

} // namespace IGC::continuations
