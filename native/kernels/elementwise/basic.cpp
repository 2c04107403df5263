// Signs, small powers and complements.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/basic.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/math/floats-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

struct Positive {
  template <class D, class V>
  static V apply(D, V x) {
    return x;
  }
};

struct Negative {
  template <class D, class V>
  static V apply(D d, V x) {
    if constexpr (hwy::IsFloat<hn::TFromD<D>>()) {
      return hn::Neg(x);
    } else {
      return hn::Zero(d) - x;
    }
  }
};

struct Abs {
  template <class D, class V>
  static V apply(D, V x) {
    return hn::Abs(x);
  }
};

struct Sign {
  template <class D, class V>
  static V apply(D d, V x) {
    const V one = hn::Set(d, 1);
    if constexpr (hwy::IsFloat<hn::TFromD<D>>()) {
      const V unit = hn::IfThenZeroElse(hn::Eq(x, hn::Zero(d)), hn::CopySignToAbs(one, x));
      return hn::IfThenElse(hn::IsNaN(x), x, unit);
    } else if constexpr (hwy::IsSigned<hn::TFromD<D>>()) {
      return hn::Max(hn::Min(x, one), hn::Set(d, -1));
    } else {
      return hn::Min(x, one);
    }
  }
};

// An integer's reciprocal truncates to 0 unless it is 1 or -1.
struct Reciprocal {
  template <class D, class V>
  static V apply(D d, V x) {
    const V one = hn::Set(d, 1);
    if constexpr (hwy::IsFloat<hn::TFromD<D>>()) {
      return one / x;
    } else if constexpr (hwy::IsSigned<hn::TFromD<D>>()) {
      return hn::IfThenElseZero(hn::Eq(hn::Abs(x), one), x);
    } else {
      return hn::IfThenElseZero(hn::Eq(x, one), x);
    }
  }
};

struct Sqrt {
  static constexpr float kCost = 0.2F;
  template <class D, class V>
  static V apply(D, V x) {
    return hn::Sqrt(x);
  }
};

struct Cube {
  template <class D, class V>
  static V apply(D, V x) {
    return hn::Mul(hn::Mul(x, x), x);
  }
};

struct Conjugate {
  template <class D, class V>
  static V apply(D, V z) {
    return hn::OddEven(hn::Neg(z), z);
  }
};

struct Not {
  template <class D, class V>
  static V apply(D, V x) {
    return hn::Not(x);
  }
};

void defineOps(OpTable& ops) {
  defineSignless<Positive, 1>(ops, "positive");
  defineVector<Positive, 1>(ops, "positive", kFloats + kComplexes);
  defineSignless<Negative, 1>(ops, "negative");
  defineVector<Negative, 1>(ops, "negative", kFloats + kComplexes);
  defineVector<Positive, 1>(ops, "abs", kUnsigned);
  defineVector<Abs, 1>(ops, "abs", kSigned + kFloats);
  defineVector<Sign, 1>(ops, "sign", kReals);
  defineVector<Reciprocal, 1>(ops, "reciprocal", kReals);
  defineVector<Sqrt, 1>(ops, "sqrt", kFloats);
  defineSignless<Cube, 1>(ops, "cube");
  defineVector<Cube, 1>(ops, "cube", kFloats);
  defineVector<Conjugate, 1>(ops, "conj", kComplexes);
  defineSignless<Not, 1>(ops, "bitwiseInvert");
  defineVectorFor<Not, uint8_t, Bool>(ops, "bitwiseInvert");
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
