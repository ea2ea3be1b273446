// CodeGenContext.h - The state of one shader's compilation.

#pragma once

#include "Compiler/BackEnd.h"
#include "Compiler/CISACodeGen/DriverInfo.hpp"
#include "Compiler/CISACodeGen/Platform.hpp"
#include "Compiler/ContinuationOptions.h"
#include "Compiler/MetaDataApi/MetaDataApi.h"
#include "Compiler/Regkeys.h"
#include "Compiler/Uniforms.h"
#include "common/MDFrameWork.h"
#include "common/Types.hpp"

#include "common/LLVMWarningsPush.hpp"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

#include "common/LLVMWarningsPop.hpp"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace USC {
/// No pass here reads the binding table, so it has no fields.
struct SShaderStageBTLayout {};
} // namespace USC

namespace IGC {

namespace derived {
class Payload;
struct DecodedProgram;
} // namespace derived

class CBTILayout {
public:
  CBTILayout(const USC::SShaderStageBTLayout *) {}
};

/// An LLVMContext that several compilations share. Create it with new: the last
/// Release() deletes it.
class LLVMContextWrapper
    : public llvm::LLVMContext,
      public llvm::ThreadSafeRefCountedBase<LLVMContextWrapper> {
public:
  LLVMContextWrapper(bool /*CreateResourceDimTypes*/ = true) {}
  void AddRef() { Retain(); }
};

struct SInstrTypes {
  unsigned numInsts = 0;
  /// Those used only in their own block, and those used in others.
  unsigned numLocalInsts = 0;
  unsigned numGlobalInsts = 0;
};

struct ConstantPayloadInfo {
  /// In bytes, or -1 if there are no derived constants.
  int DerivedConstantsOffset = -1;
};

/// What becomes of an error that LLVM's diagnostic handler does not take.
enum class UnhandledErrors {
  Recorded, ///< It waits in the context for the driver to ask.
  Printed,  ///< It goes to standard error as well.
  Fatal,    ///< LLVM prints it and exits, as `opt` does for its own passes.
};

/// A context serves one thread at a time. Contexts share nothing.
class CodeGenContext {
public:
  /// \p DriverInfo must outlive the context.
  CodeGenContext(ShaderType Type, const CBTILayout &Layout,
                 const CPlatform &Platform, const CDriverInfo &DriverInfo,
                 const bool CreateResourceDimTypes = true,
                 LLVMContextWrapper *SharedContext = nullptr);
  CodeGenContext(const CodeGenContext &) = delete;
  CodeGenContext &operator=(const CodeGenContext &) = delete;
  virtual ~CodeGenContext();

  /// Takes ownership of \p M, deletes the module that it owned before, and
  /// reads the metadata of \p M.
  void setModule(llvm::Module *M);
  /// Like setModule, but the caller keeps ownership.
  void borrowModule(llvm::Module &M);
  llvm::Module *getModule() const { return CurrentModule; }

  /// Returns the module's context, or else one to create the module in.
  llvm::LLVMContext *getLLVMContext() const;

  IGCMD::MetaDataUtils *getMetaDataUtils() const { return &FunctionList; }
  ModuleMetaData *getModuleMetaData() const { return &MetaData; }
  CompOptions &getCompilerOption() { return MetaData.compOpt; }

  const Regkeys &getRegkeys() const { return Keys; }
  void setRegkeys(const Regkeys &NewKeys);

  /// Decides whether compares respect NaNs, whatever the module's options say.
  std::optional<bool> getPreserveNaN() const { return PreserveNaN; }
  void setPreserveNaN(std::optional<bool> Value) { PreserveNaN = Value; }

  /// The live dwords that each lane may have: by default, the platform's.
  unsigned getRegisterBudget() const {
    return RegisterBudget.value_or(Hardware.RegisterBudget);
  }
  /// Whether one was set. If not, LICM follows each function's SIMD width.
  bool hasRegisterBudget() const { return RegisterBudget.has_value(); }
  void setRegisterBudget(unsigned Dwords) { RegisterBudget = Dwords; }

  /// Names the back end that the output is for. Without that it is `igc`, and a
  /// form that cannot be lowered for it is mostly a warning, not an error.
  void setBackEnd(BackEnd Table) { NamedBackEnd = std::move(Table); }
  const std::optional<BackEnd> &getNamedBackEnd() const { return NamedBackEnd; }

