// Externals.cpp - Calls of declared functions: a model, or else a stand-in.

#include "Compiler/Target/Operations.h"
#include "tools/check/execute/Integers.h"
#include "tools/check/execute/Interpreter.h"

#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace IGC::check {

const Callee &Interpreter::classify(const Function &F) {
  return Callees.try_emplace(&F, F).first->second;
}

/// Records a call in a form that no pass may change.
TracedCall Interpreter::describe(const CallInst &Call, const Function &F,
                                 Operands Ops) {
  const Callee &Target = classify(F);
  TracedCall Traced;
  if (Target.Kind == GenISA::None)
    Traced.Callee = StringRef(Symbols->getName(F)).drop_front();
  else
    Traced.Callee = Target.Name;
  for (const WorkItem *Peer : Peers)
    Traced.Peers |= uint64_t(1) << Peer->Index % 64;
  // A pass may move an alloca, so a pointer to one is only given a number.
  SmallDenseMap<uint64_t, unsigned> Numbers;
  // The splitter fills in the continuation.
  for (unsigned I = Target.Kind == GenISA::Suspend ? 2 : 0; I < Ops.size();
       ++I) {
    Type *T = Call.getArgOperand(I)->getType();
    Lanes Value = *Ops[I];
    if (T->isMetadataTy())
      continue;
    if (Call.isByValArgument(I)) {
      // The callee gets a copy, and never learns where it came from.
      Value[0] = Lane::of(Value[0].width(), 0);
    } else if (T->isPointerTy()) {
      if (uint64_t Address = Value[0].Bits.getLimitedValue();
          AddressPool::isOnStack(Address))
        Value[0].Bits =
            Numbers.try_emplace(Address, Numbers.size() + 1).first->second;
    }
    // A pass may widen a sampler's coordinates.
    if (T->isHalfTy() && findOperand(Call, 't')) {
      Type *Float = Type::getFloatTy(T->getContext());
      Value[0] = FloatUnit(T, FloatModel()).convertTo(Float, Value[0]);
      T = Float;
    }
    // The callee may read the whole register.
    if (bool IsSigned = Call.paramHasAttr(I, Attribute::SExt);
        T->isIntegerTy() && Value[0].width() < 32 &&
        (IsSigned || Call.paramHasAttr(I, Attribute::ZExt))) {
      T = Type::getInt32Ty(T->getContext());
      Value[0] = resize(Value[0], 32, IsSigned);
    }
    Traced.Types.push_back(T);
    Traced.Arguments.push_back(std::move(Value));
  }
  return Traced;
}

/// Returns nothing if a byte that the call can read is not known.
std::optional<uint64_t> Interpreter::hashMemory(const CallInst &Call,
                                                const Reach &Reads,
                                                Operands Ops) {
  uint64_t Sum = Reads.Kind == Reach::Passed ? 0 : LastRefill;
  // An alloca may become part of a frame, so only its first byte surely counts.
  for (auto [I, Size] : Reads.Extents) {
    Location At = find({Call, Ops, I});
    if (Byte First = At.Owner->Data.read(At.Offset, 1)[0]; !First.Unknown)
      Sum += mix(I, First.Bits);
  }
  if (Reads.Kind == Reach::Passed && Reads.Objects.empty())
    return Sum;
  for (auto [Name, O] : Outcome.State.getVisibleObjects()) {
    bool IsPassed = is_contained(Reads.Objects, Name);
    if (O->IsReadOnly ||
        !(IsPassed || (O->IsShared && Reads.Kind != Reach::Passed)))
      continue;
    if (IsPassed)
      Sum += O->Data.Background.Seed;
    // A store of what is there already may come or go, so only changes count.
    for (const auto &[Start, Now] : O->Data.Lines) {
      Line Before;
      O->Data.Background.fill(Start, Before);
      charge(LineBytes);
      for (uint64_t I = 0; I < LineBytes; ++I) {
        if (Now[I].holdsSameAs(Before[I]))
          continue;
        if (Now[I].Unknown && O->Writes.overlaps(Start + I, 1))
          return std::nullopt;
        Sum += mix(mix(xxHash64(Name), Start + I), Now[I].Bits);
      }
    }
  }
  return Sum;
}

