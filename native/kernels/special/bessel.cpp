// The modified Bessel functions of orders 0 and 1, alone and scaled by exp(-|x|).

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/special/bessel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/math/exp_log-inl.h"
#include "kernels/special/coefficients.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

template <int kOrder, bool kIsScaled>
struct Bessel {
  static constexpr float kCost = 1;

  // Below 8, a polynomial of positive terms.
  template <class D, class V>
  static V nearZero(D d, V size) {
    using Terms = SpecialPolynomials<hn::TFromD<D>>;
    const Wide<D> square = wideProduct(d, size, size);
    const V rest = kOrder == 0 ? polynomial(d, square.high, Terms::kI0Near)
                               : polynomial(d, square.high, Terms::kI1Near);
    // The rounding of the square counts by the slope of the sum, for which a rough value will do.
    const V slope = rest * hn::MulAdd(size, constant(d, 0.33), constant(d, 0.8));
    V result = hn::MulAdd(square.high, rest, hn::MulAdd(square.low, slope, constant(d, 1)));
    if constexpr (kOrder == 1) result = result * (size * constant(d, 0.5));
    return kIsScaled ? result * exponential(d, hn::Neg(size)).value() : result;
  }

  template <class D, class V>
  static V farOut(D d, V size) {
    using Terms = SpecialPolynomials<hn::TFromD<D>>;
    if constexpr (!kIsScaled) size = atMost(size, expLimit(d));
    const V u = constant(d, 8) / size;
    const V scaled =
        (kOrder == 0 ? polynomial(d, u, Terms::kI0Far) : polynomial(d, u, Terms::kI1Far)) /
        hn::Sqrt(size);
    if constexpr (kIsScaled) return scaled;
    // exp(x) alone would overflow before the result does.
    const Exponential<D> e = exponential(d, size);
    return timesPowerOfTwo(d, hn::MulAdd(scaled, e.fraction, scaled), e.exponent);
  }

  template <class D, class V>
  static V apply(D d, V x) {
    const V size = hn::Abs(x);
    const auto isNear = hn::Lt(size, constant(d, 8));
    V result = hn::AllFalse(d, isNear) ? size : nearZero(d, size);
    if (!hn::AllTrue(d, isNear)) result = hn::IfThenElse(isNear, result, farOut(d, size));
    return kOrder == 0 ? result : hn::CopySign(result, x);
  }
};

void defineOps(OpTable& ops) {
  defineVector<Bessel<0, false>, 1>(ops, "i0", kFloats);
  defineVector<Bessel<0, true>, 1>(ops, "i0e", kFloats);
  defineVector<Bessel<1, false>, 1>(ops, "i1", kFloats);
  defineVector<Bessel<1, true>, 1>(ops, "i1e", kFloats);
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
