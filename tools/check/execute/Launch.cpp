// Launch.cpp - The work-items of a run, and what each knows of its place.

#include "tools/check/execute/Launch.h"

#include "tools/check/execute/Lanes.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace IGC::check {

uint64_t Launch::ask(Query What, uint64_t Dimension, unsigned Item) const {
  // OpenCL gives a dimension that does not exist one work-item.
  if (Dimension > 2)
    return What == Query::GlobalSize || What == Query::NumGroups ||
           What == Query::LocalSize;
  uint64_t Size = LocalSize[Dimension], Local = Item;
  for (unsigned Lower = 0; Lower < Dimension; ++Lower)
    Local /= LocalSize[Lower];
  Local %= Size;
  unsigned SubGroup = Item / SubGroupSize;

  switch (What) {
  case Query::Zero:
    return 0;
  case Query::WorkDim:
    for (unsigned Last : {2, 1})
      if (LocalSize[Last] * NumGroups[Last] + Offset[Last] > 1)
        return Last + 1;
    return 1;
  case Query::GlobalId:
    return Offset[Dimension] + Group[Dimension] * Size + Local;
  case Query::GlobalOffset:
    return Offset[Dimension];
  case Query::GlobalSize:
    return NumGroups[Dimension] * Size;
  case Query::GroupId:
    return Group[Dimension];
  case Query::NumGroups:
    return NumGroups[Dimension];
  case Query::LocalId:
    return Local;
  case Query::LocalSize:
    return Size;
  case Query::LocalLinearId:
    return Item;
  case Query::SubGroupId:
    return SubGroup;
  case Query::NumSubGroups:
    return divideCeil(getGroupSize(), SubGroupSize);
  case Query::SubGroupSize:
    return std::min<uint64_t>(SubGroupSize,
                              getGroupSize() - SubGroup * SubGroupSize);
  case Query::MaxSubGroupSize:
    return SubGroupSize;
  case Query::LaneId:
    return Item % SubGroupSize;
  case Query::ScratchAddress:
    return ScratchAddress + SubGroup * ScratchBytes;
  }
  llvm_unreachable("every query is answered");
}

bool Launch::steer(Query What, uint64_t Dimension, uint64_t Wanted) {
  if (Dimension > 2 || Wanted > INT32_MAX)
    return false;
  Launch Old = *this;
  uint64_t &Size = LocalSize[Dimension], &Own = Group[Dimension];
  uint64_t &Groups = NumGroups[Dimension];
  bool IsWhole = Count == getGroupSize();
  switch (What) {
  case Query::GlobalOffset:
    Offset[Dimension] = Wanted;
    break;
  case Query::GlobalId:
    // The first work-item that runs gets just that id.
    Wanted -= std::min(Wanted, ask(Query::LocalId, Dimension, First));
    Own = Wanted / Size;
    Offset[Dimension] = Wanted % Size;
    break;
  case Query::GroupId:
    Own = Wanted;
    break;
  case Query::GlobalSize:
  case Query::NumGroups:
    Groups = std::max<uint64_t>(1, What == Query::NumGroups ? Wanted
                                                            : Wanted / Size);
    Own = std::min(Own, Groups - 1);
    break;
  case Query::LocalId:
  case Query::LocalSize: {
    uint64_t New = What == Query::LocalSize ? Wanted : NextPowerOf2(Wanted);
    if (!New || getGroupSize() / Size * New > MaxItems ||
        (What == Query::LocalId && New < Size && IsWhole))
      break;
    Size = New;
    if (IsWhole)
      Count = getGroupSize();
    Count = std::min<uint64_t>(Count, getGroupSize());
    First = Count == 1 && Dimension == 0 ? Wanted % Size : 0;
    break;
  }
  default:
    break;
  }
  Groups = std::max(Groups, Own + 1);
  return std::tie(LocalSize, NumGroups, Group, Offset, First) !=
         std::tie(Old.LocalSize, Old.NumGroups, Old.Group, Old.Offset,
                  Old.First);
}

