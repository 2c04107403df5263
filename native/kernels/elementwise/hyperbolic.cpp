// The hyperbolic functions, from exp, and their inverses, from log1p.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/hyperbolic.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/math/exp_log-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

// Halving the exponent's power keeps finite the results just below the largest float.
template <class D>
HWY_INLINE hn::Vec<D> halfOf(D d, Exponential<D> e) {
  return Exponential<D>{e.fraction, e.exponent - constant(d, 1)}.value();
}

// Beyond this, exp(-x) is lost beside exp(x).
constexpr double kOneSided = 20;

struct Sinh {
  static constexpr float kCost = 0.4F;
  template <class D, class V>
  static V apply(D d, V x) {
    const V size = atMost(hn::Abs(x), expLimit(d));
    const Exponential<D> e = exponential(d, size);
    const V m = e.valueMinusOne();
    const V small = (m + m / (m + constant(d, 1))) * constant(d, 0.5);
    return hn::CopySign(hn::IfThenElse(hn::Gt(size, constant(d, kOneSided)), halfOf(d, e), small),
                        x);
  }
};

struct Cosh {
  static constexpr float kCost = 0.3F;
  template <class D, class V>
  static V apply(D d, V x) {
    const V half = halfOf(d, exponential(d, atMost(hn::Abs(x), expLimit(d))));
    return half + constant(d, 0.25) / half;
  }
};

struct Tanh {
  static constexpr float kCost = 0.3F;
  template <class D, class V>
  static V apply(D d, V x) {
    const V size = atMost(hn::Abs(x), constant(d, kOneSided));
    const V m = exponential(d, size + size).valueMinusOne();
    return hn::CopySignToAbs(m / (m + constant(d, 2)), x);
  }
};

// log(1 + usual), or log(2x) where x is so large that `usual` may have overflowed.
template <class D, class V>
HWY_INLINE V log1pOrLogTwice(D d, V usual, V x) {
  const auto isHuge = hn::Gt(x, constant(d, 0x1p60));
  return log1pDoubled(d, hn::IfThenElse(isHuge, x, usual),
                      hn::IfThenElseZero(isHuge, constant(d, 1)));
}

struct Arcsinh {
  static constexpr float kCost = 0.8F;
  template <class D, class V>
  static V apply(D d, V x) {
    const V one = constant(d, 1);
    const V size = hn::Abs(x);
    const V usual = size + x * x / (one + hn::Sqrt(hn::MulAdd(x, x, one)));
    return hn::CopySign(log1pOrLogTwice(d, usual, size), x);
  }
};

struct Arccosh {
  static constexpr float kCost = 0.6F;
  template <class D, class V>
  static V apply(D d, V x) {
    const V one = constant(d, 1);
    const V excess = x - one;
    const V usual = excess + hn::Sqrt(hn::MulAdd(excess, excess, excess + excess));
    return hn::IfThenElse(hn::Lt(x, one), notANumber(d), log1pOrLogTwice(d, usual, x));
  }
};

struct Arctanh {
  static constexpr float kCost = 0.6F;
  template <class D, class V>
  static V apply(D d, V x) {
    const V size = hn::Abs(x);
    const V twice = size + size;
    // 2x / (1 - x), arranged so that the rounding of 1 - x barely counts for a small x.
    const V ratio = hn::MulAdd(twice, size / (constant(d, 1) - size), twice);
    const V result = hn::CopySign(log1pDoubled(d, ratio, hn::Zero(d)) * constant(d, 0.5), x);
    return hn::IfThenElse(hn::Gt(size, constant(d, 1)), notANumber(d), result);
  }
};

void defineOps(OpTable& ops) {
  defineVector<Sinh, 1>(ops, "sinh", kFloats);
  defineVector<Cosh, 1>(ops, "cosh", kFloats);
  defineVector<Tanh, 1>(ops, "tanh", kFloats);
  defineVector<Arcsinh, 1>(ops, "arcsinh", kFloats);
  defineVector<Arccosh, 1>(ops, "arccosh", kFloats);
  defineVector<Arctanh, 1>(ops, "arctanh", kFloats);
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
