// FoldDerivedConstant.cpp - IGC's entry point to the evaluator.

#include "Compiler/CodeGenContext.h"
#include "Compiler/DerivedConstants/Runtime/Program.h"

void IGC::FoldDerivedConstant(
    char *bitcode, uint bitcodeSize, void *CBptr[15],
    std::function<void(uint[4], uint, uint, bool)> getResInfoCB, uint *pNewCB) {
  std::string Error;
  auto Program = DerivedConstantsProgram::decode(bitcode, bitcodeSize, Error);
  if (!Program)
    return;
  DrawBindings Bindings;
  // The caller vouches for the sizes.
  for (unsigned I = 0; CBptr && I < NumConstantBuffers; ++I)
    Bindings.Buffers[I] = {CBptr[I], SIZE_MAX};
  Bindings.GetResInfo = std::move(getResInfoCB);
  Program->evaluate(Bindings, pNewCB);
}
