// Device.h - The OpenCL calls that the example hosts share.

#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>
#include <vector>

inline void require(bool Holds, const std::string &Otherwise) {
  if (Holds)
    return;
  std::cerr << "host: " << Otherwise << '\n';
  std::exit(1);
}

inline void check(cl_int Status, const std::string &Step) {
  require(Status == CL_SUCCESS,
          Step + " failed with OpenCL's error " + std::to_string(Status));
}

inline std::vector<unsigned char> readFile(const std::string &Path) {
  std::ifstream File(Path, std::ios::binary);
  require(File.good(), "cannot read " + Path);
  return {std::istreambuf_iterator<char>(File), {}};
}

/// The first device of the first platform.
class Device {
public:
  Device() {
    cl_platform_id Platform;
    check(clGetPlatformIDs(1, &Platform, nullptr), "finding a platform");
    check(clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 1, &Id, nullptr),
          "finding a device");
    cl_int Status;
    Context = clCreateContext(nullptr, 1, &Id, nullptr, nullptr, &Status);
    check(Status, "creating a context");
    Queue = clCreateCommandQueue(Context, Id, 0, &Status);
    check(Status, "creating a queue");
  }

  /// Builds the kernel \p Name from a file of bitcode for spir64.
  cl_kernel build(const std::string &Path, const char *Name) const {
    std::vector<unsigned char> Module = readFile(Path);
    const unsigned char *Data = Module.data();
    size_t Size = Module.size();
    cl_int Status;
    cl_program Program = clCreateProgramWithBinary(Context, 1, &Id, &Size,
                                                   &Data, nullptr, &Status);
    check(Status, "loading " + Path);
    check(clBuildProgram(Program, 1, &Id, "-x spir -spir-std=1.2", nullptr,
                         nullptr),
          "building " + Path);
    cl_kernel Kernel = clCreateKernel(Program, Name, &Status);
    check(Status, "finding the kernel in " + Path);
    return Kernel;
  }

  template <typename T> cl_mem upload(std::vector<T> Items) const {
    cl_int Status;
    cl_mem Buffer =
        clCreateBuffer(Context, CL_MEM_COPY_HOST_PTR, sizeof(T) * Items.size(),
                       Items.data(), &Status);
    check(Status, "creating a buffer");
    return Buffer;
  }

  /// Runs \p Kernel once for each of the \p Count items of \p Output, and
  /// returns them.
  template <typename T>
  std::vector<T> launch(cl_kernel Kernel, cl_mem Output, size_t Count) const {
    check(clEnqueueNDRangeKernel(Queue, Kernel, 1, nullptr, &Count, nullptr, 0,
                                 nullptr, nullptr),
          "launching");
    std::vector<T> Items(Count);
    check(clEnqueueReadBuffer(Queue, Output, CL_TRUE, 0, sizeof(T) * Count,
                              Items.data(), 0, nullptr, nullptr),
          "reading a buffer");
    return Items;
  }

private:
  cl_device_id Id;
  cl_context Context;
  cl_command_queue Queue;
};

inline void setArgument(cl_kernel Kernel, cl_uint Index, const void *Data,
                        size_t Size) {
  check(clSetKernelArg(Kernel, Index, Size, Data),
        "setting argument " + std::to_string(Index));
}
