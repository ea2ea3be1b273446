// Rules.cpp - Turns Rules.def into a table, and into a matcher for each class.
//
// The sweep is the only code that sees every instruction, so it sets the pass's
// time. A matcher holds only the guards of its own class.

#include "Compiler/Legalize/Driver/Rules.h"

#include "Compiler/Legalize/Rewrites/Rewrites.h"
#include "Compiler/Target/Forms.h"
#include "Compiler/Target/GenISA.h"
#include "common/IR/Intrinsics.h"
#include "common/IR/Limits.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::target;

namespace IGC::rule {
static constexpr Rule Rules[] = {
#define RULE(Name, Class, Guard, Function, Traits)                             \
  {Name, Traits,                                                               \
   [](Instruction &I, Rewriter &R) { return Function(cast<Class>(I), R); },    \
   nullptr},
#define BATCH(Name, Class, Guard, Function, Traits)                            \
  {Name, Traits, nullptr, Function},
#define LACK(Name, Class, Guard, Traits) {Name, Traits, nullptr, nullptr},
#include "Compiler/Legalize/Rewrites/Rules.def"
};
} // namespace IGC::rule

using rule::Rules;

/// Names serve where only some releases have the ids. They are looked up once.
#define IS_ONE_OF(Callee, Names)                                               \
  [](Intrinsic::ID Called) {                                                   \
    static const SmallVector<Intrinsic::ID, 4> IDs = findIntrinsics(Names);    \
    return is_contained(IDs, Called);                                          \
  }(Callee)

static Type *getValueType(const StoreInst &I) {
  return I.getValueOperand()->getType();
}

static bool hasOddIndex(const Instruction &I, const Rewriter &R) {
  unsigned First = isa<GetElementPtrInst>(I) ? 1 : I.getNumOperands() - 1;
  return any_of(drop_begin(I.operands(), First),
                [&](const Value *V) { return isOddSelector(V->getType(), R); });
}

LLVM_ATTRIBUTE_ALWAYS_INLINE static bool isAtomic(const Instruction &I) {
  return isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst, FenceInst>(
             I) &&
         I.isAtomic();
}

static bool hasVector(const Instruction &I) {
  return I.getType()->isVectorTy() || any_of(I.operands(), [](const Value *V) {
           return V->getType()->isVectorTy();
         });
}

static bool namesMissingLane(const Instruction &I) {
  const auto *Vector = dyn_cast<FixedVectorType>(I.getOperand(0)->getType());
  const auto *Index =
      dyn_cast<ConstantInt>(I.getOperand(I.getNumOperands() - 1));
  return Vector && Index && Index->uge(Vector->getNumElements());
}

/// Whether \p V is a compare that no rewrite turns into a negation.
static bool staysACompare(const Value *V) {
  const auto *Compare = dyn_cast<CmpInst>(V);
  return Compare && !isMissingPredicate(Compare->getPredicate()) &&
         !hasOddLanes(Compare->getOperand(0)->getType());
}

static bool isHostType(const Type *T) {
  const Type *Lane = T->getScalarType();
  return isa<ScalableVectorType>(T) || Lane->isFP128Ty() ||
         Lane->isX86_FP80Ty() || Lane->isPPC_FP128Ty();
}

/// What only passes a value on, to or from a signature, is none.
LLVM_ATTRIBUTE_ALWAYS_INLINE static bool isHostForm(const Instruction &I) {
  if (isa<InvokeInst, IndirectBrInst, CallBrInst, VAArgInst, ResumeInst,
          CatchReturnInst, CleanupReturnInst>(I) ||
      I.isEHPad())
    return true;
  if (isa<CallInst, ReturnInst, BitCastInst, ExtractValueInst, InsertValueInst>(
          I))
    return false;
  return isHostType(I.getType()) ||
         (I.getNumOperands() && isHostType(I.getOperand(0)->getType()));
}

static bool isRotation(const IntrinsicInst &I) {
  return (I.getIntrinsicID() == Intrinsic::fshl ||
          I.getIntrinsicID() == Intrinsic::fshr) &&
         I.getArgOperand(0) == I.getArgOperand(1) &&
         (I.getType()->isIntegerTy(32) || I.getType()->isIntegerTy(16));
}

