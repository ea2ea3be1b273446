// AtomicsTest.cpp - Atomics that are narrow, of floats, or for Intel.

#include "Compiler/Legalize/tests/LegalizationTest.h"

#include "absl/strings/substitute.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace IGC;
using absl::Substitute;

namespace {

/// \p Access has `$P` for the pointer, which may be anywhere in its dword.
std::string atomically(const std::string &Type, const std::string &Result,
                       std::string Access, unsigned Space = 1) {
  std::string Pointer = Substitute("$0 addrspace($1)*", Type, Space);
  Access.replace(Access.find("$P"), 2, Pointer + " %at");
  return Substitute(R"(
    define $1 @f($3 %p, i2 %i, $0 %x, $0 %y) {
      %at = getelementptr $0, $3 %p, i2 %i
      $2
      ret $1 $4
    })",
                    Type, Result, Access, Pointer,
                    Result == "void" ? "" : "%r");
}

std::string updating(const std::string &Operation, const std::string &Type,
                     const char *Order = "monotonic", unsigned Space = 1) {
  return atomically(
      Type, Type,
      "%r = atomicrmw " + Operation + " $P, " + Type + " %x " + Order, Space);
}

TEST_F(LegalizationTest, PoisonThatAnUpdateStoresStopsNoLaterOne) {
  legalize(R"(
    define i32 @f(i32 addrspace(1)* %p) {
      %old = atomicrmw nand i32 addrspace(1)* %p, i32 poison monotonic
      atomicrmw nand i32 addrspace(1)* %p, i32 1 monotonic
      ret i32 %old
    })");
}

std::string swapping(const std::string &Type, const char *Orders,
                     unsigned Space = 1) {
  return atomically(
      Type, "{ " + Type + ", i1 }",
      "%r = cmpxchg $P, " + Type + " %x, " + Type + " %y " + Orders, Space);
}

constexpr const char *Basic[] = {"xchg", "add", "sub", "and",  "or",
                                 "xor",  "min", "max", "umin", "umax"};

TEST_F(LegalizationTest, NarrowAtomicIsDoneOnItsWord) {
  for (const std::string Type : {"i8", "i16"}) {
    for (const char *Operation : Basic)
      EXPECT_THAT(legalize(updating(Operation, Type, "acq_rel")),
                  HasOpcodeCount("cmpxchg", 1));
    legalize(swapping(Type, "seq_cst acquire"));
    legalize(updating("volatile add", Type));
    EXPECT_THAT(
        legalize(atomically(
            Type, Type, "%r = load atomic " + Type + ", $P acquire, align 2")),
        HasOpcodeCount("cmpxchg", 0));
    for (const char *Order : {"unordered", "seq_cst"})
      legalize(atomically(Type, "void",
                          "store atomic " + Type + " %x, $P " + Order +
                              ", align 2"));
  }
}

TEST_F(LegalizationTest, NarrowAtomicNeedsNoDefinedNeighbours) {
  legalize(R"(
    @byte = addrspace(1) global i8 7
    define i8 @f(i8 %x) {
      %own = alloca i8
      store i8 %x, i8* %own
      %a = atomicrmw add i8* %own, i8 3 monotonic
      %b = atomicrmw xor i8 addrspace(1)* @byte, i8 %a monotonic
      %r = load atomic i8, i8* %own monotonic, align 1
      ret i8 %r
    })");
}

TEST_F(LegalizationTest, OtherUpdateIsALoopOfSwaps) {
  for (const char *Type : {"half", "float", "double"})
    for (const char *Operation : {"fadd", "fsub", "xchg"})
      EXPECT_THAT(legalize(updating(Operation, Type)),
                  HasOpcodeCount("atomicrmw", 0));
  legalize(updating("nand", "i64"));
  legalize(atomically("float", "float",
                      "%r = load atomic float, $P seq_cst, align 4"));
  legalize(atomically("float", "void",
                      "store atomic float %x, $P release, align 4"));
  expectUnchanged(R"(
    define i32 @f(i32* %p) {
      %r = atomicrmw umax i32* %p, i32 1 seq_cst
      ret i32 %r
    })");
}

/// Another thread writes a neighbour between the load and the first swap.
TEST_F(LegalizationTest, SwapTriesAgainIfOnlyANeighbourChanged) {
  for (const char *Access :
       {"%r = atomicrmw add i8* %p, i8 1 monotonic",
        "%r = cmpxchg i8* %p, i8 5, i8 6 monotonic monotonic"}) {
    Outcome Result = legalize(Substitute(R"(
      define i32 @f() {
        %word = alloca i32
        store i32 5, i32* %word
        %p = bitcast i32* %word to i8*
        $0
        %now = load i32, i32* %word
        ret i32 %now
      })",
                                         Access));
    BasicBlock &Entry = Result.getFunction().getEntryBlock();
    IRBuilder<> B(Entry.getTerminator());
    B.CreateStore(B.getInt32(0x7705), &Entry.front());
    EXPECT_EQ(Result.call("f", {}), 0x7706u) << Result.Text;
  }
}

constexpr char ForIntel[] = "target triple = \"spir64\"\n";

TEST_F(LegalizationTest, IntelGetsItsOwnAtomics) {
  for (unsigned Space : {1, 3}) {
    for (const char *Operation : Basic)
      EXPECT_THAT(
          legalize(ForIntel + updating(Operation, "i32", "monotonic", Space)),
          HasText("GenISA.intatomicraw"));
    for (const std::string &IR :
         {swapping("i32", "monotonic monotonic", Space),
          updating("add", "i8", "monotonic", Space),
          updating("fadd", "float", "monotonic", Space)})
      EXPECT_THAT(legalize(ForIntel + IR), HasText("GenISA.icmpxchgatomicraw"));
  }
}

TEST_F(LegalizationTest, AtomicThatIntelCannotGetIsReported) {
  useBackEnd("igc");
  for (const std::string &IR :
       {updating("add", "i8", "seq_cst"),
        updating("add", "i32", "monotonic", 4),
        std::string("define void @f() {\n fence acquire\n ret void }")})
    EXPECT_THAT(expectRefusal(ForIntel + IR),
                HasError("has no such atomic operation"));
}

} // namespace
