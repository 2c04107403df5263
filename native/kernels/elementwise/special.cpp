// The error function, its complement, and the logarithm of the gamma function.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/special.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/math/exp_log-inl.h"
#include "kernels/math/gamma.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

// erf(x), for |x| up to 1/2.
template <class D, class V>
HWY_INLINE V erfNearZero(D d, V x) {
  return hn::MulAdd(x, polynomial(d, x * x, PolynomialsOf<D>::kErf), x);
}

// erfc(|x|), for |x| from 1/2.
template <class D, class V>
HWY_INLINE V erfcOfSize(D d, V x) {
  const V size = atMost(hn::Abs(x), constant(d, 10.2, 27.4));
  const V pivot = constant(d, 3);
  const V base = constant(d, 0.625);
  const V excess = polynomial(d, (size - pivot) / (size + pivot), PolynomialsOf<D>::kErfc);
  const Exponential<D> e = exponential(d, wideProduct(d, size, hn::Neg(size)));
  const V top = base + hn::MulAdd(base + excess, e.fraction, excess);
  return timesPowerOfTwo(d, top / (size + constant(d, 0.5)), e.exponent);
}

struct Erf {
  static constexpr float kCost = 0.6F;
  template <class D, class V>
  static V apply(D d, V x) {
    return hn::IfThenElse(hn::Lt(hn::Abs(x), constant(d, 0.5)), erfNearZero(d, x),
                          hn::CopySign(constant(d, 1) - erfcOfSize(d, x), x));
  }
};

struct Erfc {
  static constexpr float kCost = 0.6F;
  template <class D, class V>
  static V apply(D d, V x) {
    const V tail = erfcOfSize(d, x);
    return hn::IfThenElse(hn::Lt(hn::Abs(x), constant(d, 0.5)), constant(d, 1) - erfNearZero(d, x),
                          hn::IfThenElse(hn::Lt(x, hn::Zero(d)), constant(d, 2) - tail, tail));
  }
};

// Below 4.
template <class D, class V>
HWY_INLINE V lgammaOfSmall(D d, V x, Wide<D> logX) {
  const V nearZero =
      hn::MulSub(x, polynomial(d, x, PolynomialsOf<D>::kLgammaNearZero), logX.low) - logX.high;
  // Factoring out the zeros at 1 and 2 keeps the digits beside them. Adding 0 turns -0 into 0.
  const Wide<D> ln2 = splitLn2(d);
  const V u = (logX.high - ln2.high) + (logX.low - ln2.low);
  const V zeros = (x - constant(d, 1)) * (x - constant(d, 2));
  const V usual = hn::MulAdd(zeros, polynomial(d, u, PolynomialsOf<D>::kLgamma), hn::Zero(d));
  return hn::IfThenElse(hn::Lt(x, constant(d, 0.5)), nearZero, usual);
}

// Stirling's series, as (x - 1/2)(log(x) - 1) + (log(2π) - 1) / 2 + ….
template <class D, class V>
HWY_INLINE V lgammaOfLarge(D d, V x, Wide<D> logX) {
  const V inverse = constant(d, 1) / x;
  const V rest = hn::MulAdd(inverse, polynomial(d, inverse * inverse, PolynomialsOf<D>::kStirling),
                            constant(d, 0.41893853320467274));
  return hn::MulAdd(x - constant(d, 0.5), (logX.high - constant(d, 1)) + logX.low, rest);
}

template <class T>
HWY_NOINLINE void lgammaOfNegativeLanes(const T* x, size_t count, T* results) {
  using Wider = std::conditional_t<sizeof(T) == 4, double, long double>;
  for (size_t lane = 0; lane < count; ++lane) {
    if (x[lane] <= 0) results[lane] = static_cast<T>(logGamma(Wider{x[lane]}));
  }
}

struct Lgamma {
  static constexpr float kCost = 1.5F;
  template <class D, class V>
  static V apply(D d, V x) {
    const Wide<D> logX = wideLog(d, factor(d, x));
    const V result = hn::IfThenElse(hn::Lt(x, constant(d, 4)), lgammaOfSmall(d, x, logX),
                                    lgammaOfLarge(d, x, logX));
    if (HWY_LIKELY(hn::AllFalse(d, hn::Le(x, hn::Zero(d))))) return result;
    // The reflection formula cancels beside the negative zeros, so the C library does these lanes.
    hn::TFromD<D> lanes[2][hn::MaxLanes(D())];
    hn::StoreU(x, d, lanes[0]);
    hn::StoreU(result, d, lanes[1]);
    lgammaOfNegativeLanes(lanes[0], hn::Lanes(d), lanes[1]);
    return hn::LoadU(d, lanes[1]);
  }
};

void defineOps(OpTable& ops) {
  defineVector<Erf, 1>(ops, "erf", kFloats);
  defineVector<Erfc, 1>(ops, "erfc", kFloats);
  defineVector<Lgamma, 1>(ops, "lgamma", kFloats);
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
