// WrongVersionsTest.cpp - Faults that show only on rare inputs, or to the
// world.

#include "tools/check/VersionsFixture.h"

using namespace IGC::check;
using testing::HasSubstr;

namespace {

constexpr const char *Prelude = R"(
  @g = addrspace(1) global i32 0
  @h = external addrspace(1) global i32
  declare spir_func void @_Z7barrierj(i32) convergent nounwind
  declare spir_func i64 @_Z13get_global_idj(i32) nounwind readnone
  declare spir_func i32 @_Z20sub_group_reduce_addi(i32) convergent nounwind
  declare i32 @llvm.genx.GenISA.WaveBallot(i1) convergent nounwind readnone
  declare float @llvm.genx.GenISA.GradientX.f32(float) convergent readnone
  declare i16 @llvm.genx.GenISA.simdLaneId() nounwind readnone
  declare spir_func i64 @_Z12get_local_idj(i32) nounwind readnone
  declare i32 @send(i32 addrspace(1)*, i8) "igc-suspend"
  declare i32 @peek(i32 addrspace(1)*) nounwind readonly
  declare i32 @pause(i32) "igc-suspend"
  declare void @trace(i32*) "igc-suspend"
  declare i32 @llvm.ctlz.i32(i32, i1)
  declare i32 @llvm.abs.i32(i32, i1)
)";

/// \p Body ends by computing %r.
std::string function(const std::string &Body) {
  return Prelude + std::string(R"(
    define i32 @f(i32 %a, i32 %b, i32 addrspace(1)* %p, i32 addrspace(1)* %q,
                  float %x, float %y, <4 x i32> %v, i64 %w) {
    )") + Body +
         "\n ret i32 %r }";
}

std::string choose(const std::string &Condition) {
  return function(Condition + "\n %r = select i1 %c, i32 [[11|12]], i32 %b");
}

constexpr const char *Result = "result";
constexpr const char *Undefined = "undefined behavior";

TEST_F(VersionsTest, FindsRareValues) {
  for (
      const char *Condition : {
          "%c = icmp eq i32 %a, 123456789",
          "%c = icmp eq i32 %a, -2147483648",
          "%c = icmp eq i64 %w, 81985529216486895",
          "%c = fcmp oeq float %x, 1234.5",
          "%s = add i32 %a, %b  %c = icmp eq i32 %s, 77777",
          "%s = mul i32 %a, 3  %c = icmp eq i32 %s, 30003",
          "%s = and i32 %a, 65535  %c = icmp eq i32 %s, 4660",
          "%s = lshr i64 %w, 40  %c = icmp eq i64 %s, 99991",
          "%s = extractelement <4 x i32> %v, i32 2  %c = icmp eq i32 %s, 5005",
          "%s = load i32, i32 addrspace(1)* %p  %c = icmp eq i32 %s, 31337",
          R"(%s = load i32, i32 addrspace(65536)* inttoptr (i32 8 to i32 addrspace(65536)*)
              %c = icmp eq i32 %s, 8008)",
          "%s = load i32, i32 addrspace(1)* @h  %c = icmp eq i32 %s, 6006",
          "%s = call i32 @pause(i32 0)  %c = icmp eq i32 %s, 4242",
          "%s = bitcast float %x to i32  %c = icmp eq i32 %s, 305419896",
          R"(%s = icmp eq i32 %a, 555  %t = icmp eq i32 %b, -777
              %c = and i1 %s, %t)",
          R"(%s = call spir_func i64 @_Z13get_global_idj(i32 1)
              %c = icmp eq i64 %s, 70001)",
      })
    expectCaught(choose(Condition), Result);
  expectCaught(function(R"(
    switch i32 %a, label %end [ i32 90210, label %rare ]
    rare: br label %end
    end: %r = phi i32 [ 0, %0 ], [ [[1|2]], %rare ])"),
               Result);
}

