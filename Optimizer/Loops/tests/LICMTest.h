// LICMTest.h - The fixture for the tests of -igc-licm.

#pragma once

#include "Optimizer/Loops/LICM.h"
#include "tests/support/PassTest.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

#include <set>

namespace IGC {

class LICMTest : public PassTest {
protected:
  /// Also checks names: an instruction called %in... must end up in a loop,
  /// and one called %out... in none. Neither may be gone.
  Outcome licm(const std::string &IR) {
    Outcome Result = run(IR, IGC::createLICMPass);
    std::set<std::string> Missing;
    for (const auto &I : instructions(Result.getOriginal().getFunction("f")))
      if (I.getName().find("in") == 0 || I.getName().find("out") == 0)
        Missing.insert(I.getName().str());

    forEachInstruction(Result, [&](llvm::Instruction &I, bool IsInLoop) {
      Missing.erase(I.getName().str());
      if (I.getName().find(IsInLoop ? "out" : "in") == 0)
        ADD_FAILURE() << I.getName().str() << " is misplaced:\n" << Result.Text;
    });
    for (const std::string &Name : Missing)
      ADD_FAILURE() << Name << " is gone:\n" << Result.Text;
    return Result;
  }

  /// Wraps \p Body in a loop of 1 to 7 iterations that counts %i and adds up
  /// the %v that \p Body defines.
  static std::string loop(const std::string &Parameters,
                          const std::string &Body,
                          const std::string &Before = "") {
    return R"(
      declare void @barrier() convergent nounwind willreturn
      declare void @suspend() nounwind willreturn "igc-suspend"
      declare void @opaque()
      define i32 @f(i32 %n, )" +
           Parameters + R"() {
      entry:
        %count = and i32 %n, 7
      )" + Before +
           R"(
        br label %loop
      loop:
        %i = phi i32 [ 0, %entry ], [ %next, %latch ]
        %sum = phi i32 [ 0, %entry ], [ %total, %latch ]
      )" + Body +
           R"(
        br label %latch
      latch:
        %total = add i32 %sum, %v
        %next = add i32 %i, 1
        %more = icmp ult i32 %next, %count
        br i1 %more, label %loop, label %done
      done:
        %result = xor i32 %sum, %total
        ret i32 %result
      })";
  }

  template <typename InstructionT>
  static unsigned countInLoops(const Outcome &Result) {
    unsigned Count = 0;
    forEachInstruction(Result, [&](llvm::Instruction &I, bool IsInLoop) {
      Count += IsInLoop && llvm::isa<InstructionT>(I);
    });
    return Count;
  }

private:
  static void forEachInstruction(
      const Outcome &Result,
      llvm::function_ref<void(llvm::Instruction &, bool)> Visit) {
    llvm::Function *F = Result.getModule().getFunction("f");
    ASSERT_NE(F, nullptr);
    llvm::DominatorTree DT(*F);
    llvm::LoopInfo LI(DT);
    for (llvm::BasicBlock &Block : *F)
      for (llvm::Instruction &I : Block)
        Visit(I, LI.getLoopFor(&Block));
  }
};

} // namespace IGC
