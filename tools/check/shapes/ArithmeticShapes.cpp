// ArithmeticShapes.cpp - Functions full of what legalization and GenUpdateCB
// rewrite.

#include "tools/check/shapes/Shapes.h"

using namespace IGC;
using namespace IGC::check;

/// \p Step turns %x$P, a \p Type, into %x$K.
static std::string writeChain(const std::string &Type, const char *Step,
                              unsigned Size) {
  return "define " + Type + " @f(" + Type + " %x0, " + Type +
         " %a) {\nb0:" + repeat(Step, Size) + "\nret " + Type +
         fill(" %x$K }", Size);
}

static std::string writeWideChain(unsigned Size) {
  return writeChain("i100", R"(
      %y$K = add i100 %x$P, %a
      %x$K = lshr i100 %y$K, 3)",
                    Size);
}

static std::string writeDivisions(unsigned Size) {
  return writeChain("float", R"(
      %y$K = fdiv float %a, %x$P
      %x$K = fdiv float %y$K, %a)",
                    Size);
}

static std::string writeRemainders(unsigned Size) {
  return writeChain("float", "\n%x$K = frem float %a, %x$P", Size);
}

static std::string writeShuffles(unsigned Size) {
  return writeChain("<3 x i1>", R"(
      %x$K = shufflevector <3 x i1> %x$P, <3 x i1> %a, <3 x i32> <i32 0, i32 2, i32 4>)",
                    Size);
}

static std::string writeVectorChain(unsigned Size) {
  return writeChain("<5 x i16>", R"(
      %less$K = icmp ult <5 x i16> %x$P, %a
      %y$K = add <5 x i16> %x$P, %a
      %x$K = select <5 x i1> %less$K, <5 x i16> %y$K, <5 x i16> %a)",
                    Size);
}

static std::string writeSwitchesToOnePhi(unsigned Size) {
  return "define i32 @f(i32 %k) {\nb0:" +
         repeat(R"(
      %k$K = add i32 %k, $K
      switch i32 %k$K, label %b$K [ i32 1, label %done  i32 5, label %done ]
    b$K:)",
                Size) +
         fill("\nbr label %done\ndone:\n%r = phi i32 [ 0, %b$K ]", Size) +
         repeat(", [ $K, %b$P ], [ $K, %b$P ]", Size) + "\nret i32 %r }";
}

static std::string writeMovesAndAtomics(unsigned Size) {
  return "declare void @llvm.memmove.p0i8.p0i8.i8(i8*, i8*, i8, i1)\n"
         "define void @f(i8* %p, i8* %q) {" +
         repeat(R"(
      %n$K = atomicrmw add i8* %p, i8 1 monotonic
      call void @llvm.memmove.p0i8.p0i8.i8(i8* %p, i8* %q, i8 %n$K, i1 false))",
                Size) +
         "\nret void }";
}

static std::string writeWideHelpers(unsigned Size) {
  return "define internal i72 @f0(i72 %x) { ret i72 %x }" + repeat(R"(
    define internal i72 @f$K(i72 %x) {
      %r = call i72 @f$P(i72 %x)
      ret i72 %r
    })",
                                                                   Size);
}

static std::string writeFieldUpdates(unsigned Size) {
  return writeChain("{ i24, i24 }", R"(
      %kept$K = extractvalue { i24, i24 } %x$P, 1
      %old$K = extractvalue { i24, i24 } %x$P, 0
      %new$K = mul i24 %kept$K, %old$K
      %x$K = insertvalue { i24, i24 } %x$P, i24 %new$K, 0)",
                    Size);
}

static std::string defineWideStruct(unsigned Size) {
  return "%T = type { i1" + repeat(", i24", Size) + " }\n";
}

static std::string writeFieldStores(unsigned Size) {
  return defineWideStruct(Size) + "define void @f(%T* %p, i24 %a) {" +
         repeat(R"(
      %at$K = getelementptr %T, %T* %p, i32 0, i32 $K
      store i24 %a, i24* %at$K)",
                Size) +
         "\nret void }";
}

static std::string writeFieldsThenReadThem(unsigned Size) {
  return defineWideStruct(Size) + "define i24 @f(%T %s0, i24 %x0) {" +
         repeat("\n%s$K = insertvalue %T %s$P, i24 %x0, $K", Size) +
         fill("\n%all = insertvalue %T %s$K, i1 true, 0", Size) +
         repeat(R"(
      %y$K = extractvalue %T %all, $K
      %x$K = add i24 %x$P, %y$K)",
                Size) +
         fill("\nret i24 %x$K }", Size);
}

