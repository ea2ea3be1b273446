// host.cpp - Launches shade.cl with and without derived arguments.
//
//   host BEFORE.bc AFTER.bc shade.cb
//
// Of this project it links only the evaluator, which needs no LLVM.

#include "Compiler/DerivedConstants/Runtime/Program.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>

using Bytes = std::vector<unsigned char>;
using Arguments = std::vector<IGC::DrawBindings::Buffer>;

static constexpr size_t NumPixels = 4096;

static void require(bool Holds, const std::string &Otherwise) {
  if (Holds)
    return;
  std::cerr << "host: " << Otherwise << '\n';
  std::exit(1);
}

static void check(cl_int Status, const std::string &Step) {
  require(Status == CL_SUCCESS,
          Step + " failed with OpenCL's error " + std::to_string(Status));
}

static Bytes readFile(const std::string &Path) {
  std::ifstream File(Path, std::ios::binary);
  require(File.good(), "cannot read " + Path);
  return {std::istreambuf_iterator<char>(File), {}};
}

static cl_kernel build(cl_context Context, cl_device_id Device,
                       const std::string &Path) {
  Bytes Module = readFile(Path);
  const unsigned char *Data = Module.data();
  size_t Size = Module.size();
  cl_int Status;
  cl_program Program = clCreateProgramWithBinary(Context, 1, &Device, &Size,
                                                 &Data, nullptr, &Status);
  check(Status, "loading " + Path);
  check(clBuildProgram(Program, 1, &Device, "-x spir -spir-std=1.2", nullptr,
                       nullptr),
        "building " + Path);
  cl_kernel Kernel = clCreateKernel(Program, "shade", &Status);
  check(Status, "finding the kernel in " + Path);
  return Kernel;
}

/// Returns the bits of the pixels.
static std::vector<uint32_t> launch(cl_command_queue Queue, cl_kernel Kernel,
                                    cl_mem Image, const Arguments &All) {
  for (cl_uint I = 0; I < All.size(); ++I)
    check(clSetKernelArg(Kernel, I, All[I].Size, All[I].Data),
          "setting argument " + std::to_string(I));
  std::vector<uint32_t> Pixels(NumPixels);
  check(clEnqueueWriteBuffer(Queue, Image, CL_TRUE, 0, 4 * NumPixels,
                             Pixels.data(), 0, nullptr, nullptr),
        "clearing the image");
  check(clEnqueueNDRangeKernel(Queue, Kernel, 1, nullptr, &NumPixels, nullptr,
                               0, nullptr, nullptr),
        "launching");
  check(clEnqueueReadBuffer(Queue, Image, CL_TRUE, 0, 4 * NumPixels,
                            Pixels.data(), 0, nullptr, nullptr),
        "reading the image");
  return Pixels;
}

int main(int Argc, char **Argv) {
  require(Argc == 4, "usage: host BEFORE.bc AFTER.bc shade.cb");
  cl_platform_id Platform;
  cl_device_id Device;
  cl_int Status;
  check(clGetPlatformIDs(1, &Platform, nullptr), "finding a platform");
  check(clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 1, &Device, nullptr),
        "finding a device");
  cl_context Context =
      clCreateContext(nullptr, 1, &Device, nullptr, nullptr, &Status);
  check(Status, "creating a context");
  cl_command_queue Queue = clCreateCommandQueue(Context, Device, 0, &Status);
  check(Status, "creating a queue");
  cl_mem Image = clCreateBuffer(Context, CL_MEM_READ_WRITE, 4 * NumPixels,
                                nullptr, &Status);
  check(Status, "creating the image");
  cl_kernel Before = build(Context, Device, Argv[1]);
  cl_kernel After = build(Context, Device, Argv[2]);

  // Once for each kernel.
  Bytes Stored = readFile(Argv[3]);
  std::string Error;
  auto Program =
      IGC::DerivedConstantsProgram::decode(Stored.data(), Stored.size(), Error);
  require(Program.has_value(), Error);

  for (int Width : {1, 7, 64, -100, 4097}) {
    int Tile = Width % 5 + 5, Inverts = Width % 2;
    float Near = 0.1F * float(Width), Far = 1000.5F;
    IGC::DrawBindings Bindings;
    Arguments &All = Bindings.Arguments;
    All = {{static_cast<const void *>(&Image), sizeof(cl_mem)},
           {&Width, 4},
           {&Tile, 4},
           {&Near, 4},
           {&Far, 4},
           {&Inverts, 4}};
    std::vector<uint32_t> Expected = launch(Queue, Before, Image, All);

    // For each launch: the results follow the kernel's own arguments.
    std::vector<uint32_t> Derived(Program->getResultDwords());
    Program->evaluate(Bindings, Derived.data());
    for (const uint32_t &Dword : Derived)
      All.push_back({&Dword, sizeof(Dword)});
    require(launch(Queue, After, Image, All) == Expected,
            "the images differ at a width of " + std::to_string(Width));
  }
  std::cout << "the images are the same, with " << Program->getResultDwords()
            << " derived arguments\n";
  return 0;
}