TEST_F(VersionsTest, FindsTheEdgeOfACompare) {
  for (std::string Compare :
       {"icmp [[ult|ule]] i32 %a, 100000", "icmp sgt i32 %a, [[-999|-1000]]",
        "icmp [[slt|ult]] i64 %w, 4096", "fcmp [[olt|ole]] float %x, 100.25",
        "fcmp [[olt|ult]] float %x, %y", "icmp [[sge|sgt]] i32 %a, %b"})
    expectCaught(function("%c = " + Compare + "  %r = zext i1 %c to i32"),
                 Result);
}

TEST_F(VersionsTest, AddedFlagMustBeTrue) {
  for (const char *Body : {
           "%r = add [[|nsw]] i32 %a, 1",
           "%r = add [[|nuw]] i32 %a, 1",
           "%r = sub [[|nsw]] i32 0, %a",
           "%r = mul [[|nsw]] i32 %a, -1",
           "%r = shl [[|nuw]] i32 %a, 1",
           "%r = lshr [[|exact]] i32 %a, 1",
           "%s = add i32 %a, 1000  %r = add [[|nsw]] i32 %s, 1",
           "%r = call i32 @llvm.ctlz.i32(i32 %a, i1 [[false|true]])",
           "%r = call i32 @llvm.abs.i32(i32 %a, i1 [[false|true]])",
           "%s = fadd [[|nnan]] float %x, %y  %r = bitcast float %s to i32",
           "%s = fmul [[|ninf]] float %x, %y  %r = bitcast float %s to i32",
           "%s = fmul [[|nsz]] float %x, %y  %r = bitcast float %s to i32",
           "%r = load i32, i32 addrspace(1)* %p [[|, !range !{i32 0, i32 -5}]]",
           "%r = [[freeze i32 %a|or i32 %a, 0]]",
           R"(%c = icmp eq i32 %a, 0  %d = icmp eq i32 %b, 0
              %e = [[select i1 %c, i1 true, i1 %d|or i1 %c, %d]]
              %r = zext i1 %e to i32)",
       })
    expectCaught(function(Body), Result);
  expectCaught(
      function(
          "%s = fadd [[|reassoc]] float %x, %y %r = fptosi float %s to i32"),
      "'reassoc'");
}

TEST_F(VersionsTest, AddedAttributeMustBeTrue) {
  auto Copy = [](const std::string &OfPointer, const std::string &OfFunction) {
    return "define i32 @f(i32* [[|" + OfPointer +
           "]] %p, i32* %q, i32 %a) [[|" + OfFunction + R"(]] {
      store i32 1, i32* %p  store i32 %a, i32* %q
      %r = load i32, i32* %p  ret i32 %r })";
  };
  for (const char *Attribute : {"noalias", "readonly", "writeonly", "readnone",
                                "align 16", "dereferenceable(64)"})
    expectCaught(Copy(Attribute, ""), Undefined);
  for (const char *Attribute :
       {"readnone", "readonly", "writeonly", "noreturn", "inaccessiblememonly"})
    expectCaught(Copy("", Attribute), Undefined);
  expectCaught("define i32 @f(i32 [[|noundef]] %a) { ret i32 0 }", Undefined);
  expectCaught("define [[|noundef]] i32 @f(i32 %a, i32 %b) {"
               "  %r = add nsw i32 %a, %b  ret i32 %r }",
               Undefined);
  expectCaught("define i8* @f(i8* [[|nonnull]] %p) { ret i8* %p }", Result);
  expectCaught("define i8* @f(i8* [[|nocapture]] %p) { ret i8* %p }",
               "captured");
  expectCaught("@g = global i8 0  define void @f() [[|argmemonly]] {"
               "  store i8 1, i8* @g  ret void }",
               "accesses a global");
  expectCaught("define void @f() [[|nosync]] { fence seq_cst  ret void }",
               "synchronizes");
  expectCaught(Prelude + std::string(R"(
    define void @f() [[convergent|]] {
      call spir_func void @_Z7barrierj(i32 1)  ret void })"),
               "convergent");
  expectCaught(function("call [[spir_func|fastcc]] void @_Z7barrierj(i32 1)"
                        "  %r = add i32 0, 0"),
               "calling convention");
}

