// InitializePasses.h - Registers IGC's passes one by one.
//
// Constructing a pass registers it too. These are for creating one by name.

#pragma once

#include "llvm/Config/llvm-config.h"
#include "llvm/PassRegistry.h"

void initializeCodeGenContextWrapperPass(llvm::PassRegistry &);
void initializeMetaDataUtilsWrapperPass(llvm::PassRegistry &);
void initializeLegalizationPass(llvm::PassRegistry &);
void initializeLegalizeSignaturesPass(llvm::PassRegistry &);
void initializeShareRoutinesPass(llvm::PassRegistry &);
void initializeDeriveConstantsPass(llvm::PassRegistry &);
void initializeGenOptLegalizerPass(llvm::PassRegistry &);
void initializeGenFDIVEmulationPass(llvm::PassRegistry &);
void initializeVerifyLegalPass(llvm::PassRegistry &);
