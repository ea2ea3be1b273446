// ContextProvider.h - Gives a pass its CodeGenContext, whether or not the host
// has one.

#pragma once

#include "Compiler/CodeGenContext.h"

namespace IGC {

/// What a context is built from when no driver supplies one.
struct ContextSettings {
  ShaderType Type = ShaderType::OPENCL_SHADER;
  CPlatform Platform = CPlatform::getDefault();
  Regkeys Keys;
  std::optional<bool> PreserveNaN;
  /// Overrides the module's denormal modes.
  bool RetainDenormals = false;
  /// Overrides the platform's.
  std::optional<unsigned> RegisterBudget;
  UnhandledErrors Errors = UnhandledErrors::Printed;
  /// As CodeGenContext::setBackEnd.
  std::optional<BackEnd> Back;
  DerivedConstantsOptions Derived = {};
  ContinuationOptions Continuations = {};
};

/// Copies of a provider share one context, so each pass sees what the passes
/// before it left there.
class ContextProvider {
public:
  /// Builds a context for each module that it meets.
  ContextProvider();
  ContextProvider(const ContextSettings &Settings);

  /// Always gives the driver's own, which must outlive the provider.
  ContextProvider(CodeGenContext &Context) : Supplied(&Context) {}

  /// The result is valid until the provider is asked about another module.
  CodeGenContext &get(llvm::Module &M) const;

  /// Returns the context that get() gave last. Before the first call, it is one
  /// that has no module yet.
  CodeGenContext &getCurrent() const;

private:
  class Builder;

  CodeGenContext *Supplied = nullptr;
  std::shared_ptr<Builder> Built;
};

} // namespace IGC