static bool computesOnEmulated(const IntrinsicInst &I, const TypeInfo &Types) {
  return Types.isEmulated(I.getType()) ||
         (!isa<MemIntrinsic>(I) && any_of(I.args(), [&](const Use &Argument) {
           return Types.isEmulated(Argument->getType()) &&
                  !I.paramHasAttr(Argument.getOperandNo(), Attribute::ImmArg);
         }));
}

static bool callsDeclaration(const CallInst &I) {
  return I.getCalledFunction() && I.getCalledFunction()->isDeclaration();
}

static bool isFloatConversion(unsigned Opcode) {
  return Opcode >= Instruction::FPToUI && Opcode <= Instruction::FPExt;
}

/// Whether the back end lacks the intrinsic, even for one lane.
static bool isLacked(const IntrinsicInst &I, bool IsUnusual, Rewriter &R) {
  const Function &Callee = *I.getCalledFunction();
  if (!I.getIntrinsicID() || Callee.isTargetIntrinsic())
    return !(R.takes(BackEnd::GenISA) && isIntelsIntrinsic(Callee)) &&
           !isOwnIntrinsic(Callee);
  Type *Subject = I.arg_size() ? I.getArgOperand(0)->getType() : I.getType();
  if ((IsUnusual && computesOnEmulated(I, R.getTypes())) ||
      (I.getIntrinsicID() == Intrinsic::sqrt &&
       needsExactRounding(I, R.getOptions())))
    return true;
  if (!R.getOptions().Back->takes(I.getIntrinsicID(), Subject))
    return !(R.takes(BackEnd::GenISA) && R.getOptions().Target.HasRotate &&
             isRotation(I));
  return hasIrregularLanes(I.getType()) ||
         (isHostType(Subject) && !R.takes(BackEnd::HostForm)) ||
         (R.getTypes().isSplitVector(Subject) && !isLaneWise(I));
}

static bool hasUnusualValue(const Instruction &I, Rewriter &R) {
  for (const Value *V : I.operands())
    if (R.getTypes().isUnusual(V->getType()) ||
        (isa<ConstantExpr, ConstantAggregate>(V) &&
         needsExpansion(*V, R.getOptions())))
      return true;
  return R.getTypes().isUnusual(I.getType());
}

static bool isWanted(const Rule &Row, const Rewriter &R) {
  return !(Row.Traits & rule::Optional) ||
         (R.takes(BackEnd::GenISA) && !R.getOptions().SkipsOptionalRules);
}

/// Looks only at the rules from \p From on that have the traits \p Needed.
template <unsigned Needed, typename InstT>
LLVM_ATTRIBUTE_ALWAYS_INLINE static const Rule *
matchGuards(const InstT &Subject, bool IsUnusual, bool IsLacked, Rewriter &R,
            const Rule *From) {
  unsigned Opcode = Subject.getOpcode();
  Type *T = Subject.getType();
  TypeInfo &Types = R.getTypes();
  const DataLayout &Layout = R.getLayout();
  const LegalizeOptions &Options = R.getOptions();
  const PlatformCapabilities &GPU = Options.Target;
  auto Lacks = [&](BackEnd::Form Form) { return !R.takes(Form); };
  auto IsSplitAggregate = [&](Type *Held) {
    return IsUnusual && Types.isSplitAggregate(Held);
  };
  auto IsSplitVector = [&](Type *Held) {
    return IsUnusual && Types.isSplitVector(Held);
  };
  auto IsEmulated = [&](Type *Held) {
    return IsUnusual && Types.isEmulated(Held);
  };
  auto IsSoftDouble = [&](Type *Held) {
    return IsUnusual && !GPU.HasFP64 && hasDoubleLanes(Held);
  };
  auto TakesFloat = [&](Intrinsic::ID ID) {
    return R.takes(ID, Type::getFloatTy(T->getContext()));
  };

  const Rule *Row = Rules;
#define RULE(Name, Class, Guard, ...)                                          \
  if constexpr (std::is_base_of_v<Class, InstT> ||                             \
                std::is_base_of_v<InstT, Class>)                               \
    if ((Row->Traits & Needed) == Needed &&                                    \
        (IsLacked || !std::is_base_of_v<IntrinsicInst, Class>) &&              \
        isa<Class>(&Subject))                                                  \
      if ([[maybe_unused]] const auto &I = cast<Class>(Subject);               \
          (Guard) && Row >= From && isWanted(*Row, R))                         \
        return Row;                                                            \
  ++Row;
#define BATCH RULE
#define LACK RULE
#include "Compiler/Legalize/Rewrites/Rules.def"
  return nullptr;
}

