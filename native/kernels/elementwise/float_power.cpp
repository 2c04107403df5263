// x^y = exp(y log(x)), in enough digits that a power which a float can hold comes out exact.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/float_power.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/math/exp_log-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

// exp(x), whose only large error is its last rounding.
template <class D>
HWY_INLINE hn::Vec<D> preciseExp(D d, Wide<D> x) {
  using V = hn::Vec<D>;
  const V high = atLeast(atMost(x.high, expLimit(d)), hn::Neg(expLimit(d)));
  const V low = hn::IfThenElseZero(hn::Eq(high, x.high), x.low);
  const Wide<D> ln2 = splitLn2(d);
  const V n = roundedProduct(d, high, constant(d, std::numbers::log2e));
  const Wide<D> r = wideSum(d, hn::NegMulAdd(n, ln2.high, high), hn::NegMulAdd(n, ln2.low, low));
  const Wide<D> linear = wideSum(d, constant(d, 1), r.high);
  const V rest = hn::MulAdd(r.high * r.high, polynomial(d, r.high, PolynomialsOf<D>::kExp),
                            hn::MulAdd(r.low, linear.high, linear.low));
  return timesPowerOfTwo(d, linear.high + rest, n);
}

// C's rules for bases that are not positive and finite, and for NaN. `result` is |x|^y.
template <class D, class V>
HWY_INLINE V withPowerSpecials(D d, V x, V y, V result) {
  const V zero = hn::Zero(d);
  const V one = constant(d, 1);
  const auto isZero = hn::Eq(x, zero);
  const auto isExtreme = hn::Or(isZero, hn::Eq(hn::Abs(x), infinity(d)));
  const V extreme = hn::IfThenElseZero(hn::Xor(isZero, hn::Gt(y, zero)), infinity(d));
  result = hn::IfThenElse(isExtreme, extreme, result);

  const V half = y * constant(d, 0.5);
  const auto isWhole = hn::Eq(hn::Round(y), y);
  const auto isOdd = hn::AndNot(hn::Eq(hn::Round(half), half), isWhole);
  result = timesSignOf(d, result, hn::IfThenElseZero(isOdd, x));
  const auto isComplex = hn::AndNot(hn::Or(isWhole, isExtreme), hn::Lt(x, zero));
  result = hn::IfThenElse(hn::Or(isComplex, hn::IsEitherNaN(x, y)), notANumber(d), result);
  return hn::IfThenElse(hn::Or(hn::Eq(x, one), hn::Eq(y, zero)), one, result);
}

struct Power {
  static constexpr float kCost = 1;
  template <class D, class V>
  static V apply(D d, V x, V y) {
    const bool isPlain = allPositiveNormal(d, x) && hn::AllFalse(d, hn::IsNaN(y));
    const Wide<D> logX = wideLog(d, isPlain ? factorNormal(d, x) : factor(d, hn::Abs(x)));
    // An exponent this large takes every base but 1 out of range.
    const V limit = constant(d, 0x1p64);
    const V result = preciseExp(d, wideProduct(d, logX, atLeast(atMost(y, limit), hn::Neg(limit))));
    return isPlain ? result : withPowerSpecials(d, x, y, result);
  }
};

void defineOps(OpTable& ops) { defineVector<Power, 2>(ops, "power", kFloats); }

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
