// daxpy_host.cpp - Launches daxpy.cl, and compares it with the CPU's own fma.
//
//   daxpy_host MODULE.bc

#include "Device.h"

#include <cmath>
#include <cstdint>
#include <cstring>
#include <random>

static constexpr size_t Count = 1 << 16;

static uint64_t getBits(double Value) {
  uint64_t Bits;
  std::memcpy(&Bits, &Value, sizeof(Bits));
  return Bits;
}

int main(int Argc, char **Argv) {
  require(Argc == 2, "usage: daxpy_host MODULE.bc");
  // From denormals to the largest, with terms close enough in size to cancel.
  std::mt19937_64 Random(1);
  std::uniform_real_distribution<double> Fraction(-1, 1);
  std::vector<double> X(Count), Y(Count);
  for (size_t I = 0; I < Count; ++I) {
    int Exponent = int(Random() % 2090) - 1070;
    X[I] = std::ldexp(Fraction(Random), Exponent);
    Y[I] = std::ldexp(Fraction(Random), Exponent);
  }
  const double A = 1.0 / 3;

  Device Gpu;
  cl_kernel Kernel = Gpu.build(Argv[1], "daxpy");
  const cl_mem Buffers[] = {Gpu.upload(Y), Gpu.upload(X)};
  for (cl_uint I : {0, 1})
    setArgument(Kernel, I, static_cast<const void *>(&Buffers[I]),
                sizeof(cl_mem));
  setArgument(Kernel, 2, &A, sizeof(A));
  std::vector<uint64_t> Results =
      Gpu.launch<uint64_t>(Kernel, Buffers[0], Count);

  for (size_t I = 0; I < Count; ++I)
    require(Results[I] == getBits(std::fma(A, X[I], Y[I])),
            "result " + std::to_string(I) + " is wrong");
  std::cout << "all " << Count << " results have the CPU's bits\n";
  return 0;
}
