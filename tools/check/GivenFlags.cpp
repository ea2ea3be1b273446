// GivenFlags.cpp - The flags that fix arguments, buffers and the launch size.

#include "tools/check/GivenFlags.h"

#include "tools/check/execute/Memory.h"
#include "tools/driver/CommandLine.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace IGC::check {

static cl::list<std::string>
    Arguments("arg", cl::value_desc("name=value"), cl::cat(getToolFlags()),
              cl::desc("Fix an argument, by its name or its position from 0: "
                       "n=64, 2=0.5, v=1,2,3,4, or p=@file for memory"));
static cl::list<unsigned>
    GlobalSize("global-size", cl::CommaSeparated, cl::value_desc("x,y,z"),
               cl::cat(getToolFlags()),
               cl::desc("Work-items in a launch, of which one group runs"));
static cl::list<unsigned> LocalSize("local-size", cl::CommaSeparated,
                                    cl::value_desc("x,y,z"),
                                    cl::cat(getToolFlags()),
                                    cl::desc("Work-items in a work-group"));
static cl::opt<unsigned>
    BufferBytes("buffer-size", cl::value_desc("bytes"), cl::cat(getToolFlags()),
                cl::desc("Memory behind a pointer argument in a file (default "
                         "as much as it needs)"));

static Error refuse(const Twine &Reason) {
  return make_error<StringError>(Reason, inconvertibleErrorCode());
}

static Error readSize(const cl::list<unsigned> &Flag,
                      std::optional<Dimensions> &Size) {
  if (Flag.size() > 3 || is_contained(Flag, 0u))
    return refuse("--" + Flag.ArgStr +
                  " takes one to three numbers, each at least 1");
  if (!Flag.empty())
    copy(Flag, Size.emplace(Dimensions{1, 1, 1}).begin());
  return Error::success();
}

static Expected<GivenArgument> readArgument(StringRef Flag) {
  auto [Parameter, Text] = Flag.split('=');
  Parameter.consume_front("%");
  if (Parameter.empty() || Text.empty())
    return refuse("--arg=" + Flag + ": write it as name=value");
  GivenArgument Result{Parameter.str(), Text.str()};
  if (!Text.consume_front("@"))
    return Result;
  if (uint64_t Size;
      !sys::fs::file_size(Text, Size) && Size > AddressPool::MaxObjectBytes)
    return refuse("--arg=" + Flag + ": the file must have at most " +
                  Twine(AddressPool::MaxObjectBytes) + " bytes");
  auto File = MemoryBuffer::getFile(Text);
  if (!File)
    return refuse("--arg=" + Flag + ": " + File.getError().message());
  Result.Bytes = (*File)->getBuffer();
  return Result;
}

Expected<Given> getGivenFromFlags() {
  Given Fixed;
  if (BufferBytes > AddressPool::MaxObjectBytes)
    return refuse("--buffer-size must be at most " +
                  Twine(AddressPool::MaxObjectBytes));
  if (BufferBytes.getNumOccurrences())
    Fixed.BufferBytes = BufferBytes;
  if (Error Failure = joinErrors(readSize(GlobalSize, Fixed.GlobalSize),
                                 readSize(LocalSize, Fixed.LocalSize)))
    return std::move(Failure);
  uint64_t Items = 1;
  for (unsigned D = 0; D < LocalSize.size(); ++D) {
    Items = SaturatingMultiply<uint64_t>(Items, LocalSize[D]);
    if (Fixed.GlobalSize && (*Fixed.GlobalSize)[D] % LocalSize[D])
      return refuse("--global-size must be a multiple of --local-size");
  }
  if (Items > Launch::MaxItems)
    return refuse("--local-size must come to at most " +
                  Twine(Launch::MaxItems) + " work-items");
  for (const std::string &Flag : Arguments)
    if (Error Failure =
            readArgument(Flag).moveInto(Fixed.Arguments.emplace_back()))
      return std::move(Failure);
  return Fixed;
}

Error checkGiven(const Given &Fixed, const Module &M, StringRef Only) {
  for (const GivenArgument &Each : Fixed.Arguments) {
    std::string Flag = "--arg=" + Each.Parameter + "=" + Each.Text + ": ";
    bool IsUsed = false;
    for (const Function &F : M) {
      if (F.isDeclaration() || (!Only.empty() && F.getName() != Only))
        continue;
      for (const Argument &Parameter : F.args()) {
        if (!Each.names(Parameter))
          continue;
        IsUsed = true;
        if (Error Failure = Each.parse(Parameter.getType()).takeError())
          return refuse(Flag + "in @" + F.getName() + ", " +
                        toString(std::move(Failure)));
      }
    }
    if (!IsUsed)
      return refuse(Flag + "there is no such parameter");
  }
  return Error::success();
}

} // namespace IGC::check
