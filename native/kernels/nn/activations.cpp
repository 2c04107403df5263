// The activations that only nd.nn has. Each keeps NaN, and gives its limit at an infinity.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/nn/activations.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/elementwise/extrema-inl.h"
#include "kernels/math/exp_log-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

struct Relu6 {
  template <class D, class V>
  static V apply(D d, V x) {
    return atMost(Relu::apply(d, x), constant(d, 6));
  }
};

struct LeakyRelu {
  template <class D, class V>
  static V apply(D d, V x, V slope) {
    return hn::IfThenElse(hn::Gt(x, hn::Zero(d)), x, x * slope);
  }
};

// Six times the rounded sixth is exactly 1 in both dtypes, so this needs no division.
struct Hardsigmoid {
  template <class D, class V>
  static V apply(D d, V x) {
    const V shifted = atLeast(x + constant(d, 3), hn::Zero(d));
    return atMost(shifted, constant(d, 6)) * constant(d, 1.0 / 6);
  }
};

struct Hardswish {
  template <class D, class V>
  static V apply(D d, V x) {
    return atLeast(x, constant(d, -3)) * Hardsigmoid::apply(d, x);
  }
};

struct Elu {
  static constexpr float kCost = 0.3F;
  template <class D, class V>
  static V apply(D d, V x, V alpha) {
    // Below -40, exp(x) is lost beside 1.
    const V tail = exponential(d, hn::Neg(atMost(hn::Abs(x), constant(d, 40)))).valueMinusOne();
    return hn::IfThenElse(hn::Gt(x, hn::Zero(d)), x, alpha * hn::CopySign(tail, x));
  }
};

// With e = exp(-|x|), it is x / (1 + e) for a positive x and x e / (1 + e) for a negative one.
// Applying the power of two in e last keeps the digits of a result whose e is subnormal.
struct Silu {
  static constexpr float kCost = 0.35F;
  template <class D, class V>
  static V apply(D d, V x) {
    const V lowered = hn::Neg(atMost(hn::Abs(x), expLimit(d)));
    const Exponential<D> e = exponential(d, lowered);
    const auto isNegative = hn::Lt(x, hn::Zero(d));
    const V top = hn::IfThenElse(isNegative, hn::MulAdd(lowered, e.fraction, lowered), x);
    return timesPowerOfTwo(d, top / (constant(d, 1) + e.value()),
                           hn::IfThenElseZero(isNegative, e.exponent));
  }
};

// x tanh(log(1 + exp(x))). With e = exp(-|x|), it is x (1 - 2e² / (2e² + 2e + 1)) for a positive x
// and x e (1 - (e² + e) / (e² + 2e + 2)) for a negative one. Neither quotient passes 0.4, so its
// roundings count for little.
struct Mish {
  static constexpr float kCost = 0.45F;
  template <class D, class V>
  static V apply(D d, V x) {
    const V size = atMost(hn::Abs(x), expLimit(d));
    const Exponential<D> split = exponential(d, hn::Neg(size));
    const V e = split.value();
    const V two = constant(d, 2);
    const V sum = hn::MulAdd(e, e, e);
    const auto isNegative = hn::Lt(x, hn::Zero(d));
    const V quotient =
        hn::IfThenElse(isNegative, sum, (e + e) * e) /
        hn::IfThenElse(isNegative, (sum + e) + two, hn::MulAdd(sum, two, constant(d, 1)));
    const V product = hn::MulAdd(size, split.fraction, size);
    const V negative = timesPowerOfTwo(d, hn::MulSub(product, quotient, product), split.exponent);
    return hn::IfThenElse(isNegative, negative, hn::NegMulAdd(size, quotient, x));
  }
};

void defineOps(OpTable& ops) {
  defineVector<Relu6, 1>(ops, "relu6", kFloats);
  defineVector<LeakyRelu, 2>(ops, "leakyRelu", kFloats);
  defineVector<Hardsigmoid, 1>(ops, "hardsigmoid", kFloats);
  defineVector<Hardswish, 1>(ops, "hardswish", kFloats);
  defineVector<Elu, 2>(ops, "elu", kFloats);
  defineVector<Silu, 1>(ops, "silu", kFloats);
  defineVector<Mish, 1>(ops, "mish", kFloats);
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