  const DerivedConstantsOptions &getDerivedConstantsOptions() const {
    return DerivedOptions;
  }
  void setDerivedConstantsOptions(DerivedConstantsOptions Options) {
    DerivedOptions = std::move(Options);
  }

  const ContinuationOptions &getContinuationOptions() const {
    return SplitterOptions;
  }
  void setContinuationOptions(ContinuationOptions Options) {
    SplitterOptions = std::move(Options);
  }

  /// Records an error, and offers it to LLVM's diagnostic handler. The message
  /// names the instruction or function \p Where, which may be null.
  void EmitError(const llvm::Twine &Message, const llvm::Value *Where);

  struct LocatedError {
    std::string Message;
    const llvm::Value *Where;
  };
  /// Emits many errors about one module, in time linear in their number.
  void emitErrors(llvm::ArrayRef<LocatedError> List);

  bool HasError() const { return !Errors.empty(); }
  /// Returns the errors so far, one on each line.
  const std::string &GetError() const { return Errors; }
  void setUnhandledErrors(UnhandledErrors Policy) { ErrorPolicy = Policy; }

  /// Records a warning, once, and reports it as it would an error that is not
  /// fatal.
  void EmitWarning(const llvm::Twine &Message, const llvm::Value *Where);
  bool HasWarning() const { return !Warnings.empty(); }
  const std::string &GetWarning() const { return Warnings; }

  /// Copies \p Program, and points m_ConstantBufferReplaceShaderPatterns at it.
  void setDerivedConstantsProgram(llvm::ArrayRef<uint8_t> Program);

  ShaderType type;
  CPlatform platform;
  const CDriverInfo &m_DriverInfo;
  SInstrTypes m_instrTypes;

  /// GenUpdateCB's program, aligned to 16 bytes, and its size in bytes.
  void *m_ConstantBufferReplaceShaderPatterns = nullptr;
  uint m_ConstantBufferReplaceShaderPatternsSize = 0;
  /// Bit N is set if the program reads constant buffer N.
  uint m_ConstantBufferUsageMask = 0;
  /// How far into each buffer the program reads.
  unsigned m_ConstantBufferBytesRead[15] = {};
  /// The payload up to the last derived constant, in units of 32 bytes.
  uint m_ConstantBufferReplaceSize = 0;
  ConstantPayloadInfo m_constantPayloadOffsets;
  /// The first free byte of the payload.
  unsigned m_constantPayloadNextAvailableGRFOffset = 0;

private:
  friend class derived::Payload;

  struct alignas(16) ProgramChunk {
    uint8_t Bytes[16];
  };

  void attach(llvm::Module *M);

  // Declared before the module, which must be destroyed first.
  mutable llvm::IntrusiveRefCntPtr<LLVMContextWrapper> OwnContext;
  std::unique_ptr<llvm::Module> OwnedModule;
  llvm::Module *CurrentModule = nullptr;
  mutable IGCMD::MetaDataUtils FunctionList;
  mutable ModuleMetaData MetaData;

  const PlatformCapabilities Hardware;
  Regkeys Keys;
  std::optional<bool> PreserveNaN;
  std::optional<unsigned> RegisterBudget;
  std::optional<BackEnd> NamedBackEnd;
  DerivedConstantsOptions DerivedOptions;
  ContinuationOptions SplitterOptions;

  std::string Errors;
  /// The globals that were walked to quote the instructions in errors.
  size_t QuotingWork = 0;
  std::string Warnings;
  llvm::StringSet<> SeenWarnings;
  UnhandledErrors ErrorPolicy = UnhandledErrors::Recorded;
  std::vector<ProgramChunk> ProgramStorage;
  std::shared_ptr<derived::DecodedProgram> DecodedConstants;
};

/// Evaluates GenUpdateCB's program into \p pNewCB. Each non-null buffer must
/// hold the bytes that m_ConstantBufferBytesRead gives for it. The callback
/// gets the result to fill, the resource's id, the LOD, and whether it is a
/// UAV. A null buffer reads as zeros. It decodes the program at every call, and
/// writes nothing for a bad one.
void FoldDerivedConstant(
    char *bitcode, uint bitcodeSize, void *CBptr[15],
    std::function<void(uint[4], uint, uint, bool)> getResInfoCB, uint *pNewCB);

} // namespace IGC
