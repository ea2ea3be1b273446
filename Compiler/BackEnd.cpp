// BackEnd.cpp - The tables of the known back ends.

#include "Compiler/BackEnd.h"

#include "common/IR/Intrinsics.h"

#include <array>

using namespace llvm;
using namespace IGC;

namespace {

enum Column { ForIGC, ForLLVM, ForSPIRV, Columns };

struct FormRow {
  BackEnd::Form Form;
  bool IsTaken[Columns];
};

struct IntrinsicRow {
  unsigned Taken[Columns];
  const char *Names;
};

} // namespace

// The columns are what Intel's emitter turns into code; what LLVM's generators
// for AMDGPU, NVPTX and x86 all select; and what llvm-spirv translates, with
// its meaning, into a module that spirv-val accepts.
// clang-format off
static constexpr FormRow FormRows[] = {
    //                            igc    llvm   spirv
    {BackEnd::GenISA,           {true,  false, false}},
    {BackEnd::Freeze,           {true,  true,  false}},
    {BackEnd::VectorArithmetic, {false, true,  true}},
    {BackEnd::Shuffle,          {false, true,  true}},
    {BackEnd::AnyVector,        {true,  true,  false}},
    {BackEnd::BoolMerge,        {false, true,  true}},
    {BackEnd::AnyPredicate,     {false, true,  true}},
    {BackEnd::Aggregate,        {false, true,  false}},
    {BackEnd::AnyAccessSize,    {false, true,  true}},
    {BackEnd::Switch,           {false, true,  true}},
    {BackEnd::ManyReturns,      {false, true,  true}},
    {BackEnd::Division64,       {false, true,  true}},
    {BackEnd::BFloat,           {true,  false, false}},
    {BackEnd::Atomic,           {false, true,  true}},
    {BackEnd::NarrowAtomic,     {false, false, false}},
    {BackEnd::AnyAtomic,        {false, true,  false}},
    {BackEnd::AnyStructure,     {true,  true,  false}},
    {BackEnd::HostForm,         {false, true,  false}},
    {BackEnd::Subroutine,       {true,  true,  true}},
};

constexpr unsigned No = 0, All = BackEnd::AnyLanes;
constexpr unsigned Ints = BackEnd::Integers, Floats = BackEnd::Floats;
constexpr unsigned I32 = BackEnd::I32, To32 = Ints & ~BackEnd::I64;
constexpr unsigned F32 = BackEnd::F32, F64 = BackEnd::F64;
constexpr unsigned Short = BackEnd::F16 | F32;

static constexpr IntrinsicRow IntrinsicRows[] = {
    // igc    llvm    spirv
    {{All,    All,    All},    "dbg.addr dbg.assign dbg.declare dbg.label dbg.value"},
    {{All,    All,    All},    "lifetime.start lifetime.end"},
    {{All,    All,    No},     "experimental.noalias.scope.decl trap stacksave stackrestore"},
    {{No,     All,    No},     "memcpy memcpy.inline memmove memset memset.inline"},
    {{No,     All,    No},     "assume expect expect.with.probability donothing sideeffect "
                               "invariant.start invariant.end launder.invariant.group "
                               "strip.invariant.group debugtrap va_start va_end va_copy "
                               "threadlocal.address experimental.convergence.anchor "
                               "experimental.convergence.entry experimental.convergence.loop"},

    {{Ints,   Ints,   Ints},   "abs"},
    {{To32,   Ints,   Ints},   "smin smax umin umax"},
    {{I32,    Ints,   Ints},   "ctlz ctpop"},
    {{No,     Ints,   Ints},   "cttz"},
    {{To32,   Ints,   No},     "bswap"},
    {{No,     Ints,   No},     "bitreverse fshl fshr sadd.sat ssub.sat uadd.sat usub.sat "
                               "sadd.with.overflow ssub.with.overflow smul.with.overflow "
                               "uadd.with.overflow usub.with.overflow umul.with.overflow"},
    {{No,     Ints,   No},     "vector.reduce.add vector.reduce.mul vector.reduce.and "
                               "vector.reduce.or vector.reduce.xor vector.reduce.smin "
                               "vector.reduce.smax vector.reduce.umin vector.reduce.umax"},

    {{Floats, Floats, Floats}, "fabs fma sqrt minnum maxnum"},
    {{F32,    Floats, Floats}, "floor ceil trunc"},
    {{No,     Floats, Floats}, "copysign fmuladd rint nearbyint round"},
    {{No,     No,     Floats}, "roundeven"},
    {{Floats, No,     No},     "canonicalize"},
    {{No,     Floats, No},     "vector.reduce.fadd vector.reduce.fmul"},

    // These need a math library where a generator has no instruction for them.
    {{Short,  Floats, Floats}, "sin cos exp2 log2 pow"},
    {{No,     Floats, Floats}, "log log10"},
    {{No,     F64,    Floats}, "exp"},
    {{No,     F64,    No},     "exp10"},
    {{No,     Floats, No},     "tan asin acos atan atan2 sinh cosh tanh"},
};
// clang-format on

static BackEnd readColumn(StringRef Name, Column Own) {
  BackEnd Result(Name);
  for (const FormRow &Row : FormRows)
    if (Row.IsTaken[Own])
      Result.take(Row.Form);
  for (const IntrinsicRow &Row : IntrinsicRows)
    if (Row.Taken[Own])
      Result.take(Row.Names, Row.Taken[Own]);
  return Result;
}

ArrayRef<BackEnd> BackEnd::getKnown() {
  static const std::array<BackEnd, Columns> Known = {
      readColumn("igc", ForIGC), readColumn("llvm", ForLLVM),
      readColumn("spirv", ForSPIRV)};
  return Known;
}

const BackEnd *BackEnd::find(StringRef Name) {
  for (const BackEnd &Known : getKnown())
    if (Known.getName() == Name)
      return &Known;
  return nullptr;
}

BackEnd &BackEnd::take(StringRef Names, unsigned Taken) {
  for (Intrinsic::ID ID : findIntrinsics(Names))
    Intrinsics[ID] = Taken;
  return *this;
}

static unsigned classify(const Type *Lane) {
  constexpr unsigned Other = 1u << 31;
  switch (Lane->getTypeID()) {
  case Type::HalfTyID:
    return BackEnd::F16;
  case Type::FloatTyID:
    return BackEnd::F32;
  case Type::DoubleTyID:
    return BackEnd::F64;
  case Type::IntegerTyID: {
    unsigned Bits = Lane->getIntegerBitWidth();
    return isPowerOf2_32(Bits) && Bits >= 8 && Bits <= 64 ? Bits / 8 : Other;
  }
  default:
    return Other;
  }
}

bool BackEnd::takes(unsigned ID, const Type *Subject) const {
  return Intrinsics.lookup(ID) & classify(Subject->getScalarType());
}
