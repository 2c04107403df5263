// Exponentials, logarithms, and the cube root that is made from them.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/exp_log.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/math/exp_log-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

struct Exp {
  static constexpr float kCost = 0.2F;
  template <class D, class V>
  static V apply(D d, V x) {
    return exp(d, x);
  }
};

struct Exp2 {
  static constexpr float kCost = 0.2F;
  template <class D, class V>
  static V apply(D d, V x) {
    return exp2(d, x);
  }
};

struct Expm1 {
  static constexpr float kCost = 0.3F;
  template <class D, class V>
  static V apply(D d, V x) {
    return expm1(d, x);
  }
};

struct Log {
  static constexpr float kCost = 0.3F;
  template <class D, class V>
  static V apply(D d, V x) {
    return log(d, x);
  }
};

struct Log1p {
  static constexpr float kCost = 0.4F;
  template <class D, class V>
  static V apply(D d, V x) {
    return log1p(d, x);
  }
};

struct Log2 {
  static constexpr float kCost = 0.3F;
  template <class D, class V>
  static V apply(D d, V x) {
    const auto [f, exponent] = factor(d, x);
    const V natural = f - logShortfall(d, f);
    return withLogSpecials(d, x, hn::MulAdd(natural, constant(d, std::numbers::log2e), exponent));
  }
};

// The extra digits make a power of ten give exactly its exponent.
struct Log10 {
  static constexpr float kCost = 0.4F;
  template <class D, class V>
  static V apply(D d, V x) {
    const auto [f, exponent] = factor(d, x);
    const Wide<D> ln2 = splitLn2(d);
    Wide<D> natural = wideSum(d, exponent * ln2.high, f);
    natural =
        wideSum(d, natural.high, hn::MulAdd(exponent, ln2.low, natural.low) - logShortfall(d, f));
    const Wide<D> result =
        wideProduct(d, natural, wideConstant(d, std::numbers::log10e, 1.098319650216765e-17));
    return withLogSpecials(d, x, result.high + result.low);
  }
};

// A rough exp(log|x| / 3), then one step of Newton's method.
struct Cbrt {
  static constexpr float kCost = 0.6F;
  template <class D, class V>
  static V apply(D d, V x) {
    const V size = hn::Abs(x);
    const V third = constant(d, 1.0 / 3);
    const V guess = exponential(d, logOfFactored(d, factor(d, size), hn::Zero(d)) * third).value();
    const V root = hn::MulAdd(size / (guess * guess) - guess, third, guess);
    const auto isOrdinary = hn::And(hn::Gt(size, hn::Zero(d)), hn::Lt(size, infinity(d)));
    return hn::IfThenElse(isOrdinary, hn::CopySignToAbs(root, x), x);
  }
};

void defineOps(OpTable& ops) {
  defineVector<Exp, 1>(ops, "exp", kFloats);
  defineVector<Exp2, 1>(ops, "exp2", kFloats);
  defineVector<Expm1, 1>(ops, "expm1", kFloats);
  defineVector<Log, 1>(ops, "log", kFloats);
  defineVector<Log1p, 1>(ops, "log1p", kFloats);
  defineVector<Log2, 1>(ops, "log2", kFloats);
  defineVector<Log10, 1>(ops, "log10", kFloats);
  defineVector<Cbrt, 1>(ops, "cbrt", kFloats);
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