TEST_F(VersionsTest, CallKeepsWhatItTellsItsCallee) {
  for (std::string Attribute : {"nocapture", "readonly", "writeonly"})
    expectCaught(function("%r = call i32 @send(i32 addrspace(1)* [[|" +
                          Attribute + "]] %p, i8 0)"),
                 "an attribute that the original lacks");
  expectCaught(function("%r = call i32 @send(i32 addrspace(1)* %p, i8 "
                        "[[signext|zeroext]] -1)"),
               "differs");
  expectCaught(function("%s = alloca i32  %r = add i32 0, 0\n [[|tail]] call "
                        "void @trace(i32* %s)"),
               "a tail call");
  expectCaught(
      function("%r = load i32, i32 addrspace(1)* %p [[|, !noundef !{}]]"),
      "!noundef");
}

/// Swaps a load of %r with \p Other.
std::string hoist(const std::string &Load, const std::string &Other) {
  return "[[|" + Load + "]]\n" + Other + "\n[[" + Load + "|]]";
}

constexpr const char *LoadP = "%r = load i32, i32 addrspace(1)* %p";

TEST_F(VersionsTest, PointersMayOverlap) {
  for (const char *Store : {
           "store i32 %a, i32 addrspace(1)* %q",
           "store i32 %a, i32 addrspace(1)* @g",
           R"(%n = getelementptr i32, i32 addrspace(1)* %q, i64 1
              store i32 %a, i32 addrspace(1)* %n)",
           R"(%n = getelementptr i32, i32 addrspace(1)* %q, i64 25
              store i32 %a, i32 addrspace(1)* %n)",
           R"(%n = bitcast i32 addrspace(1)* %q to i8 addrspace(1)*
              %m = getelementptr i8, i8 addrspace(1)* %n, i64 3
              store i8 77, i8 addrspace(1)* %m)",
       })
    expectCaught(function(hoist(LoadP, Store)), Result);
  for (std::string Space : {"0", "1", "3"})
    expectCaught("define i32 @f(i32 addrspace(4)* %p, i32 addrspace(" + Space +
                     ")* %q, i32 %a) {" +
                     hoist("%r = load i32, i32 addrspace(4)* %p",
                           "store i32 %a, i32 addrspace(" + Space + ")* %q") +
                     " ret i32 %r }",
                 Result);
}

TEST_F(VersionsTest, WhatMayNotOverlapDoesNot) {
  std::string Tail = hoist("%r = load i32, i32* %p, !tbaa !3",
                           "store i32 %a, i32* %q, !tbaa !4") +
                     R"( ret i32 %r }
    !0 = !{!"root"}  !1 = !{!"one", !0}  !2 = !{!"other", !0}
    !3 = !{!1, !1, i64 0}  !4 = )";
  expectPasses("define i32 @f(i32* %p, i32* %q, i32 %a) {" + Tail +
               "!{!2, !2, i64 0}");
  expectPasses("define i32 @f(i32* noalias %p, i32* %q, i32 %a) {" + Tail +
               "!{!1, !1, i64 0}");
  expectCaught("define i32 @f(i32* %p, i32* %q, i32 %a) {" + Tail +
                   "!{!1, !1, i64 0}",
               Result);
}

