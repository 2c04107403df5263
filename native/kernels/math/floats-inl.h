// What the math kernels share: constants, polynomials, powers of two and exact arithmetic.
//
// Every function here and beside it takes lanes of float or double, and holds with or without FMA.
// One may branch on a whole vector to skip work, but never so that a lane's result changes.

#if defined(STRIDEWISE_KERNELS_MATH_FLOATS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_KERNELS_MATH_FLOATS_INL_H_
#undef STRIDEWISE_KERNELS_MATH_FLOATS_INL_H_
#else
#define STRIDEWISE_KERNELS_MATH_FLOATS_INL_H_
#endif

#include <hwy/highway.h>

#include <array>
#include <limits>

#include "kernels/math/coefficients.h"
#include "runtime/bytes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {

template <class D>
using LimitsOf = std::numeric_limits<hn::TFromD<D>>;

template <class D>
using PolynomialsOf = Polynomials<hn::TFromD<D>>;

template <class D>
inline constexpr int kFractionBits = LimitsOf<D>::digits - 1;

template <class D>
inline constexpr int kExponentBias = LimitsOf<D>::max_exponent - 1;

// Adding this to a small number rounds it to a whole one, which the sum's low bits then hold.
template <class D>
inline constexpr double kRounder = 1.5 * static_cast<double>(uint64_t{1} << kFractionBits<D>);

template <class D>
HWY_INLINE hn::Vec<D> constant(D d, double value) {
  return hn::Set(d, static_cast<hn::TFromD<D>>(value));
}

template <class D>
HWY_INLINE hn::Vec<D> constant(D d, double forFloat, double forDouble) {
  return constant(d, sizeof(hn::TFromD<D>) == 4 ? forFloat : forDouble);
}

template <class D>
HWY_INLINE hn::Vec<D> infinity(D d) {
  return hn::Set(d, LimitsOf<D>::infinity());
}

template <class D>
HWY_INLINE hn::Vec<D> notANumber(D d) {
  return hn::Set(d, LimitsOf<D>::quiet_NaN());
}

template <class D>
HWY_INLINE auto bitsOf(D, hn::Vec<D> x) {
  return hn::BitCast(hn::RebindToUnsigned<D>(), x);
}

// These two keep a NaN in x, as x86's minimum and maximum do with their second operand.
template <class V>
HWY_INLINE V atMost(V x, V limit) {
  return HWY_ARCH_X86 ? hn::Min(limit, x) : hn::IfThenElse(hn::Gt(x, limit), limit, x);
}

template <class V>
HWY_INLINE V atLeast(V x, V limit) {
  return HWY_ARCH_X86 ? hn::Max(limit, x) : hn::IfThenElse(hn::Lt(x, limit), limit, x);
}

// x, negated where `sign` has its sign bit set.
template <class D, class V>
HWY_INLINE V timesSignOf(D d, V x, V sign) {
  return hn::Xor(x, hn::And(sign, hn::SignBit(d)));
}

// The polynomial made of every kStep-th term from kFirst. A long one is split into its even and odd
// terms, since a single chain of Horner's rule would leave the processor waiting.
template <size_t kFirst, size_t kStep, class D, class V, class T, size_t kCount>
HWY_INLINE V polynomialFrom(D d, V x, const std::array<T, kCount>& terms) {
  if constexpr (kFirst + kStep >= kCount) {
    return hn::Set(d, terms[kFirst]);
  } else if constexpr (kFirst == 0 || kFirst + 5 * kStep >= kCount) {
    return hn::MulAdd(polynomialFrom<kFirst + kStep, kStep>(d, x, terms), x,
                      hn::Set(d, terms[kFirst]));
  } else {
    return hn::MulAdd(polynomialFrom<kFirst + kStep, 2 * kStep>(d, x * x, terms), x,
                      polynomialFrom<kFirst, 2 * kStep>(d, x * x, terms));
  }
}

// The constant term is added last, so that the other terms' roundings count for little.
template <class D, class V, class T, size_t kCount>
HWY_INLINE V polynomial(D d, V x, const std::array<T, kCount>& terms) {
  return polynomialFrom<0, 1>(d, x, terms);
}

// The whole number nearest to a * b, which must be below 2^22 in size (2^51 for double).
template <class D, class V>
HWY_INLINE V roundedProduct(D d, V a, V b) {
  const V rounder = constant(d, kRounder<D>);
  return hn::MulAdd(a, b, rounder) - rounder;
}

// 2^n, for a whole n that gives a normal number.
template <class D, class V>
HWY_INLINE V powerOfTwo(D d, V n) {
  const auto biased = bitsOf(d, n + constant(d, kRounder<D> + kExponentBias<D>));
  return hn::BitCast(d, hn::ShiftLeft<kFractionBits<D>>(biased));
}

// x * 2^n, for x near 1 and a whole n of up to twice the range of exponents.
template <class D, class V>
HWY_INLINE V timesPowerOfTwo([[maybe_unused]] D d, V x, V n) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return hn::MulByFloorPow2(x, n);
#else
  const auto biased = bitsOf(d, n + constant(d, kRounder<D> + 2 * kExponentBias<D>));
  const auto half = hn::ShiftRight<1>(biased);
  return x * hn::BitCast(d, hn::ShiftLeft<kFractionBits<D>>(half)) *
         hn::BitCast(d, hn::ShiftLeft<kFractionBits<D>>(biased - half));
#endif
}

// The unevaluated sum high + low, which has about twice the digits of a lane.
template <class D>
struct Wide {
  hn::Vec<D> high;
  hn::Vec<D> low;
};

// A constant with the digits that a lane has no room for; `rest` is what `value` itself lacks.
template <class D>
HWY_INLINE Wide<D> wideConstant(D d, double value, double rest) {
  return {constant(d, value), constant(d, (value - static_cast<hn::TFromD<D>>(value)) + rest)};
}

// Exact if `larger` is zero, or its exponent is at least that of `smaller`.
template <class D, class V>
HWY_INLINE Wide<D> wideSum(D, V larger, V smaller) {
  const V sum = larger + smaller;
  return {sum, (larger - sum) + smaller};
}

// x with the lower half of its digits cleared, so that the product of two such numbers is exact.
template <class D, class V>
HWY_INLINE V upperHalf(D d, V x) {
  constexpr int kCleared = (LimitsOf<D>::digits + 1) / 2;
  return hn::BitCast(d, hn::ShiftLeft<kCleared>(hn::ShiftRight<kCleared>(bitsOf(d, x))));
}

template <class D, class V>
HWY_INLINE Wide<D> wideProduct([[maybe_unused]] D d, V a, V b) {
  const V product = a * b;
#if HWY_NATIVE_FMA
  return {product, hn::MulSub(a, b, product)};
#else
  const V aHigh = upperHalf(d, a);
  const V bHigh = upperHalf(d, b);
  const V aLow = a - aHigh;
  const V bLow = b - bHigh;
  return {product, (aHigh * bHigh - product) + aHigh * bLow + aLow * bHigh + aLow * bLow};
#endif
}

template <class D, class V>
HWY_INLINE Wide<D> wideProduct(D d, Wide<D> a, V b) {
  const Wide<D> product = wideProduct(d, a.high, b);
  return {product.high, hn::MulAdd(a.low, b, product.low)};
}

template <class D>
HWY_INLINE Wide<D> wideProduct(D d, Wide<D> a, Wide<D> b) {
  const Wide<D> product = wideProduct(d, a, b.high);
  return {product.high, hn::MulAdd(a.high, b.low, product.low)};
}

}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
