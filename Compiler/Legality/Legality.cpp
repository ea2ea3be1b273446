// Legality.cpp - The instructions that a back end takes. Any other is illegal.

#include "Compiler/Legality/Legality.h"

#include "Compiler/Legality/Arithmetic.h"
#include "Compiler/Legality/ForeignTypes.h"
#include "Compiler/Target/Operations.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace IGC;
using namespace IGC::legality;

/// The rule that an instruction breaks, or an empty string.
using Breach = StringRef;

static Breach unless(bool IsAllowed, Breach Rule) {
  return IsAllowed ? "" : Rule;
}

static Breach first(std::initializer_list<Breach> Breaches) {
  for (Breach Rule : Breaches)
    if (!Rule.empty())
      return Rule;
  return "";
}

static bool isBool(const Value *V) {
  return V->getType()->isIntOrIntVectorTy(1);
}

namespace {

class Judge {
public:
  Judge(const Function &F, const BackEnd &Back, const PlatformCapabilities &GPU)
      : Back(Back), GPU(GPU), Layout(F.getParent()->getDataLayout()),
        Types(Back), Signatures(F, Types) {}

  Breach checkOperation(const Instruction &I);
  Breach checkTypes(const Instruction &I);
  Breach checkConstants(const Instruction &I);

private:
  Breach needs(BackEnd::Form Form, bool IsUsed, Breach Rule) const {
    return unless(!IsUsed || Back.takes(Form), Rule);
  }
  Breach checkLanes(const Instruction &I) const;
  Breach checkArithmetic(const Instruction &I) const;
  Breach checkCompare(const FCmpInst &I) const;
  Breach checkConversion(const Instruction &I) const;
  Breach checkMerge(const Instruction &I, Breach OfBools) const;
  Breach checkIndex(const Instruction &I) const;
  Breach checkAccess(const Instruction &I, Type *T, Breach OfBools);
  Breach checkAtomic(const Instruction &I, Type *T, bool NeedsSupport) const;
  Breach checkIntrinsic(const IntrinsicInst &I) const;

  const BackEnd &Back;
  const PlatformCapabilities &GPU;
  const DataLayout &Layout;
  TypeScanner Types;
  Boundaries Signatures;
  SmallPtrSet<const Value *, 16> SeenConstants;
};

} // namespace

Breach Judge::checkLanes(const Instruction &I) const {
  bool IsMarked = Back.takes(BackEnd::GenISA) && I.getMetadata("vectorized");
  return needs(BackEnd::VectorArithmetic,
               I.getType()->isVectorTy() && !IsMarked &&
                   !Signatures.imposeTypesOf(I),
               isa<SelectInst>(I) ? "select of vectors" : "vector arithmetic");
}

Breach Judge::checkArithmetic(const Instruction &I) const {
  bool IsBFloat = I.getOperand(0)->getType()->getScalarType()->isBFloatTy();
  return first({unless(!IsBFloat || GPU.HasPureBF16, "bfloat arithmetic"),
                unless(!isBool(I.getOperand(0)),
                       isa<ICmpInst>(I) ? "icmp of i1" : "arithmetic on i1"),
                checkLanes(I)});
}

Breach Judge::checkCompare(const FCmpInst &I) const {
  constexpr StringLiteral Rule = "fcmp predicate that the target lacks";
  switch (I.getPredicate()) {
  case CmpInst::FCMP_OEQ:
  case CmpInst::FCMP_OGT:
  case CmpInst::FCMP_OGE:
  case CmpInst::FCMP_OLT:
  case CmpInst::FCMP_OLE:
  case CmpInst::FCMP_UNE:
    return "";
  case CmpInst::FCMP_FALSE:
  case CmpInst::FCMP_TRUE:
    return needs(BackEnd::AnyStructure, true, Rule);
  default:
    return needs(BackEnd::AnyPredicate, true, Rule);
  }
}

