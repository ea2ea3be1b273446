// Steering.cpp - Changes an input so that a value comes out as wanted.

#include "tools/check/search/Steering.h"

#include "tools/check/execute/Callees.h"

#include "llvm/ADT/APSInt.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace IGC::check {

APInt stepFrom(const APInt &Bits, Type *T, int Distance) {
  if (!T->isFloatingPointTy())
    return Bits + Lane::of(64, Distance).Bits.sextOrTrunc(Bits.getBitWidth());
  APFloat Value(T->getFltSemantics(), Bits);
  for (int Step = 0; Step < std::abs(Distance); ++Step)
    Value.next(/*nextDown=*/Distance < 0);
  return Value.bitcastToAPInt();
}

std::optional<APInt> Steering::get(const Value *V, unsigned Lane) const {
  if (const auto *C = dyn_cast<Constant>(V)) {
    if (C->getType()->isVectorTy())
      C = C->getAggregateElement(Lane);
    if (const auto *Int = dyn_cast_or_null<ConstantInt>(C))
      return Int->getValue();
    if (const auto *Float = dyn_cast_or_null<ConstantFP>(C))
      return Float->getValueAPF().bitcastToAPInt();
  }
  if (const Lanes *Found = Done.Constants.find(V);
      Found && Lane < Found->size())
    return (*Found)[Lane].Bits;
  for (const ValueTable &Table : make_second_range(Done.Values.at(Item)))
    if (const Lanes *Found = Table.find(V); Found && Lane < Found->size())
      return (*Found)[Lane].Bits;
  return std::nullopt;
}

bool Steering::either(function_ref<bool(unsigned)> Way) {
  unsigned First = Source.below(2);
  return Way(First) || Way(1 - First);
}

bool Steering::set(const Value *V, unsigned Lane, const APInt &Wanted) {
  if (get(V, Lane) == Wanted)
    return true;
  if (isa<Constant>(V) || !Fuel || !Path.insert(V).second)
    return false;
  --Fuel;
  const auto *I = dyn_cast<Instruction>(V);
  bool Changed = I ? invert(*I, Lane, Wanted)
                   : setArgument(cast<Argument>(*V), Lane, Wanted);
  Path.erase(V);
  return Changed;
}

bool Steering::setArgument(const Argument &Parameter, unsigned Lane,
                           const APInt &Wanted) {
  unsigned Number = Parameter.getArgNo();
  if (Parameter.getParent() != &Entry)
    return any_of(Parameter.getParent()->users(), [&](const User *U) {
      const auto *Call = dyn_cast<CallInst>(U);
      return Call && Call->getCalledFunction() == Parameter.getParent() &&
             get(Call->getOperand(Number), Lane) == get(&Parameter, Lane) &&
             set(Call->getOperand(Number), Lane, Wanted);
    });
  for (const ImplicitLane &Each : In.Implicit)
    if (Each.Argument == Number && Each.Lane == Lane)
      return In.Items.steer(Each.What, Each.Dimension,
                            Wanted.getLimitedValue());
  if (Number >= Space.F.arg_size() || !Space.isFree(*Space.F.getArg(Number)) ||
      !(isNumber(Parameter.getType()->getScalarType()) || Wanted.isZero()))
    return false;
  In.getArguments(Item)[Number][Lane] = Wanted;
  return true;
}

bool Steering::align(const CmpInst &Compare, unsigned Lane, int Distance) {
  Type *T = Compare.getOperand(0)->getType()->getScalarType();
  return either([&](unsigned Side) {
    std::optional<APInt> Other = get(Compare.getOperand(1 - Side), Lane);
    return Other && set(Compare.getOperand(Side), Lane,
                        stepFrom(*Other, T, Side ? -Distance : Distance));
  });
}

bool Steering::setCompare(const CmpInst &Compare, unsigned Lane, bool Wanted) {
  CmpInst::Predicate Holds =
      Wanted ? Compare.getPredicate() : Compare.getInversePredicate();
  Type *T = Compare.getOperand(0)->getType()->getScalarType();
  return either([&](unsigned Side) {
    std::optional<APInt> Other = get(Compare.getOperand(1 - Side), Lane);
    if (!Other)
      return false;
    // Rounding loses a small step, and a large one may pass several tests.
    int Stride = Source.pick({1, 1, 2, 8, 40});
    SmallVector<APInt, 6> Candidates;
    for (int Distance : {Stride, -Stride, 1, -1, 0})
      Candidates.push_back(
          T->isFloatingPointTy() && std::abs(Distance) == Stride
              ? fromDouble(toDouble(*Other, T) + Distance / 4.0, T)
              : stepFrom(*Other, T, Distance));
    if (T->isFloatingPointTy())
      Candidates.push_back(APInt::getAllOnes(Other->getBitWidth()));
    return any_of(Candidates, [&](const APInt &Own) {
      const APInt &A = Side ? *Other : Own, &B = Side ? Own : *Other;
      return (T->isFloatingPointTy()
                  ? FCmpInst::compare(APFloat(T->getFltSemantics(), A),
                                      APFloat(T->getFltSemantics(), B), Holds)
                  : ICmpInst::compare(A, B, Holds)) &&
             set(Compare.getOperand(Side), Lane, Own);
    });
  });
}

