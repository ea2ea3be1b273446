// Regroup.cpp - Gathers the uniforms of a sum or product of floats into one.
//
// An expression is a tree of one family of operations, in one block, in which
// each inner value has one use. Its uniform leaves are combined on the CPU. One
// operation takes the result, and the others that had a leaf go. So what varies
// keeps its order, and lives no longer than it did.

#include "Compiler/DerivedConstants/Lowering.h"
#include "Compiler/DerivedConstants/Split.h"
#include "Compiler/Target/Cost.h"

#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::derived;

/// Returns the addition for a subtraction, and the product for a quotient.
static unsigned getFamily(const Instruction &I) {
  if (I.getOpcode() == Instruction::FSub)
    return Instruction::FAdd;
  if (I.getOpcode() == Instruction::FDiv)
    return Instruction::FMul;
  return I.getOpcode();
}

/// One reciprocal then serves them all, where each tree would take a dword.
static bool sharesDivisor(const Instruction &Division) {
  const Value *Divisor = Division.getOperand(1);
  if (isa<Constant>(Divisor))
    return false;
  unsigned Left = 8;
  for (const User *U : Divisor->users())
    if (!Left-- ||
        (U != &Division && Operator::getOpcode(U) == Instruction::FDiv))
      return true;
  return false;
}

bool derived::isAssociative(const Instruction &I) {
  unsigned Family = getFamily(I);
  return (Family == Instruction::FAdd || Family == Instruction::FMul) &&
         I.hasAllowReassoc() && I.hasNoSignedZeros() &&
         (I.getOpcode() != Instruction::FDiv ||
          (I.hasAllowReciprocal() && !sharesDivisor(I)));
}

static bool isInner(const Value &V) {
  const auto *I = dyn_cast<BinaryOperator>(&V);
  if (!I || !I->hasOneUse() || !derived::isAssociative(*I))
    return false;
  const Instruction &User = *I->user_back();
  return User.getParent() == I->getParent() && derived::isAssociative(User) &&
         getFamily(User) == getFamily(*I);
}

namespace {

/// An operation of the tree, one of whose operands is uniform.
struct Leaf {
  BinaryOperator *I;
  unsigned Side;
  Uniform Value;
  /// Whether the expression subtracts the result of I, or divides by it.
  bool IsUnderInverse;

  bool inverts() const { return I->getOpcode() != getFamily(*I); }
  /// As in `u - x`, where the operation cannot go.
  bool invertsOther() const { return inverts() && Side == 0; }
  bool isInverse() const { return IsUnderInverse != (inverts() && Side == 1); }
};

} // namespace

/// The first of \p Leaves takes \p Combined.
static void rewrite(ArrayRef<BinaryOperator *> Tree, ArrayRef<Leaf> Leaves,
                    IRBuilderBase &B, Value *Combined) {
  // The inner values are new ones.
  for (BinaryOperator *I : Tree) {
    I->dropPoisonGeneratingFlags();
    if (I != Tree.front())
      replaceDbgUsesWithUndef(I);
  }
  for (const Leaf &L : Leaves.drop_front()) {
    L.I->replaceAllUsesWith(L.I->getOperand(1 - L.Side));
    L.I->eraseFromParent();
  }
  const Leaf &Kept = Leaves.front();
  if (!Kept.inverts() || Kept.invertsOther())
    return Kept.I->setOperand(Kept.Side, Combined);
  auto *Direct = B.Insert(
      BinaryOperator::Create(Instruction::BinaryOps(getFamily(*Kept.I)),
                             Kept.I->getOperand(0), Combined));
  Direct->copyIRFlags(Kept.I);
  replaceInstruction(*Kept.I, Direct);
}

static Lanes combine(ArrayRef<Leaf> Leaves, ProgramBuilder &B) {
  bool IsSum = getFamily(*Leaves.front().I) == Instruction::FAdd;
  auto IsInverse = [&](const Leaf &L) {
    return L.isInverse() != Leaves.front().IsUnderInverse;
  };
  Lanes Result;
  for (const Leaf &L : Leaves)
    if (!IsInverse(L))
      Result = Result.empty() ? L.Value.Scalars
                              : mapOpcode(IsSum ? Opcode::FAdd : Opcode::FMul,
                                          {Result, L.Value.Scalars}, B);
  if (Result.empty())
    Result = {B.addFloat(B.getType(Leaves.front().Value.Scalars[0]), !IsSum)};
  for (const Leaf &L : Leaves)
    if (IsInverse(L))
      Result = mapOpcode(IsSum ? Opcode::FSub : Opcode::FDiv,
                         {Result, L.Value.Scalars}, B);
  return Result;
}

std::optional<Split> derived::regroup(BinaryOperator &I, UniformFinder Find,
                                      ProgramBuilder &B,
                                      const SplitOptions &Options) {
  if (isInner(I))
    return std::nullopt;
  // Keeps a long expression from taking the program far past full.
  constexpr size_t MaxScalars = 2048;
  const size_t MaxLeaves = MaxScalars / getLaneCount(I.getType());

  SmallVector<BinaryOperator *> Tree;
  SmallVector<Leaf, 2> Leaves;
  SmallVector<std::pair<BinaryOperator *, bool>> Pending = {{&I, false}};
  while (!Pending.empty() && Leaves.size() < MaxLeaves && !B.isOverfull()) {
    auto [Node, IsUnderInverse] = Pending.pop_back_val();
    Tree.push_back(Node);
    bool HasLeaf = false;
    for (unsigned Side : {1, 0}) {
      Value *Operand = Node->getOperand(Side);
      Leaf L = {Node, Side, Find(Operand), IsUnderInverse};
      if (L.Value.Scalars.empty() && !L.Value.IsProtected && isInner(*Operand))
        Pending.emplace_back(cast<BinaryOperator>(Operand), L.isInverse());
      if (L.Value.Scalars.empty() || std::exchange(HasLeaf, true))
        continue;
      if (!L.invertsOther())
        Leaves.push_back(std::move(L));
      else if (Leaves.empty() || !Leaves.front().invertsOther())
        Leaves.insert(Leaves.begin(), std::move(L));
    }
  }
  if (none_of(Leaves, [](const Leaf &L) { return L.Value.HasRoot; }))
    return std::nullopt;

  Split S;
  for (const Leaf &L : Leaves) {
    S.Uniforms.push_back(L.I->getOperand(L.Side));
    uint64_t Cost = target::getCost(*L.I, Options.GPU);
    if (&L != Leaves.begin())
      S.Gain += Cost;
    else if (L.I->getOpcode() == Instruction::FDiv && !L.invertsOther())
      S.Gain += Cost - L.Value.Scalars.size();
  }
  if (!S.Gain)
    return std::nullopt;
  S.Parts = combine(Leaves, B);
  S.PartType = I.getType();
  S.Where = Leaves.front().I;
  S.Rewrite = [Tree, Leaves](IRBuilderBase &IR, ArrayRef<Value *> Parts) {
    rewrite(Tree, Leaves, IR, Parts[0]);
  };
  return S;
}
