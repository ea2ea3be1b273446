// ForeignTypes.cpp - The types that a back end lacks, and where a signature
// imposes one all the same.

#include "Compiler/Legality/ForeignTypes.h"

#include "Compiler/Target/Operations.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Intrinsics.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::legality;

StringRef TypeScanner::checkOwnShape(const Type *T) const {
  constexpr unsigned Widths[] = {1, 8, 16, 32, 64},
                     Lengths[] = {2, 3, 4, 8, 16};
  if (T->isIntegerTy() && !is_contained(Widths, T->getIntegerBitWidth()))
    return "integer width other than 1, 8, 16, 32 or 64";
  if (T->isBFloatTy() && !Back.takes(BackEnd::BFloat))
    return "bfloat";
  const auto *Vector = dyn_cast<FixedVectorType>(T);
  if (!Vector)
    return "";
  if (T->isIntOrIntVectorTy(1) && !Back.takes(BackEnd::VectorArithmetic))
    return "vector of i1";
  bool IsUsual = !T->isPtrOrPtrVectorTy() &&
                 is_contained(Lengths, Vector->getNumElements());
  return IsUsual || Back.takes(BackEnd::AnyVector) ? "" : "kind of vector";
}

TypeScanner::Held TypeScanner::get(Type *T) {
  auto [Entry, IsNew] = Known.try_emplace(T);
  Held &Result = Entry->second;
  if (!IsNew)
    return Result;
  SmallVector<Type *> Pending = {T};
  SmallPtrSet<Type *, 8> Seen;
  while (!Pending.empty()) {
    Type *Next = Pending.pop_back_val();
    Result.Bool |= Next->isIntegerTy(1);
    if (Result.Foreign.empty())
      Result.Foreign = checkOwnShape(Next);
    if (Next->isAggregateType() || Next->isVectorTy())
      for (Type *Member : Next->subtypes())
        if (Seen.insert(Member).second)
          Pending.push_back(Member);
  }
  return Result;
}

StringRef TypeScanner::findForeignType(const Instruction &I) {
  SmallVector<Type *> All = {I.getType()};
  if (const auto *Alloca = dyn_cast<AllocaInst>(&I))
    All.push_back(Alloca->getAllocatedType());
  for (const Value *V : I.operands())
    All.push_back(V->getType());
  bool Repackages =
      isa<CallInst, BitCastInst, ExtractValueInst, InsertValueInst>(I);
  for (Type *T : All) {
    if (isForeign(T))
      return get(T).Foreign;
    if (!Repackages && !Back.takes(BackEnd::HostForm) &&
        (isa<ScalableVectorType>(T) ||
         (T->isFPOrFPVectorTy() && T->getScalarSizeInBits() > 64)))
      return "scalable vector, or float wider than double";
  }
  return "";
}

/// Whether \p V only changes the size or the packaging of its operand.
static bool isConversion(const Value &V) {
  if (isa<ExtractElementInst, InsertElementInst>(V))
    return isa<ConstantInt>(
        cast<User>(V).getOperand(isa<InsertElementInst>(V) ? 2 : 1));
  // Without an insertelement of i1, nothing else builds a vector of them.
  if (const auto *Test = dyn_cast<ICmpInst>(&V))
    return Test->getPredicate() == CmpInst::ICMP_NE &&
           Test->getOperand(0)->getType()->isIntOrIntVectorTy(32) &&
           isa<ConstantAggregateZero>(Test->getOperand(1));
  if (isa<ZExtInst, SExtInst>(V) &&
      cast<Instruction>(V).getOperand(0)->getType()->isIntOrIntVectorTy(1))
    return !V.getType()->isVectorTy();
  return isa<ZExtInst, SExtInst, TruncInst, BitCastInst, ExtractValueInst,
             InsertValueInst>(V);
}

/// Whether \p V is a call whose types a declaration fixes. LLVM's own
/// intrinsics come in every width, so they fix none.
static bool isCallToSignature(const Value &V) {
  const auto *Call = dyn_cast<CallBase>(&V);
  return Call && (Call->getIntrinsicID() == Intrinsic::not_intrinsic ||
                  target::isOwnIntrinsic(*Call->getCalledFunction()));
}

Boundaries::Boundaries(const Function &F, TypeScanner &Types) : Types(Types) {
  for (const Argument &A : F.args())
    addIncoming(A);
  for (const Instruction &I : instructions(F)) {
    if (isCallToSignature(I))
      addIncoming(I);
    if (isCallToSignature(I) || isa<ReturnInst, ResumeInst>(I))
      addOutgoing(I);
  }
}

bool Boundaries::imposeTypesOf(const Instruction &I) const {
  return isCallToSignature(I) || isa<ReturnInst, ResumeInst>(I) ||
         Incoming.count(&I) || Outgoing.count(&I);
}

void Boundaries::addIncoming(const Value &Source) {
  SmallVector<const Value *> Pending = {&Source};
  while (!Pending.empty()) {
    const Value *V = Pending.pop_back_val();
    if (Types.isForeign(V->getType()))
      for (const User *U : V->users())
        if (isConversion(*U) && !isa<InsertValueInst, InsertElementInst>(U) &&
            Incoming.insert(U).second)
          Pending.push_back(U);
  }
}

void Boundaries::addOutgoing(const Instruction &Sink) {
  SmallVector<const User *> Pending = {&Sink};
  while (!Pending.empty())
    for (const Value *V : Pending.pop_back_val()->operands())
      if (isConversion(*V) && Types.isForeign(V->getType()) &&
          Outgoing.insert(V).second)
        Pending.push_back(cast<User>(V));
}
