#include "kernels/complex_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/division.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

struct Divide {
  static constexpr float kCost = 0.2F;
  template <class D, class V>
  static V apply(D, V a, V b) {
    return hn::Div(a, b);
  }
};

struct TruncateDivide {
  static constexpr float kCost = 0.2F;
  template <class D, class V>
  static V apply(D, V a, V b) {
    return hn::Trunc(hn::Div(a, b));
  }
};

struct DivideNoNan {
  static constexpr float kCost = 0.2F;
  template <class D, class V>
  static V apply(D d, V a, V b) {
    return hn::IfThenZeroElse(hn::Eq(b, hn::Zero(d)), hn::Div(a, b));
  }
};

struct XDivY {
  static constexpr float kCost = 0.2F;
  template <class D, class V>
  static V apply(D d, V a, V b) {
    return hn::IfThenZeroElse(hn::Eq(a, hn::Zero(d)), hn::Div(a, b));
  }
};

void defineOps(OpTable& ops) {
  defineVector<Divide, 2>(ops, "divide", kFloats);
  defineVector<TruncateDivide, 2>(ops, "truncateDivide", kFloats);
  defineVector<DivideNoNan, 2>(ops, "divideNoNan", kFloats);
  defineVector<XDivY, 2>(ops, "xdivy", kFloats);
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {
namespace {

// The CPU traps on a zero divisor, and on the lowest integer over -1. NumPy gives 0, and wraps.
struct IntegerQuotient {
  static constexpr float kCost = 2;
  template <class T>
  static T apply(T a, T b) {
    if (std::is_signed_v<T> && b == T(-1)) return static_cast<T>(T{0} - a);
    return b == 0 ? T{0} : static_cast<T>(a / b);
  }
};

struct Fmod {
  static constexpr float kCost = 4;
  template <class T>
  static T apply(T a, T b) {
    if constexpr (std::is_integral_v<T>) {
      return b == 0 || (std::is_signed_v<T> && b == T(-1)) ? T{0} : static_cast<T>(a % b);
    } else {
      return std::fmod(a, b);
    }
  }
};

// Whether truncating rounded the quotient up, leaving `rest` with the wrong sign for a floor.
template <class T>
bool roundedUp(T rest, T divisor) {
  return std::is_signed_v<T> && rest != 0 && (rest < T{0}) != (divisor < T{0});
}

struct Remainder {
  static constexpr float kCost = 4;
  template <class T>
  static T apply(T a, T b) {
    const T rest = Fmod::apply(a, b);
    if constexpr (std::is_floating_point_v<T>) {
      if (rest == 0) return std::copysign(T{0}, b);
    }
    return roundedUp(rest, b) ? static_cast<T>(rest + b) : rest;
  }
};

// Floats go by way of the exact remainder: floor(a / b) is one too high for 1 and 0.1.
struct FloorDivide {
  static constexpr float kCost = 4;
  template <class T>
  static T apply(T a, T b) {
    const T rest = Fmod::apply(a, b);
    const T excess = roundedUp(rest, b) ? 1 : 0;
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(IntegerQuotient::apply(a, b) - excess);
    } else {
      if (b == 0) return a / b;
      const T nearlyWhole = (a - rest) / b - excess;
      if (nearlyWhole == 0) return std::copysign(T{0}, a / b);
      const T whole = std::floor(nearlyWhole);
      return nearlyWhole - whole > T{0.5} ? whole + 1 : whole;
    }
  }
};

enum class ZeroWhen : uint8_t { kNever, kDividendIsZero, kDivisorIsZero };

template <ZeroWhen kRule>
struct ComplexDivide {
  static constexpr float kCost = 3;
  template <class T>
  static T apply(T a, T b) {
    if (kRule == ZeroWhen::kDividendIsZero && a == T{}) return {};
    if (kRule == ZeroWhen::kDivisorIsZero && b == T{}) return {};
    return complexDivide(a, b);
  }
};

const OpFamily scalarFamily([](OpTable& ops) {
  defineScalar<IntegerQuotient, 2>(ops, "truncateDivide", kIntegers);
  defineScalar<FloorDivide, 2>(ops, "floorDivide", kReals);
  defineScalar<Remainder, 2>(ops, "remainder", kReals);
  defineScalar<Fmod, 2>(ops, "fmod", kReals);
  defineScalar<ComplexDivide<ZeroWhen::kNever>, 2>(ops, "divide", kComplexes);
  defineScalar<ComplexDivide<ZeroWhen::kDivisorIsZero>, 2>(ops, "divideNoNan", kComplexes);
  defineScalar<ComplexDivide<ZeroWhen::kDividendIsZero>, 2>(ops, "xdivy", kComplexes);
});

STRIDEWISE_SIMD_FAMILY(defineOps);

}  // namespace
}  // namespace stridewise
#endif