Breach Judge::checkConversion(const Instruction &I) const {
  Type *From = I.getOperand(0)->getType()->getScalarType();
  Type *To = I.getType()->getScalarType();
  bool HasBFloat = From->isBFloatTy() || To->isBFloatTy();
  return first({unless(!HasBFloat || From->isFloatTy() || To->isFloatTy(),
                       "conversion of bfloat, other than with float"),
                unless(!isBool(&I),
                       isa<TruncInst>(I) ? "trunc to i1" : "conversion to i1"),
                checkLanes(I)});
}

Breach Judge::checkMerge(const Instruction &I, Breach OfBools) const {
  return first({needs(BackEnd::BoolMerge, isBool(&I), OfBools),
                needs(BackEnd::Aggregate, I.getType()->isAggregateType(),
                      "phi or select of a struct or array")});
}

Breach Judge::checkIndex(const Instruction &I) const {
  const Value *Index = I.getOperand(I.getNumOperands() - 1);
  const auto *Known = dyn_cast<ConstantInt>(Index);
  const auto *Vector = dyn_cast<FixedVectorType>(I.getOperand(0)->getType());
  return needs(BackEnd::AnyStructure,
               isBool(Index) ||
                   (Known && Vector && Known->uge(Vector->getNumElements())),
               "index that is an i1, or out of range");
}

Breach Judge::checkAccess(const Instruction &I, Type *T, Breach OfBools) {
  uint64_t Bytes = Layout.getTypeStoreSize(T).getKnownMinValue();
  bool IsUsualSize =
      Bytes == 1 || Bytes == 2 || (Bytes % 4 == 0 && Bytes <= 32);
  unsigned Space =
      getLoadStorePointerOperand(&I)->getType()->getPointerAddressSpace();
  return first(
      {unless(!Types.holdsBool(T), OfBools),
       needs(BackEnd::AnyStructure, Space > 9, "address space that SPIR lacks"),
       needs(BackEnd::Aggregate, T->isAggregateType(),
             "access of a struct or array"),
       needs(BackEnd::AnyAccessSize, T->isVectorTy() && !IsUsualSize,
             "size of access")});
}

Breach Judge::checkAtomic(const Instruction &I, Type *T,
                          bool NeedsSupport) const {
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  bool IsBasic = T->isIntegerTy() &&
                 (!Update || (Update->getOperation() <= AtomicRMWInst::UMin &&
                              Update->getOperation() != AtomicRMWInst::Nand));
  if (!I.isAtomic())
    return "";
  return first({needs(BackEnd::NarrowAtomic, Layout.getTypeStoreSize(T) < 4,
                      "atomic access of 8 or 16 bits"),
                needs(BackEnd::AnyAtomic, !IsBasic, "kind of atomic access"),
                needs(BackEnd::Atomic, NeedsSupport, "atomic operation")});
}

Breach Judge::checkIntrinsic(const IntrinsicInst &I) const {
  const Function &Callee = *I.getCalledFunction();
  if (target::isOwnIntrinsic(Callee))
    return "";
  if (StringRef Name = Callee.getName(); Name.consume_front("llvm.genx."))
    return needs(BackEnd::GenISA, true, "GenISA intrinsic");

  Intrinsic::ID ID = I.getIntrinsicID();
  if (Back.takes(ID, (I.arg_size() ? I.getArgOperand(0) : &I)->getType()))
    return isTriviallyVectorizable(ID) ? checkLanes(I) : "";
  bool Rotates = (ID == Intrinsic::fshl || ID == Intrinsic::fshr) &&
                 I.getArgOperand(0) == I.getArgOperand(1) &&
                 (I.getType()->isIntegerTy(16) || I.getType()->isIntegerTy(32));
  return unless(Rotates && GPU.HasRotate && Back.takes(BackEnd::GenISA),
                ID ? Intrinsic::getBaseName(ID) : Callee.getName());
}

