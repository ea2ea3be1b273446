// Promises.cpp - Checks what attributes and metadata say, as the code runs.

#include "common/LLVMCompat/Semantics.h"
#include "common/ResourceAddrSpace.h"
#include "tools/check/execute/Interpreter.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/Constants.h"

using namespace llvm;

namespace IGC::check {

void Interpreter::breakPromise(StringRef Kind, const Twine &Description,
                               bool RulesOutInput) {
  auto [Entry, IsFirst] = Outcome.BrokenPromises.try_emplace(Kind.str());
  if (IsFirst)
    Entry->second = {Description.str(), Current, RulesOutInput};
}

void Interpreter::requireDefined(const Lanes &Value) {
  if (getWorstTaint(Value) >= Taint::Undef)
    stop(Ending::Undefined, "a noundef value is undef or poison");
}

void Interpreter::requireDereferenceable(Pointer P, uint64_t Size,
                                         bool MayBeNull) {
  if (MayBeNull && P.Address.max().isZero())
    return;
  Location At = find(P);
  if (At && SaturatingAdd(At.Offset, Size) <= At.Owner->Size)
    At.Owner->show(At.Offset, At.Offset + Size);
  else // A stand-in has no memory to point to.
    breakPromise("dereferenceable", "a pointer is not dereferenceable", true);
}

static void poisonIf(Lanes &Value, function_ref<bool(const Lane &)> IsBroken) {
  for (Lane &L : Value)
    if (IsBroken(L))
      L = Lane::poison(L.width());
}

static void requireNonNull(Lanes &Value) {
  poisonIf(Value, [](const Lane &L) { return L.min().isZero(); });
}

static void requireAligned(Lanes &Value, uint64_t Alignment) {
  poisonIf(Value, [&](const Lane &L) {
    return L.max().getLimitedValue() % Alignment != 0;
  });
}

static void requireInRange(Lanes &Value, const ConstantRange &Range) {
  poisonIf(Value, [&](const Lane &L) { return !Range.contains(L.Bits); });
}

void Interpreter::applyAttributes(AttributeSet Attributes, Type *T,
                                  Lanes &Value) {
  if (isStopped() || !Attributes.hasAttributes())
    return;
  if (std::optional<ConstantRange> Range = compat::getRange(Attributes))
    requireInRange(Value, *Range);
  if (unsigned Classes = compat::getExcludedFloatClasses(Attributes))
    poisonIf(Value, [&](const Lane &L) {
      return T->isFPOrFPVectorTy() &&
             (FloatUnit(T->getScalarType(), {}).classify(L) & Classes);
    });
  // A resource is named by its address space, and its pointer is mostly null.
  if (T->isPointerTy() && !isResource(T->getPointerAddressSpace())) {
    if (Attributes.hasAttribute(Attribute::NonNull))
      requireNonNull(Value);
    if (!Attributes.hasAttribute(Attribute::ByVal))
      requireAligned(Value, Attributes.getAlignment().valueOrOne().value());
    if (Type *Result = Attributes.getStructRetType())
      requireDereferenceable({Value[0], T}, DL.getTypeStoreSize(Result), false);
    if (uint64_t Size = Attributes.getDereferenceableBytes())
      requireDereferenceable({Value[0], T}, Size, false);
    if (uint64_t Size = Attributes.getDereferenceableOrNullBytes())
      requireDereferenceable({Value[0], T}, Size, true);
  }
  if (Attributes.hasAttribute(Attribute::NoUndef))
    requireDefined(Value);
}

void Interpreter::applyMetadata(const Instruction &I, Lanes &Value) {
  auto GetNumber = [&](unsigned Kind) -> uint64_t {
    const MDNode *Node = I.getMetadata(Kind);
    return Node ? mdconst::extract<ConstantInt>(Node->getOperand(0))
                      ->getZExtValue()
                : 0;
  };
  if (const MDNode *Range = I.getMetadata(LLVMContext::MD_range))
    poisonIf(Value, [&](const Lane &L) {
      return !getConstantRangeFromMetadata(*Range).contains(L.Bits);
    });
  if (!isa<LoadInst>(I))
    return;
  if (I.getType()->isPointerTy()) {
    if (I.hasMetadata(LLVMContext::MD_nonnull))
      requireNonNull(Value);
    if (uint64_t Alignment = GetNumber(LLVMContext::MD_align))
      requireAligned(Value, Alignment);
    if (uint64_t Size = GetNumber(LLVMContext::MD_dereferenceable))
      requireDereferenceable({Value[0], I.getType()}, Size, false);
  }
  if (I.hasMetadata(LLVMContext::MD_noundef)) {
    requireDefined(Value);
    // Inputs hold no undef in memory, though a caller's may.
    if (!isa<AllocaInst>(getUnderlyingObject(I.getOperand(0))))
      breakPromise("!noundef", "the original has no load with !noundef");
  }
}

/// Works on a function, or on a call, which adds its own attributes.
template <typename Subject> static unsigned findForbiddenBy(const Subject &S) {
  return (S.onlyWritesMemory() ? ReadsMemory : 0u) |
         (S.onlyReadsMemory() ? WritesMemory : 0u) |
         (S.onlyAccessesArgMemory() || S.onlyAccessesInaccessibleMemOrArgMem()
              ? ReachesGlobals
              : 0u) |
         (S.onlyAccessesInaccessibleMemory() ? ReachesVisibleMemory : 0u) |
         (S.isConvergent() ? 0u : Converges) |
         (S.doesNotThrow() ? MayUnwind : 0u);
}

unsigned Interpreter::findForbidden(const Function &F, const CallInst *Call) {
  auto Has = [&](Attribute::AttrKind Kind) {
    return Call ? Call->hasFnAttr(Kind) : F.hasFnAttribute(Kind);
  };
  unsigned Forbidden = (Call ? findForbiddenBy(*Call) : findForbiddenBy(F)) |
                       (Has(Attribute::NoSync) ? Synchronizes : 0u) |
                       (Has(Attribute::WillReturn) ? MayNotReturn : 0u);
  // Nothing calls a kernel in divergent code.
  return isKernel(F) ? Forbidden & ~Converges : Forbidden;
}

void Interpreter::noteEffects(unsigned Effects) {
  static constexpr const char *Verbs[] = {"reads memory",
                                          "writes memory",
                                          "accesses a global",
                                          "accesses its caller's memory",
                                          "synchronizes",
                                          "makes a convergent call",
                                          "makes a call that may unwind",
                                          "makes a call that may not return"};
  unsigned Broken = Effects & frame().Forbidden;
  for (unsigned Bit = 0; Broken >> Bit; ++Bit) {
    if (!(Broken >> Bit & 1))
      continue;
    auto Culprit = find_if(Self->Frames, [&](const Frame &Each) {
      return Each.Forbidden >> Bit & 1;
    });
    breakPromise(Verbs[Bit], "@" + Culprit->F->getName() + " " + Verbs[Bit] +
                                 ", which its attributes rule out");
  }
}

static std::string describeParameter(const Argument &Parameter) {
  return ("argument " + Twine(Parameter.getArgNo()) + " of @" +
          Parameter.getParent()->getName())
      .str();
}

void Interpreter::noteCapture(ArrayRef<Lane> Value) {
  for (const Lane &L : Value)
    if (const Argument *Parameter = Self->Bases.find(
            L.Base, [](const Argument &A) { return A.hasNoCaptureAttr(); }))
      breakPromise("nocapture", describeParameter(*Parameter) + " is captured");
}

void Interpreter::checkReturn(const Lanes &Result) {
  const Function &F = *frame().F;
  if (F.doesNotReturn() || (frame().Call && frame().Call->doesNotReturn()))
    stop(Ending::Undefined, "a noreturn function returns");
  if (isStopped())
    return;
  for (const Argument &Parameter : F.args()) {
    const Lanes &Given = get(&Parameter);
    if (Parameter.hasReturnedAttr() && Given.size() == Result.size() &&
        Result[0].isKnown() && Given[0].Bits != Result[0].Bits)
      breakPromise("returned",
                   describeParameter(Parameter) + " is not what it returns");
    if (F.getReturnType()->isPointerTy() && Parameter.hasNoCaptureAttr() &&
        Self->Bases.find(Result[0].Base,
                         [&](const Argument &A) { return &A == &Parameter; }))
      breakPromise("nocapture", describeParameter(Parameter) + " is captured");
  }
}

void Interpreter::checkAddressSpace(unsigned AddrSpace, const Object &O) {
  // All other spaces of SPIR's are parts of global memory.
  auto Classify = [](unsigned Space) -> unsigned {
    bool IsOwn = Space == ADDRESS_SPACE_PRIVATE ||
                 Space == ADDRESS_SPACE_LOCAL || Space == ADDRESS_SPACE_GENERIC;
    return IsOwn ? Space : ADDRESS_SPACE_GLOBAL;
  };
  if (!IsSPIR || AddrSpace == ADDRESS_SPACE_GENERIC ||
      Classify(AddrSpace) == Classify(O.AddrSpace))
    return;
  std::string Fault = (O.Name.empty() ? "private memory" : O.Name) +
                      " is accessed in address space " +
                      std::to_string(Classify(AddrSpace));
  // A caller may know what is behind a generic pointer, but an input does not.
  breakPromise(Fault, Fault,
               O.IsArgument && O.AddrSpace != ADDRESS_SPACE_GENERIC);
}

void Interpreter::checkAliasing(uint16_t Base, Location At, uint64_t Size,
                                bool Writes) {
  Object &O = *At.Owner;
  if (const Argument *Parameter =
          Self->Bases.access(Base, O, At.Offset, Size, Writes))
    breakPromise("noalias", describeParameter(*Parameter) + " has an alias",
                 true);
  bool IsPlain = Current && Current->hasMetadataOtherThanDebugLoc() &&
                 !isa<CallInst>(Current);
  if (IsPlain && Current->hasMetadata(LLVMContext::MD_invariant_load) &&
      !O.Name.empty()) {
    O.Invariants.add(At.Offset, Size);
    Writes = O.WasRefilled || O.Writes.overlaps(At.Offset, Size);
  }
  if (Writes && O.Invariants.overlaps(At.Offset, Size))
    breakPromise("invariant", "invariant memory changes", true);
  if (!IsPlain || O.IsReadOnly || !O.Address || !Current->getAAMetadata())
    return;
  if (!Oracle)
    Oracle.emplace(*frame().F);
  if (Self->Tagged.access(*Current, O, At.Offset, Size,
                          Current->mayWriteToMemory(), *Oracle))
    breakPromise("alias metadata",
                 "two accesses meet that !tbaa or scopes set apart", true);
}

void Interpreter::checkAccess(Pointer P, Location At, uint64_t Size,
                              unsigned Accesses) {
  const Object &O = *At.Owner;
  uint16_t Base = P.Address.Base;
  checkAddressSpace(P.AddrSpace, O);
  checkAliasing(Base, At, Size, Accesses & Written);
  // To read constant memory is no effect.
  if (O.IsReadOnly || (IsSPIR && P.AddrSpace == ADDRESS_SPACE_CONSTANT) ||
      O.Invariants.overlaps(At.Offset, Size))
    return;
  for (auto [Kind, Opposite] : {std::pair(Read, Attribute::WriteOnly),
                                std::pair(Written, Attribute::ReadOnly)}) {
    auto Forbids = [Opposite = Opposite](const Argument &A) {
      return A.hasAttribute(Opposite) || A.hasAttribute(Attribute::ReadNone);
    };
    const char *Verb =
        Kind == Read ? " is read through" : " is written through";
    if (Accesses & Kind)
      if (const Argument *Parameter = Self->Bases.find(Base, Forbids))
        breakPromise(Verb, describeParameter(*Parameter) + Verb);
  }
  if (!O.Name.empty())
    noteEffects((Accesses & Read ? ReadsMemory : 0u) |
                (Accesses & Written ? WritesMemory : 0u) |
                (Base == Provenance::NoParameter ? ReachesGlobals : 0u) |
                ReachesVisibleMemory);
}

/// \p IsKnown says that the callee is an intrinsic or a builtin, of which a
/// pass may know more than its declaration says.
void Interpreter::checkExternalCall(const CallInst &Call,
                                    const TracedCall &Traced, bool IsKnown) {
  auto Reaches = [](const Reach &R) {
    return R.Kind != Reach::Passed || !R.Objects.empty();
  };
  noteEffects((Reaches(Traced.Reads) && !IsKnown ? ReadsMemory : 0u) |
              (Reaches(Traced.Writes) ? WritesMemory : 0u));
  if (IsKnown)
    return;
  noteEffects((Call.doesNotThrow() ? 0u : MayUnwind) |
              (Call.hasFnAttr(Attribute::WillReturn) ? 0u : MayNotReturn) |
              (Traced.Writes.Kind != Reach::Passed ? ReachesGlobals : 0u));
  // Nothing shows what is said of a declaration to be true, so none may be new.
  auto Claim = [&](const Twine &What) {
    breakPromise((Traced.Callee + " " + What).str(),
                 "the call has an attribute that the original lacks");
  };
  unsigned Claims = findForbidden(*frame().F, &Call) & ~Converges;
  for (unsigned Bit = 1; Bit <= Claims; Bit *= 2)
    if (Claims & Bit)
      Claim(Twine(Bit));
  for (unsigned I = 0; I < Call.arg_size(); ++I) {
    if (!Call.getOperand(I)->getType()->isPointerTy() ||
        Call.isByValArgument(I))
      continue;
    if (Call.doesNotCapture(I))
      Claim("nocapture " + Twine(I));
    if (Call.onlyReadsMemory(I))
      Claim("readonly " + Twine(I));
    if (Call.onlyWritesMemory(I))
      Claim("writeonly " + Twine(I));
    if (Call.isTailCall() &&
        isa<AllocaInst>(getUnderlyingObject(Call.getOperand(I))) &&
        !Call.doesNotAccessMemory(I))
      breakPromise("tail", "a tail call is passed an alloca");
  }
}

} // namespace IGC::check
