// SplitAsyncTest.cpp - The pieces that the pass makes, and what it refuses.

#include "Optimizer/Continuations/SplitAsync.h"

#include "Compiler/Legality/Legality.h"
#include "Compiler/Target/GenISA.h"
#include "Compiler/Target/Operations.h"
#include "Optimizer/Continuations/tests/SplitFixture.h"
#include "common/LLVMCompat/DebugRecords.h"
#include "tools/check/generate/Generator.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/Debugify.h"

using namespace llvm;
using testing::HasSubstr;

namespace IGC::continuations {
namespace {

using SplitAsyncTest = SplitFixture;

/// Returns a function with \p Count suspend points, each under a condition.
std::string makeConditionalChain(unsigned Count) {
  std::string Text =
      "define i32 @f(i32 %x0, i32 %bits) {\n br label %b0\nb0:\n";
  for (unsigned I = 0; I != Count; ++I)
    Text += formatv(R"(
        %m{0} = and i32 %bits, {2}
        %c{0} = icmp eq i32 %m{0}, 0
        br i1 %c{0}, label %s{0}, label %b{1}
      s{0}:
        %r{0} = call i32 @yield(i32 %x{0})
        br label %b{1}
      b{1}:
        %x{1} = phi i32 [ %x{0}, %b{0} ], [ %r{0}, %s{0} ])",
                    I, I + 1, 1 << I % 30);
  return Text + "\n ret i32 %x" + std::to_string(Count) + "\n}";
}

TEST_F(SplitAsyncTest, FunctionWithoutSuspendsIsLeftAlone) {
  EXPECT_THAT(run("define void @f() { ret void }", createSplitAsyncPass),
              IsUnchanged());
}

TEST_F(SplitAsyncTest, SmallSharedCodeIsCopied) {
  split(makeConditionalChain(3));
  for (Function &F : *M)
    EXPECT_FALSE(F.getName().contains("join"));
  EXPECT_EQ(get("f.start").arg_size(), 3u);
  EXPECT_EQ(get("f.resume.2").arg_size(), 2u);
}

TEST_F(SplitAsyncTest, JoinsKeepTheOutputLinear) {
  split(makeConditionalChain(40));
  unsigned Small = M->getInstructionCount();
  reset(makeConditionalChain(400));
  runPass();
  EXPECT_LT(M->getInstructionCount(), 11 * Small);
  EXPECT_EQ(get("f.join.400").arg_size(), 1u);
}

constexpr StringLiteral NestedLoops = R"(
  define i32 @f(i32 %a) {
  entry:
    br label %outer
  outer:
    %i = phi i32 [ 0, %entry ], [ %i.next, %inner.end ]
    %x = call i32 @fetch(i32 %i)
    %y = call i32 @fetch(i32 %x)
    %flag = icmp slt i32 %y, 0
    br label %inner
  inner:
    %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
    call void @pause()
    %shown = select i1 %flag, i32 %x, i32 %j
    call void @show(i32 %shown)
    %j.next = add i32 %j, 1
    %more = icmp ult i32 %j.next, 3
    br i1 %more, label %inner, label %inner.end
  inner.end:
    %i.next = add i32 %i, 1
    %again = icmp ult i32 %i.next, 4
    br i1 %again, label %outer, label %done
  done:
    ret i32 %x
  })";

TEST_F(SplitAsyncTest, LegalCodeStaysLegal) {
  for (const std::string &Text :
       {NestedLoops.str(), makeConditionalChain(40)}) {
    split(Text);
    for (Function &F : *M)
      EXPECT_TRUE(findIllegalInstructions(F, *BackEnd::find("igc"),
                                          context().platform.getCapabilities())
                      .empty())
          << print(F.getName());
  }
}

