// Inputs.cpp - Draws the inputs that a function can be called with.
//
// A kernel runs as a work-group of 4 to 16 work-items, unless the user, its
// reqd_work_group_size or the search asks for more. Sub-groups have 8 or 32
// lanes, or what intel_reqd_sub_group_size says. Any other function runs as one
// work-item, or as four lanes with arguments of their own if it makes a
// convergent call.

#include "tools/check/search/Inputs.h"

#include "Compiler/Target/Operations.h"
#include "tools/check/execute/Callees.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

#include <numeric>

using namespace llvm;

namespace IGC::check {

static constexpr Flavor Cycle[] = {Flavor::Small, Flavor::Mixed, Flavor::Edges,
                                   Flavor::Mixed};

std::vector<const Function *> findCallees(const Function &F) {
  SetVector<const Function *> Found;
  Found.insert(&F);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (const Instruction &I : instructions(*Found[Next]))
      for (const Value *Operand : I.operands())
        if (const auto *Target = dyn_cast<Function>(Operand);
            Target && !Target->isDeclaration())
          Found.insert(Target);
  return {Found.begin(), Found.end()};
}

/// Returns the name of \p Parameter if IGC has added it to a kernel.
static StringRef getImplicitName(const Argument &Parameter,
                                 ArrayRef<ImplicitLane> Implicit) {
  return !Implicit.empty() && Parameter.getArgNo() >= Implicit.front().Argument
             ? Parameter.getName().rtrim("0123456789")
             : "";
}

namespace {

class InputBuilder {
public:
  InputBuilder(const Function &F, Input &In, const Given &Fixed)
      : F(F), DL(F.getParent()->getDataLayout()), In(In), Fixed(Fixed),
        Source(In.Seed) {}

  /// \p Owner ends the names of the buffers.
  std::vector<Lanes> makeArguments(const std::string &Owner) {
    SharedBuffers.clear();
    std::vector<Lanes> Arguments;
    for (const Argument &Parameter : F.args()) {
      Lanes &Value = Arguments.emplace_back();
      for (Type *T : getLaneTypes(Parameter.getType()))
        if (isNumber(T))
          Value.push_back(makeScalar(T));
        else if (T->isPointerTy())
          Value.push_back(
              Lane::of(getLaneWidth(T, DL), makeAddress(Parameter, T, Owner)));
        else // A handle, which only a stand-in can use.
          Value.push_back(Lane::of(getLaneWidth(T, DL), Source.next()));
    }
    return Arguments;
  }

  /// IGC finds private memory by the upper 22 bits of a dword.
  void makeScratch() {
    uint64_t Size = AddressPool::MaxObjectBytes;
    In.Items.ScratchAddress =
        In.Addresses.take(AddressPool::Arguments, Size, 1024);
    In.Buffers.push_back({{"", In.Items.ScratchAddress, Size}, {}});
  }

private:
  Lane makeScalar(Type *T) {
    // A kernel's integers are mostly sizes, which its ids must stay below.
    if (isKernel(F) && T->isIntegerTy() && T->getIntegerBitWidth() > 8)
      return Lane::of(T->getIntegerBitWidth(),
                      Source.pick({0, 1, 1, 2, 3, 4, 4, 5, 8, 8, 13, 16, 32}));
    // Equal operands are an edge case of their own.
    APInt &Last = LastOfType[T];
    if (Last.getBitWidth() != T->getScalarSizeInBits() || T->isIntegerTy(1) ||
        !Source.oneIn(8))
      Last = Source.scalar(T, isKernel(F) ? Flavor::Small : In.Sort);
    return Last;
  }

