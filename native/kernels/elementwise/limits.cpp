// Ops that bound values or replace the ones that are not finite.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/limits.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/elementwise/extrema-inl.h"
#include "kernels/math/floats-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

// A NaN in any operand gives NaN, and `high` wins where the bounds cross.
struct Clip {
  template <class D, class V>
  static V apply(D, V x, V low, V high) {
    if constexpr (hwy::IsFloat<hn::TFromD<D>>()) {
      const V clipped = atMost(atLeast(x, low), high);
      return hn::IfThenElse(hn::IsEitherNaN(low, high), low + high, clipped);
    } else {
      return hn::Min(hn::Max(x, low), high);
    }
  }
};

struct Fmin {
  template <class D, class V>
  static V apply(D, V a, V b) {
    return hn::IfThenElse(hn::IsNaN(a), b, atMost(a, b));
  }
};

struct Fmax {
  template <class D, class V>
  static V apply(D, V a, V b) {
    return hn::IfThenElse(hn::IsNaN(a), b, atLeast(a, b));
  }
};

struct Heaviside {
  template <class D, class V>
  static V apply(D d, V x, V atZero) {
    const V zero = hn::Zero(d);
    const V step = hn::IfThenElse(hn::Gt(x, zero), constant(d, 1), atLeast(x, zero));
    return hn::IfThenElse(hn::Eq(x, zero), atZero, step);
  }
};

struct NanToNum {
  template <class D, class V>
  static V apply(D d, V x, V forNaN, V forPositive, V forNegative) {
    V result = hn::IfThenElse(hn::IsNaN(x), forNaN, x);
    result = hn::IfThenElse(hn::Eq(x, infinity(d)), forPositive, result);
    return hn::IfThenElse(hn::Eq(x, hn::Neg(infinity(d))), forNegative, result);
  }
};

void defineOps(OpTable& ops) {
  defineVector<Clip, 3>(ops, "clip", kReals);
  defineVector<Relu, 1>(ops, "relu", kReals);
  defineVector<Fmin, 2>(ops, "fmin", kFloats);
  defineVector<Fmax, 2>(ops, "fmax", kFloats);
  defineVector<Heaviside, 2>(ops, "heaviside", kFloats);
  defineVector<NanToNum, 4>(ops, "nanToNum", kFloats + kComplexes);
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
