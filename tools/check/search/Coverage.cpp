// Coverage.cpp - How much of two versions of a function the compared runs saw.

#include "tools/check/search/Coverage.h"

#include "tools/check/execute/Callees.h"
#include "tools/check/search/Inputs.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace IGC::check {

Shares &Shares::operator+=(const Shares &Other) {
  Blocks += Other.Blocks;
  Stores += Other.Stores;
  Changed += Other.Changed;
  return *this;
}

std::string Shares::describe() const {
  auto Print = [](const Share &Part, StringRef Noun) {
    std::string Text =
        formatv("{0} of {1} {2}", Part.Reached, Part.Total, Noun);
    if (Part.Total)
      Text += formatv(" ({0}%)", 100 * Part.Reached / Part.Total);
    return Text;
  };
  return Print(Blocks, "blocks") + ", " + Print(Stores, "stores") + " and " +
         Print(Changed, "changed blocks");
}

static std::vector<const BasicBlock *> listBlocks(const Function &F) {
  std::vector<const BasicBlock *> Blocks;
  for (const Function *Each : findCallees(F))
    for (const BasicBlock *Block :
         ReversePostOrderTraversal<const Function *>(Each))
      if (!isa<UnreachableInst>(Block->getTerminator()))
        Blocks.push_back(Block);
  return Blocks;
}

/// Structs and pointers are left vague, since each file has its own structs.
static hash_code hashType(Type *T) {
  return T->isIntOrIntVectorTy() || T->isFPOrFPVectorTy()
             ? hash_value(T)
             : hash_value(T->getTypeID());
}

static hash_code hashOperand(const Value &V) {
  if (isa<ConstantData>(V) && isNumber(V.getType()->getScalarType()))
    return hash_value(&V);
  if (const auto *Parameter = dyn_cast<Argument>(&V))
    return hash_value(Parameter->getArgNo());
  if (isa<GlobalValue>(V))
    return hash_value(V.getName());
  hash_code Hash = hashType(V.getType());
  if (const auto *Composite = dyn_cast<Constant>(&V))
    for (const Value *Part : Composite->operands())
      Hash = hash_combine(Hash, hashOperand(*Part));
  return Hash;
}

/// Looks no further than the block, so that a change marks only its own.
static size_t getFingerprint(const BasicBlock &Block) {
  DenseMap<const Value *, unsigned> Numbers;
  hash_code Hash = 0;
  for (const Instruction &I : Block) {
    if (isa<DbgInfoIntrinsic>(I))
      continue;
    const auto *Compare = dyn_cast<CmpInst>(&I);
    Hash = hash_combine(Hash, I.getOpcode(), hashType(I.getType()),
                        I.getRawSubclassOptionalData(),
                        Compare ? Compare->getPredicate() : 0);
    if (!isa<PHINode>(I))
      for (const Value *Operand : I.operands())
        Hash =
            hash_combine(Hash, hashOperand(*Operand), Numbers.lookup(Operand));
    Numbers.try_emplace(&I, Numbers.size() + 1);
  }
  return Hash;
}

Coverage::Coverage(const Function &Before, const Function &After)
    : OldBlocks(listBlocks(Before)), NewBlocks(listBlocks(After)) {
  std::map<size_t, std::array<std::vector<const BasicBlock *>, 2>> Twins;
  for (const BasicBlock *Block : OldBlocks)
    Twins[getFingerprint(*Block)][0].push_back(Block);
  for (const BasicBlock *Block : NewBlocks)
    Twins[getFingerprint(*Block)][1].push_back(Block);
  for (const auto &[Old, New] : make_second_range(Twins)) {
    auto Lone = drop_begin(Old.size() > New.size() ? Old : New,
                           std::min(Old.size(), New.size()));
    Changed.insert(Lone.begin(), Lone.end());
  }
}

void Coverage::add(const Run &Compared) {
  Reached.insert(Compared.Blocks.begin(), Compared.Blocks.end());
}

static bool isStore(const Instruction &I) {
  auto IsVisible = [](const Value *V) {
    return V->getType()->isPointerTy() &&
           !isa<AllocaInst>(getUnderlyingObject(V));
  };
  if (isa<StoreInst>(I))
    return IsVisible(I.getOperand(1));
  if (isa<AtomicRMWInst, AtomicCmpXchgInst, MemIntrinsic>(I))
    return IsVisible(I.getOperand(0));
  const auto *Call = dyn_cast<CallInst>(&I);
  if (!Call || !Call->getCalledFunction())
    return false;
  Callee Target(*Call->getCalledFunction());
  return Target.writesImage() ||
         ((Target.Name.contains("store") || Target.Name.contains("atom")) &&
          Call->mayWriteToMemory() && any_of(Call->args(), IsVisible));
}

Shares Coverage::count() const {
  Shares Sum;
  for (const BasicBlock *Block : OldBlocks) {
    uint64_t Stores = count_if(*Block, isStore);
    Sum.Blocks += {isReached(Block), 1};
    Sum.Stores += {isReached(Block) ? Stores : 0, Stores};
  }
  for (const BasicBlock *Block : Changed)
    Sum.Changed += {isReached(Block), 1};
  return Sum;
}

} // namespace IGC::check
