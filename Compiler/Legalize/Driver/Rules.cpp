// Rules.cpp - Turns Rules.def into a table, and into a matcher for each opcode.
//
// The sweep is the only code that sees every instruction, so it sets the pass's
// time. A matcher holds only the guards of its own class, with the opcode as a
// constant, and so an `add` costs a few comparisons of types.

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

static bool calls(const IntrinsicInst &I,
                  std::initializer_list<Intrinsic::ID> AnyOf) {
  return is_contained(AnyOf, I.getIntrinsicID());
}

static Type *getValueType(const StoreInst &I) {
  return I.getValueOperand()->getType();
}

static bool isIrregularAggregate(Type *T, TypeInfo &Types) {
  return T->isAggregateType() && Types.isIrregular(T);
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

static bool hasConstantToExpand(const Instruction &I,
                                const LegalizeOptions &Options) {
  return any_of(I.operands(),
                [&](const Value *V) { return needsExpansion(*V, Options); });
}

template <typename InstT>
static bool hasUnusualValue(const InstT &I, TypeInfo &Types,
                            const LegalizeOptions &Options) {
  for (const Value *V : make_range(I.op_begin(), I.op_end()))
    if (Types.isUnusual(V->getType()) ||
        (isa<ConstantExpr, ConstantAggregate>(V) &&
         needsExpansion(*V, Options)))
      return true;
  return Types.isUnusual(I.getType());
}

template <unsigned Opcode, typename InstT>
static Match matchOpcode(const InstT &Subject, Rewriter &R, const Rule *From) {
  Type *T = Subject.getType();
  TypeInfo &Types = R.getTypes();
  const DataLayout &Layout = R.getLayout();
  const LegalizeOptions &Options = R.getOptions();
  const PlatformCapabilities &GPU = Options.Target;
  bool IsUnusual = hasUnusualValue(Subject, Types, Options);

  const Rule *Row = Rules;
#define RULE(Name, Class, Guard, ...)                                          \
  if constexpr (std::is_base_of_v<Class, InstT> ||                             \
                std::is_base_of_v<InstT, Class>)                               \
    if (std::is_base_of_v<Class, InstT> || isa<Class>(&Subject))               \
      if ([[maybe_unused]] const auto &I = cast<Class>(Subject);               \
          (Guard) && Row >= From &&                                            \
          !(Row->Traits & rule::Optional && Options.SkipsOptionalRules))       \
        return {Row, IsUnusual};                                               \
  ++Row;
#define BATCH RULE
#include "Compiler/Legalize/Rewrites/Rules.def"
  return {nullptr, IsUnusual};
}

LLVM_ATTRIBUTE_ALWAYS_INLINE static Match
matchFrom(const Instruction &I, Rewriter &R, const Rule *From) {
  switch (I.getOpcode()) {
#define HANDLE_INST(Number, Opcode, Class)                                     \
  case Number:                                                                 \
    return matchOpcode<Number>(static_cast<const Class &>(I), R, From);
#define HANDLE_USER_INST(Number, Opcode, Class)
#include "llvm/IR/Instruction.def"
  }
  return {};
}

Match IGC::matchRule(const Instruction &I, Rewriter &R, const Rule *Declined) {
  return matchFrom(I, R, Declined ? Declined + 1 : Rules);
}

const Rule *IGC::findOperationRule(const Instruction &I, Rewriter &R) {
  return matchRule(I, R, Rules).First;
}

void Findings::add(Instruction &I, Match M) {
  HasUnusualValues |= M.IsUnusual;
  if (M.First && M.First->RewriteAll)
    Batches[M.First].push_back(&I);
  else if (M.First || M.IsUnusual)
    Candidates.push_back(&I);
}

Findings IGC::sweep(Rewriter &R) {
  Findings Found;
  for (BasicBlock &Block : R.getFunction()) {
    for (Instruction &I : Block) {
      if (Match M = matchFrom(I, R, Rules); M.First || M.IsUnusual)
        Found.add(I, M);
      Found.InstructionCount += !isa<DbgInfoIntrinsic>(I);
    }
    Found.Returns += isa<ReturnInst>(Block.back());
  }
  return Found;
}