/// Returns what the operand at \p Side must be, which is now \p Own.
static std::optional<APInt> solveInteger(unsigned Opcode, unsigned Side,
                                         const APInt &Own, const APInt &Other,
                                         const APInt &Wanted) {
  switch (Opcode) {
  case Instruction::Add:
    return Wanted - Other;
  case Instruction::Sub:
    return Side ? Other - Wanted : Wanted + Other;
  case Instruction::Xor:
    return Wanted ^ Other;
  case Instruction::And:
    if (Wanted.isSubsetOf(Other))
      return (Own & ~Other) | Wanted;
    // A test of flags is content with any that are set.
    if ((Own & Other).isZero() && !Other.isZero())
      return Own | Other;
    return std::nullopt;
  case Instruction::Or:
    if (Other.isSubsetOf(Wanted))
      return (Own & Other) | (Wanted & ~Other);
    return std::nullopt;
  case Instruction::Mul:
    if (Other.isZero())
      return std::nullopt;
    // It rounds away from the old value, so as to get past the one wanted.
    return APIntOps::RoundingSDiv(Wanted, Other,
                                  Wanted.sdiv(Other).slt(Own)
                                      ? APInt::Rounding::DOWN
                                      : APInt::Rounding::UP);
  default:
    break;
  }
  if (Side)
    return std::nullopt;
  switch (Opcode) {
  case Instruction::Shl:
    return Wanted.ashr(Other) + (Wanted.ashr(Other).shl(Other) != Wanted &&
                                 Wanted.ashr(Other).sge(Own));
  case Instruction::LShr:
  case Instruction::AShr:
    return Wanted.shl(Other);
  case Instruction::UDiv:
  case Instruction::SDiv:
    return Wanted * Other;
  default:
    return Wanted;
  }
}

static double solveFloat(unsigned Opcode, unsigned Side, double Other,
                         double Wanted) {
  switch (Opcode) {
  case Instruction::FAdd:
    return Wanted - Other;
  case Instruction::FSub:
    return Side ? Other - Wanted : Wanted + Other;
  case Instruction::FMul:
    return Wanted / Other;
  case Instruction::FDiv:
    return Side ? Other / Wanted : Wanted * Other;
  default:
    return Wanted;
  }
}

bool Steering::setBinary(const Instruction &I, unsigned Lane,
                         const APInt &Wanted) {
  Type *T = I.getType()->getScalarType();
  unsigned Opcode = I.getOpcode();
  auto SetOne = [&](unsigned Side) {
    std::optional<APInt> Own = get(I.getOperand(Side), Lane);
    std::optional<APInt> Other = get(I.getOperand(1 - Side), Lane);
    if (!Own || !Other)
      return false;
    std::optional<APInt> Needed =
        T->isIntegerTy()
            ? solveInteger(Opcode, Side, *Own, *Other, Wanted)
            : fromDouble(solveFloat(Opcode, Side, toDouble(*Other, T),
                                    toDouble(Wanted, T)),
                         T);
    return Needed && set(I.getOperand(Side), Lane, *Needed);
  };
  if (either(SetOne))
    return true;
  // Neither operand is enough, as for an `and` of two that are false.
  if (Opcode != Instruction::And && Opcode != Instruction::Or &&
      Opcode != Instruction::Mul)
    return false;
  bool First = set(I.getOperand(0), Lane, Wanted);
  return set(I.getOperand(1), Lane,
             Opcode == Instruction::Mul ? APInt(Wanted.getBitWidth(), 1)
                                        : Wanted) ||
         First;
}