TEST_F(VersionsTest, AccessNeedsNoMoreOfItsAddress) {
  for (const char *Body : {
           "%r = load i32, i32 addrspace(1)* %p, align [[4|8]]",
           R"(store i32 %a, i32 addrspace(1)* %p, align [[1|4]]
              %r = add i32 0, 0)",
           R"([[|%n = getelementptr i32, i32 addrspace(1)* %p, i64 1
                 %spare = load i32, i32 addrspace(1)* %n]]
              %r = load i32, i32 addrspace(1)* %p)",
           R"([[|%l = load i32, i32 addrspace(1)* %p]]
              %c = icmp eq i32 %a, 5000  br i1 %c, label %end, label %read
              read: [[%l = load i32, i32 addrspace(1)* %p|]]  br label %end
              end: %r = phi i32 [ 0, %0 ], [ %l, %read ])",
           R"([[|%l = udiv i32 %b, %a]]
              %c = icmp eq i32 %a, 0  br i1 %c, label %end, label %divide
              divide: [[%l = udiv i32 %b, %a|]]  br label %end
              end: %r = phi i32 [ 0, %0 ], [ %l, %divide ])",
           R"(%l = addrspacecast i32 addrspace(1)* %p to i32 addrspace(3)*
              %r = load i32, i32 [[addrspace(1)* %p|addrspace(3)* %l]])",
       })
    expectCaught(function(Body), Undefined);
  expectCaught(function(R"(
    %n = getelementptr [[|inbounds]] i32, i32 addrspace(1)* %p, i64 %w
    %r = ptrtoint i32 addrspace(1)* %n to i32)"),
               Result);
}

TEST_F(VersionsTest, IdsAndIndicesGetLarge) {
  for (std::string Mask : {"255", "65535", "16777215"})
    expectCaught(function(R"(
      %i = call spir_func i64 @_Z13get_global_idj(i32 0)
      %m = and i64 %i, [[-1|)" +
                          Mask + R"(]]
      %n = getelementptr i32, i32 addrspace(1)* %p, i64 %m
      %r = load i32, i32 addrspace(1)* %n)"),
                 "");
  expectCaught(function(R"(
    %m = [[sext|zext]] i32 %a to i64
    %n = getelementptr i32, i32 addrspace(1)* %p, i64 %m
    %r = load i32, i32 addrspace(1)* %n)"),
               "");
}

TEST_F(VersionsTest, LocalIdsAndLanesGetLarge) {
  expectCaught(function(R"(
    %i = call spir_func i64 @_Z12get_local_idj(i32 0)
    %m = and i64 %i, [[-1|511]]  %r = trunc i64 %m to i32)"),
               Result);
  expectCaught(function(R"(
    %i = call i16 @llvm.genx.GenISA.simdLaneId()
    %m = and i16 %i, [[-1|15]]  %r = zext i16 %m to i32)"),
               Result);
}

TEST_F(VersionsTest, VolatileAccessesKeepTheirOrder) {
  expectCaught(function(hoist("%r = load volatile i32, i32 addrspace(1)* %p",
                              "%s = load volatile i32, i32 addrspace(1)* %q")),
               "volatile access too early");
}

TEST_F(VersionsTest, TheWorldWrites) {
  for (const char *Event :
       {"call spir_func void @_Z7barrierj(i32 2)",
        "%s = call i32 @pause(i32 1)", "fence acquire",
        "%s = load atomic i32, i32 addrspace(1)* @g acquire, align 4"})
    expectCaught(function(hoist(LoadP, Event)), Result);
  expectCaught(function("%payload = alloca i32  store i32 %a, i32* %payload " +
                        hoist("%r = load i32, i32* %payload",
                              "call void @trace(i32* %payload)")),
               Result);
  expectPasses(function(
      "%own = alloca i32  store i32 %a, i32* %own " +
      hoist("%r = load i32, i32* %own", "%s = call i32 @pause(i32 1)")));
}

TEST_F(VersionsTest, TheWorldReads) {
  expectCaught(function(hoist("%r = call i32 @peek(i32 addrspace(1)* %p)",
                              "store i32 %a, i32 addrspace(1)* %p")),
               Result);
  expectCaught(
      function(
          hoist("store atomic i32 1, i32 addrspace(1)* @g release, align 4",
                "store i32 %a, i32 addrspace(1)* %p") +
          " %r = add i32 0, 0"),
      "differs");
}

TEST_F(VersionsTest, AtomicKeepsItsWidthOrderingAndScope) {
  for (
      const char *Body : {
          "%r = load atomic i32, i32 addrspace(1)* %p [[acquire|monotonic]], "
          "align 4",
          "%r = load atomic i32, i32 addrspace(1)* %p [[monotonic|unordered]], "
          "align 4",
          "%r = atomicrmw add i32 addrspace(1)* %p, i32 1 [[seq_cst|acq_rel]]",
          R"(%r = atomicrmw or i32 addrspace(1)* %p, i32 %a [[|syncscope("workgroup")]] monotonic)",
          R"(%s = cmpxchg i32 addrspace(1)* %p, i32 %a, i32 %b seq_cst [[seq_cst|monotonic]]
              %r = extractvalue { i32, i1 } %s, 0)",
          R"(%s = cmpxchg [[|weak]] i32 addrspace(1)* %p, i32 %a, i32 %b seq_cst seq_cst
              %r = extractvalue { i32, i1 } %s, 0)",
          R"([[store atomic i32 0, i32 addrspace(1)* %p monotonic, align 4|
                %l = bitcast i32 addrspace(1)* %p to i16 addrspace(1)*
                %h = getelementptr i16, i16 addrspace(1)* %l, i64 1
                store atomic i16 0, i16 addrspace(1)* %l monotonic, align 2
                store atomic i16 0, i16 addrspace(1)* %h monotonic, align 2]]
              %r = add i32 0, 0)",
      })
    expectCaught(function(Body), "loses its atomic access");
  expectPasses(function(
      "%r = atomicrmw add i32 addrspace(1)* %p, i32 1 [[monotonic|seq_cst]]"));
}

