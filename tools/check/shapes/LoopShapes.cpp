// LoopShapes.cpp - Functions of many loops, and of many aggregate phis.

#include "tools/check/shapes/Shapes.h"

using namespace IGC;
using namespace IGC::check;

static constexpr char Start[] = R"(
  define i32 @f(i32* noalias %p, i32* noalias %q, i32 %a, i32 %n) {
  loop0:
    %sum0 = add i32 %a, 1
    br label %loop1)";

/// It has no preheader, and something to hoist, to promote and to sink.
static constexpr char OneLoop[] = R"(
  loop$K:
    %i$K = phi i32 [ 0, %loop$P ], [ %next$K, %loop$K ]
    %scale$K = load i32, i32* %q
    %step$K = mul i32 %scale$K, $K
    %old$K = load i32, i32* %p
    %new$K = add i32 %old$K, %step$K
    store i32 %new$K, i32* %p
    %last$K = xor i32 %new$K, %i$K
    %next$K = add i32 %i$K, 1
    %more$K = icmp ult i32 %next$K, %n
    br i1 %more$K, label %loop$K, label %loop$N)";

static std::string writeManyLoops(unsigned Size) {
  return Start + repeat(OneLoop, Size) +
         fill("\nloop$N: ret i32 %last$K }", Size);
}

static std::string writeManyLiveResults(unsigned Size) {
  return Start + repeat(OneLoop, Size) + fill("\nloop$N:", Size) +
         repeat("\n%sum$K = add i32 %sum$P, %last$K", Size) +
         fill("\nret i32 %sum$K }", Size);
}

static std::string writeSharedExit(unsigned Size) {
  return R"(
    define i32 @f(i32 %a, i32 %n) {
    latch0:
      br label %loop1)" +
         repeat(R"(
    loop$K:
      %i$K = phi i32 [ 0, %latch$P ], [ %next$K, %latch$K ]
      %step$K = mul i32 %a, $K
      %next$K = add i32 %i$K, %step$K
      %last$K = xor i32 %next$K, %a
      %found$K = icmp eq i32 %next$K, 77
      br i1 %found$K, label %exit, label %latch$K
    latch$K:
      %more$K = icmp ult i32 %next$K, %n
      br i1 %more$K, label %loop$K, label %loop$N)",
                Size) +
         fill(R"(
    loop$N:
      br label %exit
    exit:
      %r = phi i32 [ 0, %loop$N ])",
              Size) +
         repeat(", [ %last$K, %loop$K ]", Size) + "\nret i32 %r }";
}

/// One loop around \p Body, which turns %v0 into its last %v.
static std::string writeLoopAround(const char *Body, unsigned Size) {
  return Start +
         fill(R"(
    loop1:
      %i = phi i32 [ 0, %loop0 ], [ %next, %latch ]
      %v0 = phi i32 [ 0, %loop0 ], [ %v$K, %latch ])",
              Size) +
         repeat(Body, Size) + R"(
      br label %latch
    latch:
      %next = add i32 %i, 1
      %more = icmp ult i32 %next, %n
      br i1 %more, label %loop1, label %done
    done:
      ret i32 %v0
    })";
}

static std::string writeLongChain(unsigned Size) {
  return writeLoopAround(R"(
      %sum$K = mul i32 %sum$P, %a
      %v$K = xor i32 %v$P, %sum$K)",
                         Size);
}

static std::string writeManyAccesses(unsigned Size) {
  return writeLoopAround(R"(
      %at$K = getelementptr i32, i32* %p, i32 $K
      %old$K = load i32, i32* %at$K
      %v$K = add i32 %v$P, %old$K
      store i32 %v$K, i32* %at$K)",
                         Size);
}

