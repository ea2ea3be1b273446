// Aliasing.cpp - Holds the accesses of a work-item to what the IR says of them.

#include "tools/check/execute/Aliasing.h"

#include "common/LLVMCompat/IR.h"

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace IGC::check {

uint16_t Provenance::add(const Argument &Parameter, uint16_t Base,
                         const Object *Target) {
  if (size() == UINT16_MAX)
    return Unknown;
  Parameters.push_back(
      {&Parameter, Base, Parameter.hasNoAliasAttr() ? Target : nullptr});
  return size() - 1;
}

uint16_t Provenance::outlive(uint16_t Base, uint16_t Size) const {
  while (Base >= Size)
    Base = Parameters[Base - FirstParameter].Base;
  return Base;
}

const Argument *
Provenance::find(uint16_t Base,
                 function_ref<bool(const Argument &)> Property) const {
  for (; Base >= FirstParameter; Base = outlive(Base, Base))
    if (const Argument *Own = Parameters[Base - FirstParameter].Parameter;
        Property(*Own))
      return Own;
  return nullptr;
}

const Argument *Provenance::access(uint16_t Base, const Object &Target,
                                   uint64_t Offset, uint64_t Size,
                                   bool Writes) {
  for (uint16_t Own = FirstParameter; Own < size(); ++Own) {
    Entry &E = Parameters[Own - FirstParameter];
    if (E.Target != &Target)
      continue;
    uint16_t Root = outlive(Base, Own + 1);
    bool IsBased = Root == Own;
    if (!IsBased && outlive(Root, FirstParameter) == Unknown)
      continue;
    if ((Writes ? E.Touched : E.Written)[!IsBased].overlaps(Offset, Size))
      return E.Parameter;
    E.Touched[IsBased].add(Offset, Size);
    if (Writes)
      E.Written[IsBased].add(Offset, Size);
  }
  return nullptr;
}

struct AliasOracle::Analyses {
  explicit Analyses(Function &F)
      : Library(Triple(F.getParent()->getTargetTriple())), Calls(Library),
        Types(TypeBasedAA().run(F, Unused)), Both(Calls),
        Pointer(UndefValue::get(F.getType())) {
    Both.addAAResult(Types);
    Both.addAAResult(Scopes);
  }

  FunctionAnalysisManager Unused;
  TargetLibraryInfoImpl Library;
  TargetLibraryInfo Calls;
  TypeBasedAAResult Types;
  ScopedNoAliasAAResult Scopes;
  AAResults Both;
  /// Neither analysis looks at the pointers.
  const Value *Pointer;
};

AliasOracle::AliasOracle(const Function &F)
    : Own(std::make_unique<Analyses>(const_cast<Function &>(F))) {}

AliasOracle::~AliasOracle() = default;

bool AliasOracle::areApart(const AAMDNodes &A, const AAMDNodes &B) {
  auto [Entry, IsNew] = Answers.try_emplace({A, B});
  if (IsNew)
    Entry->second =
        Own->Both.isNoAlias(MemoryLocation::getBeforeOrAfter(Own->Pointer, A),
                            MemoryLocation::getBeforeOrAfter(Own->Pointer, B));
  return Entry->second;
}

bool TaggedAccesses::access(const Instruction &I, const Object &Target,
                            uint64_t Offset, uint64_t Size, bool Writes,
                            AliasOracle &Oracle) {
  AAMDNodes Tags = I.getAAMetadata();
  const Function *Owner =
      Tags.Scope || Tags.NoAlias ? I.getFunction() : nullptr;
  std::vector<Use> &Earlier = Uses[Target.Address];
  Use *Own = nullptr;
  for (Use &Other : Earlier) {
    if (Other.Tags == Tags && Other.Writes == Writes && Other.Owner == Owner)
      Own = &Other;
    AAMDNodes Theirs = Other.Tags;
    if (Other.Owner != Owner)
      Theirs.Scope = Theirs.NoAlias = nullptr;
    if (&Other != Own && (Writes || Other.Writes) &&
        Other.Bytes.overlaps(Offset, Size) && Oracle.areApart(Tags, Theirs))
      return true;
  }
  if (!Own)
    Own = &Earlier.emplace_back(Use{Tags, Owner, Writes, {}});
  Own->Bytes.add(Offset, Size);
  return false;
}

void TaggedAccesses::forgetIf(function_ref<bool(const Use &)> Property) {
  for (auto &[Address, Earlier] : Uses)
    erase_if(Earlier, Property);
}

void TaggedAccesses::restart(const MDNode &Scopes) {
  auto Names = [&](const MDNode *List) {
    return List && is_contained(List->operands(), Scopes.getOperand(0).get());
  };
  forgetIf([&](const Use &U) {
    return Names(U.Tags.Scope) || Names(U.Tags.NoAlias);
  });
}

void TaggedAccesses::restart(const Function &F) {
  forgetIf([&](const Use &U) { return U.Owner == &F; });
}

} // namespace IGC::check
