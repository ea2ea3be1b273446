// TestShader.h - Runs GenUpdateCB on a module, and judges it by execution.

#pragma once

#include "Compiler/DerivedConstants/Runtime/Program.h"
#include "tests/support/PassTest.h"

namespace IGC {

/// Returns the module `define void @f(i32 %x, float %y) { Body; ret void }`.
std::string wrapInFunction(llvm::StringRef Body,
                           llvm::StringRef Declarations = "");

/// A module for the fixture to run GenUpdateCB on. In the text, `CB(T, BUFFER,
/// OFFSET)` is a load of a T, and `USE(T %v)` is a call that shows a value to
/// the outside.
class TestShader : PassChecker {
public:
  explicit TestShader(llvm::StringRef Text,
                      ShaderType Type = ShaderType::PIXEL_SHADER);

  CodeGenContext &getContext() { return Result.getContext(); }
  void retainDenormals();
  void leaveFreeDwords(unsigned Dwords);
  /// Has the module pass run instead.
  void derive(const DerivedConstantsOptions &Options);
  void allowSplitting() { AllowsSplitting = true; }
  void skipSecondRun() { ChecksSecondRun = false; }
  const Outcome &getOutcome() const { return Result; }

  /// Runs the pass, with every check of the fixture, on \p NumInputs inputs.
  /// Returns whether the module changed.
  bool runPass(unsigned NumInputs = 12);
  void moveAndCheck() { EXPECT_TRUE(runPass()); }
  /// For what the interpreter cannot run, or a program that is replaced.
  bool runUnchecked();
  /// Returns the errors.
  std::string runExpectingError();
  unsigned countCompared() const { return Result.NumCompared; }

  /// That of the kernel @f, or else the context's.
  std::vector<uint8_t> getBytes() const;
  DerivedConstantsProgram getProgram() const;
  /// Returns the program's results, with \p Buffer bound as buffer 0.
  std::vector<uint32_t> evaluate(llvm::ArrayRef<uint32_t> Buffer) const;
  std::string print() const;
  const llvm::Module &getOriginal() const { return Result.getOriginal(); }

  /// The instructions of \p Name, leaving out terminators and uses. A read of
  /// the payload is spelled like `payload[3]`, and any other by its opcode.
  std::vector<std::string> listOpcodes(llvm::StringRef Name = "f") const;

  const std::vector<std::string> &getRemarks() const { return Result.Remarks; }

private:
  Outcome Result;
  PassFactory Create;
};

} // namespace IGC
