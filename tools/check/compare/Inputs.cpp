// Inputs.cpp - Chooses the arguments that a function is tried on.

#include "tools/check/compare/Inputs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace IGC::check {

static constexpr Flavor Cycle[] = {Flavor::Small, Flavor::Mixed, Flavor::Edges,
                                   Flavor::Mixed};

namespace {

class InputBuilder {
public:
  InputBuilder(const Function &F, Input &In, size_t BufferBytes)
      : DL(F.getParent()->getDataLayout()), In(In), Source(In.Seed),
        BufferBytes(BufferBytes) {}

  Lanes makeArgument(const Argument &Parameter) {
    Lanes Value;
    for (Type *T : getLaneTypes(Parameter.getType()))
      if (isNumber(T))
        Value.push_back(makeScalar(T));
      else if (T->isPointerTy())
        Value.push_back(
            Lane::of(getLaneWidth(T, DL), makeAddress(Parameter, T)));
      else // A handle, which only a stand-in can use.
        Value.push_back(Lane::of(getLaneWidth(T, DL), Source.next()));
    return Value;
  }

private:
  Lane makeScalar(Type *T) {
    // Equal operands are an edge case of their own.
    APInt &Last = LastOfType[T];
    if (Last.getBitWidth() != T->getScalarSizeInBits() || T->isIntegerTy(1) ||
        !Source.oneIn(8))
      Last = Source.scalar(T, In.Sort);
    return Last;
  }

  uint64_t makeAddress(const Argument &Parameter, Type *T) {
    unsigned AddrSpace = T->getPointerAddressSpace();
    if (isResource(AddrSpace))
      return 0;
    uint64_t Size = BufferBytes;
    bool IsOrdinary = false;
    if (T == Parameter.getType()) {
      Size = std::max(Size, Parameter.getDereferenceableBytes());
      Size = std::max(Size, Parameter.getPassPointeeByValueCopySize(DL));
      IsOrdinary = Size == BufferBytes && !Parameter.hasNoAliasAttr();
      if (In.Sort == Flavor::Edges && !Parameter.hasNonNullAttr() &&
          !Parameter.getDereferenceableBytes() && Source.oneIn(6))
        return 0;
    }
    // One byte too many is enough for the interpreter to refuse it.
    Size = std::min(Size, Memory::MaxObjectBytes + 1);
    uint64_t &Shared = SharedBuffers[AddrSpace];
    if (IsOrdinary && Shared && Source.oneIn(4))
      return Shared;

    std::string Name = "argument " + utostr(Parameter.getArgNo());
    if (T != Parameter.getType())
      Name += ", buffer " + utostr(In.Buffers.size());
    uint64_t Address = In.addBuffer(makeContents(Size), Name,
                                    hasNarrowAddresses(AddrSpace, DL));
    In.Buffers.back().IsExclusive = Parameter.hasNoAliasAttr();
    if (IsOrdinary)
      Shared = Address;
    return Address;
  }

  /// A large buffer repeats, with a period that no likely stride shares.
  std::vector<uint8_t> makeContents(size_t Size) {
    constexpr size_t Period = 4 * 1021;
    // A source of its own keeps the rest of the input independent of the size.
    std::vector<uint8_t> Bytes =
        Random(Source.next()).bytes(std::min(Size, Period), In.Sort);
    Bytes.resize(Size);
    for (size_t I = Period; I < Size; ++I)
      Bytes[I] = Bytes[I - Period];
    return Bytes;
  }

  const DataLayout &DL;
  Input &In;
  Random Source;
  size_t BufferBytes;
  DenseMap<Type *, APInt> LastOfType;
  DenseMap<unsigned, uint64_t> SharedBuffers;
};

} // namespace

Input makeInput(const Function &F, uint64_t Seed, unsigned Index,
                size_t BufferBytes) {
  Input In;
  In.Seed = mix(Seed, Index);
  In.Sort = Cycle[Index % std::size(Cycle)];
  InputBuilder Builder(F, In, BufferBytes);
  for (const Argument &Parameter : F.args())
    In.Arguments.push_back(Builder.makeArgument(Parameter));
  return In;
}

uint64_t countArgumentBits(const Function &F) {
  uint64_t Count = 0;
  for (const Argument &Parameter : F.args())
    for (Type *T : getLaneTypes(Parameter.getType()))
      Count += T->getScalarSizeInBits();
  return Count;
}

static void setArgumentBits(Input &In, const Function &F, uint64_t Number) {
  for (const Argument &Parameter : F.args())
    for (auto [L, T] : zip(In.Arguments[Parameter.getArgNo()],
                           getLaneTypes(Parameter.getType())))
      if (isNumber(T)) {
        L = Lane::of(L.width(), Number);
        Number >>= L.width();
      }
}

Input makeExhaustiveInput(const Function &F, uint64_t Seed, unsigned Index,
                          size_t BufferBytes) {
  uint64_t NumValues = uint64_t(1) << countArgumentBits(F);
  uint64_t Number = Index % NumValues, Round = Index / NumValues;
  unsigned Turn = (mix(Seed, Number) + Round) % std::size(Cycle);
  Input In = makeInput(F, Seed, Index * std::size(Cycle) + Turn, BufferBytes);
  setArgumentBits(In, F, Number);
  return In;
}

std::string describeCall(const Function &F, const Input &In) {
  SmallVector<std::string> Parts;
  for (const Argument &Parameter : F.args())
    Parts.push_back(
        toString(In.Arguments[Parameter.getArgNo()], Parameter.getType()));
  return ("@" + F.getName() + "(" + join(Parts, ", ") + ")").str();
}

} // namespace IGC::check