  /// Returns where a buffer of no given size goes, and how large it is there.
  std::pair<AddressPool::Region, uint64_t> findRoom(unsigned AddrSpace) const {
    if (hasNarrowAddresses(AddrSpace, DL)) {
      size_t Count = count_if(F.args(), [&](const Argument &Parameter) {
        Type *T = Parameter.getType()->getScalarType();
        return T->isPointerTy() &&
               hasNarrowAddresses(T->getPointerAddressSpace(), DL);
      });
      Count = std::max<size_t>(2, Count * (isKernel(F) ? 1 : In.Items.Count));
      return {AddressPool::Narrow, alignDown(32768 / Count, 64)};
    }
    // This has room for any index of 32 bits, into elements of up to 64 bytes.
    if (DL.getPointerSizeInBits(AddrSpace) >= 48)
      return {AddressPool::Far, uint64_t(1) << 39};
    return {AddressPool::Arguments, AddressPool::MaxObjectBytes / 4};
  }

  Input::Buffer makeBuffer(const Argument &Parameter, unsigned AddrSpace,
                           uint64_t Least) {
    Input::Buffer New;
    New.AddrSpace = AddrSpace;
    New.IsExclusive = Parameter.hasNoAliasAttr();
    New.Fill = {Filler::Seeded, Source.next(), In.Sort};
    auto [Region, Room] = findRoom(AddrSpace);
    if (const GivenArgument *File = Fixed.find(Parameter)) {
      New.Fill.Given = arrayRefFromStringRef(File->Bytes);
      Room = File->Bytes.size();
    } else if (Fixed.BufferBytes || Parameter.hasByValAttr()) {
      Room = Fixed.BufferBytes.value_or(0);
    } else if (Region != AddressPool::Narrow) {
      New.Origin = Room / 2;
    }
    New.Size = New.Origin + std::max(Room - New.Origin, Least);
    if (Region == AddressPool::Far && New.Size <= AddressPool::MaxObjectBytes)
      Region = AddressPool::Arguments;
    uint64_t Alignment = 256;
    if (Parameter.getType()->isPointerTy())
      Alignment =
          std::max(Alignment, Parameter.getParamAlign().valueOrOne().value());
    New.Address = In.Addresses.take(Region, New.Size, Alignment);
    if (!New.Address && DL.getPointerSizeInBits(AddrSpace) >= 32)
      New.Address =
          In.Addresses.take(AddressPool::Arguments, New.Size, Alignment);
    return New;
  }

  uint64_t makeAddress(const Argument &Parameter, Type *T,
                       const std::string &Owner) {
    unsigned AddrSpace = T->getPointerAddressSpace();
    if (isResource(AddrSpace))
      return 0;
    uint64_t Least = 0;
    bool IsOrdinary = false;
    if (T == Parameter.getType()) {
      Least = std::max(Parameter.getDereferenceableBytes(),
                       Parameter.getPassPointeeByValueCopySize(DL));
      bool IsFree = !isKernel(F) && !Fixed.find(Parameter);
      IsOrdinary = IsFree && Least <= Fixed.BufferBytes.value_or(1024) &&
                   !Parameter.hasNoAliasAttr() && !Parameter.hasByValAttr();
      if (IsFree && In.Sort == Flavor::Edges && !Least &&
          !Parameter.hasNonNullAttr() && Source.oneIn(6))
        return 0;
    }
    uint64_t &Shared = SharedBuffers[AddrSpace];
    if (IsOrdinary && Shared && Source.oneIn(4))
      return Shared;

    Input::Buffer New = makeBuffer(Parameter, AddrSpace, Least);
    New.Name = "argument " + utostr(Parameter.getArgNo()) + Owner;
    if (T != Parameter.getType())
      New.Name += ", buffer " + utostr(In.Buffers.size());
    StringRef Implicit = getImplicitName(Parameter, In.Implicit);
    if (Implicit == "privateBase")
      New.Name.clear();
    if (Implicit == "printfBuffer")
      New.Fill = {Filler::Zeros};
    In.Buffers.push_back(New);
    if (IsOrdinary)
      Shared = New.Address + New.Origin;
    return New.Address + New.Origin;
  }

