// TestShader.h - Runs GenUpdateCB on a module, and judges it by execution.

#pragma once

#include "Compiler/CodeGenPublic.h"
#include "Compiler/DerivedConstants/Runtime/Program.h"

#include <string>
#include <vector>

namespace IGC {

/// Returns the module `define void @f(i32 %x, float %y) { Body; ret void }`.
std::string wrapInFunction(llvm::StringRef Body,
                           llvm::StringRef Declarations = "");

/// A module and its context. In the text, `CB(T, BUFFER, OFFSET)` is a load of
/// a T, and `USE(T %v)` is a call that shows a value to the outside.
class TestShader {
public:
  explicit TestShader(llvm::StringRef Text,
                      ShaderType Type = ShaderType::PIXEL_SHADER);

  CodeGenContext &getContext() { return Context; }
  void retainDenormals();
  void leaveFreeDwords(unsigned Dwords);

  /// Runs the pass, and returns whether the module changed. Expects valid IR, a
  /// truthful changed flag, and no change from a second run.
  bool runPass();

  /// Expects every function to do, with its program, what it did before on
  /// seeded inputs. Returns the number of fully defined scalars compared.
  unsigned expectSameBehavior(unsigned NumInputs = 12);

  /// Does both, and expects a change and something to compare.
  void moveAndCheck();

  DerivedConstantsProgram getProgram() const;
  /// Returns the program's results, with \p Buffer bound as buffer 0.
  std::vector<uint32_t> evaluate(llvm::ArrayRef<uint32_t> Buffer) const;
  std::string print() const;
  const llvm::Module &getOriginal() const { return *Original; }

  /// The instructions of \p Name, leaving out terminators and uses. A read of
  /// the payload is spelled like `payload[3]`, and any other by its opcode.
  std::vector<std::string> listOpcodes(llvm::StringRef Name = "f") const;

  /// Those of the first run.
  const std::vector<std::string> &getRemarks() const { return Remarks; }

private:
  CDriverInfo DriverInfo;
  CodeGenContext Context;
  std::unique_ptr<llvm::Module> Original;
  std::vector<std::string> &Remarks;
};

} // namespace IGC
