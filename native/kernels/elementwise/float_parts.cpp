// Taking a float apart, and scaling it by a power of two. Every result is exact, or rounded once.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/float_parts.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/math/exp_log-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

// x as mantissa * 2^exponent, with a mantissa from 1/2 up to 1 in size. Zero, the infinities and
// NaN are their own mantissas.
template <class D>
struct Parts {
  hn::Vec<D> mantissa;
  hn::Vec<D> exponent;
};

template <class D, class V>
HWY_INLINE Parts<D> partsOf(D d, V x) {
  const V one = constant(d, 1);
  const V size = hn::Abs(x);
  const Factored<D> factored = factor(d, size);
  const V nearOne = factored.fraction + one;
  const auto isHigh = hn::Ge(nearOne, one);
  const V mantissa = hn::IfThenElse(isHigh, nearOne * constant(d, 0.5), nearOne);
  const auto isOrdinary = hn::And(hn::Gt(size, hn::Zero(d)), hn::Lt(size, infinity(d)));
  return {hn::IfThenElse(isOrdinary, hn::CopySign(mantissa, x), x),
          hn::IfThenElseZero(isOrdinary, factored.exponent + hn::IfThenElseZero(isHigh, one))};
}

struct Mantissa {
  static constexpr float kCost = 0.2F;
  template <class D, class V>
  static V apply(D d, V x) {
    return partsOf(d, x).mantissa;
  }
};

struct Exponent {
  static constexpr float kCost = 0.2F;
  template <class D, class V>
  static V apply(D d, V x) {
    return partsOf(d, x).exponent;
  }
};

struct Ldexp {
  static constexpr float kCost = 0.4F;
  template <class D, class V>
  static V apply(D d, V x, V n) {
    const Parts<D> parts = partsOf(d, x);
    const V limit = constant(d, 160, 1100);
    const V exponent = atLeast(atMost(parts.exponent + n, limit), hn::Neg(limit));
    return hn::IfThenElse(hn::Eq(hn::Trunc(n), n), timesPowerOfTwo(d, parts.mantissa, exponent),
                          notANumber(d));
  }
};

struct Fractional {
  static constexpr float kCost = 0.1F;
  template <class D, class V>
  static V apply(D, V x) {
    return hn::CopySign(hn::IfThenZeroElse(hn::IsInf(x), x - hn::Trunc(x)), x);
  }
};

void defineOps(OpTable& ops) {
  defineVector<Mantissa, 1>(ops, "mantissa", kFloats);
  defineVector<Exponent, 1>(ops, "exponent", kFloats);
  defineVector<Ldexp, 2>(ops, "ldexp", kFloats);
  defineVector<Fractional, 1>(ops, "fractional", kFloats);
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
