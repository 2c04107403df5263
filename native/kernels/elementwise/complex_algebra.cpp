// The reciprocals, signs and powers of complex numbers.

#include "kernels/support/complex_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/complex_algebra.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/math/floats-inl.h"
#include "kernels/support/complex-inl.h"
#include "kernels/support/in_doubles-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

struct Reciprocal {
  template <class D, class V>
  static V apply(D d, V z) {
    const auto [isRealLarger, ratio, size] = scaleDivisor(d, z);
    const V one = constant(d, 1);
    const V scaled = hn::IfThenElse(isRealLarger, hn::OddEven(hn::Neg(ratio), one),
                                    hn::OddEven(hn::Neg(one), ratio));
    return scaled / size;
  }
};

struct Sign {
  template <class D, class V>
  static V apply(D d, V z) {
    const V size = hn::Abs(z);
    const V otherSize = hn::Reverse2(d, size);
    // Scaled first, so that the magnitude neither overflows nor loses digits as a subnormal.
    const V scaled = z / hn::IfThenElse(hn::Gt(size, otherSize), size, otherSize);
    const V squares = scaled * scaled;
    const V unit = scaled / hn::Sqrt(squares + hn::Reverse2(d, squares));
    const auto isInfinite = hn::Eq(size, infinity(d));
    const V axis = hn::IfThenElseZero(isInfinite, hn::CopySign(constant(d, 1), z));
    const auto isOnAxis = hn::Xor(isInfinite, hn::Eq(otherSize, infinity(d)));
    return hn::IfThenZeroElse(isComplexZero(d, z), hn::IfThenElse(isOnAxis, axis, unit));
  }
};

constexpr int kWholePowerLimit = 100;

// Small whole exponents multiply, as in NumPy, so that i squared is exactly -1.
struct ComplexPower {
  template <class T>
  static T apply(T base, T exponent) {
    constexpr auto kNaN = std::numeric_limits<typename T::value_type>::quiet_NaN();
    if (exponent == T{}) return 1;
    if (base == T{}) return exponent.real() > 0 ? T{} : T{kNaN, kNaN};
    const auto real = exponent.real();
    if (exponent.imag() != 0 || !(std::abs(real) < kWholePowerLimit) || real != std::trunc(real)) {
      return std::pow(base, exponent);
    }
    if (real == 1) return base;
    if (real == 2) return complexMultiply(base, base);
    if (real == 3) return complexMultiply(base, complexMultiply(base, base));
    T result = 1;
    for (int bits = std::abs(static_cast<int>(real)); bits != 0; bits >>= 1) {
      if ((bits & 1) != 0) result = complexMultiply(result, base);
      base = complexMultiply(base, base);
    }
    return real < 0 ? complexDivide(T{1}, result) : result;
  }
};

// The same products in the same order, for one whole exponent from 3 up in every lane.
struct WholePower {
  template <class D, class V>
  static V apply(D d, V base, V exponents) {
    const auto isZero = isComplexZero(d, base);
    const auto exponent = static_cast<int>(hn::GetLane(exponents));
    V square = ComplexMultiply::apply(d, base, base);
    if (exponent == 3) return hn::IfThenZeroElse(isZero, ComplexMultiply::apply(d, base, square));
    V result = hn::OddEven(hn::Zero(d), constant(d, 1));
    if ((exponent & 1) != 0) result = ComplexMultiply::apply(d, result, base);
    for (int bits = exponent >> 1; bits != 0; bits >>= 1) {
      if ((bits & 1) != 0) result = ComplexMultiply::apply(d, result, square);
      square = ComplexMultiply::apply(d, square, square);
    }
    return hn::IfThenZeroElse(isZero, result);
  }
};

template <class T>
void power(void* out, const BlockInput* inputs, size_t count) {
  const T exponent = inputs[1].mask == kSplat ? *static_cast<const T*>(inputs[1].data) : 0;
  const auto real = exponent.real();
  if (real >= 3 && real < kWholePowerLimit && exponent == std::trunc(real)) {
    VectorKernel<WholePower, T, T, std::make_index_sequence<2>, T, T>::run(out, inputs, count);
  } else {
    scalarKernel<ComplexPower, T, T, T>(out, inputs, count);
  }
}

template <class... T>
void definePower(OpTable& ops, Types<T...>) {
  (ops.defineBlock("power", power<T>, kSignature<T, T, T>, 20), ...);
}

void defineOps(OpTable& ops) {
  definePower(ops, kComplexes);
  defineVector<InDoubles<Reciprocal>, 1>(ops, "reciprocal", kComplexes);
  defineVector<InDoubles<Sign>, 1>(ops, "sign", kComplexes);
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