static std::string writeUnreachableEdges(unsigned Size) {
  return "define i24 @f(i24 %a) {\nentry: br label %join" +
         repeat("\ndead$K: br label %join", Size) +
         "\njoin: %x = phi i24 [ %a, %entry ]" +
         repeat(", [ $K, %dead$K ]", Size) + "\nret i24 %x }";
}

static std::string writeBoolPhis(unsigned Size) {
  return writeChain("i1", R"(
      br i1 %x$P, label %then$K, label %b$K
    then$K:
      %y$K = xor i1 %x$P, %a
      br label %b$K
    b$K:
      %x$K = phi i1 [ %a, %b$P ], [ %y$K, %then$K ])",
                    Size);
}

static std::string writeWideSwitch(unsigned Size) {
  return "define i1 @f(i96 %a, i1 %c) {\nswitch i96 %a, label %case1 [" +
         repeat(" i96 $K, label %case$K", Size) + "]" +
         repeat("\ncase$K: %x$K = icmp ult i96 %a, $K\nret i1 %x$K", Size) +
         "}";
}

static std::string writeByteCopies(unsigned Size) {
  return "define void @f(i24* %p, i24* %q) {" +
         repeat(R"(
      %x$K = load i24, i24* %p
      store i24 %x$K, i24* %q)",
                Size) +
         "\nret void }";
}

static std::string writeConstantChain(unsigned Size) {
  return R"(
    define float @f() {
      %x0 = load float, float addrspace(65536)* null)" +
         repeat(R"(
      %x$K = fmul float %x$P, %x0)",
                Size) +
         fill("\nret float %x$K }", Size);
}

static std::string writeDoubleChain(unsigned Size) {
  return "define double @f(double %x0, double %y) {" +
         repeat(R"(
      %p$K = fmul double %x$P, %y
      %x$K = fadd double %p$K, %x0)",
                Size) +
         fill("\nret double %x$K }", Size);
}

static std::string writeManyFunctions(unsigned Size) {
  return repeat(R"(
    define float @f$K(float %a) {
      %c = load float, float addrspace(65536)* null
      %d = fmul float %c, %c
      %r = fdiv float %a, %d
      ret float %r
    })",
                Size) +
         "\n!igc.functions = !{!0" + repeat(", !$K", Size) + "}\n!0 = !{}" +
         repeat("\n!$K = !{float (float)* @f$K, !0}", Size);
}

/// Each small function looks its square up in the first one's long program.
static std::string writeFunctionsAfterChain(unsigned Size) {
  return writeConstantChain(8 * Size) + repeat(R"(
    define float @f$K() {
      %c = load float, float addrspace(65536)* null
      %r = fmul float %c, %c
      ret float %r
    })",
                                               Size);
}

llvm::ArrayRef<Shape> check::getArithmeticShapes() {
  static constexpr Shape Shapes[] = {
      {"a chain of doubles", writeDoubleChain, 30},
      {"a chain of i100", writeWideChain, 300},
      {"divisions", writeDivisions, 500},
      {"remainders in one block", writeRemainders, 100},
      {"shuffles of booleans", writeShuffles, 500},
      {"a chain of vectors", writeVectorChain, 200},
      {"switches to one phi", writeSwitchesToOnePhi, 300},
      {"moves and byte atomics", writeMovesAndAtomics, 60},
      {"helpers that take i72", writeWideHelpers, 100},
      {"updates of one field", writeFieldUpdates, 500},
      {"stores to a wide struct", writeFieldStores, 400},
      {"a wide struct, set and read", writeFieldsThenReadThem, 400},
      {"unreachable edges of a phi", writeUnreachableEdges, 1000},
      {"phis of booleans", writeBoolPhis, 500},
      {"a wide switch to returns", writeWideSwitch, 200},
      {"copies of three bytes", writeByteCopies, 500},
      {"a chain on constants", writeConstantChain, 1000},
      {"many small functions", writeManyFunctions, 300},
      {"functions after a long chain", writeFunctionsAfterChain, 200},
  };
  return Shapes;
}