/// Most guards fold away for usual values, and leave a small function.
template <typename InstT>
LLVM_ATTRIBUTE_NOINLINE static const Rule *
matchUsual(const InstT &I, Rewriter &R, const Rule *From) {
  return matchGuards<rule::None>(I, false, false, R, From);
}

LLVM_ATTRIBUTE_NOINLINE static const Rule *
matchUnusual(const Instruction &I, bool IsUnusual, bool IsLacked, Rewriter &R,
             const Rule *From) {
  return matchGuards<rule::None>(I, IsUnusual, IsLacked, R, From);
}

static Match matchFully(const Instruction &I, Rewriter &R, const Rule *From) {
  bool IsUnusual = hasUnusualValue(I, R);
  bool IsLacked =
      isa<IntrinsicInst>(I) && isLacked(cast<IntrinsicInst>(I), IsUnusual, R);
  if (LLVM_UNLIKELY(IsUnusual || IsLacked))
    return {matchUnusual(I, IsUnusual, IsLacked, R, From), IsUnusual};
  switch (I.getOpcode()) {
#define HANDLE_INST(Number, Opcode, Class)                                     \
  case Number:                                                                 \
    return {matchUsual(cast<Class>(I), R, From), false};
#define HANDLE_USER_INST(Number, Opcode, Class)
#include "llvm/IR/Instruction.def"
  default:
    return {nullptr, false};
  }
}

LLVM_ATTRIBUTE_ALWAYS_INLINE static Match
matchQuickly(const Instruction &I, Rewriter &R, unsigned &DebugCalls) {
  const Rule *Row = nullptr;
  auto HasNoRule = [&]() __attribute__((always_inline)) {
    return !(Row = matchGuards<rule::Common>(I, false, false, R, Rules));
  };
  if (R.getFilter().isLegal(I, HasNoRule) || Row) {
    assert(Row == matchFully(I, R, Rules).First &&
           "a rule lacks the trait Common");
    return {Row, false};
  }
  Match M = matchFully(I, R, Rules);
  if (isa<DbgInfoIntrinsic>(I) && !M.First)
    ++DebugCalls;
  else if (isa<CallInst>(I) && !M.First && !M.IsUnusual)
    R.getFilter().noteLegal(cast<CallInst>(I));
  return M;
}

Match IGC::matchRule(const Instruction &I, Rewriter &R, const Rule *Declined) {
  unsigned Unused = 0;
  return Declined ? matchFully(I, R, Declined + 1) : matchQuickly(I, R, Unused);
}

const Rule *IGC::findOperationRule(const Instruction &I, Rewriter &R) {
  return matchRule(I, R, Rules).First;
}

void Findings::add(Instruction &I, Match M) {
  HasUnusualValues |= M.IsUnusual;
  if (M.First && M.First->RewriteAll) {
    auto *Batch = find_if(Batches, [&](auto &B) { return B.first == M.First; });
    if (Batch == Batches.end())
      Batch = &Batches.emplace_back(M.First, decltype(Batch->second)());
    Batch->second.push_back(&I);
  } else if (M.First || M.IsUnusual) {
    Candidates.push_back(&I);
  }
}

/// The sweep mostly waits for memory, one list node after another. Instructions
/// tend to lie in the order of their creation, so the next ones can be guessed.
static void prefetchBeyond(const Instruction &I) {
  for (uintptr_t Distance : {2048, 2112, 2176, 2240})
    __builtin_prefetch(reinterpret_cast<const void *>(
        reinterpret_cast<uintptr_t>(&I) + Distance));
}

Findings IGC::sweep(Rewriter &R) {
  Findings Found;
  unsigned Count = 0, DebugCalls = 0;
  for (BasicBlock &Block : R.getFunction()) {
    for (Instruction &I : Block) {
      prefetchBeyond(I);
      ++Count;
      if (Match M = matchQuickly(I, R, DebugCalls); M.First || M.IsUnusual)
        Found.add(I, M);
    }
    Found.Returns += isa<ReturnInst>(Block.back());
  }
  Found.InstructionCount = Count - DebugCalls;
  return Found;
}