  const Function &F;
  const DataLayout &DL;
  Input &In;
  const Given &Fixed;
  Random Source;
  DenseMap<Type *, APInt> LastOfType;
  DenseMap<unsigned, uint64_t> SharedBuffers;
};

} // namespace

static std::optional<Dimensions> findRequired(const Function &F,
                                              StringRef Kind) {
  const MDNode *Node = F.getMetadata(Kind);
  if (!Node)
    return std::nullopt;
  Dimensions Size = {1, 1, 1};
  for (auto [Each, Operand] : zip(Size, Node->operands())) {
    const auto *Number = mdconst::dyn_extract_or_null<ConstantInt>(Operand);
    if (!Number || Number->isZero())
      return std::nullopt;
    Each = Number->getLimitedValue(Launch::MaxItems);
  }
  return Size;
}

InputSpace::InputSpace(const Function &F, const Given &Fixed,
                       const Function *Twin)
    : F(F), Fixed(Fixed), Implicit(findImplicitLanes(F)),
      LocalSize(Fixed.LocalSize ? Fixed.LocalSize
                                : findRequired(F, "reqd_work_group_size")) {
  std::vector<const Function *> Code = findCallees(F);
  if (Twin)
    append_range(Code, findCallees(*Twin));
  for (const Function *Each : Code)
    for (const Instruction &I : instructions(*Each))
      if (const auto *Call = dyn_cast<CallInst>(&I)) {
        const Function *Target = Call->getCalledFunction();
        Suspends |= target::isSuspendCall(*Call);
        Gathers |= Target && Target->isDeclaration() &&
                   !Target->getIntrinsicID() &&
                   Callee(*Target).getGathering(*Call) != Gathering::None;
      }
}

void InputSpace::drawLaunch(Input &In, unsigned Index) const {
  static constexpr Dimensions Shapes[] = {{4, 2, 1}, {8, 1, 1}, {2, 2, 1},
                                          {4, 4, 1}, {2, 2, 2}, {16, 1, 1}};
  Random Source(mix(In.Seed, 1));
  Launch &Items = In.Items;
  if (isKernel(F)) {
    Items.LocalSize = Shapes[Index % std::size(Shapes)];
  } else {
    Items.LocalSize = {8, 2, 2};
    // The pieces of a split function run one after another, and not in step.
    Items.Count = Gathers && !Suspends && Index % 5 % 2 ? 4 : 1;
    Items.First = Source.below(32 / Items.Count) * Items.Count;
  }
  // Only the first group is sure to lie within small sizes.
  bool IsFirst = isKernel(F) ? Index % 4 != 3 : In.Sort == Flavor::Small;
  for (unsigned D = 0; D < 3; ++D) {
    Items.NumGroups[D] = Source.between(1, 3);
    if (!isKernel(F) && In.Sort == Flavor::Edges)
      Items.NumGroups[D] <<= Source.below(20);
    if (Fixed.GlobalSize)
      Items.NumGroups[D] = (*Fixed.GlobalSize)[D];
    Items.Group[D] = IsFirst ? 0 : Source.next() % Items.NumGroups[D];
  }
}

void InputSpace::restrict(Input &In) const {
  for (const Argument &Parameter : F.args())
    if (const GivenArgument *Found = Fixed.find(Parameter);
        Found && !Parameter.getType()->isPointerTy())
      for (unsigned Item = 0; Item <= In.Neighbors.size(); ++Item)
        In.getArguments(Item)[Parameter.getArgNo()] =
            cantFail(Found->parse(Parameter.getType()));

  Launch &Items = In.Items;
  Items.LocalSize = LocalSize.value_or(Items.LocalSize);
  if (auto Width = findRequired(F, "intel_reqd_sub_group_size"))
    Items.SubGroupSize = std::min<uint64_t>(Width->front(), 32);
  for (unsigned D = 0; D < 3 && Fixed.GlobalSize; ++D) {
    uint64_t Size = (*Fixed.GlobalSize)[D];
    if (!LocalSize)
      Items.LocalSize[D] = std::gcd(Items.LocalSize[D], Size);
    Items.NumGroups[D] = divideCeil(Size, Items.LocalSize[D]);
    Items.Group[D] %= Items.NumGroups[D];
    Items.Offset[D] = 0;
  }
  uint64_t Size = std::min<uint64_t>(Items.getGroupSize(), Launch::MaxItems);
  // Work-items that never meet show little that a few of them do not.
  if (isKernel(F))
    Items.Count = Gathers || Fixed.LocalSize ? Size : 16;
  Items.Count = std::min<uint64_t>(Items.Count, Size);
  Items.First = std::min<uint64_t>(Items.First, Size - Items.Count);
  In.IsWholeGroup = isKernel(F) && Items.Count == Items.getGroupSize();
  In.TracksConvergence = Gathers && Items.Count > 1;
}

bool InputSpace::isFree(const Argument &Parameter) const {
  return !Fixed.find(Parameter) && getImplicitName(Parameter, Implicit).empty();
}

Input InputSpace::draw(uint64_t Seed, unsigned Index) const {
  Input In;
  In.Seed = mix(Seed, Index);
  In.Sort = isKernel(F) && Index % 8 < 5 ? Flavor::Small
                                         : Cycle[Index % std::size(Cycle)];
  In.WorldWrites = Index % 3 == 1;
  In.Implicit = Implicit;
  drawLaunch(In, Index);
  InputBuilder Builder(F, In, Fixed);
  In.Arguments = Builder.makeArguments("");
  for (unsigned Item = 1; !isKernel(F) && Item < In.Items.Count; ++Item)
    In.Neighbors.push_back(Builder.makeArguments(" of lane " + utostr(Item)));
  if (!Implicit.empty())
    Builder.makeScratch();
  restrict(In);
  return In;
}

uint64_t InputSpace::countArgumentBits() const {
  uint64_t Count = 0;
  for (const Argument &Parameter : F.args())
    for (Type *T : getLaneTypes(Parameter.getType()))
      Count += T->getScalarSizeInBits();
  return Count;
}

Input InputSpace::enumerate(uint64_t Seed, unsigned Index) const {
  uint64_t NumValues = uint64_t(1) << countArgumentBits();
  uint64_t Number = Index % NumValues, Round = Index / NumValues;
  unsigned Turn = (mix(Seed, Number) + Round) % std::size(Cycle);
  Input In = draw(Seed, Index * std::size(Cycle) + Turn);
  for (const Argument &Parameter : F.args())
    for (auto [L, T] : zip(In.Arguments[Parameter.getArgNo()],
                           getLaneTypes(Parameter.getType())))
      if (isNumber(T)) {
        L = Lane::of(L.width(), Number);
        Number >>= L.width();
      }
  restrict(In);
  return In;
}

static bool asksForIds(const Function &F) {
  return isKernel(F) || any_of(*F.getParent(), [](const Function &Each) {
           return Each.isDeclaration() && Callee(Each).Asks;
         });
}

std::string describeCall(const Function &F, const Input &In) {
  auto Print = [&](ArrayRef<Lanes> Arguments) {
    SmallVector<std::string> Parts;
    for (const Argument &Parameter : F.args())
      if (getImplicitName(Parameter, In.Implicit).empty())
        Parts.push_back(
            toString(Arguments[Parameter.getArgNo()], Parameter.getType()));
    return "(" + join(Parts, ", ") + ")";
  };
  std::string Text = ("@" + F.getName() + Print(In.Arguments)).str();
  for (const std::vector<Lanes> &Arguments : In.Neighbors)
    Text += " beside " + Print(Arguments);
  return asksForIds(F) ? Text + " as " + In.Items.describe() : Text;
}

} // namespace IGC::check
