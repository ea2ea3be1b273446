// WorkGroup.cpp - Lets work-items take turns, and work together.
//
// Each work-item runs until it returns or reaches a convergent call. Those that
// are at the same call then make it, and run on. No other point is a switch, so
// whatever is right for one thread leaves the order of all accesses as it was.

#include "tools/check/execute/Integers.h"
#include "tools/check/execute/Interpreter.h"

using namespace llvm;

namespace IGC::check {

void Interpreter::startItem(const Function &F) {
  std::vector<Lanes> Arguments = In.getArguments(Self->Index);
  for (const ImplicitLane &Each : In.Implicit) {
    Lane &L = Arguments[Each.Argument][Each.Lane];
    L = Lane::of(L.width(),
                 In.Items.ask(Each.What, Each.Dimension, Self->Number));
  }
  Current = nullptr;
  appendDerivedArguments(F, Arguments);
  enterFunction(F, nullptr, to_vector<8>(make_pointer_range(Arguments)));
}

void Interpreter::advance() {
  while (!isStopped() && !Self->Frames.empty() &&
         Self->Awaits == Gathering::None)
    step();
}

Position Interpreter::getPosition(const WorkItem &Item) {
  Position Path;
  for (const Frame &Each : Item.Frames)
    Orders.try_emplace(Each.F, *Each.F)
        .first->second.append(
            &Each == &Item.Frames.back() ? *Each.Next : *std::prev(Each.Next),
            Each.Loops, Path);
  return Path;
}

/// A barrier that only some work-items reach holds just those, as it does on
/// the GPUs that real kernels are written for.
std::vector<Interpreter::WorkItem *> Interpreter::findNextToGather() {
  auto GetSubGroup = [&](const WorkItem &Item) {
    return Item.Number / In.Items.SubGroupSize;
  };
  for (Gathering Whom : {Gathering::SubGroup, Gathering::WorkGroup}) {
    std::vector<WorkItem *> Found;
    Position Least;
    for (WorkItem &Item : Items) {
      if (Item.Awaits != Whom ||
          (Whom == Gathering::SubGroup && !Found.empty() &&
           GetSubGroup(Item) != GetSubGroup(*Found.front())))
        continue;
      Position Own = Items.size() > 1 ? getPosition(Item) : Position();
      if (Found.empty() || Own < Least) {
        Found = {&Item};
        Least = std::move(Own);
      } else if (Own == Least) {
        Found.push_back(&Item);
      }
    }
    if (!Found.empty())
      return Found;
  }
  return {};
}

void Interpreter::runItems(const Function &F) {
  for (unsigned Index = 0; Index < In.Items.Count; ++Index)
    Items.push_back({Index, In.Items.First + Index});
  if (Env.ReversesItems)
    std::reverse(Items.begin(), Items.end());
  for (WorkItem &Item : Items) {
    if (isStopped())
      break;
    Self = &Item;
    startItem(F);
    advance();
  }
  while (!isStopped()) {
    std::vector<WorkItem *> Group = findNextToGather();
    if (Group.empty())
      break;
    Peers = Group;
    for (WorkItem *Item : Group)
      if (!isStopped()) {
        Self = Item;
        Item->Awaits = Gathering::None;
        step();
      }
    Peers = {};
    for (WorkItem *Item : Group)
      if (!isStopped()) {
        Self = Item;
        advance();
      }
  }

  // The values of the work-item that stopped are those that tell why.
  if (isStopped() && Self) {
    Outcome.Values.clear();
    while (!Self->Frames.empty())
      popFrame();
  }
  if (Env.ReversesItems)
    std::reverse(Items.begin(), Items.end());
  for (const WorkItem &Item : Items)
    Outcome.Result.append(Item.Result);
}

/// Returns what OpenCL or GenISA folds the lanes with, in atomicrmw's words.
static std::string findFold(const Callee &Target, StringRef Name, Type *T,
                            ArrayRef<Lanes> Ops) {
  if (Name == "WaveAll" && Ops.size() > 1) {
    static constexpr const char *Codes[] = {
        "add", "mul", "umin", "umax", "smin", "smax", "or",
        "xor", "and", "fadd", "fmul", "fmin", "fmax"};
    uint64_t Code = Ops[1][0].Bits.getLimitedValue();
    bool Fits = Code < std::size(Codes) &&
                (Codes[Code][0] == 'f') == T->isFloatingPointTy();
    return Fits ? Codes[Code] : "";
  }
  if (!Name.consume_front("reduce_") &&
      !Name.consume_front("scan_inclusive_") && Name != "scan_exclusive_add")
    return "";
  Name.consume_front("scan_exclusive_");
  if (Name != "add" && Name != "min" && Name != "max")
    return "";
  const char *Prefix = T->isFloatingPointTy() ? "f"
                       : Name == "add"        ? ""
                       : Target.IsUnsigned    ? "u"
                                              : "s";
  return Prefix + Name.str();
}

/// Returns nothing for a call that has no exact model, or that reads a lane
/// which does not take part.
std::optional<Lanes> Interpreter::callCollective(const CallInst &Call,
                                                 const Callee &Target) {
  StringRef Name = Target.Name;
  Name.consume_front("intel_");
  bool IsWide = Name.consume_front("work_group_");
  Name.consume_front("sub_group_");
  Type *T = Call.getType();
  ArrayRef<Lanes> Ops = Self->Offered;
  if (Ops.empty() || !isNumber(T->getScalarType()) ||
      !isNumber(Call.getOperand(0)->getType()->getScalarType()))
    return std::nullopt;
  auto GetLane = [&](const WorkItem *Item) {
    return IsWide ? Item->Number : Item->Number % In.Items.SubGroupSize;
  };

  if ((Name == "WaveBallot" || Name == "any" || Name == "all") &&
      T->isIntegerTy()) {
    unsigned Width = T->getIntegerBitWidth();
    Lane Mask = Lane::of(Width, Name == "all");
    for (const WorkItem *Peer : Peers) {
      const Lane &Own = Peer->Offered[0][0];
      Lane Vote = compareIntegers(CmpInst::ICMP_NE, Own, APInt(Own.width(), 0));
      uint64_t Bit = Name == "WaveBallot" ? uint64_t(1) << GetLane(Peer) : 1;
      Mask = computeInteger(
          Name == "all" ? Instruction::And : Instruction::Or, Mask,
          select(Vote, Lane::of(Width, Bit), Lane::of(Width, 0)));
    }
    return Lanes{Mask};
  }
  if (Call.getOperand(0)->getType() != T)
    return std::nullopt;

  if (Name == "WaveShuffleIndex" || Name == "WaveBroadcast" ||
      (Ops.size() == 2 &&
       (Name == "shuffle" || Name == "shuffle_xor" || Name == "broadcast"))) {
    if (Ops.size() < 2 || Ops[1].size() != 1 || !Ops[1][0].isKnown())
      return std::nullopt;
    uint64_t Source = Ops[1][0].Bits.getLimitedValue() ^
                      (Name == "shuffle_xor" ? GetLane(Self) : 0);
    for (const WorkItem *Peer : Peers)
      if (GetLane(Peer) == Source)
        return Peer->Offered[0];
    return std::nullopt;
  }

  std::string Fold = findFold(Target, Name, T, Ops);
  // Newer releases of IGC add a predicate.
  if (Fold.empty() || T->isVectorTy() ||
      any_of(drop_begin(Ops), [](auto &Op) { return Op[0].width() == 1; }))
    return std::nullopt;
  // A scan ends at its own lane, or before it.
  unsigned End = Name.consume_front("scan_")
                     ? Self->Number + Name.consume_front("inclusive")
                     : UINT_MAX;
  std::optional<Lane> Result;
  for (const WorkItem *Peer : Peers)
    if (const Lane &Next = Peer->Offered[0][0]; Peer->Number < End)
      Result =
          Result ? combineByName(Fold, *Result, Next, {T, Env.Floats}) : Next;
  return Lanes{Result.value_or(Lane::of(T->getScalarSizeInBits(), 0))};
}

} // namespace IGC::check