static std::string writeManyBranches(unsigned Size) {
  return writeLoopAround(R"(
      %if$K = icmp ult i32 %v$P, $K
      br i1 %if$K, label %then$K, label %join$K
    then$K:
      %step$K = mul i32 %a, $K
      store i32 %step$K, i32* %p
      br label %join$K
    join$K:
      %scale$K = load i32, i32* %q
      %v$K = add i32 %v$P, %scale$K)",
                         Size);
}

static std::string writeDeepNest(unsigned Size) {
  std::string Text = Start + repeat(R"(
    loop$K:
      %i$K = phi i32 [ 0, %loop$P ], [ %next$K, %latch$K ]
      %step$K = mul i32 %a, $K
      %at$K = getelementptr i32, i32* %p, i32 %i$K
      store i32 %step$K, i32* %at$K
      br label %loop$N)",
                                    Size);
  return Text + fill("\nloop$N: br label %latch$K", Size) +
         repeat(R"(
    latch$K:
      %next$K = add i32 %i$K, 1
      %more$K = icmp ult i32 %next$K, %n
      br i1 %more$K, label %loop$K, label %latch$P)",
                Size) +
         "\nlatch0: ret i32 0 }";
}

static std::string writePhiChain(unsigned Size) {
  return R"(
    %T = type { i32, { i32, i32 } }
    define %T @f(%T %s0, i32 %a) {
    join0:)" +
         repeat(R"(
      %x$K = extractvalue %T %s$P, 1, 0
      %if$K = icmp ult i32 %x$K, %a
      br i1 %if$K, label %then$K, label %join$K
    then$K:
      %y$K = add i32 %x$K, $K
      %t$K = insertvalue %T %s$P, i32 %y$K, 1, 0
      br label %join$K
    join$K:
      %s$K = phi %T [ %s$P, %join$P ], [ %t$K, %then$K ])",
                Size) +
         fill("\nret %T %s$K }", Size);
}

static std::string writeWidePhi(unsigned Size) {
  return fill(R"(
    %T = type [$K x i32]
    define %T @f(i32 %a) {
    entry:
      br label %loop
    loop:
      %s0 = phi %T [ zeroinitializer, %entry ], [ %s$K, %loop ])",
              Size) +
         repeat(R"(
      %x$K = extractvalue %T %s$P, $P
      %y$K = add i32 %x$K, %a
      %s$K = insertvalue %T %s$P, i32 %y$K, $P)",
                Size) +
         fill(R"(
      %more = icmp ult i32 %y1, 100
      br i1 %more, label %loop, label %done
    done:
      ret %T %s$K
    })",
              Size);
}

static std::string writeManyEdges(unsigned Size) {
  return R"(
    %T = type { i32, i32 }
    define %T @f(%T %s0, i32 %a) {
    entry:
      switch i32 %a, label %join [)" +
         repeat(" i32 $K, label %case$K", Size) + "]" +
         repeat(R"(
    case$K:
      %s$K = insertvalue %T %s0, i32 $K, 1
      br label %join)",
                Size) +
         "\njoin: %s = phi %T [ %s0, %entry ]" +
         repeat(", [ %s$K, %case$K ]", Size) + "\nret %T %s }";
}

llvm::ArrayRef<Shape> check::getLoopShapes() {
  static constexpr Shape Shapes[] = {
      {"many loops", writeManyLoops, 300},
      {"many loops, all results live", writeManyLiveResults, 300},
      {"many loops that share an exit", writeSharedExit, 1600},
      {"a long invariant chain", writeLongChain, 1000},
      {"many accesses in a loop", writeManyAccesses, 300},
      {"many branches in a loop", writeManyBranches, 300},
      {"a deep nest", writeDeepNest, 30},
  };
  return Shapes;
}

llvm::ArrayRef<Shape> check::getPhiShapes() {
  static constexpr Shape Shapes[] = {
      {"a chain of phis", writePhiChain, 500},
      {"a wide phi", writeWidePhi, 400},
      {"a phi with many edges", writeManyEdges, 1000},
  };
  return Shapes;
}
