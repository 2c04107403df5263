#pragma once

#include <cstdint>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace stridewise {

// While it lives, this thread's arithmetic takes subnormal numbers for zero. Many CPUs need a
// hundred cycles for each, and a recursive filter whose input falls silent may never leave them.
// The compiler can move arithmetic across the change, so do that in a function that is not inlined.
class FlushSubnormals {
 public:
  FlushSubnormals() : before_(control()) { setControl(before_ | kFlushBits); }
  ~FlushSubnormals() { setControl(before_); }
  FlushSubnormals(const FlushSubnormals&) = delete;
  FlushSubnormals& operator=(const FlushSubnormals&) = delete;

 private:
#ifdef __x86_64__
  // MXCSR's "flush to zero" and "denormals are zero".
  static constexpr uint64_t kFlushBits = 0x8040;
  static uint64_t control() { return _mm_getcsr(); }
  static void setControl(uint64_t bits) { _mm_setcsr(static_cast<uint32_t>(bits)); }
#else
  // On arm64, FPCR's one flag does both.
  static constexpr uint64_t kFlushBits = uint64_t{1} << 24;
  static uint64_t control() {
    uint64_t bits = 0;
    asm volatile("mrs %0, fpcr" : "=r"(bits));
    return bits;
  }
  static void setControl(uint64_t bits) { asm volatile("msr fpcr, %0" : : "r"(bits) : "memory"); }
#endif

  uint64_t before_;
};

}  // namespace stridewise
