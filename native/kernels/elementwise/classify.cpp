// Tests of what kind of value a float is.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/classify.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/math/floats-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

struct IsNaN {
  template <class D, class V>
  static auto apply(D, V x) {
    return hn::IsNaN(x);
  }
};

struct IsInf {
  template <class D, class V>
  static auto apply(D d, V x) {
    return hn::Eq(hn::Abs(x), infinity(d));
  }
};

struct IsFinite {
  template <class D, class V>
  static auto apply(D d, V x) {
    return hn::Lt(hn::Abs(x), infinity(d));
  }
};

struct IsPositiveInf {
  template <class D, class V>
  static auto apply(D d, V x) {
    return hn::Eq(x, infinity(d));
  }
};

struct IsNegativeInf {
  template <class D, class V>
  static auto apply(D d, V x) {
    return hn::Eq(x, hn::Neg(infinity(d)));
  }
};

struct SignBit {
  template <class D, class V>
  static auto apply(D, V x) {
    return hn::IsNegative(x);
  }
};

void defineOps(OpTable& ops) {
  defineVector<IsNaN, 1>(ops, "isnan", kFloats);
  defineVector<IsInf, 1>(ops, "isinf", kFloats);
  defineVector<IsFinite, 1>(ops, "isfinite", kFloats);
  defineVector<IsPositiveInf, 1>(ops, "isposinf", kFloats);
  defineVector<IsNegativeInf, 1>(ops, "isneginf", kFloats);
  defineVector<SignBit, 1>(ops, "signbit", kFloats);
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