Lanes Interpreter::standIn(const CallInst &Call, const TracedCall &Traced,
                           uint64_t Salt) {
  Type *T = Call.getType();
  uint64_t Hash = mix(mix(In.Seed, Salt), xxHash64(Traced.Callee));
  // The trace may leave out the first operands.
  const Use *Operand = Call.arg_end() - Traced.Arguments.size();
  for (auto [Argument, ArgumentType] : zip(Traced.Arguments, Traced.Types)) {
    bool IsLiteral = isa<Constant>(*Operand++);
    // It is the address space that names a texture.
    if (ArgumentType->isPointerTy() &&
        isResource(ArgumentType->getPointerAddressSpace()))
      Hash = mix(Hash, ArgumentType->getPointerAddressSpace());
    for (auto [Given, Scalar] : zip(Argument, getLaneTypes(ArgumentType))) {
      // Callers leave the operands that an intrinsic ignores undefined.
      bool IsIgnored =
          Given.Kind >= Taint::Undef && (IsLiteral || !isNumber(Scalar));
      // A mark keeps the place of an operand whose bits do not count.
      if (IsIgnored && !Env.ZeroesUndefOperands) {
        Hash = mix(Hash, xxHash64("undef"));
        continue;
      }
      if (Scalar->isFloatingPointTy() && isNaN(Given, Scalar)) {
        Hash = mix(Hash, xxHash64("nan"));
        continue;
      }
      Lane L = IsIgnored ? Lane::of(Given.width(), 0) : Given;
      if (!L.isKnown())
        return makeUnknown(T, DL, L.Kind);
      for (unsigned Word = 0; Word < L.Bits.getNumWords(); ++Word)
        Hash = mix(Hash, L.Bits.getRawData()[Word]);
    }
  }
  Random Source(Hash);
  Lanes Result;
  for (Type *Scalar : getLaneTypes(T)) {
    Result.push_back(isNumber(Scalar) ? Source.scalar(Scalar, In.Sort)
                                      : Lane::of(getLaneWidth(Scalar, DL),
                                                 Source.below(4) * 64));
    for (const APInt &Favorite : In.Favorites)
      if (isNumber(Scalar) && Favorite.getBitWidth() == Result.back().width() &&
          Source.oneIn(2))
        Result.back() = Favorite;
  }
  return Result;
}

std::optional<Lanes> Interpreter::callModel(const CallInst &Call,
                                            const Callee &Target,
                                            Operands Ops) {
  if (Target.Name.empty())
    return std::nullopt;
  if (Target.Asks && Call.getType()->isIntegerTy() && Ops.size() <= 1) {
    Lane Dimension = Ops.empty() ? Lane::of(32, 0) : Ops[0]->front();
    if (!requireKnown(Dimension, "a dimension"))
      return Lanes();
    return Lanes{
        Lane::of(Call.getType()->getIntegerBitWidth(),
                 In.Items.ask(*Target.Asks, Dimension.Bits.getLimitedValue(),
                              Self->Number))};
  }
  if (!Peers.empty())
    return callCollective(Call, Target);
  if (Target.Kind != GenISA::None)
    return callGenISA(Call, Target, Ops);
  if (std::optional<Lanes> Result =
          computeBuiltin(Call, Target, Ops, Env.Floats))
    return Result;
  return accessByBuiltin(Call, Target, Ops);
}

Lanes Interpreter::callCustomModel(const CallInst &Call, const Model &Custom,
                                   Operands Ops) {
  Lanes Result = Custom(to_vector<4>(make_pointee_range(Ops)), Outcome.State);
  auto HasSameWidth = [](const Lane &A, const Lane &B) {
    return A.width() == B.width();
  };
  Lanes Shape = makeUnknown(Call.getType(), DL, Taint::Undef);
  if (!std::equal(Result.begin(), Result.end(), Shape.begin(), Shape.end(),
                  HasSameWidth))
    return stop(Ending::Unsupported, "the model of @" +
                                         Call.getCalledOperand()->getName() +
                                         " returns another type");
  return Result;
}

