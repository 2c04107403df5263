// The normal distribution function Φ, its logarithm, and the inverses of Φ, erf and erfc.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/special/normal.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/math/exp_log-inl.h"
#include "kernels/special/coefficients.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

constexpr double kCentre = 0.75;
constexpr double kInverseRootTwoPi = std::numbers::inv_sqrtpi / std::numbers::sqrt2;

// Φ(x), for |x| up to kCentre.
template <class D, class V>
HWY_INLINE V centreOfNormal(D d, V x) {
  return hn::MulAdd(x, polynomial(d, x * x, PolynomialsOf<D>::kGeluCentre), constant(d, 0.5));
}

// Φ(-size) exp(size² / 2), for any size from kCentre.
template <class D, class V>
HWY_INLINE V scaledTail(D d, V size) {
  const V pivot = constant(d, 4);
  const V finite = atMost(size, constant(d, 0x1p60));
  const V excess = polynomial(d, (finite - pivot) / (finite + pivot),
                              SpecialPolynomials<hn::TFromD<D>>::kNormalTail);
  return (constant(d, 0.5) + excess) / (size + constant(d, 1));
}

// factor × exp(-size² / 2).
template <class D, class V>
HWY_INLINE V timesGaussian(D d, V factor, V size) {
  size = atMost(size, constant(d, 15, 39.2));
  const Exponential<D> e = exponential(d, wideProduct(d, size, size * constant(d, -0.5)));
  return timesPowerOfTwo(d, hn::MulAdd(factor, e.fraction, factor), e.exponent);
}

// Φ(x), given the scaledTail of |x|.
template <class D, class V>
HWY_INLINE V normal(D d, V x, V scaled) {
  const V tail = timesGaussian(d, scaled, hn::Abs(x));
  const V outer = hn::IfThenElse(hn::Lt(x, hn::Zero(d)), tail, constant(d, 1) - tail);
  return hn::IfThenElse(hn::Lt(hn::Abs(x), constant(d, kCentre)), centreOfNormal(d, x), outer);
}

struct Ndtr {
  static constexpr float kCost = 0.8F;
  template <class D, class V>
  static V apply(D d, V x) {
    return normal(d, x, scaledTail(d, hn::Abs(x)));
  }
};

struct LogNdtr {
  static constexpr float kCost = 1.5F;
  template <class D, class V>
  static V apply(D d, V x) {
    const V scaled = scaledTail(d, hn::Abs(x));
    const V left = hn::MulAdd(x, x * constant(d, -0.5), log(d, scaled));
    const V right = log1p(d, hn::Neg(normal(d, hn::Neg(x), scaled)));
    return hn::IfThenElse(hn::Le(x, constant(d, -kCentre)), left, right);
  }
};

// Φ'(x) / Φ(x). In the left tail, the exponentials of the two cancel and are left out.
struct LogNdtrSlope {
  static constexpr float kCost = 1.2F;
  template <class D, class V>
  static V apply(D d, V x) {
    const V scaled = scaledTail(d, hn::Abs(x));
    const V peak = constant(d, kInverseRootTwoPi);
    const auto isLeft = hn::Le(x, constant(d, -kCentre));
    return hn::IfThenElse(isLeft, peak, timesGaussian(d, peak, hn::Abs(x))) /
           hn::IfThenElse(isLeft, scaled, normal(d, x, scaled));
  }
};

// erfinv(y). `gap` is 1 - |y|, of which the caller may know more digits than y has.
template <class D, class V>
HWY_INLINE V inverseErf(D d, V y, V gap) {
  using Terms = SpecialPolynomials<hn::TFromD<D>>;
  const V w = hn::Neg(log(d, gap * (constant(d, 2) - gap)));
  const V centre = hn::MulAdd(y, polynomial(d, w, Terms::kErfinvCentre), y);
  const auto isCentre = hn::Lt(w, constant(d, 4));
  if (HWY_LIKELY(hn::AllTrue(d, isCentre))) return centre;
  const V u = logOfFactored(d, factorNormal(d, atMost(w, expLimit(d))), hn::Zero(d));
  const V ratio = hn::IfThenElse(hn::Lt(w, constant(d, 36)),
                                 polynomial(d, u - constant(d, 2.5), Terms::kErfinvTail),
                                 polynomial(d, u - constant(d, 5), Terms::kErfinvFar));
  return hn::IfThenElse(isCentre, centre, hn::CopySign(hn::Sqrt(w) * ratio, y));
}

struct Erfinv {
  static constexpr float kCost = 1;
  template <class D, class V>
  static V apply(D d, V y) {
    return inverseErf(d, y, constant(d, 1) - hn::Abs(y));
  }
};

struct Erfcinv {
  static constexpr float kCost = 1;
  template <class D, class V>
  static V apply(D d, V c) {
    return inverseErf(d, constant(d, 1) - c, atMost(c, constant(d, 2) - c));
  }
};

struct Ndtri {
  static constexpr float kCost = 1;
  template <class D, class V>
  static V apply(D d, V p) {
    const V c = p + p;
    const V x = inverseErf(d, c - constant(d, 1), atMost(c, constant(d, 2) - c));
    return hn::MulAdd(x, constant(d, 0.41421356237309505), x);
  }
};

void defineOps(OpTable& ops) {
  defineVector<Ndtr, 1>(ops, "ndtr", kFloats);
  defineVector<LogNdtr, 1>(ops, "logNdtr", kFloats);
  defineVector<LogNdtrSlope, 1>(ops, "logNdtrSlope", kFloats);
  defineVector<Erfinv, 1>(ops, "erfinv", kFloats);
  defineVector<Erfcinv, 1>(ops, "erfcinv", kFloats);
  defineVector<Ndtri, 1>(ops, "ndtri", kFloats);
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
