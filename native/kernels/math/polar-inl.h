// The inverse tangent and the hypotenuse, which real and complex ops share.

#if defined(STRIDEWISE_KERNELS_MATH_POLAR_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_KERNELS_MATH_POLAR_INL_H_
#undef STRIDEWISE_KERNELS_MATH_POLAR_INL_H_
#else
#define STRIDEWISE_KERNELS_MATH_POLAR_INL_H_
#endif

#include <hwy/highway.h>

#include <numbers>

#include "kernels/math/floats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {

template <class D>
HWY_INLINE Wide<D> halfPi(D d) {
  return wideConstant(d, std::numbers::pi / 2, 6.123233995736766e-17);
}

// atan(t), for t in [0, 1].
template <class D, class V>
HWY_INLINE V arctanOfUnit(D d, V t) {
  const V z = t * t;
  return hn::MulAdd(t * z, polynomial(d, z, PolynomialsOf<D>::kArctan), t);
}

// quarters * π/2 + angle, for 0, 1 or 2 quarters.
template <class D, class V>
HWY_INLINE V plusQuarterTurns(D d, V angle, V quarters) {
  return hn::MulAdd(quarters, halfPi(d).high, hn::MulAdd(quarters, halfPi(d).low, angle));
}

struct Arctan2 {
  static constexpr float kCost = 0.6F;
  template <class D, class V>
  static V apply(D d, V y, V x) {
    const V one = constant(d, 1);
    const V rise = hn::Abs(y);
    const V run = hn::Abs(x);
    const auto isSteep = hn::Gt(rise, run);
    V ratio = hn::IfThenElse(isSteep, run, rise) / hn::IfThenElse(isSteep, rise, run);
    // Two zeros lie along the axis, and two infinities on the diagonal.
    ratio =
        hn::IfThenElse(hn::Eq(rise, run), hn::IfThenElseZero(hn::Gt(run, hn::Zero(d)), one), ratio);
    const V angle = timesSignOf(d, arctanOfUnit(d, ratio), x);
    const V quarters = hn::IfThenElse(isSteep, one, one - hn::CopySignToAbs(one, x));
    return hn::CopySign(
        plusQuarterTurns(d, hn::IfThenElse(isSteep, hn::Neg(angle), angle), quarters), y);
  }
};

struct Hypot {
  static constexpr float kCost = 0.3F;
  template <class D, class V>
  static V apply(D d, V a, V b) {
    a = hn::Abs(a);
    b = hn::Abs(b);
    // Scaling keeps the squares within range.
    const V larger = hn::Max(a, b);
    const auto isHuge = hn::Gt(larger, constant(d, 0x1p50, 0x1p450));
    const auto isTiny = hn::Lt(larger, constant(d, 0x1p-50, 0x1p-450));
    const V up = constant(d, 0x1p90, 0x1p600);
    const V down = constant(d, 0x1p-90, 0x1p-600);
    const V scale = hn::IfThenElse(isHuge, down, hn::IfThenElse(isTiny, up, constant(d, 1)));
    const V unscale = hn::IfThenElse(isHuge, up, hn::IfThenElse(isTiny, down, constant(d, 1)));
    const V x = a * scale;
    const V y = b * scale;
    const V length = hn::Sqrt(x * x + y * y) * unscale;
    // An infinite side wins even over NaN.
    return hn::IfThenElse(hn::Or(hn::Eq(a, infinity(d)), hn::Eq(b, infinity(d))), infinity(d),
                          length);
  }
};

}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
