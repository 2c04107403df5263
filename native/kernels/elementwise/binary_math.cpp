// Transcendental functions of two floats, and of the two parts of a complex number.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/binary_math.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/math/exp_log-inl.h"
#include "kernels/math/polar-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

// log(e^a + e^b), or the same to base 2.
template <bool kIsBase2>
struct LogAddExp {
  static constexpr float kCost = 0.7F;
  template <class D, class V>
  static V apply(D d, V a, V b) {
    // Equal infinities would otherwise differ by NaN.
    const V gap = hn::IfThenZeroElse(hn::Eq(a, b), hn::Neg(hn::Abs(a - b)));
    const V larger = hn::IfThenElse(hn::Gt(a, b), a, b);
    if constexpr (kIsBase2) {
      return larger + log1p(d, exp2(d, gap)) * constant(d, std::numbers::log2e);
    } else {
      return larger + log1p(d, exp(d, gap));
    }
  }
};

template <bool kAddsOne>
struct XLogY {
  static constexpr float kCost = 0.4F;
  template <class D, class V>
  static V apply(D d, V x, V y) {
    const V logarithm = kAddsOne ? log1p(d, y) : log(d, y);
    return hn::IfThenZeroElse(hn::AndNot(hn::IsNaN(y), hn::Eq(x, hn::Zero(d))), x * logarithm);
  }
};

// Applies a kernel on two floats to the imaginary and the real part, in that order.
template <class Functor, class T>
void applyToParts(void* out, const BlockInput* inputs, size_t count) {
  constexpr size_t kChunk = 256;
  const auto* z = static_cast<const T*>(inputs[0].data);
  T re[kChunk];
  T im[kChunk];
  const BlockInput parts[] = {{im, kPacked}, {re, kPacked}};
  for (size_t begin = 0; begin < count; begin += kChunk) {
    const size_t length = std::min(kChunk, count - begin);
    for (size_t i = 0; i < length; ++i) {
      re[i] = z[2 * (begin + i)];
      im[i] = z[2 * (begin + i) + 1];
    }
    VectorKernel<Functor, T, T, std::make_index_sequence<2>, T, T>::run(
        static_cast<T*>(out) + begin, parts, length);
  }
}

template <class Functor, class... T>
void defineOnParts(OpTable& ops, std::string_view name, Types<T...>) {
  (ops.defineBlock(name, applyToParts<Functor, T>, kSignature<T, std::complex<T>>, Functor::kCost),
   ...);
}

void defineOps(OpTable& ops) {
  defineVector<Arctan2, 2>(ops, "arctan2", kFloats);
  defineVector<Hypot, 2>(ops, "hypot", kFloats);
  defineVector<LogAddExp<false>, 2>(ops, "logaddexp", kFloats);
  defineVector<LogAddExp<true>, 2>(ops, "logaddexp2", kFloats);
  defineVector<XLogY<false>, 2>(ops, "xlogy", kFloats);
  defineVector<XLogY<true>, 2>(ops, "xlog1py", kFloats);
  defineOnParts<Hypot>(ops, "abs", kFloats);
  defineOnParts<Arctan2>(ops, "angle", kFloats);
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {
namespace {

STRIDEWISE_SIMD_FAMILY(defineOps);

}  // namespace
}  // namespace stridewise
#endif