TEST_F(VersionsTest, ConvergentCallKeepsItsLanes) {
  for (std::string Call :
       {"%s = call spir_func i32 @_Z20sub_group_reduce_addi(i32 %a)",
        "%s = call i32 @llvm.genx.GenISA.WaveBallot(i1 true)",
        R"(%d = call float @llvm.genx.GenISA.GradientX.f32(float %x)
           %s = bitcast float %d to i32)"})
    for (bool Sinks : {false, true}) {
      std::string Old = "[[" + Call + "|]]", New = "[[|" + Call + "]]";
      expectCaught(function((Sinks ? Old : New) + R"(
        %c = icmp slt i32 %b, 3  br i1 %c, label %then, label %end
        then: )" + (Sinks ? New : Old) +
                            R"( br label %end
        end: %r = phi i32 [ 0, %0 ], [ %s, %then ])"),
                   Result);
    }
  expectCaught(function(R"(
    [[call spir_func void @_Z7barrierj(i32 1)|]]
    %c = icmp slt i32 %b, 3  br i1 %c, label %then, label %else
    then: [[|call spir_func void @_Z7barrierj(i32 1)]]  br label %end
    else: [[|call spir_func void @_Z7barrierj(i32 1)]]  br label %end
    end: %r = add i32 0, 0)"),
               "by lanes");
}

TEST_F(VersionsTest, UnnamedGlobalsAreMatchedByPosition) {
  auto Store = [](const std::string &Target) {
    return "[[|@spare = global i8 0]]  @0 = global i8 0  @1 = global i8 0"
           " define void @f(i8 %a) { store i8 %a, i8* " +
           Target + " ret void }";
  };
  expectPasses(Store("@1"));
  expectCaught(Store("[[@1|@0]]"), "of @#0");
}

TEST_F(VersionsTest, ChangeThatNoRunReachesDoesNotPass) {
  Findings Found = compare(function(R"(
    %c = icmp eq i32 %a, 1  br i1 %c, label %never, label %end
    never: %boom = udiv i32 [[1|2]], 0  br label %end
    end: %r = add i32 %b, 1)"));
  EXPECT_EQ(Found.Counts.NotRun, 1u);
  EXPECT_THAT(Found.Log,
              HasSubstr("reached the changed code: it saw 2 of 3 blocks"));
}

} // namespace
