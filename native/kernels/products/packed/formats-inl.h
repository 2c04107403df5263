// How each format multiplies two vectors of words, and adds the products to a vector of sums.
//
// The dot-product instructions are written in assembly. Highway has them only in targets that also
// need several later extensions, which Cascade Lake, Alder Lake and Graviton 2 lack.

#if defined(STRIDEWISE_KERNELS_FORMATS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_KERNELS_FORMATS_INL_H_
#undef STRIDEWISE_KERNELS_FORMATS_INL_H_
#else
#define STRIDEWISE_KERNELS_FORMATS_INL_H_
#endif

#include <hwy/highway.h>

#include "runtime/dtype.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class LeftType, class RightType, class SumType, bool kIsForTests = false>
struct FormatOf {
  using Left = LeftType;
  using Right = RightType;
  using Sum = SumType;
  using D = hn::ScalableTag<Sum>;
  using V = hn::Vec<D>;
  // A format that only tests use is kept small.
  static constexpr int kUnroll = kIsForTests ? 1 : 8;
};

template <class T>
struct Floats : FormatOf<T, T, T> {
  template <class V>
  static HWY_INLINE V mulAdd(V left, V right, V sum) {
    return hn::MulAdd(left, right, sum);
  }
};

struct ShortPairs : FormatOf<int16_t, int16_t, int32_t> {
  static HWY_INLINE V mulAdd(V left, V right, V sum) {
    const hn::Repartition<int16_t, D> shorts;
    sum += hn::WidenMulPairwiseAdd(D(), hn::BitCast(shorts, left), hn::BitCast(shorts, right));
#if HWY_ARCH_X86
    // Otherwise GCC regroups the additions of an unrolled loop, and runs out of registers.
    asm("" : "+v"(sum.raw));
#endif
    return sum;
  }
};

// x86 multiplies signed bytes by unsigned ones, and Arm by signed ones.
using RightByte = std::conditional_t<HWY_ARCH_X86, uint8_t, int8_t>;

struct EmulatedByteQuads : FormatOf<int8_t, RightByte, int32_t, true> {
  static HWY_INLINE V mulAdd(V left, V right, V sum) {
    return hn::SumOfMulQuadAccumulate(D(), hn::BitCast(hn::Repartition<Right, D>(), right),
                                      hn::BitCast(hn::Repartition<Left, D>(), left), sum);
  }
};

struct EmulatedBFloatPairs : FormatOf<BFloat16, BFloat16, float, true> {
  static HWY_INLINE V mulAdd(V left, V right, V sum) {
    return hn::MulAdd(even(left), even(right), hn::MulAdd(odd(left), odd(right), sum));
  }

 private:
  using Bits = hn::RebindToUnsigned<D>;
  static HWY_INLINE V even(V pairs) {
    return hn::BitCast(D(), hn::ShiftLeft<16>(hn::BitCast(Bits(), pairs)));
  }
  static HWY_INLINE V odd(V pairs) {
    return hn::And(pairs, hn::BitCast(D(), hn::Set(Bits(), 0xffff0000U)));
  }
};

#if HWY_TARGET == HWY_SSE2
using ByteQuads = EmulatedByteQuads;
#else
struct ByteQuads : FormatOf<int8_t, RightByte, int32_t> {
  static HWY_INLINE V mulAdd(V left, V right, V sum) {
#if HWY_TARGET == HWY_AVX3
    asm("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(right.raw), "v"(left.raw));
#elif HWY_TARGET == HWY_AVX2
    asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sum.raw) : "x"(right.raw), "x"(left.raw));
#elif defined(__ARM_FEATURE_DOTPROD)
    sum.raw = vdotq_s32(sum.raw, vreinterpretq_s8_s32(left.raw), vreinterpretq_s8_s32(right.raw));
#else
    asm(".arch armv8.2-a+dotprod\n\tsdot %0.4s, %1.16b, %2.16b"
        : "+w"(sum.raw)
        : "w"(left.raw), "w"(right.raw));
#endif
    return sum;
  }
};
#endif

#if HWY_TARGET == HWY_AVX3
struct BFloatPairs : FormatOf<BFloat16, BFloat16, float> {
  static HWY_INLINE V mulAdd(V left, V right, V sum) {
    asm("vdpbf16ps %2, %1, %0" : "+v"(sum.raw) : "v"(right.raw), "v"(left.raw));
    return sum;
  }
};
#else
using BFloatPairs = EmulatedBFloatPairs;
#endif

}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
