// GenISA.h - Recognizes and declares the back end's own intrinsics.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
class FunctionType;
class Module;
class Type;
class Value;
} // namespace llvm

namespace IGC {

enum class GenISA {
  None,  ///< Not a GenISA intrinsic.
  Other, ///< One that no pass here needs to tell apart.

  BFRev,
  IMulH,
  UMulH,
  FPBinaryOperator,
  Rsq,
  FSat,
  Frc,
  RoundNE,

  RuntimeValue,
  GlobalRootSignatureValue,
  GlobalBufferPointer,
  DispatchRayIndex,
  DispatchDimensions,

  ResInfoPtr,
  Sample, ///< Any of sample*ptr, sampleKillPix and lodptr.
  Gather, ///< Any gather4*ptr.
  LdPtr,
  LdlPtr,
  LdRawIndexed,
  LdRawVectorIndexed,

  SpillValue,
  FillValue,
  TraceRayAsyncHL,
  CallShaderHL,
  SyncDispatchRaysSplitPoint,
};

/// Recognizes an intrinsic by its base name, whatever its suffix or type.
GenISA getGenISA(const llvm::Function &F);

/// Returns the intrinsic that \p V calls, or None if it is not such a call.
GenISA getCalledGenISA(const llvm::Value &V);

/// Returns the part of an intrinsic's name between its prefix and its suffix.
llvm::StringRef getGenISABaseName(const llvm::Function &F);

/// Declares an intrinsic, with the suffix that \p Overloads spell. The result
/// has the type \p Signature, even if the module uses its name for another.
llvm::Function *declareGenISA(llvm::Module &M, GenISA Kind,
                              llvm::FunctionType *Signature,
                              llvm::ArrayRef<llvm::Type *> Overloads);

/// Declares \p Intrinsic again with other types, and the same attributes.
llvm::Function *redeclareGenISA(llvm::Function &Intrinsic,
                                llvm::FunctionType *Signature,
                                llvm::ArrayRef<llvm::Type *> Overloads);

/// Whether \p Kind takes a continuation's id and function as operands 0 and 1.
bool isSuspendIntrinsic(GenISA Kind);

/// Whether \p V calls a suspend intrinsic or an "igc-suspend" function.
bool isSuspendCall(const llvm::Value &V);

} // namespace IGC