TEST_F(SplitAsyncTest, ValueCrossesInAnIrreducibleLoop) {
  split(R"(
    define i32 @f(i32 %a, i1 %c) {
    entry:
      br i1 %c, label %left, label %right
    left:
      %l = phi i32 [ 0, %entry ], [ %r.next, %right ]
      %got = call i32 @yield(i32 %l)
      %l.next = add i32 %l, 1
      br label %right
    right:
      %r = phi i32 [ 1, %entry ], [ %l.next, %left ]
      call void @show(i32 %a)
      %r.next = add i32 %r, 2
      %more = icmp ult i32 %r, 9
      br i1 %more, label %left, label %done
    done:
      ret i32 %r
    })");
}

TEST_F(SplitAsyncTest, UnreachableSuspendMakesNoPiece) {
  split(R"(
    define i32 @f(i32 %a) {
      ret i32 %a
    dead:
      %x = call i32 @yield(i32 %x)
      br label %dead
    })");
  EXPECT_FALSE(M->getFunction("f.resume.0"));
}

TEST_F(SplitAsyncTest, IntrinsicsNameTheirContinuations) {
  split(R"(
    declare void @llvm.genx.GenISA.TraceRayAsyncHL(i32, i8*, i32)
    declare void @llvm.genx.GenISA.CallShaderHL(i32, i8 addrspace(1)*)
    define void @f(i32 %a) {
      call void @llvm.genx.GenISA.TraceRayAsyncHL(i32 -1, i8* null, i32 %a)
      call void @llvm.genx.GenISA.CallShaderHL(i32 %a, i8 addrspace(1)* null)
      ret void
    })");
  for (auto [Id, Name] : {std::pair(0u, "f.start"), {1u, "f.resume.0"}}) {
    Instruction &Call =
        *find_if(instructions(get(Name)), target::isSuspendCall);
    EXPECT_EQ(cast<ConstantInt>(Call.getOperand(0))->getZExtValue(), Id);
    EXPECT_EQ(Call.getOperand(1)->stripPointerCasts()->getName(),
              "f.resume." + std::to_string(Id));
  }
}

TEST_F(SplitAsyncTest, PiecesInheritMetadataButNoFalsePromises) {
  split(R"(
    define spir_kernel void @f(i32 %a) nounwind "igc-suspend" "tuning"="7"
        !intel_reqd_sub_group_size !2 !unknown !2 {
      call void @pause()
      ret void
    }
    !igc.functions = !{!0}
    !0 = !{void (i32)* @f, !1}
    !1 = !{!{!"function_type", i32 1}}
    !2 = !{i32 8}
    !IGCMetadata = !{!3}
    !3 = !{!"ModuleMD", !{!"FuncMD", !{!"FuncMDMap[0]", void (i32)* @f}, !4}}
    !4 = !{!"FuncMDValue[0]", !{!"rtInfo", !{!"hasCallableData", i1 true}}}
  )");
  IGCMD::MetaDataUtils List(M);
  ModuleMetaData Saved;
  deserialize(Saved, M);
  for (Function *Piece : {&get("f.start"), &get("f.resume.0")}) {
    ASSERT_NE(List.findFunctionsInfoItem(Piece), List.end_FunctionsInfo());
    EXPECT_EQ(List.findFunctionsInfoItem(Piece)->second->getType(), 1);
    EXPECT_TRUE(Saved.FuncMD[Piece].rtInfo.hasCallableData);
    EXPECT_TRUE(Piece->getMetadata("intel_reqd_sub_group_size"));
    EXPECT_FALSE(Piece->getMetadata("unknown"));
    EXPECT_TRUE(Piece->doesNotThrow() && Piece->hasFnAttribute("tuning"));
    EXPECT_FALSE(Piece->hasFnAttribute("igc-suspend"));
    EXPECT_EQ(Piece->getCallingConv(), CallingConv::SPIR_FUNC);
  }
}

