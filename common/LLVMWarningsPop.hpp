// LLVMWarningsPop.hpp - Ends what LLVMWarningsPush.hpp began.

#pragma GCC diagnostic pop
