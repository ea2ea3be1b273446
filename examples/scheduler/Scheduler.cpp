// Scheduler.cpp - A driver's own scheduler, on the CPU.
//
// All rays start before any is traced. Each has a frame in one buffer, and they
// resume in a random order. The image is the one that the whole shader gives.

#include "Optimizer/Continuations/SplitAsync.h"
#include "common/LLVMCompat/Jit.h"

#include "llvm/IR/Constants.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"

#include "gtest/gtest.h"

#include <random>

using namespace llvm;

namespace {

constexpr unsigned NumPixels = 1024;
using Image = std::vector<uint32_t>;

struct Request {
  uint32_t Direction;
  uint32_t *Payload;

  /// The scene and its hit shader.
  void serve() const {
    uint32_t Hash = (Direction + 1) * 2654435761U;
    *Payload = Hash >> 30 ? Hash >> 16 : 0;
  }
};

/// What the piece that ran last has asked for.
std::optional<Request> Asked;

void traceNow(uint32_t Direction, uint32_t *Payload) {
  Request{Direction, Payload}.serve();
}

void traceLater(uint32_t Direction, uint32_t *Payload) {
  Asked = {Direction, Payload};
}

class Program {
public:
  Program() {
    SMDiagnostic Problem;
    M = parseIRFile("examples/scheduler/rays.ll", Problem, *Context);
    M->setTargetTriple(IGC::compat::getTriple(*Jit));
    M->setDataLayout(Jit->getDataLayout());
  }

  Module &getModule() { return *M; }

  void compile(void (*Trace)(uint32_t, uint32_t *)) {
    Function *Declared = M->getFunction("trace");
    Declared->replaceAllUsesWith(ConstantExpr::getIntToPtr(
        ConstantInt::get(Type::getInt64Ty(*Context), uintptr_t(Trace)),
        Declared->getType()));
    cantFail(Jit->addIRModule({std::move(M), std::move(Context)}));
  }

  template <typename Signature> Signature *get(StringRef Name) {
    return cantFail(IGC::compat::lookUp<Signature>(*Jit, Name));
  }

private:
  std::unique_ptr<orc::LLJIT> Jit = cantFail(orc::LLJITBuilder().create());
  std::unique_ptr<LLVMContext> Context = std::make_unique<LLVMContext>();
  std::unique_ptr<Module> M;
};

Image renderWhole() {
  Program Whole;
  Whole.compile(traceNow);
  auto *RayGen = Whole.get<void(uint32_t *, uint32_t)>("raygen");
  Image Pixels(NumPixels);
  for (uint32_t Pixel = 0; Pixel != NumPixels; ++Pixel)
    RayGen(Pixels.data(), Pixel);
  return Pixels;
}

struct Layout {
  uint64_t Stride = 0;
  /// The pieces after the start, by their numbers.
  std::vector<std::string> Pieces;
};

Layout split(Module &M) {
  IGC::ContextSettings Settings;
  Settings.Type = ShaderType::RAYTRACING_SHADER;
  Settings.Continuations.FrameAddressSpace = 1;
  Settings.Continuations.SplitsCallers = true;
  ModuleAnalysisManager Analyses;
  IGC::SplitAsyncPass(Settings).run(M, Analyses);

  auto Read = [&](StringRef Key) {
    Attribute Number = M.getFunction("raygen")->getFnAttribute(Key);
    return std::stoull(Number.getValueAsString().str());
  };
  Layout Result;
  Result.Stride = alignTo(Read("igc-frame-size"), Read("igc-frame-align"));
  for (unsigned K = 0;; ++K) {
    Function *Piece = M.getFunction("raygen.resume." + std::to_string(K));
    if (!Piece && !(Piece = M.getFunction("raygen.join." + std::to_string(K))))
      break;
    Result.Pieces.push_back(Piece->getName().str());
  }
  // This driver has no use for the reference schedulers.
  M.getFunction("raygen")->eraseFromParent();
  M.getFunction("light")->eraseFromParent();
  return Result;
}

Image renderInPieces() {
  Program Split;
  Layout Shader = split(Split.getModule());
  Split.compile(traceLater);

  // No suspend call has a result, so a piece returns only the next one's
  // number.
  struct Ray {
    char *Frame;
    int Next;
    std::optional<Request> Wanted;
  };
  std::vector<char> Frames(NumPixels * Shader.Stride, '?');
  std::vector<Ray> Waiting;
  Image Pixels(NumPixels);
  auto Queue = [&](char *Frame, int Next) {
    if (Next != -1)
      Waiting.push_back({Frame, Next, std::exchange(Asked, std::nullopt)});
  };
  auto *Start = Split.get<int(char *, uint32_t *, uint32_t)>("raygen.start");
  for (uint32_t Pixel = 0; Pixel != NumPixels; ++Pixel) {
    char *Frame = &Frames[Pixel * Shader.Stride];
    Queue(Frame, Start(Frame, Pixels.data(), Pixel));
  }
  EXPECT_EQ(Waiting.size(), NumPixels);

  for (std::mt19937 Random(1); !Waiting.empty();) {
    std::swap(Waiting[Random() % Waiting.size()], Waiting.back());
    Ray Own = Waiting.back();
    Waiting.pop_back();
    if (Own.Wanted)
      Own.Wanted->serve();
    Queue(Own.Frame,
          Split.get<int(char *)>(Shader.Pieces[Own.Next])(Own.Frame));
  }
  return Pixels;
}

TEST(SchedulerTest, InterleavedRaysGiveTheSameImage) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  Image Expected = renderWhole();
  EXPECT_LT(count(Expected, Expected[0]), NumPixels / 2);
  EXPECT_EQ(renderInPieces(), Expected);
}

} // namespace