TEST_F(SplitAsyncTest, DeclaredPieceGetsItsBody) {
  // What @driver calls has no behavior until it is split.
  ChecksBehavior = false;
  split(R"(
    define void @f() {
      call void @pause()
      ret void
    }
    declare {i32} @f.start(i8*)
    declare {i32} @f.resume.0(i8*)
    define {i32} @driver(i8* %frame) {
      %next = call {i32} @f.start(i8* %frame)
      ret {i32} %next
    })");
  auto &Call = cast<CallInst>(get("driver").front().front());
  EXPECT_FALSE(Call.getCalledFunction()->isDeclaration());
}

TEST_F(SplitAsyncTest, DebugInfoOfRandomFunctionsStaysValid) {
  for (unsigned Seed = 0; Seed != 8 && !HasFailure(); ++Seed) {
    reset(check::writeProgram(
        Seed, check::getSuspendRecipe({Seed == 0 ? 200u : 40u, 4})));
    applyDebugifyMetadata(*M, M->functions(), "", nullptr);
    split();
    for (Function &F : *M)
      for (Instruction &I : instructions(F))
        EXPECT_TRUE(I.getDebugLoc()) << F.getName().str();
  }
}

TEST_F(SplitAsyncTest, VariableInTheFrameIsDeclaredInEachPiece) {
  split(R"(
    declare void @llvm.dbg.declare(metadata, metadata, metadata)
    define i32 @f(i32 %a) !dbg !3 {
      %x = alloca i32
      call void @llvm.dbg.declare(metadata i32* %x, metadata !4,
                                  metadata !DIExpression()), !dbg !5
      store i32 %a, i32* %x, !dbg !5
      call void @pause(), !dbg !5
      %r = load i32, i32* %x, !dbg !DILocation(line: 9, scope: !3)
      ret i32 %r, !dbg !5
    }
    !llvm.dbg.cu = !{!1}
    !llvm.module.flags = !{!0}
    !0 = !{i32 2, !"Debug Info Version", i32 3}
    !1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2,
                                 emissionKind: FullDebug)
    !2 = !DIFile(filename: "f.c", directory: "")
    !3 = distinct !DISubprogram(name: "f", file: !2, line: 1, unit: !1,
        type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition)
    !4 = !DILocalVariable(name: "x", scope: !3,
        type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
    !5 = !DILocation(line: 2, scope: !3)
  )");
  for (StringRef Name : {"f.start", "f.resume.0"}) {
    std::vector<std::string> Variables;
    for (Instruction &I : instructions(get(Name))) {
      for (compat::DebugVariableUse *Use : compat::getDebugVariables(I))
        Variables.push_back(Use->getVariable()->getName().str());
      EXPECT_TRUE(!isa<LoadInst>(I) || I.getDebugLoc().getLine() == 9);
    }
    EXPECT_THAT(Variables, testing::ElementsAre("x"));
  }
}

TEST_F(SplitAsyncTest, NewPassManagerTwinDoesTheSame) {
  split(NestedLoops);
  std::string Legacy = print();
  reset(NestedLoops);
  ModuleAnalysisManager Analyses;
  EXPECT_FALSE(SplitAsyncPass().run(*M, Analyses).areAllPreserved());
  EXPECT_EQ(print(), Legacy);
  EXPECT_TRUE(SplitAsyncPass().run(*M, Analyses).areAllPreserved());
}

TEST_F(SplitAsyncTest, DynamicAllocaWithinAPieceIsFine) {
  split(R"(
    declare i8* @llvm.stacksave()
    declare void @llvm.stackrestore(i8*)
    declare void @use(i32*)
    define i32 @f(i2 %n) {
      %saved = call i8* @llvm.stacksave()
      %array = alloca i32, i2 %n
      call void @use(i32* %array)
      call void @llvm.stackrestore(i8* %saved)
      %r = call i32 @yield(i32 0)
      ret i32 %r
    })");
}

