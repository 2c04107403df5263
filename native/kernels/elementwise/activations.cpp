// The smooth activation functions. Each keeps its relative accuracy in the negative tail.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/activations.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/math/exp_log-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

template <class D, class V>
HWY_INLINE V expOfMinusSize(D d, V x) {
  return exponential(d, hn::Neg(atMost(hn::Abs(x), expLimit(d)))).value();
}

struct Sigmoid {
  static constexpr float kCost = 0.3F;
  template <class D, class V>
  static V apply(D d, V x) {
    const V one = constant(d, 1);
    const V e = expOfMinusSize(d, x);
    return hn::IfThenElse(hn::Lt(x, hn::Zero(d)), e, one) / (one + e);
  }
};

struct Softplus {
  static constexpr float kCost = 0.6F;
  template <class D, class V>
  static V apply(D d, V x) {
    return atLeast(x, hn::Zero(d)) + log1p(d, expOfMinusSize(d, x));
  }
};

// x Φ(x), with Φ the normal distribution function.
struct Gelu {
  static constexpr float kCost = 0.6F;
  template <class D, class V>
  static V apply(D d, V x) {
    const V size = atMost(hn::Abs(x), constant(d, 15, 39.2));
    const V pivot = constant(d, 3);
    const V scale = polynomial(d, (size - pivot) / (size + pivot), PolynomialsOf<D>::kGeluTail);
    const Exponential<D> e = exponential(d, wideProduct(d, size, size * constant(d, -0.5)));
    const V tail = timesPowerOfTwo(d, hn::MulAdd(scale, e.fraction, scale), e.exponent);
    const V outer = hn::CopySign(atLeast(x, hn::Zero(d)) - tail, x);
    const V centre =
        x * hn::MulAdd(x, polynomial(d, x * x, PolynomialsOf<D>::kGeluCentre), constant(d, 0.5));
    return hn::IfThenElse(hn::Lt(size, constant(d, 0.75)), centre, outer);
  }
};

// x (1 + tanh(u)) / 2 = x / (1 + exp(-2u)), with u = √(2/π) (x + 0.044715 x³).
struct GeluTanh {
  static constexpr float kCost = 0.5F;
  template <class D, class V>
  static V apply(D d, V x) {
    const V size = atMost(hn::Abs(x), constant(d, 11.2, 22));
    const Wide<D> linear = wideConstant(d, 1.5957691216057308, -9.96930880911092e-17);
    const Wide<D> cubic = wideProduct(d, wideProduct(d, size, size),
                                      wideConstant(d, 0.07135481627260025, -6.175149918155315e-19));
    Wide<D> slope = wideSum(d, hn::Max(linear.high, cubic.high), hn::Min(linear.high, cubic.high));
    slope.low = slope.low + (linear.low + cubic.low);
    const Exponential<D> e = exponential(d, wideProduct(d, slope, hn::Neg(size)));
    // For a negative x it is x e / (1 + e). Scaling last keeps the digits of a subnormal e.
    const auto isNegative = hn::Lt(x, hn::Zero(d));
    const V top = hn::IfThenElse(isNegative, hn::Neg(hn::MulAdd(size, e.fraction, size)), x);
    return timesPowerOfTwo(d, top / (constant(d, 1) + e.value()),
                           hn::IfThenElseZero(isNegative, e.exponent));
  }
};

void defineOps(OpTable& ops) {
  defineVector<Sigmoid, 1>(ops, "sigmoid", kFloats);
  defineVector<Softplus, 1>(ops, "softplus", kFloats);
  defineVector<Gelu, 1>(ops, "gelu", kFloats);
  defineVector<GeluTanh, 1>(ops, "geluTanh", kFloats);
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
