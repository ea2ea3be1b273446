// ScalarBuffers.h - A driver's own uniforms: AMDGPU's scalar buffer loads.
//
// This driver passes buffer N's descriptor as parameter N, and that of a buffer
// for the results as the last parameter.

#pragma once

#include "Compiler/Uniforms.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

namespace example {

inline std::optional<IGC::UniformAddress> locate(const llvm::Value &V) {
  const auto *Load = llvm::dyn_cast<llvm::IntrinsicInst>(&V);
  if (!Load || Load->getIntrinsicID() != llvm::Intrinsic::amdgcn_s_buffer_load)
    return std::nullopt;
  const auto *Buffer = llvm::dyn_cast<llvm::Argument>(Load->getArgOperand(0));
  const auto *Offset =
      llvm::dyn_cast<llvm::ConstantInt>(Load->getArgOperand(1));
  if (!Buffer || !Offset ||
      Buffer->getArgNo() + 1 == Buffer->getParent()->arg_size())
    return std::nullopt;
  return IGC::UniformAddress{
      {IGC::UniformBlock::ConstantBuffer, Buffer->getArgNo()},
      uint32_t(Offset->getZExtValue())};
}

inline llvm::Value *readResult(llvm::IRBuilderBase &B, llvm::Type *T,
                               unsigned Dword) {
  // The instruction loads whole dwords.
  unsigned Bits = T->getScalarSizeInBits();
  llvm::Type *Loaded = B.getInt32Ty();
  if (Bits == 64)
    Loaded = llvm::FixedVectorType::get(Loaded, 2);
  llvm::Function &Shader = *B.GetInsertBlock()->getParent();
  llvm::Value *Result =
      B.CreateIntrinsic(llvm::Intrinsic::amdgcn_s_buffer_load, Loaded,
                        {Shader.getArg(Shader.arg_size() - 1),
                         B.getInt32(4 * Dword), B.getInt32(0)});
  return B.CreateBitCast(
      Bits < 32 ? B.CreateTrunc(Result, B.getIntNTy(Bits)) : Result, T);
}

/// For CodeGenContext::setDerivedConstantsOptions.
inline IGC::DerivedConstantsOptions getOptions() {
  IGC::DerivedConstantsOptions Options;
  Options.Locate = locate;
  Options.ReadResult = readResult;
  return Options;
}

} // namespace example