TEST_F(SplitAsyncTest, DynamicAllocaAcrossASuspendIsRefused) {
  for (StringRef Use : {"call void @pause()\n store i32 0, i32* %array",
                        "call void @use(i32* %array)\n call void @pause()"})
    EXPECT_THAT(refuse((R"(
      declare void @use(i32*)
      define void @f(i32 %n, i64* byval(i64) %p) {
        store i64 0, i64* %p
        %array = alloca i32, i32 %n
        )" + Use + "\n ret void }")
                           .str()),
                testing::AllOf(HasSubstr("dynamic alloca"),
                               HasSubstr("across a suspend point"),
                               HasSubstr("%array")));
}

/// Each of three arms suspends and then runs \p InArm, which may use #, its
/// number. They meet in code that is too long to copy.
static std::string makeJoin(StringRef InArm, StringRef AtJoin) {
  std::string Text = R"(
    declare void @use(i32*)
    define void @f(i32 %n) {
    entry:
      switch i32 %n, label %arm0 [ i32 1, label %arm1
                                   i32 2, label %arm2 ])";
  for (char Number : {'0', '1', '2'}) {
    std::string Arm =
        ("\narm#:\n call void @pause()\n" + InArm + "\n br label %shared")
            .str();
    std::replace(Arm.begin(), Arm.end(), '#', Number);
    Text += Arm;
  }
  Text += ("\nshared:\n" + AtJoin).str();
  for (unsigned I = 0; I != 300; ++I)
    Text += "\n call void @show(i32 0)";
  return Text + "\n ret void }";
}

TEST_F(SplitAsyncTest, RefusalNamesAJoinAsAJoin) {
  EXPECT_THAT(refuse(makeJoin("%a# = alloca i32, i32 %n\n"
                              "call void @use(i32* %a#)",
                              "")),
              HasSubstr("a dynamic alloca is live across a join"));
  EXPECT_THAT(refuse(makeJoin("%v# = freeze <vscale x 1 x i32> undef", R"(
    %v = phi <vscale x 1 x i32> [ %v0, %arm0 ], [ %v1, %arm1 ], [ %v2, %arm2 ]
    %lane = extractelement <vscale x 1 x i32> %v, i32 0
    call void @show(i32 %lane))")),
              HasSubstr("no fixed size crosses a join"));
}

TEST_F(SplitAsyncTest, InvokeIsRefused) {
  EXPECT_THAT(refuse(R"(
    declare i32 @personality(...)
    define void @f() personality i32 (...)* @personality {
      invoke void @pause() to label %done unwind label %failed
    failed:
      %error = landingpad i32 cleanup
      br label %done
    done:
      ret void
    })"),
              HasSubstr("it has an invoke"));
}

TEST_F(SplitAsyncTest, CrossingTokenIsRefused) {
  EXPECT_THAT(refuse(R"(
    declare token @llvm.test.open()
    declare void @llvm.test.close(token)
    define void @f() {
      %t = call token @llvm.test.open()
      call void @pause()
      call void @llvm.test.close(token %t)
      ret void
    })"),
              HasSubstr("a token crosses"));
}

TEST_F(SplitAsyncTest, VarargsAreRefused) {
  EXPECT_THAT(refuse("define void @f(...) { call void @pause() ret void }"),
              HasSubstr("varargs"));
}

TEST_F(SplitAsyncTest, HugeValueIsRefused) {
  EXPECT_THAT(refuse(R"(
    define [100000000 x i32] @f([100000000 x i32] %a) {
      call void @pause()
      ret [100000000 x i32] %a
    })"),
              HasSubstr("too large"));
}

TEST_F(SplitAsyncTest, MalformedIntrinsicIsRefused) {
  EXPECT_THAT(refuse(R"(
    declare void @llvm.genx.GenISA.CallShaderHL()
    define void @f() {
      call void @llvm.genx.GenISA.CallShaderHL()
      ret void
    })"),
              HasSubstr("an i32 and a pointer"));
}

TEST_F(SplitAsyncTest, TakenNameIsRefused) {
  EXPECT_THAT(refuse(R"(
    @f.resume.0 = global i32 0
    define void @f() { call void @pause() ret void })"),
              HasSubstr("'f.resume.0' is taken"));
}

} // namespace
} // namespace IGC::continuations
