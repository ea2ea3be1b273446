// LoopMemory.cpp - What a loop reads and writes, at a bounded cost.

#include "Optimizer/Loops/Invariants/LoopMemory.h"

#include "Compiler/Target/Operations.h"
#include "common/LLVMCompat/Motion.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace IGC::licm;
using IGC::target::Region;

bool IGC::licm::isPrivateToThread(const Value *Pointer) {
  constexpr unsigned MaxUses = 256;
  const Value *Object = getUnderlyingObject(Pointer);
  return isa<AllocaInst>(Object) && !compat::mayBeCaptured(Object, MaxUses);
}

static const Value *getIdentifiedObject(const Value *Pointer) {
  const Value *Object = Pointer ? getUnderlyingObject(Pointer) : nullptr;
  return Object && isIdentifiedObject(Object) ? Object : nullptr;
}

static bool isPlainAccessOf(Instruction &I, Type *Ty, unsigned AddrSpace) {
  return isa<LoadInst, StoreInst>(I) && !I.isAtomic() && !I.isVolatile() &&
         getLoadStoreType(&I) == Ty &&
         getLoadStoreAddressSpace(&I) == AddrSpace;
}

void LoopMemory::Index::add(Instruction &I, Region R, const Value *Pointer) {
  Regions[{R.Kinds, R.Binding}][getIdentifiedObject(Pointer)].push_back(&I);
}

bool LoopMemory::Index::allOf(Region R, const Value *Pointer,
                              Visitor Visit) const {
  const Value *Object = getIdentifiedObject(Pointer);
  auto VisitAll = [&](const auto &Entry) {
    return all_of(Entry.second, [&](Instruction *I) { return Visit(*I); });
  };
  return all_of(Regions, [&](const auto &Entry) {
    const ByObject &Objects = Entry.second;
    if (!R.mayOverlap({Entry.first.first, Entry.first.second}))
      return true;
    if (!Object)
      return all_of(Objects, VisitAll);
    auto Same = Objects.find(Object), Unknown = Objects.find(nullptr);
    return (Same == Objects.end() || VisitAll(*Same)) &&
           (Unknown == Objects.end() || VisitAll(*Unknown));
  });
}

LoopMemory::LoopMemory(ArrayRef<BasicBlock *> Blocks, AAResults &AA,
                       const target::AddressSpaces &Spaces)
    : AA(AA), Spaces(Spaces) {
  for (BasicBlock *Block : Blocks)
    for (Instruction &I : *Block)
      add(I);
}

void LoopMemory::add(Instruction &I) {
  Synchronizes |= target::hasTrait(I, target::Synchronizes);
  DeclaresScopes |= isa<NoAliasScopeDeclInst>(I);
  if (!I.mayReadOrWriteMemory() || isa<AssumeInst, NoAliasScopeDeclInst>(I))
    return;
  Index &Accesses = I.mayWriteToMemory() ? Writers : Readers;
  if (auto Pointers = target::getAccessedPointers(I))
    for (Value *Pointer : *Pointers)
      Accesses.add(I, Spaces.getRegion(Pointer), Pointer);
  else
    Accesses.add(I, Region(), nullptr);
}

bool LoopMemory::spendQuery() {
  if (isExhausted())
    return false;
  --QueriesLeft;
  return true;
}

MemoryLocation LoopMemory::acrossIterations(MemoryLocation Location) const {
  if (DeclaresScopes)
    Location.AATags.Scope = Location.AATags.NoAlias = nullptr;
  return Location;
}

/// Alias analysis knows of one thread: it lets a noalias buffer, which the
/// other threads of the group also have, pass a barrier.
bool LoopMemory::isShared(const MemoryLocation &Location) {
  return Synchronizes && !(spendQuery() && isPrivateToThread(Location.Ptr));
}

bool LoopMemory::isUnchanged(MemoryLocation Location) {
  Location = acrossIterations(Location);
  auto [Entry, IsNew] = Unchanged.try_emplace(Location);
  if (!IsNew)
    return Entry->second;
  Region R = Spaces.getRegion(Location.Ptr);
  auto LeavesAlone = [&](Instruction &Writer) {
    return spendQuery() && !isModSet(AA.getModRefInfo(&Writer, Location));
  };
  auto *Global = dyn_cast<GlobalVariable>(getUnderlyingObject(Location.Ptr));
  return Entry->second = R.isConstant() || (Global && Global->isConstant()) ||
                         (!isShared(Location) &&
                          Writers.allOf(R, Location.Ptr, LeavesAlone));
}

bool LoopMemory::isUnchanged(Instruction &I) {
  if (!I.mayReadFromMemory())
    return true;
  if (auto *Load = dyn_cast<LoadInst>(&I))
    return I.hasMetadata(LLVMContext::MD_invariant_load) ||
           isUnchanged(MemoryLocation::get(Load));
  auto Pointers = target::getAccessedPointers(I);
  if (!Pointers)
    return Writers.empty() && !Synchronizes;
  return all_of(*Pointers, [&](Value *Pointer) {
    return isUnchanged(MemoryLocation::getBeforeOrAfter(Pointer));
  });
}

std::optional<LoopMemory::Accesses>
LoopMemory::findAccesses(StoreInst &Store, const MemoryLocation &Location,
                         Visitor CanReplace) {
  Accesses Result;
  auto Classify = [&](Instruction &I) {
    if (!spendQuery())
      return false;
    if (isPlainAccessOf(I, getLoadStoreType(&Store),
                        Store.getPointerAddressSpace()) &&
        CanReplace(I) &&
        AA.isMustAlias(MemoryLocation::get(&I).getWithoutAATags(),
                       Location.getWithoutAATags())) {
      Result.Exact.push_back(&I);
      return true;
    }
    ModRefInfo Effect = AA.getModRefInfo(&I, Location);
    Result.HasOtherReaders |= isRefSet(Effect);
    return !isModSet(Effect);
  };
  Region R = Spaces.getRegion(Location.Ptr);
  if (Writers.allOf(R, Location.Ptr, Classify) &&
      Readers.allOf(R, Location.Ptr, Classify))
    return Result;
  return std::nullopt;
}

std::optional<LoopMemory::Accesses>
LoopMemory::findAccesses(StoreInst &Store, bool TrustsTags,
                         Visitor CanReplace) {
  MemoryLocation Location = acrossIterations(MemoryLocation::get(&Store));
  if (isShared(Location))
    return std::nullopt;
  if (!TrustsTags)
    Location = Location.getWithoutAATags();
  std::optional<Accesses> Result = findAccesses(Store, Location, CanReplace);
  // The store's tags speak for the others only if they have the same.
  if (Result && any_of(Result->Exact, [&](Instruction *I) {
        return I->getAAMetadata() != Store.getAAMetadata();
      }))
    return findAccesses(Store, Location.getWithoutAATags(), CanReplace);
  return Result;
}
