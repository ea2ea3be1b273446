// LLVMWarningsPush.hpp - Silences the warnings that LLVM's headers raise.
//
// Include it before them, and LLVMWarningsPop.hpp after. A file may do so many
// times, so neither has an include guard.

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#pragma GCC diagnostic ignored "-Wshadow"
#pragma GCC diagnostic ignored "-Wunused-parameter"
