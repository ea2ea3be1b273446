// QuotientsTest.cpp - The checker allows a division its bounds, and no more.

#include "tools/check/CheckerFixture.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::check;
using testing::HasSubstr;

namespace {

class QuotientsTest : public CheckerTest {
protected:
  /// Checks the transform that replaces a float division by `Build(x, y)`.
  std::string divideBy(Value *(*Build)(IRBuilder<> &, Value *, Value *),
                       const std::string &Operation = "fdiv") {
    Steps.Options.AllowsInexactDivision = true;
    Steps.Options.NumInputs = 400;
    Steps.Apply = [Build](Module &M, CodeGenContext &) {
      Instruction &Division = M.begin()->front().front();
      IRBuilder<> B(&Division);
      Division.replaceAllUsesWith(
          Build(B, Division.getOperand(0), Division.getOperand(1)));
      Division.eraseFromParent();
    };
    std::string Division = "%q = " + Operation + " float %x, %y";
    return check("define i32 @f(float %x, float %y) {" + Division + R"(
      %bits = bitcast float %q to i32
      %hash = mul i32 %bits, 40503
      ret i32 %hash
    })");
  }
};

/// Returns the quotient moved \p Ulps away from zero, where that is normal.
template <int Ulps> Value *divideAndNudge(IRBuilder<> &B, Value *X, Value *Y) {
  Value *Quotient = B.CreateFDiv(X, Y);
  Value *Bits = B.CreateBitCast(Quotient, B.getInt32Ty());
  Value *Moved =
      B.CreateBitCast(B.CreateAdd(Bits, B.getInt32(Ulps)), X->getType());
  Value *IsOrdinary = B.CreateICmpULT(B.CreateSub(Bits, B.getInt32(0x30000000)),
                                      B.getInt32(0x20000000));
  return B.CreateSelect(IsOrdinary, Moved, Quotient);
}

TEST_F(QuotientsTest, DivisionIsHeldToItsBounds) {
  EXPECT_EQ(divideBy(divideAndNudge<1>), Passed);
  EXPECT_THAT(divideBy(divideAndNudge<4>), HasSubstr("out of bounds"));
  EXPECT_THAT(divideBy([](IRBuilder<> &B, Value *X, Value *Y) {
                Value *One = ConstantFP::get(X->getType(), 1);
                return B.CreateFMul(X, B.CreateFDiv(One, Y));
              }),
              HasSubstr("out of bounds"));
}

TEST_F(QuotientsTest, CorrectRoundingLeavesNoRoom) {
  Steps.Options.Machine.Floats.RoundsCorrectly = true;
  EXPECT_EQ(divideBy(divideAndNudge<0>), Passed);
  EXPECT_THAT(divideBy(divideAndNudge<1>), HasSubstr("the result differs"));
  EXPECT_EQ(divideBy(divideAndNudge<1>, "fdiv arcp"), Passed);
}

Value *divideZeroAsFive(IRBuilder<> &B, Value *X, Value *Y) {
  Type *T = X->getType();
  Value *IsZero = B.CreateFCmpOEQ(X, ConstantFP::get(T, 0));
  return B.CreateFDiv(B.CreateSelect(IsZero, ConstantFP::get(T, 5), X), Y);
}

TEST_F(QuotientsTest, FlushingExcusesOnlyDenormals) {
  Steps.Options.Machine.Floats.flushAllDenormals();
  EXPECT_EQ(divideBy(divideAndNudge<1>), Passed);
  EXPECT_THAT(divideBy(divideZeroAsFive), HasSubstr("out of bounds"));
}

template <Intrinsic::ID Rounding>
Value *subtractMultiple(IRBuilder<> &B, Value *X, Value *Y) {
  Value *Times = B.CreateUnaryIntrinsic(Rounding, B.CreateFDiv(X, Y));
  return B.CreateFSub(X, B.CreateFMul(Times, Y));
}

TEST_F(QuotientsTest, ApproximateRemainderFollowsItsFormula) {
  EXPECT_EQ(divideBy(subtractMultiple<Intrinsic::trunc>, "frem afn"), Passed);
  EXPECT_THAT(divideBy(subtractMultiple<Intrinsic::trunc>, "frem"),
              HasSubstr("out of bounds"));
  EXPECT_THAT(divideBy(subtractMultiple<Intrinsic::floor>, "frem afn"),
              HasSubstr("out of bounds"));
}

TEST_F(QuotientsTest, RelaxedExponentialHasBoundsToo) {
  auto ScaleBy = [&](double Factor) {
    Steps.Options.AllowsInexactDivision = true;
    Steps.Apply = [Factor](Module &M, CodeGenContext &) {
      Instruction &Call = M.begin()->front().front();
      IRBuilder<> B(&Call);
      Value *Exponent = B.CreateFMul(Call.getOperand(0),
                                     ConstantFP::get(Call.getType(), Factor));
      Call.replaceAllUsesWith(
          B.CreateUnaryIntrinsic(Intrinsic::exp2, Exponent));
      Call.eraseFromParent();
    };
    return check(R"(define float @f(float %x) {
      %r = call afn float @llvm.exp.f32(float %x)
      ret float %r
    }
    declare float @llvm.exp.f32(float))");
  };
  EXPECT_EQ(ScaleBy(numbers::log2e), Passed);
  EXPECT_THAT(ScaleBy(1.4428), HasSubstr("out of bounds"));
}

TEST_F(QuotientsTest, DivisionThatIsNotReachedExcusesNothing) {
  Steps.Options.AllowsInexactDivision = true;
  Parameters = "(float %x, float %y)";
  auto Convert = [](const std::string &Quotient) {
    return Quotient + " %r = bitcast float %q to i32  ret i32 %r";
  };
  std::string Before = Convert("%q = fdiv arcp float %x, %y");
  EXPECT_THAT(rewrite(Before, "ret i32 42"), HasSubstr("the result differs"));
  // This copy of it does run.
  EXPECT_EQ(rewrite(Before, Convert("%i = fdiv float 1.0, %y "
                                    "%q = fmul float %x, %i")),
            Passed);
  EXPECT_THAT(Notes, HasSubstr("left no trace"));
  // 5 * (1 / 3) has been folded, and is 1 ULP above 5 / 3.
  EXPECT_THAT(
      rewrite(Convert("%q = fdiv float 5.0, 3.0"), "ret i32 u0x3fd55556"),
      HasSubstr("left no trace"));
}

} // namespace
