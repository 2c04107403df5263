// Γ, its logarithmic derivative ψ and Riemann's ζ, and sinc, by which each reflects a negative
// number.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/special/gamma.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/math/exp_log-inl.h"
#include "kernels/special/coefficients.h"
#include "kernels/support/in_doubles-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

// sin(πr) / π, for |r| up to 1/2.
template <class D, class V>
HWY_INLINE V sineNearZero(D d, V r) {
  const V z = r * r;
  return hn::MulAdd(r * z, polynomial(d, z, SpecialPolynomials<hn::TFromD<D>>::kSinc), r);
}

// sin(πx) / π. The reduction is exact, so it is zero at every whole number.
template <class D, class V>
HWY_INLINE V sineOfHalfTurns(D d, V x) {
  const V whole = hn::Round(x);
  const V half = whole * constant(d, 0.5);
  const V sine = sineNearZero(d, x - whole);
  return hn::IfThenElse(hn::Eq(hn::Round(half), half), sine, hn::Neg(sine));
}

struct Sinc {
  static constexpr float kCost = 0.4F;
  template <class D, class V>
  static V apply(D d, V x) {
    // Adding 0 turns -0 into 0.
    const V result = sineOfHalfTurns(d, x) / x + hn::Zero(d);
    return hn::IfThenElse(hn::Eq(x, hn::Zero(d)), constant(d, 1), result);
  }
};

// The number factor * 2^exponent, which may lie outside the range of a lane.
template <class D>
struct Scaled {
  hn::Vec<D> factor;
  hn::Vec<D> exponent;

  HWY_INLINE hn::Vec<D> value() const {
    const auto limit = constant(D(), 2 * kExponentBias<D> - 2);
    return timesPowerOfTwo(D(), factor, atLeast(atMost(exponent, limit), hn::Neg(limit)));
  }
};

// Beyond this size, Γ and ζ are out of range whatever sine they are multiplied by.
template <class D>
HWY_INLINE hn::Vec<D> gammaLimit(D d) {
  return constant(d, 80, 300);
}

template <class D>
HWY_INLINE Scaled<D> scaledExp(D d, Wide<D> x) {
  const Exponential<D> e = exponential(d, x);
  return {e.fraction + constant(d, 1), e.exponent};
}

// Γ(x) from 4 to gammaLimit, by Stirling's series.
template <class D, class V>
HWY_INLINE Scaled<D> gammaOfLarge(D d, V x) {
  const V inverse = constant(d, 1) / x;
  const Wide<D> power = wideProduct(d, wideLog(d, factorNormal(d, x)), x - constant(d, 0.5));
  const Wide<D> root = wideConstant(d, kLogTwoPi[0] / 2, kLogTwoPi[1] / 2);
  const Wide<D> first = wideSum(d, hn::Neg(x), root.high);
  const Wide<D> second = wideSum(d, power.high, first.high);
  const V rest = hn::MulAdd(inverse, polynomial(d, inverse * inverse, PolynomialsOf<D>::kStirling),
                            (power.low + root.low) + (first.low + second.low));
  return scaledExp(d, wideSum(d, second.high, rest));
}

// Γ(x) from 1 to gammaLimit, and Γ(1 + x) from 0 to 1, where Γ(x) may overflow.
template <class D, class V>
HWY_INLINE Scaled<D> gammaWithoutPole(D d, V x) {
  const V one = constant(d, 1);
  const V f = x - hn::Floor(x);
  // The recurrence gives exactly those factorials that a lane holds.
  const auto recurs =
      hn::Lt(x, hn::IfThenElse(hn::Eq(f, hn::Zero(d)), constant(d, 15, 24), constant(d, 4)));
  V product = one;
  if (!hn::AllFalse(d, recurs)) {
    for (V next = hn::IfThenElseZero(recurs, x - one); !hn::AllFalse(d, hn::Gt(next, one));
         next = next - one) {
      product = product * atLeast(next, one);
    }
    const V rest = polynomial(d, f - constant(d, 0.5), SpecialPolynomials<hn::TFromD<D>>::kGamma);
    product = product / hn::MulAdd(f * (f - one), rest, one);
    if (hn::AllTrue(d, recurs)) return {product, hn::Zero(d)};
  }
  const Scaled<D> large = gammaOfLarge(d, x);
  return {hn::IfThenElse(recurs, product, large.factor),
          hn::IfThenZeroElse(recurs, large.exponent)};
}

struct Gamma {
  static constexpr float kCost = 2;
  template <class D, class V>
  static V apply(D d, V x) {
    const V one = constant(d, 1);
    const V size = atMost(hn::Abs(x), gammaLimit(d));
    const Scaled<D> g = gammaWithoutPole(d, size);
    // The sign of x counts only at -0.
    const V direct = Scaled<D>{g.factor / hn::CopySign(atMost(size, one), x), g.exponent}.value();
    const auto isNegative = hn::Lt(x, hn::Zero(d));
    if (HWY_LIKELY(hn::AllFalse(d, isNegative))) return direct;
    // Γ(x) Γ(1 - x) = π / sin(πx).
    const V sine = sineOfHalfTurns(d, x);
    const Scaled<D> reflected{one / (sine * atLeast(size, one) * g.factor), hn::Neg(g.exponent)};
    const V negative = hn::IfThenElse(hn::Eq(sine, hn::Zero(d)), notANumber(d), reflected.value());
    return hn::IfThenElse(isNegative, negative, direct);
  }
};

