// exp, exp2, expm1, log and log1p of any float or double. docs/accuracy.md has the measured errors.

#if defined(STRIDEWISE_KERNELS_MATH_EXP_LOG_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_KERNELS_MATH_EXP_LOG_INL_H_
#undef STRIDEWISE_KERNELS_MATH_EXP_LOG_INL_H_
#else
#define STRIDEWISE_KERNELS_MATH_EXP_LOG_INL_H_
#endif

#include <hwy/highway.h>

#include <numbers>

#include "kernels/math/floats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {

// log(2) in two parts. The first is short, so its product with any exponent is exact.
template <class D>
HWY_INLINE Wide<D> splitLn2(D d) {
  return {constant(d, 0x1.62e4p-1, 0x1.62e42feep-1),
          constant(d, 1.4286068203094173e-6, 1.9082149292705877e-10)};
}

// The number (1 + fraction) * 2^exponent, which may lie outside the range of a lane.
template <class D>
struct Exponential {
  hn::Vec<D> fraction;
  hn::Vec<D> exponent;

  HWY_INLINE hn::Vec<D> value() const {
    return timesPowerOfTwo(D(), fraction + constant(D(), 1), exponent);
  }

  // Only for an exponent that gives a normal number.
  HWY_INLINE hn::Vec<D> valueMinusOne() const {
    const auto scale = powerOfTwo(D(), exponent);
    return hn::MulAdd(scale, fraction, scale - constant(D(), 1));
  }
};

// exp(r) - 1, for |r| up to log(2) / 2.
template <class D, class V>
HWY_INLINE V expm1NearZero(D d, V r) {
  return hn::MulAdd(r * r, polynomial(d, r, PolynomialsOf<D>::kExp), r);
}

// Beyond this size, exp gives zero or infinity with room to spare.
template <class D>
HWY_INLINE hn::Vec<D> expLimit(D d) {
  return constant(d, 120, 800);
}

// exp(x) = 2^n exp(x - n log(2)), for |x| up to expLimit.
template <class D, class V>
HWY_INLINE Exponential<D> exponential(D d, V x) {
  const Wide<D> ln2 = splitLn2(d);
  const V n = roundedProduct(d, x, constant(d, std::numbers::log2e));
  return {expm1NearZero(d, hn::NegMulAdd(n, ln2.low, hn::NegMulAdd(n, ln2.high, x))), n};
}

template <class D>
HWY_INLINE Exponential<D> exponential(D d, Wide<D> x) {
  const Wide<D> ln2 = splitLn2(d);
  const auto n = roundedProduct(d, x.high, constant(d, std::numbers::log2e));
  const auto r = hn::NegMulAdd(n, ln2.high, x.high) + hn::NegMulAdd(n, ln2.low, x.low);
  return {expm1NearZero(d, r), n};
}

template <class D, class V>
HWY_INLINE V exp(D d, V x) {
  return exponential(d, atLeast(atMost(x, expLimit(d)), hn::Neg(expLimit(d)))).value();
}

template <class D, class V>
HWY_INLINE V exp2(D d, V x) {
  const V limit = constant(d, 160, 1100);
  x = atLeast(atMost(x, limit), hn::Neg(limit));
  const V n = roundedProduct(d, x, constant(d, 1));
  return Exponential<D>{expm1NearZero(d, (x - n) * constant(d, std::numbers::ln2)), n}.value();
}

template <class D, class V>
HWY_INLINE V expm1(D d, V x) {
  // Beyond this size, the smaller of exp(x) and 1 is lost in rounding.
  const V large = constant(d, 40);
  const Exponential<D> e = exponential(d, atLeast(atMost(x, expLimit(d)), hn::Neg(large)));
  const V result = hn::IfThenElse(hn::Gt(x, large), e.value(), e.valueMinusOne());
  return hn::CopySign(result, x);
}

// The number (1 + fraction) * 2^exponent, with 1 + fraction between √½ and √2.
template <class D>
struct Factored {
  hn::Vec<D> fraction;
  hn::Vec<D> exponent;
};

template <class D, class V>
HWY_INLINE bool allPositiveNormal(D d, V x) {
  return hn::AllTrue(d, hn::And(hn::Ge(x, hn::Set(d, LimitsOf<D>::min())), hn::Lt(x, infinity(d))));
}

template <class D, class V>
HWY_INLINE Factored<D> factorNormal(D d, V x) {
  const V one = constant(d, 1);
  const auto lowest = bitsOf(d, constant(d, std::numbers::sqrt2 / 2));
  // The offset carries into the exponent from √2 up.
  const auto shifted = bitsOf(d, x) + (bitsOf(d, one) - lowest);
  const auto fractionBits = hn::AndNot(bitsOf(d, hn::Neg(infinity(d))), shifted);
  const auto biased =
      hn::Or(hn::ShiftRight<kFractionBits<D>>(shifted), bitsOf(d, constant(d, kRounder<D>)));
  return {hn::BitCast(d, fractionBits + lowest) - one,
          hn::BitCast(d, biased) - constant(d, kRounder<D> + kExponentBias<D>)};
}