bool Steering::setCast(const CastInst &Cast, unsigned Lane,
                       const APInt &Wanted) {
  Type *From = Cast.getSrcTy()->getScalarType();
  Type *To = Cast.getDestTy()->getScalarType();
  std::optional<APInt> Own = get(Cast.getOperand(0), Lane);
  if (!Own || countLanes(Cast.getSrcTy()) != countLanes(Cast.getDestTy()))
    return false;
  APInt Needed = Wanted.sextOrTrunc(Own->getBitWidth());
  if (isa<SIToFPInst, UIToFPInst>(Cast)) {
    APSInt Rounded(Own->getBitWidth(), isa<UIToFPInst>(Cast));
    bool IsExact;
    APFloat(To->getFltSemantics(), Wanted)
        .convertToInteger(Rounded, APFloat::rmNearestTiesToEven, &IsExact);
    Needed = Rounded;
  } else if (From->isFloatingPointTy() && !isa<BitCastInst>(Cast)) {
    Needed = fromDouble(To->isIntegerTy()
                            ? Wanted.roundToDouble(isa<FPToSIInst>(Cast))
                            : toDouble(Wanted, To),
                        From);
  }
  return set(Cast.getOperand(0), Lane, Needed);
}

bool Steering::setSelect(const SelectInst &Select, unsigned Lane,
                         const APInt &Wanted) {
  const Value *Condition = Select.getCondition();
  unsigned Own = Condition->getType()->isVectorTy() ? Lane : 0;
  return either([&](unsigned Side) {
    return set(Select.getOperand(1 + Side), Lane, Wanted) &&
           set(Condition, Own, APInt(1, !Side));
  });
}

bool Steering::setPhi(const PHINode &Phi, unsigned Lane, const APInt &Wanted) {
  std::optional<APInt> Own = get(&Phi, Lane);
  unsigned Count = Phi.getNumIncomingValues(), First = Source.below(Count);
  for (unsigned Turn = 0; Own && Turn < Count; ++Turn) {
    unsigned Edge = (First + Turn) % Count;
    const Value *Incoming = Phi.getIncomingValue(Edge);
    const BasicBlock *From = Phi.getIncomingBlock(Edge);
    std::optional<APInt> Offered = get(Incoming, Lane);
    // The way that the run did not take may bring what is wanted.
    if (Offered == Wanted) {
      const BasicBlock *Fork = From->getSinglePredecessor();
      if (branch(*From, *Phi.getParent()) || (Fork && branch(*Fork, *From)))
        return true;
    } else if (Offered) {
      // A counter ends as much further on as it starts.
      bool Counts = Phi.getType()->isIntOrIntVectorTy();
      if (set(Incoming, Lane, Counts ? *Offered + (Wanted - *Own) : Wanted))
        return true;
    }
  }
  return false;
}

bool Steering::setLoad(const LoadInst &Load, unsigned Lane,
                       const APInt &Wanted) {
  const Value *Pointer = Load.getPointerOperand();
  const Value *Base = getUnderlyingObject(Pointer);
  std::optional<APInt> Address = get(Pointer);
  if (isa<AllocaInst>(Base))
    return any_of(instructions(*Load.getFunction()), [&](const Instruction &I) {
      return isa<StoreInst>(I) &&
             I.getOperand(0)->getType() == Load.getType() &&
             I.getOperand(1)->getType() == Pointer->getType() &&
             get(I.getOperand(1)) == Address &&
             set(I.getOperand(0), Lane, Wanted);
    });
  if (!Address || !isNumber(Load.getType()->getScalarType()) ||
      Wanted.getBitWidth() % 8)
    return false;
  uint64_t At = Address->getLimitedValue() + Lane * Wanted.getBitWidth() / 8;
  // The run loaded from a copy of what was passed by value.
  if (const auto *Parameter = dyn_cast<Argument>(Base);
      Parameter && Parameter->hasByValAttr() &&
      Parameter->getParent() == &Entry)
    At += In.getArguments(Item)[Parameter->getArgNo()][0].Bits.getZExtValue() -
          get(Parameter).value_or(APInt()).getZExtValue();
  In.Patches.push_back({Load.getPointerAddressSpace(), At, Wanted});
  return true;
}