// ψ(x) from 0 on. Factoring out its zero keeps the digits beside it.
template <class D, class V>
HWY_INLINE V digammaOfPositive(D d, V x) {
  using Terms = SpecialPolynomials<hn::TFromD<D>>;
  const auto isNear = hn::Lt(x, constant(d, 4));
  const V u = log1p(d, hn::IfThenElse(isNear, x, x - constant(d, 1)));
  const Wide<D> root = wideConstant(d, kDigammaRoot[0], kDigammaRoot[1]);
  const V top = ((x - root.high) - root.low) * polynomial(d, u, Terms::kDigammaNear);
  const V quotient = hn::IfThenElse(isNear, top, constant(d, 1)) / x;
  const V rest = hn::MulAdd(quotient, polynomial(d, quotient * quotient, Terms::kDigammaFar),
                            constant(d, 0.5));
  return hn::IfThenElse(isNear, quotient, hn::NegMulAdd(quotient, rest, u));
}

// For doubles only: beside a negative zero of ψ the reflection cancels all the digits of a float.
struct Digamma {
  template <class D, class V>
  static V apply(D d, V x) {
    const auto isNegative = hn::Lt(x, hn::Zero(d));
    const V positive = digammaOfPositive(d, hn::IfThenElse(isNegative, constant(d, 1) - x, x));
    if (HWY_LIKELY(hn::AllFalse(d, isNegative))) return positive;
    // ψ(x) = ψ(1 - x) - π cot(πx).
    const V r = x - hn::Round(x);
    const V cosine = sineNearZero(d, constant(d, 0.5) - hn::Abs(r)) * constant(d, std::numbers::pi);
    const V reflected = positive - cosine / sineNearZero(d, r);
    const V negative = hn::IfThenElse(hn::Eq(r, hn::Zero(d)), notANumber(d), reflected);
    return hn::IfThenElse(isNegative, negative, positive);
  }
};

// ζ(s) from just below 0 on. `fromPole` is s - 1, of which the caller may know more digits.
template <class D, class V>
HWY_INLINE V zetaOfPositive(D d, V s, V fromPole) {
  using Terms = SpecialPolynomials<hn::TFromD<D>>;
  const V one = constant(d, 1);
  const V pivot = constant(d, 8);
  const auto isNear = hn::Lt(s, constant(d, 4));
  s = atMost(s, constant(d, 64));
  const V quotient = hn::IfThenElse(isNear, s + one, s - pivot) /
                     hn::IfThenElse(isNear, fromPole + fromPole, s + pivot);
  const V near = hn::MulAdd(s, polynomial(d, s, Terms::kZetaNear), quotient);
  const V far = hn::MulAdd(exp2(d, hn::Neg(s)), polynomial(d, quotient, Terms::kZetaFar), one);
  return hn::IfThenElse(isNear, near, far);
}

struct RiemannZeta {
  static constexpr float kCost = 1.5F;
  template <class D, class V>
  static V apply(D d, V s) {
    const V one = constant(d, 1);
    const auto isNegative = hn::Lt(s, constant(d, -0.001));
    const V positive = zetaOfPositive(d, hn::IfThenElse(isNegative, one - s, s),
                                      hn::IfThenElse(isNegative, hn::Neg(s), s - one));
    if (HWY_LIKELY(hn::AllFalse(d, isNegative))) return positive;
    // ζ(s) = sin(πs/2) / π × (2π)^s Γ(1 - s) ζ(1 - s).
    const V size = atMost(hn::Abs(s), gammaLimit(d));
    const Scaled<D> g = gammaWithoutPole(d, size);
    const Wide<D> logTwoPi = wideConstant(d, kLogTwoPi[0], kLogTwoPi[1]);
    const Scaled<D> power = scaledExp(d, wideProduct(d, logTwoPi, hn::Neg(size)));
    const V sine = sineOfHalfTurns(d, s * constant(d, 0.5)) + hn::Zero(d);
    const V factor = (sine * positive) * (g.factor * atLeast(size, one)) * power.factor;
    return hn::IfThenElse(isNegative, Scaled<D>{factor, g.exponent + power.exponent}.value(),
                          positive);
  }
};

void defineOps(OpTable& ops) {
  defineVector<Sinc, 1>(ops, "sinc", kFloats);
  defineVector<Gamma, 1>(ops, "gamma", kFloats);
  defineVector<InDoubles<Digamma>, 1>(ops, "digamma", kFloats);
  defineVector<RiemannZeta, 1>(ops, "riemannZeta", kFloats);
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
