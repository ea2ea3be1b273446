// Legality.cpp - Which forms of IR the back end accepts.

#include "Compiler/Legality/Legality.h"

#include "Compiler/Target/Operations.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace IGC;

namespace {

/// Finds the integers in a type. It looks into each type once.
class TypeScanner {
public:
  bool holdsBool(Type *T) { return get(T).Bool; }
  bool holdsOddWidth(Type *T) { return get(T).Odd; }

private:
  struct Held {
    bool Bool = false;
    bool Odd = false;
  };

  Held get(Type *T);

  DenseMap<Type *, Held> Known;
};

} // namespace

TypeScanner::Held TypeScanner::get(Type *T) {
  auto [Entry, IsNew] = Known.try_emplace(T);
  Held &Result = Entry->second;
  if (!IsNew)
    return Result;
  SmallVector<Type *> Pending = {T};
  SmallPtrSet<Type *, 8> Seen;
  while (!Pending.empty()) {
    Type *Next = Pending.pop_back_val();
    if (Next->isIntegerTy()) {
      unsigned Width = Next->getIntegerBitWidth();
      Result.Bool |= Width == 1;
      Result.Odd |=
          Width != 1 && (Width < 8 || Width > 64 || !isPowerOf2_32(Width));
    }
    if (Next->isAggregateType() || Next->isVectorTy())
      for (Type *Member : Next->subtypes())
        if (Seen.insert(Member).second)
          Pending.push_back(Member);
  }
  return Result;
}

/// Whether \p V only changes the size or the packaging of its operand.
static bool isConversion(const Value &V) {
  return isa<ZExtInst, SExtInst, TruncInst, BitCastInst, ExtractValueInst,
             InsertValueInst>(V);
}

/// Whether \p V is a call whose types a declaration fixes. LLVM's intrinsics
/// come in every width, so they fix none.
static bool isCallToSignature(const Value &V) {
  const auto *Call = dyn_cast<CallBase>(&V);
  return Call && Call->getIntrinsicID() == Intrinsic::not_intrinsic;
}

namespace {

/// Finds the odd widths that a signature imposes: those that conversions lead
/// straight from a parameter or a call, or straight to a call or a return.
class Boundaries {
public:
  Boundaries(const Function &F, TypeScanner &Types) : Types(Types) {
    for (const Argument &A : F.args())
      addIncoming(A);
    for (const Instruction &I : instructions(F)) {
      if (isCallToSignature(I))
        addIncoming(I);
      if (isCallToSignature(I) || isa<ReturnInst, ResumeInst>(I))
        addOutgoing(I);
    }
  }

  bool imposeWidthsOf(const Instruction &I) const {
    return isCallToSignature(I) || isa<ReturnInst, ResumeInst>(I) ||
           Incoming.count(&I) || Outgoing.count(&I);
  }

private:
  void addIncoming(const Value &Source) {
    SmallVector<const Value *> Pending = {&Source};
    while (!Pending.empty()) {
      const Value *V = Pending.pop_back_val();
      if (Types.holdsOddWidth(V->getType()))
        for (const User *U : V->users())
          if (isConversion(*U) && !isa<InsertValueInst>(U) &&
              Incoming.insert(U).second)
            Pending.push_back(U);
    }
  }

  void addOutgoing(const Instruction &Sink) {
    SmallVector<const User *> Pending = {&Sink};
    while (!Pending.empty())
      for (const Value *V : Pending.pop_back_val()->operands())
        if (isConversion(*V) && Types.holdsOddWidth(V->getType()) &&
            Outgoing.insert(V).second)
          Pending.push_back(cast<User>(V));
  }

  TypeScanner &Types;
  SmallPtrSet<const Value *, 16> Incoming;
  SmallPtrSet<const Value *, 16> Outgoing;
};

} // namespace

static bool hasOddWidth(const User &U, TypeScanner &Types) {
  if (const auto *Alloca = dyn_cast<AllocaInst>(&U))
    if (Types.holdsOddWidth(Alloca->getAllocatedType()))
      return true;
  return Types.holdsOddWidth(U.getType()) ||
         any_of(U.operands(), [&](const Value *V) {
           return Types.holdsOddWidth(V->getType());
         });
}

static StringRef findIntrinsicRule(const IntrinsicInst &I) {
  if (isa<WithOverflowInst>(I))
    return "overflow intrinsic";
  if (isa<SaturatingInst>(I))
    return "saturating intrinsic";
  switch (I.getIntrinsicID()) {
  case Intrinsic::copysign:
    return "llvm.copysign";
  case Intrinsic::bitreverse:
    return "llvm.bitreverse";
  case Intrinsic::assume:
    return "llvm.assume";
  default:
    return "";
  }
}

