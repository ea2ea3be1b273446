// Equivalence.cpp - Runs a function before and after passes, and compares.

#include "tools/check/compare/Equivalence.h"

#include "Compiler/DeriveConstants.h"
#include "tools/check/compare/Sampling.h"
#include "tools/check/search/Inputs.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace IGC::check {

Comparison::Comparison(Module &M)
    : Transformed(M), Copy(CloneModule(M)), Original(Copy.get()),
      Divisions(trackDivisions(*Original, M)) {
  for (auto [Old, New] : zip(Original->global_objects(), M.global_objects()))
    if (!Old.hasName())
      Unnamed[&Old] = &New;
}

Comparison::Comparison(const Module &Before, Module &After,
                       bool AllDivisionsAreInexact)
    : Transformed(After), Original(&Before),
      Divisions(listDivisions(Before, AllDivisionsAreInexact)) {
  auto PairUnnamed = [&](auto Old, auto New) {
    auto IsUnnamed = [](const GlobalValue &G) { return !G.hasName(); };
    auto Twin = find_if(New, IsUnnamed);
    for (const GlobalValue &G : make_filter_range(Old, IsUnnamed)) {
      if (Twin == New.end())
        break;
      Unnamed[&G] = &*Twin;
      Twin = std::find_if(std::next(Twin), New.end(), IsUnnamed);
    }
  };
  PairUnnamed(Before.globals(), After.globals());
  PairUnnamed(Before.functions(), After.functions());
}

Comparison::~Comparison() = default;

Origins Comparison::findOrigins() const {
  Origins Found;
  for (const auto &[Old, Handle] : Unnamed) {
    if (!Handle)
      continue;
    // One that was merged into a named one leaves that its name.
    const auto *New = dyn_cast<GlobalValue>(Handle->stripPointerCasts());
    if (New && !Original->getNamedValue(New->getName()))
      Found.try_emplace(New, Old);
  }
  return Found;
}

/// They count where IGC's front end has not set the modes.
static void obeyDenormalAttributes(const Function &F, bool EvenIfAbsent,
                                   FloatModel &Floats) {
  if (F.getParent()->getNamedMetadata("IGCMetadata") ||
      !(EvenIfAbsent || F.hasFnAttribute("denormal-fp-math") ||
        F.hasFnAttribute("denormal-fp-math-f32")))
    return;
  auto Flushes = [&](const fltSemantics &Format) {
    return F.getDenormalMode(Format) != DenormalMode::getIEEE();
  };
  Floats.FlushesHalf &= Flushes(APFloat::IEEEhalf());
  Floats.FlushesFloat &= Flushes(APFloat::IEEEsingle());
  Floats.FlushesDouble &= Flushes(APFloat::IEEEdouble());
}

/// Returns each fast-math flag that \p F or a callee has anywhere.
static FastMathFlags collectFlags(const Function &F) {
  FastMathFlags Flags;
  for (const Function *Each : findCallees(F))
    for (const Instruction &I : instructions(*Each)) {
      if (isa<FPMathOperator>(I))
        Flags |= I.getFastMathFlags();
      if (const auto *Call = dyn_cast<IntrinsicInst>(&I);
          Call && Call->getIntrinsicID() == Intrinsic::fmuladd)
        Flags.setAllowContract();
    }
  return Flags;
}

/// These flags only give leave to round otherwise, so no run shows them false.
static const char *findNewLicense(FastMathFlags Old, FastMathFlags New,
                                  bool MayApproximate) {
  if (New.allowReassoc() && !Old.allowReassoc())
    return "reassoc";
  if (New.allowContract() && !Old.allowContract())
    return "contract";
  if (New.allowReciprocal() && !Old.allowReciprocal() && !MayApproximate)
    return "arcp";
  return New.approxFunc() && !Old.approxFunc() && !MayApproximate ? "afn"
                                                                  : nullptr;
}

static std::string describeType(const Function &F) {
  std::string Text;
  raw_string_ostream(Text) << *F.getFunctionType();
  return Text;
}

Verdict Comparison::check(const Function &Before,
                          const CheckOptions &Options) const {
  const Function *After =
      Before.hasName() ? Transformed.getFunction(Before.getName())
                       : dyn_cast_or_null<Function>(Unnamed.lookup(&Before));
  if (!After || After->isDeclaration())
    return {Before.isDiscardableIfUnused() ? Verdict::NotRun : Verdict::Differs,
            ("the passes removed @" + Before.getName()).str()};
  Verdict::Kind IfChanged =
      Before.hasLocalLinkage() ? Verdict::NotRun : Verdict::Differs;
  std::string Name = ("@" + Before.getName()).str();
  ArrayRef<Type *> Types = Before.getFunctionType()->subtypes();
  ArrayRef<Type *> NewTypes = After->getFunctionType()->subtypes();
  CheckOptions Own = Options;
  ArrayRef<uint8_t> Program = getKernelProgram(*After);
  if (!Program.empty() && Types.size() < NewTypes.size()) {
    std::string Fault;
    Own.Machine.KernelProgram =
        DerivedConstantsProgram::decode(Program.data(), Program.size(), Fault);
    if (!Own.Machine.KernelProgram)
      return {Verdict::Differs, Name + ": " + Fault};
    for (unsigned Left = Own.Machine.KernelProgram->getResultDwords();
         Left && NewTypes.size() > 1 && NewTypes.back()->isIntegerTy(32);
         --Left)
      NewTypes = NewTypes.drop_back();
    // Only the interpreter plays the driver.
    Own.SecondOpinion = nullptr;
  }
  // A runtime passes a kernel just the bytes of a double.
  auto IsPassedAlike = [&](Type *Old, Type *New) {
    return haveSameShape(Old, New) ||
           (Before.getCallingConv() == CallingConv::SPIR_KERNEL &&
            Old->getScalarType()->isDoubleTy() &&
            New == Old->getWithNewType(Type::getInt64Ty(Old->getContext())));
  };
  if (!std::equal(Types.begin(), Types.end(), NewTypes.begin(), NewTypes.end(),
                  IsPassedAlike))
    return {IfChanged, "the passes changed the type of " + Name + " from " +
                           describeType(Before) + " to " +
                           describeType(*After)};
  if (Before.getCallingConv() != After->getCallingConv() &&
      IfChanged == Verdict::Differs)
    return {IfChanged, "the passes changed the calling convention of " + Name};
  if (!all_of(Types, isRepresentable))
    return {Verdict::NotRun, "a type in its signature has no model"};

  SymbolTable Symbols({Original, &Transformed}, findOrigins());
  Own.Machine.Symbols = &Symbols;
  obeyDenormalAttributes(Before, !Program.empty(), Own.Machine.Floats);
  FastMathFlags Old = collectFlags(Before);
  bool IsStrict = !Options.IsRelaxed && Options.Allowed.Ulps == 0;
  Own.Machine.NegatesZeros = IsStrict && !Old.noSignedZeros();
  Verdict Found = tryInputs(Before, *After, Divisions, Own);
  if (const char *Flag = findNewLicense(Old, collectFlags(*After),
                                        Options.AllowsInexactDivision &&
                                            !Divisions.Each.empty());
      Flag && IsStrict && Found.Result != Verdict::Differs)
    return {Verdict::Differs, Name + ": the new code has the flag '" + Flag +
                                  "', which the original has nowhere"};
  return Found;
}

} // namespace IGC::check
