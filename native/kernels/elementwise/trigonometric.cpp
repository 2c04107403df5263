// The trigonometric functions and their inverses.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/trigonometric.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/math/large_angle.h"
#include "kernels/math/polar-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

// angle - n π/2, with π/2 in enough parts that the result keeps its digits up to reductionLimit.
template <class D, class V>
HWY_INLINE V minusQuarterTurns(D d, V angle, V n) {
#if HWY_NATIVE_FMA
  angle = hn::NegMulAdd(n, constant(d, 0x1.921fb6p0, 0x1.921fb54442d18p0), angle);
  angle = hn::NegMulAdd(n, constant(d, -0x1.777a5cp-25, 0x1.1a62633145c07p-54), angle);
  return hn::NegMulAdd(n, constant(d, -0x1.ee59dap-50, -0x1.f1976b7ed8fbcp-110), angle);
#else
  if constexpr (sizeof(hn::TFromD<D>) == 4) {
    const hn::Repartition<double, D> doubles;
    const hn::Half<D> half;
    const auto first = constant(doubles, 0x1.921fb544p0);
    const auto second = constant(doubles, 0x1.0b4611a626331p-34);
    const auto nLower = hn::PromoteLowerTo(doubles, n);
    const auto nUpper = hn::PromoteUpperTo(doubles, n);
    const auto lower = hn::PromoteLowerTo(doubles, angle) - nLower * first - nLower * second;
    const auto upper = hn::PromoteUpperTo(doubles, angle) - nUpper * first - nUpper * second;
    return hn::Combine(d, hn::DemoteTo(half, upper), hn::DemoteTo(half, lower));
  } else {
    // The first three parts have 33 bits, so their products with n are exact.
    const V first = angle - n * constant(d, 0x1.921fb544p0);
    const Wide<D> second = wideSum(d, first, n * constant(d, -0x1.0b4611a6p-34));
    const Wide<D> third = wideSum(d, second.high, n * constant(d, -0x1.3198a2ep-69));
    return third.high + (second.low + third.low - n * constant(d, 0x1.b839a252049c1p-104));
  }
#endif
}

template <class D>
HWY_INLINE hn::Vec<D> reductionLimit(D d) {
  return constant(d, 0x1p17, HWY_NATIVE_FMA ? 0x1p40 : 0x1p20);
}

// The sine and cosine of what is left of an angle once whole quarter turns are taken out.
template <class D>
struct Quadrant {
  hn::Vec<D> turns;
  hn::Vec<D> sine;
  hn::Vec<D> cosine;
};

// Floats a little too large for their own lanes are reduced as doubles. Returns up to what size.
HWY_INLINE float reduceAsDoubles(const float* angles, float limit, size_t count, float* turns,
                                 float* rests) {
  const hn::ScalableTag<double> d;
  const hn::Rebind<float, decltype(d)> floats;
  for (size_t lane = 0; lane < count; lane += hn::Lanes(d)) {
    const auto narrow = hn::LoadU(floats, angles + lane);
    const auto angle = hn::PromoteTo(d, narrow);
    const auto n = roundedProduct(d, angle, constant(d, 2 * std::numbers::inv_pi));
    const auto quadrant = n - constant(d, 4) * roundedProduct(d, n, constant(d, 0.25));
    const auto isLarge = hn::And(hn::Gt(narrow, hn::Set(floats, limit)), hn::IsFinite(narrow));
    const auto replace = [&](float* target, auto value) HWY_ATTR {
      const auto old = hn::LoadU(floats, target);
      hn::StoreU(hn::IfThenElse(isLarge, hn::DemoteTo(floats, value), old), floats, target);
    };
    replace(turns + lane, quadrant);
    replace(rests + lane, minusQuarterTurns(d, angle, n));
  }
  return static_cast<float>(hn::GetLane(reductionLimit(d)));
}

template <class T>
HWY_NOINLINE void reduceLargeLanes(const T* angles, T limit, size_t count, T* turns, T* rests) {
  if constexpr (std::is_same_v<T, float>) {
    limit = reduceAsDoubles(angles, limit, count, turns, rests);
  }
  for (size_t lane = 0; lane < count; ++lane) {
    if (!(angles[lane] > limit && angles[lane] <= std::numeric_limits<T>::max())) continue;
    const ReducedAngle reduced = reduceLargeAngle(angles[lane]);
    turns[lane] = static_cast<T>(reduced.quadrant);
    rests[lane] = static_cast<T>(reduced.rest);
  }
}

// For an angle that is not negative.
template <class D, class V>
HWY_INLINE Quadrant<D> quadrantOf(D d, V angle) {
  V n = roundedProduct(d, angle, constant(d, 2 * std::numbers::inv_pi));
  V r = minusQuarterTurns(d, angle, n);
  if (HWY_UNLIKELY(!hn::AllFalse(d, hn::Gt(angle, reductionLimit(d))))) {
    hn::TFromD<D> lanes[3][hn::MaxLanes(D())];
    hn::StoreU(angle, d, lanes[0]);
    hn::StoreU(n, d, lanes[1]);
    hn::StoreU(hn::IfThenElse(hn::Eq(angle, infinity(d)), notANumber(d), r), d, lanes[2]);
    reduceLargeLanes(lanes[0], hn::GetLane(reductionLimit(d)), hn::Lanes(d), lanes[1], lanes[2]);
    n = hn::LoadU(d, lanes[1]);
    r = hn::LoadU(d, lanes[2]);
  }
  const V z = r * r;
  return {n, hn::MulAdd(r * z, polynomial(d, z, PolynomialsOf<D>::kSin), r),
          hn::MulAdd(z, polynomial(d, z, PolynomialsOf<D>::kCos), constant(d, 1))};
}