static bool isLegalDivision(const Instruction &I, const CPlatform &Platform) {
  return Platform.hasFDIV() || I.getType()->getScalarSizeInBits() > 32 ||
         match(I.getOperand(0), m_FPOne());
}

static bool isLegalPredicate(CmpInst::Predicate P) {
  switch (P) {
  case CmpInst::FCMP_FALSE:
  case CmpInst::FCMP_OEQ:
  case CmpInst::FCMP_OGT:
  case CmpInst::FCMP_OGE:
  case CmpInst::FCMP_OLT:
  case CmpInst::FCMP_OLE:
  case CmpInst::FCMP_UNE:
  case CmpInst::FCMP_TRUE:
    return true;
  default:
    return false;
  }
}

/// Returns the rule that the operation of \p I breaks, or an empty string.
static StringRef findOperationRule(const Instruction &I,
                                   const CPlatform &Platform,
                                   TypeScanner &Types) {
  auto RuleIf = [](bool IsBroken, StringRef Rule) {
    return IsBroken ? Rule : "";
  };
  bool GivesBool = I.getType()->isIntOrIntVectorTy(1);
  switch (I.getOpcode()) {
  case Instruction::ShuffleVector:
    return "shufflevector";
  case Instruction::PHI:
    return RuleIf(GivesBool, "phi of i1");
  case Instruction::Select:
    if (GivesBool)
      return "select of i1";
    return RuleIf(I.getType()->isVectorTy() && !I.getMetadata("vectorized"),
                  "select of vectors");
  case Instruction::ICmp:
    return RuleIf(Types.holdsBool(I.getOperand(0)->getType()), "icmp of i1");
  case Instruction::Trunc:
    return RuleIf(GivesBool, "trunc to i1");
  case Instruction::InsertElement:
    return RuleIf(GivesBool, "insertelement into a vector of i1");
  case Instruction::Load:
    return RuleIf(Types.holdsBool(I.getType()), "i1 in a load");
  case Instruction::Store:
    return RuleIf(Types.holdsBool(I.getOperand(0)->getType()), "i1 in a store");
  case Instruction::Alloca:
    return RuleIf(Types.holdsBool(cast<AllocaInst>(I).getAllocatedType()),
                  "i1 in an alloca");
  case Instruction::FCmp:
    return RuleIf(!isLegalPredicate(cast<FCmpInst>(I).getPredicate()),
                  "fcmp predicate that the target lacks");
  case Instruction::FRem:
    return "frem";
  case Instruction::FDiv:
    return RuleIf(!isLegalDivision(I, Platform), "fdiv that the target lacks");
  default:
    const auto *Call = dyn_cast<IntrinsicInst>(&I);
    return Call ? findIntrinsicRule(*Call) : "";
  }
}

/// A constant expression is an instruction in hiding. \p Seen holds the
/// constants that were looked into before.
static bool hidesIllegalForm(const Instruction &I, const CPlatform &Platform,
                             TypeScanner &Types,
                             SmallPtrSetImpl<const Value *> &Seen) {
  SmallVector<const User *> Pending = {&I};
  while (!Pending.empty()) {
    const User *U = Pending.pop_back_val();
    if (const auto *Expression = dyn_cast<ConstantExpr>(U)) {
      unique_value Exposed(Expression->getAsInstruction());
      if (hasOddWidth(*Expression, Types) ||
          !findOperationRule(cast<Instruction>(*Exposed), Platform, Types)
               .empty())
        return true;
    }
    for (const Value *V : U->operands())
      if (isa<ConstantExpr, ConstantAggregate>(V) && Seen.insert(V).second)
        Pending.push_back(cast<User>(V));
  }
  return false;
}

/// The thread ends at a suspend call, so the return after one is no exit.
static bool isOrdinaryReturn(const Instruction &I) {
  return isa<ReturnInst>(I) && none_of(*I.getParent(), target::isSuspendCall);
}

std::vector<IllegalInstruction>
IGC::findIllegalInstructions(const Function &F, const CPlatform &Platform) {
  std::vector<IllegalInstruction> Found;
  TypeScanner Types;
  Boundaries Signatures(F, Types);
  SmallPtrSet<const Value *, 16> SeenConstants;
  unsigned Returns = 0;
  for (const Instruction &I : instructions(F)) {
    if (StringRef Rule = findOperationRule(I, Platform, Types); !Rule.empty())
      Found.push_back({&I, Rule});
    else if (hasOddWidth(I, Types) && !Signatures.imposeWidthsOf(I))
      Found.push_back({&I, "integer width other than 1, 8, 16, 32 or 64"});
    else if (isOrdinaryReturn(I) && ++Returns > 1)
      Found.push_back({&I, "more than one ret"});
    else if (hidesIllegalForm(I, Platform, Types, SeenConstants))
      Found.push_back({&I, "form in a constant expression"});
  }
  return Found;
}