// For any positive finite x. Other lanes get finite values of no meaning.
template <class D, class V>
HWY_INLINE Factored<D> factor(D d, V x) {
  const auto isSubnormal = hn::Lt(x, hn::Set(d, LimitsOf<D>::min()));
  const Factored<D> scaled =
      factorNormal(d, hn::IfThenElse(isSubnormal, x * constant(d, 0x1p60), x));
  return {scaled.fraction, scaled.exponent - hn::IfThenElseZero(isSubnormal, constant(d, 60))};
}

// `result` where x is positive and finite, and elsewhere what every logarithm gives.
template <class D, class V>
HWY_INLINE V withLogSpecials(D d, V x, V result) {
  const V zero = hn::Zero(d);
  result = hn::IfThenElse(hn::Lt(x, infinity(d)), result, x);
  result = hn::IfThenElse(hn::Lt(x, zero), notANumber(d), result);
  return hn::IfThenElse(hn::Eq(x, zero), hn::Neg(infinity(d)), result);
}

// f - log(1 + f), from log(1 + f) = 2 atanh(s) with s = f / (2 + f), and 2s = f - sf.
template <class D, class V>
HWY_INLINE V logShortfall(D d, V f) {
  const V s = f / (f + constant(d, 2));
  const V z = s * s;
  return s * hn::NegMulAdd(z, polynomial(d, z, PolynomialsOf<D>::kLog), f);
}

// log(x) + small.
template <class D, class V>
HWY_INLINE V logOfFactored(D d, Factored<D> x, V small) {
  const Wide<D> ln2 = splitLn2(d);
  const V low = hn::MulAdd(x.exponent, ln2.low, small) - logShortfall(d, x.fraction);
  return hn::MulAdd(x.exponent, ln2.high, x.fraction + low);
}

template <class D, class V>
HWY_INLINE V log(D d, V x) {
  if (HWY_LIKELY(allPositiveNormal(d, x))) return logOfFactored(d, factorNormal(d, x), hn::Zero(d));
  return withLogSpecials(d, x, logOfFactored(d, factor(d, x), hn::Zero(d)));
}

// log((1 + x) * 2^doublings).
template <class D, class V>
HWY_INLINE V log1pDoubled(D d, V x, V doublings) {
  const V one = constant(d, 1);
  const V sum = one + x;
  Factored<D> factored = factorNormal(d, sum);
  factored.exponent = factored.exponent + doublings;
  // The second term restores what rounding took from the sum.
  const V result = logOfFactored(d, factored, (x - (sum - one)) / sum);
  return HWY_LIKELY(allPositiveNormal(d, sum)) ? result : withLogSpecials(d, sum, result);
}

template <class D, class V>
HWY_INLINE V log1p(D d, V x) {
  return hn::CopySign(log1pDoubled(d, x, hn::Zero(d)), x);
}

// log(x) with about 10 more bits than a lane holds.
template <class D>
HWY_INLINE Wide<D> wideLog(D d, Factored<D> x) {
  using V = hn::Vec<D>;
  const V f = x.fraction;
  const Wide<D> divisor = wideSum(d, constant(d, 2), f);
  const V inverse = constant(d, 1) / divisor.high;
  const V s = f * inverse;
  const Wide<D> back = wideProduct(d, divisor, s);
  const V sLow = ((f - back.high) - back.low) * inverse;

  const Wide<D> square = wideProduct(d, s, s);
  const V z = square.high;
  const Wide<D> twoThirds = wideConstant(d, 2.0 / 3, 3.700743415417188e-17);
  Wide<D> series = wideSum(d, twoThirds.high, z * polynomial(d, z, PolynomialsOf<D>::kPreciseLog));
  series.low = series.low + twoThirds.low;
  const Wide<D> cubic = wideProduct(d, wideProduct(d, square, s), series);

  const Wide<D> ln2 = splitLn2(d);
  const Wide<D> linear = wideSum(d, x.exponent * ln2.high, s + s);
  const Wide<D> sum = wideSum(d, linear.high, cubic.high);
  // sLow counts by the slope of 2 atanh(s), which is 2 (1 + z + z² + …).
  const V halfSlope = hn::MulAdd(z, z, z) + constant(d, 1);
  const V low = hn::MulAdd(sLow + sLow, halfSlope, cubic.low) + (linear.low + sum.low);
  return wideSum(d, sum.high, hn::MulAdd(x.exponent, ln2.low, low));
}

}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
