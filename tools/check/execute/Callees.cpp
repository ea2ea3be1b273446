// Callees.cpp - Tells what sort of function a declaration is.

#include "tools/check/execute/Callees.h"

#include "common/IR/Values.h"

using namespace llvm;

namespace IGC::check {

static bool beginsWith(StringRef Name, StringRef Start) {
  return Name.consume_front(Start);
}

/// Skips pointers, address spaces, qualifiers and vectors in a mangled type.
static bool startsWithUnsigned(StringRef Types) {
  for (unsigned Length;;)
    if (Types.consume_front("U") && !Types.consumeInteger(10, Length))
      Types = Types.substr(Length);
    else if (Types.consume_front("Dv"))
      Types = Types.split('_').second;
    else if (!Types.empty() && StringRef("PKV").contains(Types.front()))
      Types = Types.drop_front();
    else
      return !Types.empty() && StringRef("htjm").contains(Types.front());
}

Callee::Callee(const Function &F) : Kind(getGenISA(F)) {
  StringRef Mangled = F.getName();
  size_t Length;
  if (Kind != GenISA::None) {
    Name = getGenISABaseName(F);
  } else if (Mangled.consume_front("_Z") &&
             !Mangled.consumeInteger(10, Length) && Length < Mangled.size()) {
    Name = Mangled.take_front(Length);
    IsUnsigned = startsWithUnsigned(Mangled.drop_front(Length));
    IsOpenCL = F.getCallingConv() == CallingConv::SPIR_FUNC || isBarrier() ||
               readsImage() || writesImage();
  } else if (Mangled == "__translate_sampler_initializer" ||
             (Mangled == "printf" &&
              F.getCallingConv() == CallingConv::SPIR_FUNC)) {
    Name = Mangled;
    IsOpenCL = true;
  }
  Asks = findQuery(Name);
}

bool Callee::isBarrier() const {
  return isOneOf(Name, "barrier work_group_barrier sub_group_barrier "
                       "threadgroupbarrier __spirv_ControlBarrier");
}

bool Callee::writesImage() const {
  return Kind == GenISA::Store || beginsWith(Name, "write_image");
}

bool Callee::readsImage() const {
  return Kind == GenISA::Load || beginsWith(Name, "read_image");
}

Gathering Callee::getGathering(const CallBase &Call) const {
  if (Asks)
    return Gathering::None;
  if (Kind == GenISA::Shuffle || beginsWith(Name, "Wave") ||
      Name.contains("sub_group_"))
    return Gathering::SubGroup;
  if (isBarrier() || Name.contains("work_group_"))
    return Gathering::WorkGroup;
  // Clang calls every builtin convergent.
  bool IsKnown = IsOpenCL ? !Name.contains("Group")
                          : Kind != GenISA::None && Kind != GenISA::Other &&
                                !(getInfo(Kind).Traits & target::OnQuad);
  return Call.isConvergent() && !IsKnown ? Gathering::SubGroup
                                         : Gathering::None;
}

} // namespace IGC::check