// A float whose sign is bit kBit of the whole number n.
template <int kBit, class D, class V>
HWY_INLINE V bitAsSign(D d, V n) {
  constexpr int kSignBit = 8 * sizeof(hn::TFromD<D>) - 1;
  return hn::BitCast(d, hn::ShiftLeft<kSignBit - kBit>(bitsOf(d, n + constant(d, kRounder<D>))));
}

template <class D>
HWY_INLINE hn::Vec<D> sineIn(D d, Quadrant<D> q) {
  const auto isOdd = hn::IsNegative(bitAsSign<0>(d, q.turns));
  return timesSignOf(d, hn::IfThenElse(isOdd, q.cosine, q.sine), bitAsSign<1>(d, q.turns));
}

struct Sin {
  static constexpr float kCost = 0.3F;
  template <class D, class V>
  static V apply(D d, V x) {
    return timesSignOf(d, sineIn(d, quadrantOf(d, hn::Abs(x))), x);
  }
};

struct Cos {
  static constexpr float kCost = 0.3F;
  template <class D, class V>
  static V apply(D d, V x) {
    const Quadrant<D> q = quadrantOf(d, hn::Abs(x));
    return sineIn(d, Quadrant<D>{q.turns + constant(d, 1), q.sine, q.cosine});
  }
};

struct Tan {
  static constexpr float kCost = 0.4F;
  template <class D, class V>
  static V apply(D d, V x) {
    const Quadrant<D> q = quadrantOf(d, hn::Abs(x));
    const auto isOdd = hn::IsNegative(bitAsSign<0>(d, q.turns));
    const V ratio =
        hn::IfThenElse(isOdd, hn::Neg(q.cosine), q.sine) / hn::IfThenElse(isOdd, q.sine, q.cosine);
    return timesSignOf(d, ratio, x);
  }
};

// asin(size) up to 1/2. Beyond, where `isOuter` is set, acos(size) = 2 asin(√((1 - size) / 2)).
template <class D, class M, class V>
HWY_INLINE V smallerArc(D d, M isOuter, V size) {
  const V z = hn::IfThenElse(isOuter, (constant(d, 1) - size) * constant(d, 0.5), size * size);
  const V root = hn::Sqrt(z);
  const V s = hn::IfThenElse(isOuter, root + root, size);
  return hn::MulAdd(s * z, polynomial(d, z, PolynomialsOf<D>::kArcsin), s);
}

struct Arcsin {
  static constexpr float kCost = 0.4F;
  template <class D, class V>
  static V apply(D d, V x) {
    const auto isOuter = hn::Gt(hn::Abs(x), constant(d, 0.5));
    const V arc = smallerArc(d, isOuter, hn::Abs(x));
    return hn::CopySign(hn::IfThenElse(isOuter, (halfPi(d).high - arc) + halfPi(d).low, arc), x);
  }
};

struct Arccos {
  static constexpr float kCost = 0.4F;
  template <class D, class V>
  static V apply(D d, V x) {
    const V one = constant(d, 1);
    const auto isOuter = hn::Gt(hn::Abs(x), constant(d, 0.5));
    const V arc = timesSignOf(d, smallerArc(d, isOuter, hn::Abs(x)), x);
    return plusQuarterTurns(d, hn::IfThenElse(isOuter, arc, hn::Neg(arc)),
                            hn::IfThenElse(isOuter, one - hn::CopySignToAbs(one, x), one));
  }
};

struct Arctan {
  static constexpr float kCost = 0.4F;
  template <class D, class V>
  static V apply(D d, V x) {
    const V one = constant(d, 1);
    const V size = hn::Abs(x);
    const auto isSteep = hn::Gt(size, one);
    const V angle = arctanOfUnit(d, hn::IfThenElse(isSteep, one / size, size));
    return hn::CopySign(hn::IfThenElse(isSteep, plusQuarterTurns(d, hn::Neg(angle), one), angle),
                        x);
  }
};

struct Deg2Rad {
  template <class D, class V>
  static V apply(D d, V x) {
    return x * constant(d, std::numbers::pi / 180);
  }
};

struct Rad2Deg {
  template <class D, class V>
  static V apply(D d, V x) {
    return x * constant(d, 180 / std::numbers::pi);
  }
};

void defineOps(OpTable& ops) {
  defineVector<Sin, 1>(ops, "sin", kFloats);
  defineVector<Cos, 1>(ops, "cos", kFloats);
  defineVector<Tan, 1>(ops, "tan", kFloats);
  defineVector<Arcsin, 1>(ops, "arcsin", kFloats);
  defineVector<Arccos, 1>(ops, "arccos", kFloats);
  defineVector<Arctan, 1>(ops, "arctan", kFloats);
  defineVector<Deg2Rad, 1>(ops, "deg2rad", kFloats);
  defineVector<Rad2Deg, 1>(ops, "rad2deg", kFloats);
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
