// FloatEnvironment.h - Shields arithmetic from the application's float modes.

#pragma once

#include <cstdint>

#if defined(__SSE2_MATH__)
#define IGC_HAS_FLOAT_CONTROL_REGISTER

namespace IGC::derived {

/// MXCSR. Its low six bits record exceptions, and steer nothing.
struct FloatControlRegister {
  static constexpr uint64_t ModeBits = ~uint64_t(0x3f);
  static constexpr uint64_t Default = 0x1f80;
  static uint64_t get() {
    uint32_t Value;
    asm volatile("stmxcsr %0" : "=m"(Value));
    return Value;
  }
  static void set(uint32_t Value) {
    asm volatile("ldmxcsr %0" : : "m"(Value) : "memory");
  }
};

} // namespace IGC::derived

#elif defined(__aarch64__)
#define IGC_HAS_FLOAT_CONTROL_REGISTER

namespace IGC::derived {

/// FPCR.
struct FloatControlRegister {
  static constexpr uint64_t ModeBits = ~uint64_t(0);
  static constexpr uint64_t Default = 0;
  static uint64_t get() {
    uint64_t Value;
    asm volatile("mrs %0, fpcr" : "=r"(Value));
    return Value;
  }
  static void set(uint64_t Value) {
    asm volatile("msr fpcr, %0" : : "r"(Value) : "memory");
  }
};

} // namespace IGC::derived

#else
#include <cfenv>
#endif

namespace IGC::derived {

/// While it lives, the thread rounds to nearest, keeps denormals and traps on
/// nothing.
class DefaultFloatEnvironment {
public:
  DefaultFloatEnvironment(const DefaultFloatEnvironment &) = delete;
  DefaultFloatEnvironment &operator=(const DefaultFloatEnvironment &) = delete;

#ifdef IGC_HAS_FLOAT_CONTROL_REGISTER
  // Writing the register is slow, and <cfenv> costs more than a whole program.
  DefaultFloatEnvironment() {
    if (differs())
      Register::set(Register::Default);
  }
  ~DefaultFloatEnvironment() {
    if (differs())
      Register::set(Saved);
  }

private:
  using Register = FloatControlRegister;
  bool differs() const {
    return (Saved & Register::ModeBits) != Register::Default;
  }
  uint64_t Saved = Register::get();
#else
  DefaultFloatEnvironment() {
    std::fegetenv(&Saved);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatEnvironment() { std::fesetenv(&Saved); }

private:
  std::fenv_t Saved;
#endif
};

} // namespace IGC::derived