Breach Judge::checkOperation(const Instruction &I) {
  Type *T = I.getType();
  switch (I.getOpcode()) {
  case Instruction::Ret:
  case Instruction::Br:
  case Instruction::Unreachable:
  case Instruction::BitCast:
  case Instruction::ExtractValue:
  case Instruction::InsertValue:
    return "";
  case Instruction::Switch:
    return first({needs(BackEnd::Switch, true, "switch"),
                  needs(BackEnd::AnyStructure, isBool(I.getOperand(0)),
                        "switch on i1")});

  case Instruction::And:
  case Instruction::Or:
  case Instruction::Xor:
    return checkLanes(I);
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Mul:
  case Instruction::Shl:
  case Instruction::LShr:
  case Instruction::AShr:
  case Instruction::ICmp:
  case Instruction::FNeg:
  case Instruction::FAdd:
  case Instruction::FSub:
  case Instruction::FMul:
    return checkArithmetic(I);
  case Instruction::UDiv:
  case Instruction::SDiv:
  case Instruction::URem:
  case Instruction::SRem:
    return first({needs(BackEnd::Division64, T->isIntOrIntVectorTy(64),
                        "64-bit division"),
                  unless(GPU.HasIntDivide || T->getScalarSizeInBits() > 32 ||
                             !Back.takes(BackEnd::GenISA),
                         "integer division that the target lacks"),
                  checkArithmetic(I)});
  case Instruction::FDiv:
    return first({unless(GPU.HasFDiv || T->getScalarSizeInBits() > 32 ||
                             match(I.getOperand(0), m_FPOne()),
                         "fdiv that the target lacks"),
                  checkArithmetic(I)});
  case Instruction::FCmp:
    return first({checkCompare(cast<FCmpInst>(I)), checkArithmetic(I)});

  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
  case Instruction::FPTrunc:
  case Instruction::FPExt:
  case Instruction::FPToUI:
  case Instruction::FPToSI:
  case Instruction::UIToFP:
  case Instruction::SIToFP:
  case Instruction::PtrToInt:
  case Instruction::IntToPtr:
  case Instruction::AddrSpaceCast:
    return checkConversion(I);

  case Instruction::PHI:
    return checkMerge(I, "phi of i1");
  case Instruction::Select:
    return first(
        {checkMerge(I, "select of i1"), checkLanes(I),
         needs(BackEnd::AnyStructure,
               T->isVectorTy() != I.getOperand(0)->getType()->isVectorTy(),
               "select of vectors on one condition")});
  case Instruction::Freeze:
    return first({needs(BackEnd::Freeze, true, "freeze"),
                  needs(BackEnd::Aggregate, T->isAggregateType(),
                        "freeze of a struct or array")});

  case Instruction::ExtractElement:
    return checkIndex(I);
  case Instruction::InsertElement:
    return first({needs(BackEnd::BoolMerge, isBool(&I),
                        "insertelement into a vector of i1"),
                  checkIndex(I)});
  case Instruction::ShuffleVector:
    return needs(BackEnd::Shuffle, true, "shufflevector");

  case Instruction::Alloca: {
    const auto &Alloca = cast<AllocaInst>(I);
    const Instruction *Before = I.getPrevNode();
    return first(
        {unless(!Types.holdsBool(Alloca.getAllocatedType()), "i1 in an alloca"),
         needs(BackEnd::AnyStructure,
               !Alloca.isStaticAlloca() || Alloca.isArrayAllocation() ||
                   (Before && !isa<AllocaInst>(Before)),
               "alloca that has a count, or is not at the start")});
  }
  case Instruction::GetElementPtr:
    return first({needs(BackEnd::AnyStructure, any_of(I.operands(), isBool),
                        "index that is an i1"),
                  checkLanes(I)});
  case Instruction::Load:
    return first(
        {checkAccess(I, T, "i1 in a load"),
         checkAtomic(
             I, T, isStrongerThanMonotonic(cast<LoadInst>(I).getOrdering()))});
  case Instruction::Store:
    T = I.getOperand(0)->getType();
    return first(
        {checkAccess(I, T, "i1 in a store"),
         checkAtomic(
             I, T, isStrongerThanMonotonic(cast<StoreInst>(I).getOrdering()))});
  case Instruction::AtomicRMW:
  case Instruction::AtomicCmpXchg:
    return checkAtomic(I, I.getOperand(1)->getType(), /*NeedsSupport=*/true);
  case Instruction::Fence:
    return needs(BackEnd::Atomic, true, "fence");

  case Instruction::Call:
    return isa<IntrinsicInst>(I) ? checkIntrinsic(cast<IntrinsicInst>(I)) : "";
  case Instruction::Invoke:
  case Instruction::LandingPad:
  case Instruction::Resume:
  case Instruction::CatchSwitch:
  case Instruction::CatchPad:
  case Instruction::CatchRet:
  case Instruction::CleanupPad:
  case Instruction::CleanupRet:
  case Instruction::IndirectBr:
  case Instruction::CallBr:
  case Instruction::VAArg:
    return needs(BackEnd::HostForm, true, I.getOpcodeName());
  default:
    return I.getOpcodeName();
  }
}