std::string Launch::describe() const {
  auto Print = [](const Dimensions &D) {
    return formatv("({0}, {1}, {2})", D[0], D[1], D[2]).str();
  };
  std::string Text = "work-group " + Print(Group) + " of " + Print(NumGroups) +
                     ", of size " + Print(LocalSize);
  if (Offset != Dimensions())
    Text += " and at offset " + Print(Offset);
  if (Count != getGroupSize())
    Text = "work-item " + std::to_string(First) + " of " + Text;
  return Text;
}

std::optional<Query> findQuery(StringRef Name) {
  return StringSwitch<std::optional<Query>>(Name)
      .Case("get_work_dim", Query::WorkDim)
      .Case("get_global_id", Query::GlobalId)
      .Case("get_global_offset", Query::GlobalOffset)
      .Case("get_global_size", Query::GlobalSize)
      .Case("get_group_id", Query::GroupId)
      .Case("get_num_groups", Query::NumGroups)
      .Case("get_local_id", Query::LocalId)
      .Case("get_local_size", Query::LocalSize)
      .Case("get_enqueued_local_size", Query::LocalSize)
      .Case("get_local_linear_id", Query::LocalLinearId)
      .Case("get_sub_group_id", Query::SubGroupId)
      .Case("get_num_sub_groups", Query::NumSubGroups)
      .Case("get_enqueued_num_sub_groups", Query::NumSubGroups)
      .Case("get_sub_group_size", Query::SubGroupSize)
      .Case("get_max_sub_group_size", Query::MaxSubGroupSize)
      .Case("get_sub_group_local_id", Query::LaneId)
      .Case("simdSize", Query::MaxSubGroupSize)
      .Case("simdLaneId", Query::LaneId)
      .Default(std::nullopt);
}

bool isKernel(const Function &F) {
  CallingConv::ID Convention = F.getCallingConv();
  return Convention == CallingConv::SPIR_KERNEL ||
         Convention == CallingConv::PTX_Kernel ||
         Convention == CallingConv::AMDGPU_KERNEL;
}

/// Goes by name, because the numbers in !igc.functions differ between releases.
static std::optional<std::pair<Query, unsigned>>
findImplicitQuery(StringRef Name, unsigned Lane) {
  using Answer = std::pair<Query, unsigned>;
  if (Name == "r") {
    // r0, the thread's header, without its digit.
    if (Lane == 1 || Lane >= 6)
      return Answer(Query::GroupId, Lane == 1 ? 0 : Lane - 5);
    return Answer(Lane == 5 ? Query::ScratchAddress : Query::Zero, 0);
  }
  if (Name == "payloadHeader")
    return Answer(Lane < 3   ? Query::GlobalOffset
                  : Lane < 6 ? Query::LocalSize
                             : Query::Zero,
                  Lane % 3);
  return StringSwitch<std::optional<Answer>>(Name)
      .Case("workDim", Answer(Query::WorkDim, 0))
      .Case("globalOffset", Answer(Query::GlobalOffset, Lane))
      .Case("globalSize", Answer(Query::GlobalSize, Lane))
      .Case("numWorkGroups", Answer(Query::NumGroups, Lane))
      .Case("localSize", Answer(Query::LocalSize, Lane))
      .Case("enqueuedLocalSize", Answer(Query::LocalSize, Lane))
      .Case("localIdX", Answer(Query::LocalId, 0))
      .Case("localIdY", Answer(Query::LocalId, 1))
      .Case("localIdZ", Answer(Query::LocalId, 2))
      .Case("bufferOffset", Answer(Query::Zero, 0))
      .Default(std::nullopt);
}

std::vector<ImplicitLane> findImplicitLanes(const Function &F) {
  std::vector<ImplicitLane> Found;
  for (const Argument &Parameter : F.args()) {
    // LLVM adds digits to a name that is taken.
    StringRef Name = Parameter.getName().rtrim("0123456789");
    Type *T = Parameter.getType();
    bool IsHeader = Name == "r" && T->isIntOrIntVectorTy(32) &&
                    countLanes(T) == 8 && isKernel(F);
    if (!T->isIntOrIntVectorTy() || (Found.empty() && !IsHeader))
      continue;
    for (unsigned Lane = 0; Lane < countLanes(T); ++Lane)
      if (auto Answer = findImplicitQuery(Name, Lane))
        Found.push_back(
            {Parameter.getArgNo(), Lane, Answer->first, Answer->second});
  }
  return Found;
}

} // namespace IGC::check
