// AllocaTest.cpp - Which allocas go into a frame, and which share its bytes.

#include "Optimizer/Continuations/tests/SplitFixture.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace IGC::continuations {
namespace {

using AllocaTest = SplitFixture;

TEST_F(AllocaTest, AllocaThatIsOverwrittenStaysOnTheStack) {
  EXPECT_EQ(split(R"(
    define i32 @f(i32 %a) {
      %pair = alloca [2 x i32]
      %first = getelementptr [2 x i32], [2 x i32]* %pair, i32 0, i32 0
      %second = getelementptr [2 x i32], [2 x i32]* %pair, i32 0, i32 1
      store i32 %a, i32* %second
      %x = load i32, i32* %second
      %r = call i32 @yield(i32 %x)
      store i32 %r, i32* %first
      store i32 5, i32* %second
      %i = and i32 %r, 1
      %any = getelementptr i32, i32* %first, i32 %i
      %y = load i32, i32* %any
      ret i32 %y
    })"),
            0u);
}

TEST_F(AllocaTest, AllocaThatIsPartlyOverwrittenCrosses) {
  EXPECT_EQ(split(R"(
    define i32 @f(i32 %a) {
      %word = alloca i32
      store i32 %a, i32* %word
      call void @pause()
      %byte = bitcast i32* %word to i8*
      store i8 1, i8* %byte
      %y = load i32, i32* %word
      ret i32 %y
    })"),
            4u);
}

TEST_F(AllocaTest, EscapedAllocaKeepsItsAddressAndAlignment) {
  split(R"(
    @holder = internal global i32* null
    define i32 @f(i32 %a, i8 %b) {
      %cell = alloca i32, align 64
      store i32 %a, i32* %cell
      store i32* %cell, i32** @holder
      call void @pause()
      %p = load i32*, i32** @holder
      %x = load i32, i32* %p, align 64
      %y = zext i8 %b to i32
      %r = add i32 %x, %y
      ret i32 %r
    })");
  EXPECT_EQ(cast<AllocaInst>(find("frame"))->getAlign().value(), 64u);
}

TEST_F(AllocaTest, AllocaThatEscapesAfterASuspendKeepsItsContents) {
  for (StringRef Detour : {R"(store i32* %cell, i32** @holder
                              %p = load i32*, i32** @holder)",
                           R"(%bits = ptrtoint i32* %cell to i64
                              %p = inttoptr i64 %bits to i32*)",
                           R"(%box = insertvalue { i32* } undef, i32* %cell, 0
                              %p = extractvalue { i32* } %box, 0)"})
    EXPECT_EQ(split((R"(
      @holder = global i32* null
      define i32 @f(i32 %a) {
        %cell = alloca i32
        store i32 %a, i32* %cell
        call void @pause()
        )" + Detour + R"(
        %r = load i32, i32* %p
        store i32* null, i32** @holder
        ret i32 %r
      })")
                        .str()),
              4u);
}

TEST_F(AllocaTest, AllocaLentToASuspendCallIsInTheFrame) {
  EXPECT_EQ(split(R"(
    declare void @trace(i64* nocapture) "igc-suspend"
    define void @f() {
      %payload = alloca i64
      call void @trace(i64* %payload)
      ret void
    })"),
            8u);
}

TEST_F(AllocaTest, PointerThatCrossesPinsItsAllocas) {
  split(R"(
    define i32 @f(i1 %c, i32 %a) {
    entry:
      %x = alloca i32
      %y = alloca i32
      br i1 %c, label %other, label %merge
    other:
      br label %merge
    merge:
      %p = phi i32* [ %x, %entry ], [ %y, %other ]
      %r = call i32 @yield(i32 %a)
      store i32 1, i32* %x
      store i32 2, i32* %y
      store i32 %r, i32* %p
      %v = load i32, i32* %x
      ret i32 %v
    })");
  EXPECT_EQ(count("f.resume.0", Instruction::Alloca), 0u);
}

TEST_F(AllocaTest, AllocasOfSuccessiveScopesShareMemory) {
  EXPECT_EQ(split(R"(
    declare void @llvm.lifetime.start.p0i8(i64, i8*)
    declare void @llvm.lifetime.end.p0i8(i64, i8*)
    @holder = global i8* null
    define i8 @f(i8 %a) {
      %x = alloca i8, i32 32
      %y = alloca i8, i32 32
      call void @llvm.lifetime.start.p0i8(i64 32, i8* %x)
      store i8* %x, i8** @holder
      %x.copy = load i8*, i8** @holder
      store i8* null, i8** @holder
      store i8 %a, i8* %x.copy
      call void @pause()
      %v = load i8, i8* %x
      call void @llvm.lifetime.end.p0i8(i64 32, i8* %x)
      call void @llvm.lifetime.start.p0i8(i64 32, i8* %y)
      store i8* %y, i8** @holder
      %y.copy = load i8*, i8** @holder
      store i8* null, i8** @holder
      store i8 %v, i8* %y.copy
      call void @pause()
      %w = load i8, i8* %y
      call void @llvm.lifetime.end.p0i8(i64 32, i8* %y)
      ret i8 %w
    })"),
            32u);
}

TEST_F(AllocaTest, ByValueParameterOutlivesTheFirstPiece) {
  // The caller is only there to show a fault.
  AllowsWarnings = true;
  split(R"(
    define i32 @g(i32* byval(i32) %p) {
      %old = load i32, i32* %p
      %new = add i32 %old, 1
      store i32 %new, i32* %p
      call void @pause()
      %r = load i32, i32* %p
      ret i32 %r
    }
    define i32 @f(i32 %a) {
      %cell = alloca i32
      store i32 %a, i32* %cell
      %x = call i32 @g(i32* byval(i32) %cell)
      call void @pause()
      %y = load i32, i32* %cell
      %r = mul i32 %x, %y
      ret i32 %r
    })");
  EXPECT_EQ(get("g").getFnAttribute("igc-frame-size").getValueAsString(), "4");
}

} // namespace
} // namespace IGC::continuations