/// Hashes the first operand that is not a number.
static uint64_t hashImage(const TracedCall &Traced) {
  for (auto [Argument, T] : zip(Traced.Arguments, Traced.Types))
    if (!isNumber(T->getScalarType()) && Argument.size() == 1)
      return mix(T->isPointerTy() ? T->getPointerAddressSpace() : 0,
                 Argument[0].Bits.getLimitedValue());
  return 0;
}

Lanes Interpreter::callDeclaration(const CallInst &Call, const Function &F,
                                   Operands Ops) {
  const Callee &Target = classify(F);
  if (!Peers.empty()) {
    noteEffects(Converges | (Target.isBarrier() ? Synchronizes : 0u));
    // No pass moves an access across a call that may write all memory.
    Outcome.MayRace |= Items.size() > 1 && !Target.isBarrier() &&
                       findReach(Call, Ops, Written).Kind == Reach::Passed;
  }
  auto Custom = Env.Models.empty() ? Env.Models.end()
                                   : Env.Models.find(F.getName().str());
  bool HasCustom = Custom != Env.Models.end();
  // The driver's memory for a frame is as private as an alloca.
  if (!HasCustom && F.getName() == "__igc_get_frame" && Ops.size() == 2 &&
      Call.getType()->isPointerTy()) {
    Object *Frame =
        createOnStack(Ops[0]->front().Bits.getLimitedValue(),
                      PowerOf2Ceil(std::max<uint64_t>(
                          Ops[1]->front().Bits.getLimitedValue(1 << 16), 1)),
                      Call.getType()->getPointerAddressSpace());
    return {
        Lane::of(getLaneWidth(Call.getType(), DL), Frame ? Frame->Address : 0)};
  }
  if (!HasCustom)
    if (std::optional<Lanes> Result = callModel(Call, Target, Ops))
      return *Result;

  bool Suspends = target::isSuspendCall(Call);
  if (!HasCustom && !Env.StandsInForAll && !Suspends && !Target.IsOpenCL &&
      Target.Kind == GenISA::None && !Call.onlyReadsMemory())
    return stop(Ending::Unsupported, "@" + F.getName() + " has no model");

  TracedCall Traced = describe(Call, F, Ops);
  // An intrinsic that is known not to write is pure, whatever it declares.
  bool IsPure = !Suspends && (Call.onlyReadsMemory() || Target.readsImage() ||
                              !(getInfo(Target.Kind).Traits & target::Writes) ||
                              Target.Name == "__translate_sampler_initializer");
  uint64_t Salt = IsPure ? 0 : mix(Self->Index, ++Self->NumTracedCalls);
  if (!IsPure)
    traceCall(Traced, Call, Target, Ops);
  if (HasCustom)
    return callCustomModel(Call, Custom->second, Ops);

  if (Target.writesImage()) {
    ++ImageWrites[hashImage(Traced)];
  } else if (Target.readsImage()) {
    Salt = ImageWrites[hashImage(Traced)];
  } else if (IsPure &&
             (Target.Kind == GenISA::None || Target.Kind == GenISA::Other)) {
    Reach Reads = findReach(Call, Ops, Read);
    if (Target.IsOpenCL)
      Reads.Kind = Reach::Passed;
    std::optional<uint64_t> Seen = hashMemory(Call, Reads, Ops);
    if (!Seen)
      return makeUnknown(Call.getType(), DL, Taint::Chosen);
    Salt = *Seen;
  }
  // A convergent call takes in who makes it, and the numbers that they pass.
  for (const WorkItem *Peer : Peers)
    for (auto [Offered, Operand] : zip(Peer->Offered, Call.args()))
      for (const Lane &L : Offered) {
        bool Counts = Operand->getType()->isIntOrIntVectorTy();
        if (Counts && !L.isKnown() && !isa<Constant>(Operand))
          return makeUnknown(Call.getType(), DL, L.Kind);
        Salt += mix(Peer->Index, Counts ? L.min().getLimitedValue() : 0);
      }
  return standIn(Call, Traced, mix(Salt, Traced.Peers));
}

} // namespace IGC::check