bool Steering::setCall(const CallInst &Call, unsigned Lane,
                       const APInt &Wanted) {
  const Function *F = Call.getCalledFunction();
  if (!F)
    return false;
  if (!F->isDeclaration())
    return any_of(*F, [&](const BasicBlock &Block) {
      const auto *Return = dyn_cast<ReturnInst>(Block.getTerminator());
      return Return && !isa<Constant>(Return->getReturnValue()) &&
             set(Return->getReturnValue(), Lane, Wanted);
    });
  Callee Target(*F);
  if (Target.Asks) {
    APInt Dimension =
        Call.arg_empty() ? APInt() : get(Call.getOperand(0)).value_or(APInt());
    return In.Items.steer(*Target.Asks, Dimension.getLimitedValue(),
                          Wanted.getLimitedValue());
  }
  // A minimum, a rounding and many others hand on what they are given.
  bool Changed = false;
  for (const Value *Operand : Call.args())
    if (Operand->getType() == Call.getType() && !Call.mayWriteToMemory() &&
        !isa<Constant>(Operand) && (!Changed || Source.oneIn(2)))
      Changed |= set(Operand, Lane, Wanted);
  if (F->getIntrinsicID() || (Changed && !Target.Name.empty()))
    return Changed;
  In.Favorites.push_back(Wanted);
  return true;
}

bool Steering::invert(const Instruction &I, unsigned Lane,
                      const APInt &Wanted) {
  if (I.getType()->isAggregateType())
    return false;
  if (const auto *Compare = dyn_cast<CmpInst>(&I))
    return setCompare(*Compare, Lane, Wanted.isOne());
  if (const auto *Cast = dyn_cast<CastInst>(&I))
    return setCast(*Cast, Lane, Wanted);
  if (const auto *Select = dyn_cast<SelectInst>(&I))
    return setSelect(*Select, Lane, Wanted);
  if (const auto *Phi = dyn_cast<PHINode>(&I))
    return setPhi(*Phi, Lane, Wanted);
  if (const auto *Load = dyn_cast<LoadInst>(&I))
    return setLoad(*Load, Lane, Wanted);
  if (const auto *Call = dyn_cast<CallInst>(&I))
    return setCall(*Call, Lane, Wanted);
  if (I.isBinaryOp())
    return setBinary(I, Lane, Wanted);
  if (isa<FreezeInst>(I))
    return set(I.getOperand(0), Lane, Wanted);
  if (I.getOpcode() == Instruction::FNeg)
    return set(I.getOperand(0), Lane,
               Wanted ^ APInt::getSignMask(Wanted.getBitWidth()));
  if (!isa<ExtractElementInst, InsertElementInst, ShuffleVectorInst>(I))
    return false;

  unsigned Count = countLanes(I.getOperand(0)->getType());
  if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
    int From = Shuffle->getMaskValue(Lane);
    return From >= 0 && set(I.getOperand(From / Count), From % Count, Wanted);
  }
  std::optional<APInt> Index = get(I.getOperand(I.getNumOperands() - 1));
  if (!Index || Index->uge(Count))
    return false;
  if (isa<ExtractElementInst>(I))
    return set(I.getOperand(0), Index->getZExtValue(), Wanted);
  return *Index == Lane ? set(I.getOperand(1), 0, Wanted)
                        : set(I.getOperand(0), Lane, Wanted);
}

bool Steering::branch(const BasicBlock &From, const BasicBlock &To) {
  if (const auto *Branch = dyn_cast<BranchInst>(From.getTerminator()))
    return Branch->isConditional() &&
           set(Branch->getCondition(), 0,
               APInt(1, Branch->getSuccessor(0) == &To));
  const auto *Switch = dyn_cast<SwitchInst>(From.getTerminator());
  if (!Switch || !Switch->getNumCases())
    return false;
  SmallVector<APInt> Choices;
  for (const auto &Case : Switch->cases())
    if (Case.getCaseSuccessor() == &To)
      Choices.push_back(Case.getCaseValue()->getValue());
    else if (Switch->getDefaultDest() == &To)
      Choices.push_back(Case.getCaseValue()->getValue() + 1);
  return set(Switch->getCondition(), 0, Source.pick(Choices));
}

bool Steering::repair(const Instruction &Culprit) {
  auto SetSmall = [&](const Value *V, unsigned Least) {
    Type *T = V->getType();
    return T->isIntegerTy() && !isa<Constant>(V) &&
           set(V, 0,
               Lane::of(T->getIntegerBitWidth(), Least + Source.below(2)).Bits);
  };
  if (Culprit.isIntDivRem())
    return SetSmall(Culprit.getOperand(1), 1);
  bool Changed = false;
  if (const Value *Pointer = getLoadStorePointerOperand(&Culprit))
    while (const auto *GEP =
               dyn_cast<GetElementPtrInst>(Pointer->stripPointerCasts())) {
      for (const Value *Index : GEP->indices())
        Changed |= SetSmall(Index, 0);
      Pointer = GEP->getPointerOperand();
    }
  return Changed;
}

} // namespace IGC::check