Breach Judge::checkTypes(const Instruction &I) {
  return Signatures.imposeTypesOf(I) ? "" : Types.findForeignType(I);
}

/// A constant expression is an instruction in hiding.
Breach Judge::checkConstants(const Instruction &I) {
  SmallVector<const User *> Pending = {&I};
  while (!Pending.empty()) {
    const User *U = Pending.pop_back_val();
    if (const auto *Expression = dyn_cast<ConstantExpr>(U)) {
      unique_value Exposed(Expression->getAsInstruction());
      const auto &Hidden = cast<Instruction>(*Exposed);
      if (!first({checkOperation(Hidden), checkEmulatedTypes(Hidden, GPU),
                  Types.findForeignType(Hidden)})
               .empty())
        return "form in a constant expression";
    }
    for (const Value *V : U->operands())
      if (isa<ConstantExpr, ConstantAggregate>(V) &&
          SeenConstants.insert(V).second)
        Pending.push_back(cast<User>(V));
  }
  return "";
}

/// The thread ends at a suspend call, so the return after one is no exit.
static bool isOrdinaryReturn(const Instruction &I) {
  return isa<ReturnInst>(I) && none_of(*I.getParent(), target::isSuspendCall);
}

static void checkBlocks(const Function &F,
                        std::vector<IllegalInstruction> &Found) {
  DominatorTree Tree(const_cast<Function &>(F));
  SmallPtrSet<const BasicBlock *, 32> Earlier;
  for (const BasicBlock &Block : F) {
    const DomTreeNode *Node = Tree.getNode(&Block);
    if (!Node ||
        (Node->getIDom() && !Earlier.count(Node->getIDom()->getBlock())))
      Found.push_back({&Block.front(), "block out of the order of dominance"});
    Earlier.insert(&Block);
    if (const auto *Phi = dyn_cast<PHINode>(&Block.front()))
      if (SmallPtrSet<const BasicBlock *, 8>(Phi->block_begin(),
                                             Phi->block_end())
              .size() != Phi->getNumIncomingValues())
        Found.push_back({Phi, "repeated edge into a phi"});
  }
}

std::vector<IllegalInstruction>
IGC::findIllegalInstructions(const Function &F, const BackEnd &Back,
                             const PlatformCapabilities &GPU,
                             bool RoundsCorrectly) {
  std::vector<IllegalInstruction> Found;
  Judge Rules(F, Back, GPU);
  unsigned Returns = 0;
  for (const Instruction &I : instructions(F)) {
    bool IsSecondExit = !Back.takes(BackEnd::ManyReturns) &&
                        isOrdinaryReturn(I) && ++Returns > 1;
    Breach Rule = first(
        {Rules.checkOperation(I), Rules.checkTypes(I),
         checkEmulatedTypes(I, GPU), RoundsCorrectly ? checkAccuracy(I) : "",
         unless(!IsSecondExit, "more than one ret"), Rules.checkConstants(I)});
    if (!Rule.empty())
      Found.push_back({&I, Rule});
  }
  if (!Back.takes(BackEnd::AnyStructure) && !F.isDeclaration())
    checkBlocks(F, Found);
  return Found;
}
