// shade_host.cpp - Launches shade.cl with and without derived arguments.
//
//   shade_host BEFORE.bc AFTER.bc shade.cb
//
// Of this project it links only the evaluator, which needs no LLVM.

#include "Compiler/DerivedConstants/Runtime/Program.h"
#include "examples/opencl/Device.h"

using Arguments = std::vector<IGC::DrawBindings::Buffer>;

static constexpr size_t NumPixels = 4096;

/// Returns the bits of the pixels. The first argument is a fresh image.
static std::vector<uint32_t> draw(const Device &Gpu, cl_kernel Kernel,
                                  const Arguments &All) {
  cl_mem Image = Gpu.upload(std::vector<uint32_t>(NumPixels));
  setArgument(Kernel, 0, static_cast<const void *>(&Image), sizeof(cl_mem));
  for (cl_uint I = 1; I < All.size(); ++I)
    setArgument(Kernel, I, All[I].Data, All[I].Size);
  return Gpu.launch<uint32_t>(Kernel, Image, NumPixels);
}

int main(int Argc, char **Argv) {
  require(Argc == 4, "usage: shade_host BEFORE.bc AFTER.bc shade.cb");
  Device Gpu;
  cl_kernel Before = Gpu.build(Argv[1], "shade");
  cl_kernel After = Gpu.build(Argv[2], "shade");

  // Once for each kernel.
  std::vector<unsigned char> Stored = readFile(Argv[3]);
  std::string Error;
  auto Program =
      IGC::DerivedConstantsProgram::decode(Stored.data(), Stored.size(), Error);
  require(Program.has_value(), Error);

  for (int Width : {1, 7, 64, -100, 4097}) {
    int Tile = Width % 5 + 5, Inverts = Width % 2;
    float Near = 0.1F * float(Width), Far = 1000.5F;
    IGC::DrawBindings Bindings;
    Arguments &All = Bindings.Arguments;
    All = {{/*The image, which the program never reads.*/},
           {&Width, 4},
           {&Tile, 4},
           {&Near, 4},
           {&Far, 4},
           {&Inverts, 4}};
    std::vector<uint32_t> Expected = draw(Gpu, Before, All);

    // For each launch: the results follow the kernel's own arguments.
    std::vector<uint32_t> Derived(Program->getResultDwords());
    Program->evaluate(Bindings, Derived.data());
    for (const uint32_t &Dword : Derived)
      All.push_back({&Dword, sizeof(Dword)});
    require(draw(Gpu, After, All) == Expected,
            "the images differ at a width of " + std::to_string(Width));
  }
  std::cout << "the images are the same, with " << Program->getResultDwords()
            << " derived arguments\n";
  return 0;
}
