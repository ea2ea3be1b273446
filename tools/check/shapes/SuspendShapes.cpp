// SuspendShapes.cpp - Functions of many suspend points.

#include "tools/check/shapes/Shapes.h"

using namespace IGC;
using namespace IGC::check;

/// \p Body starts in block b0, and turns %x0 into its last %x.
static std::string writeAround(const std::string &Body, unsigned Size) {
  return R"(
    declare i32 @yield(i32) "igc-suspend"
    define i32 @f(i32 %x0, i32 %a) {
      br label %b0
    b0:)" +
         Body + fill("\nret i32 %x$K }", Size);
}

static constexpr char Suspend[] = "\n%r$K = call i32 @yield(i32 %a)";
static constexpr char Sum[] = "\n%x$K = add i32 %x$P, %r$K";
static constexpr char Guarded[] = R"(
      %c$K = icmp ult i32 %x$P, $K
      br i1 %c$K, label %s$K, label %b$K
    s$K:
      %r$K = call i32 @yield(i32 %a)
      br label %b$K
    b$K:
      %x$K = phi i32 [ %x$P, %b$P ], [ %r$K, %s$K ])";

static std::string writeInARow(unsigned Size) {
  return writeAround(repeat(std::string(Suspend) + Sum, Size), Size);
}

static std::string writeGuarded(unsigned Size) {
  return writeAround(repeat(Guarded, Size), Size);
}

static std::string writeGuardedInALoop(unsigned Size) {
  return writeAround(
      repeat(Guarded, Size) + "\nbr i1 %c1, label %b0, label %end\nend:", Size);
}

static std::string writeAllLive(unsigned Size) {
  return writeAround(repeat(Suspend, Size) + repeat(Sum, Size), Size);
}

static std::string writeAllocas(unsigned Size) {
  return R"(
    declare i32 @yield(i32) "igc-suspend"
    define i32 @f(i32 %x0, i32 %a) {)" +
         repeat("\n%p$K = alloca i32", Size) +
         repeat(R"(
      store i32 %x$P, i32* %p$K
      call i32 @yield(i32 %a)
      %x$K = load i32, i32* %p$K)",
                Size) +
         fill("\nret i32 %x$K }", Size);
}

static std::string writeDynamicAllocas(unsigned Size) {
  return writeAround(fill(Suspend, 0) + repeat(R"(
      %p$K = alloca i32, i32 %r0
      store i32 %x$P, i32* %p$K
      %x$K = load i32, i32* %p$K)",
                                               Size),
                     Size);
}

static std::string writeCases(unsigned Size) {
  return writeAround(
      "\nswitch i32 %a, label %end [" + repeat(" i32 $K, label %s$K", Size) +
          "]" +
          repeat("\ns$K: %r$K = call i32 @yield(i32 $K)\nbr label %end", Size) +
          "\nend: %p = phi i32 [ 0, %b0 ]" + repeat(", [ %r$K, %s$K ]", Size) +
          fill("\n%x$K = add i32 %p, %x0", Size),
      Size);
}

static std::string writeMixed(unsigned Size) {
  return writeAround(repeat(R"(
      %m$K = mul i32 %x$P, %a
      %c$K = icmp ult i32 %m$K, $K
      br i1 %c$K, label %t$K, label %e$K
    t$K:
      %u$K = add i32 %m$K, $K
      br label %b$K
    e$K:
      %v$K = xor i32 %m$K, %x0
      br label %b$K
    b$K:
      %p$K = phi i32 [ %u$K, %t$K ], [ %v$K, %e$K ]
      %r$K = call i32 @yield(i32 %p$K)
      %s$K = add i32 %r$K, %m$K
      %x$K = sub i32 %s$K, %p$K)",
                            Size),
                     Size);
}

template <bool HasMarkers> static std::string writeLentAllocas(unsigned Size) {
  auto Mark = [](const std::string &Which) {
    return HasMarkers ? "\ncall void @llvm.lifetime." + Which +
                            ".p0i8(i64 1, i8* %p$K)"
                      : "";
  };
  return R"(
    declare i32 @yield(i32) "igc-suspend"
    declare void @fill(i8*)
    declare void @llvm.lifetime.start.p0i8(i64, i8*)
    declare void @llvm.lifetime.end.p0i8(i64, i8*)
    define void @f(i32 %a) {)" +
         repeat("\n%p$K = alloca i8", Size) +
         repeat(Mark("start") + "\ncall void @fill(i8* %p$K)" + Suspend +
                    Mark("end"),
                Size) +
         "\nret void }";
}

llvm::ArrayRef<Shape> check::getSuspendShapes() {
  static constexpr Shape Shapes[] = {
      {"suspends in a row", writeInARow, 200},
      {"suspends under conditions", writeGuarded, 200},
      {"the same in a loop", writeGuardedInALoop, 200},
      {"suspends, all results live", writeAllLive, 200},
      {"an alloca for each suspend", writeAllocas, 200},
      {"dynamic allocas", writeDynamicAllocas, 500},
      {"suspends in a switch", writeCases, 200},
      {"diamonds and suspends", writeMixed, 600},
      {"allocas that escape", writeLentAllocas<false>, 2000},
      {"the same, with lifetimes", writeLentAllocas<true>, 2000},
  };
  return Shapes;
}
