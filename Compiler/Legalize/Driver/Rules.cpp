// Rules.cpp - Turns Rules.def into a table, and into a matcher for each class.
//
// The sweep is the only code that sees every instruction, so it sets the pass's
// time. A matcher holds only the guards of its own class.

#include "Compiler/Legalize/Driver/Rules.h"

#include "Compiler/Legalize/Rewrites/Rewrites.h"
#include "Compiler/Target/BackEnd.h"
#include "Compiler/Target/GenISA.h"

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
#include "Compiler/Legalize/Rewrites/Rules.def"
};
} // namespace IGC::rule

using rule::Rules;

template <typename... IDs>
static bool calls(const IntrinsicInst &I, IDs... AnyOf) {
  return ((I.getIntrinsicID() == AnyOf) || ...);
}

static Type *getValueType(const StoreInst &I) {
  return I.getValueOperand()->getType();
}

static bool hasOddIndex(const Instruction &I) {
  unsigned First = isa<GetElementPtrInst>(I) ? 1 : I.getNumOperands() - 1;
  return any_of(drop_begin(I.operands(), First),
                [](const Value *V) { return hasOddLanes(V->getType()); });
}

/// Whether \p V is a compare that no rewrite turns into a negation.
static bool staysACompare(const Value *V) {
  const auto *Compare = dyn_cast<CmpInst>(V);
  return Compare && !isMissingPredicate(Compare->getPredicate()) &&
         !hasOddLanes(Compare->getOperand(0)->getType());
}

static bool isIrregularAggregate(Type *T, TypeInfo &Types) {
  return T->isAggregateType() && Types.isIrregular(T);
}

static bool hasUnusualValue(const Instruction &I, Rewriter &R) {
  for (const Value *V : I.operands())
    if (R.getTypes().isUnusual(V->getType()) ||
        (isa<ConstantExpr, ConstantAggregate>(V) &&
         needsExpansion(*V, R.getOptions())))
      return true;
  return R.getTypes().isUnusual(I.getType());
}

/// Looks only at the rules from \p From on that have the traits \p Needed.
template <unsigned Needed, typename InstT>
LLVM_ATTRIBUTE_ALWAYS_INLINE static const Rule *
matchGuards(const InstT &Subject, bool IsUnusual, Rewriter &R,
            const Rule *From) {
  unsigned Opcode = Subject.getOpcode();
  Type *T = Subject.getType();
  TypeInfo &Types = R.getTypes();
  const DataLayout &Layout = R.getLayout();
  const LegalizeOptions &Options = R.getOptions();
  const PlatformCapabilities &GPU = Options.Target;

  unsigned Unwanted = Options.SkipsOptionalRules ? rule::Optional : rule::None;
  const Rule *Row = Rules;
#define RULE(Name, Class, Guard, ...)                                          \
  if constexpr (std::is_base_of_v<Class, InstT> ||                             \
                std::is_base_of_v<InstT, Class>)                               \
    if ((Row->Traits & Needed) == Needed && isa<Class>(&Subject))              \
      if ([[maybe_unused]] const auto &I = cast<Class>(Subject);               \
          (Guard) && Row >= From && !(Row->Traits & Unwanted))                 \
        return Row;                                                            \
  ++Row;
#define BATCH RULE
#include "Compiler/Legalize/Rewrites/Rules.def"
  return nullptr;
}

static Match matchFully(const Instruction &I, Rewriter &R, const Rule *From) {
  bool IsUnusual = hasUnusualValue(I, R);
  switch (I.getOpcode()) {
#define HANDLE_INST(Number, Opcode, Class)                                     \
  case Number:                                                                 \
    return {matchGuards<rule::None>(cast<Class>(I), IsUnusual, R, From),       \
            IsUnusual};
#define HANDLE_USER_INST(Number, Opcode, Class)
#include "llvm/IR/Instruction.def"
  default:
    return {};
  }
}

LLVM_ATTRIBUTE_ALWAYS_INLINE static Match
matchQuickly(const Instruction &I, Rewriter &R, unsigned &DebugCalls) {
  const Rule *Row = nullptr;
  auto HasNoRule = [&]() __attribute__((always_inline)) {
    return !(Row = matchGuards<rule::Common>(I, false, R, Rules));
  };
  if (R.getFilter().isLegal(I, HasNoRule) || Row) {
    assert(Row == matchFully(I, R, Rules).First &&
           "a rule lacks the trait Common");
    return {Row, false};
  }
  Match M = matchFully(I, R, Rules);
  if (isa<DbgInfoIntrinsic>(I))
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
