// AddressSpaces.cpp - Which memory a pointer's address space lets it reach.

#include "Compiler/Target/AddressSpaces.h"

#include "common/LLVMCompat/Motion.h"
#include "common/ResourceAddrSpace.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace IGC;
using namespace IGC::licm;

/// Memory that is global, by a name that does not say which buffer it is in.
constexpr Region AnyBuffer = ReadOnly + 1;

static bool hasGPUAddressSpaces(const Module &M) {
  Triple Target(M.getTargetTriple());
  return Target.getArch() == Triple::UnknownArch || Target.isSPIR() ||
         Target.isSPIRV() || M.getNamedMetadata("igc.functions");
}

static bool isBuffer(Region R) {
  return R == ADDRESS_SPACE_GLOBAL || ResourceAddrSpace::decode(R);
}

AddressSpaces::AddressSpaces(const Module &M, ShaderType Type)
    : IsForGPU(hasGPUAddressSpaces(M)),
      IsOpenCL(Type == ShaderType::OPENCL_SHADER) {}

Region AddressSpaces::getRegion(unsigned AddrSpace) const {
  if (AddrSpace == ADDRESS_SPACE_GENERIC)
    return Anywhere;
  if (AddrSpace == ADDRESS_SPACE_CONSTANT)
    return ReadOnly;
  std::optional<ResourceAddrSpace> Resource =
      ResourceAddrSpace::decode(AddrSpace);
  if (!Resource)
    return AddrSpace;
  if (Resource->isReadOnly())
    return ReadOnly;
  if (Resource->Type == SLM)
    return ADDRESS_SPACE_LOCAL;
  // An OpenCL kernel's slots are its pointer arguments, which may be equal.
  if (Resource->Type != UAV || Resource->IsIndirect || IsOpenCL)
    return AnyBuffer;
  // This leaves out the bits for caching and dimension.
  return Resource->encode();
}

Region AddressSpaces::getRegion(const Value *Pointer) const {
  if (!IsForGPU)
    return Anywhere;
  // A cast changes the name of the memory, and not the memory.
  Region Own = getRegion(Pointer->getType()->getPointerAddressSpace());
  Region Source = getRegion(
      getUnderlyingObject(Pointer)->getType()->getPointerAddressSpace());
  if (Own == Source || Source == Anywhere)
    return Own;
  return Own == Anywhere ? Source : Anywhere;
}

bool AddressSpaces::mayOverlap(Region A, Region B) {
  return A == B || A == Anywhere || B == Anywhere ||
         (A == AnyBuffer && isBuffer(B)) || (B == AnyBuffer && isBuffer(A));
}
