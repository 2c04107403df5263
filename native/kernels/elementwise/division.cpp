// Quotients and remainders of floats and complex numbers.

#include <cmath>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/division.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/support/complex-inl.h"
#include "kernels/support/vector_op-inl.h"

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

template <class T>
HWY_NOINLINE void fmodLanes(T* a, const T* b, size_t count) {
  for (size_t lane = 0; lane < count; ++lane) a[lane] = std::fmod(a[lane], b[lane]);
}

template <class D, class V>
HWY_INLINE V fmodByLibm(D d, V a, V b) {
  hn::TFromD<D> lanes[2][hn::MaxLanes(D())];
  hn::StoreU(a, d, lanes[0]);
  hn::StoreU(b, d, lanes[1]);
  fmodLanes(lanes[0], lanes[1], hn::Lanes(d));
  return hn::LoadU(d, lanes[0]);
}

// Exact. While the quotient is small enough to be at most one too high, a fused multiply-add gives
// the remainder without rounding.
struct Fmod {
  static constexpr float kCost = HWY_NATIVE_FMA ? 0.4F : 4;
  template <class D, class V>
  static V apply(D d, V a, V b) {
    if constexpr (!HWY_NATIVE_FMA) return fmodByLibm(d, a, b);
    const V size = hn::Abs(b);
    const V quotient = hn::Trunc(hn::Abs(a) / size);
    const V rest = hn::NegMulAdd(quotient, size, hn::Abs(a));
    const V result = hn::CopySign(hn::IfThenElse(hn::Lt(rest, hn::Zero(d)), rest + size, rest), a);
    const V limit = hn::Set(d, 1 / std::numeric_limits<hn::TFromD<D>>::epsilon());
    const auto isBeyond = hn::Or(hn::Ge(quotient, limit), hn::Eq(size, hn::Inf(d)));
    if (HWY_LIKELY(hn::AllFalse(d, isBeyond))) return result;
    return hn::IfThenElse(isBeyond, fmodByLibm(d, a, b), result);
  }
};

// Whether truncating rounded the quotient up, leaving `rest` with the wrong sign for a floor.
template <class D, class V>
HWY_INLINE hn::Mask<D> roundedUp(D d, V rest, V divisor) {
  const V zero = hn::Zero(d);
  return hn::AndNot(hn::Eq(rest, zero), hn::Xor(hn::Lt(rest, zero), hn::Lt(divisor, zero)));
}

struct Remainder {
  static constexpr float kCost = Fmod::kCost;
  template <class D, class V>
  static V apply(D d, V a, V b) {
    const V rest = Fmod::apply(d, a, b);
    return hn::CopySign(hn::IfThenElse(roundedUp(d, rest, b), rest + b, rest), b);
  }
};

// By way of the exact remainder: floor(a / b) is one too high for 1 and 0.1.
struct FloorDivide {
  static constexpr float kCost = 2 * Fmod::kCost;
  template <class D, class V>
  static V apply(D d, V a, V b) {
    const V one = hn::Set(d, 1);
    const V rest = Fmod::apply(d, a, b);
    const V nearlyWhole = (a - rest) / b - hn::IfThenElseZero(roundedUp(d, rest, b), one);
    const V whole = hn::Floor(nearlyWhole);
    const V nearest =
        hn::IfThenElse(hn::Gt(nearlyWhole - whole, hn::Set(d, 0.5)), whole + one, whole);
    const V quotient = a / b;
    return hn::IfThenElse(hn::Eq(b, hn::Zero(d)), quotient, hn::CopySign(nearest, quotient));
  }
};

enum class ZeroWhen : uint8_t { kNever, kDividendIsZero, kDivisorIsZero };

template <ZeroWhen kRule>
struct ComplexDivide {
  static constexpr float kCost = 1;
  template <class D, class V>
  static V apply(D d, V a, V b) {
    const auto [isRealLarger, ratio, size] = scaleDivisor(d, b);
    const V swapped = hn::Reverse2(d, a);
    const V turned = hn::OddEven(hn::Neg(swapped), swapped);
    const V scaled = hn::IfThenElse(isRealLarger, a + turned * ratio, a * ratio + turned);
    const V quotient = scaled * (hn::Set(d, 1) / size);
    if (kRule == ZeroWhen::kDivisorIsZero) return hn::IfThenZeroElse(isComplexZero(d, b), quotient);
    const V result = hn::IfThenElse(isComplexZero(d, b), a * hn::Inf(d), quotient);
    return kRule == ZeroWhen::kNever ? result : hn::IfThenZeroElse(isComplexZero(d, a), result);
  }
};

void defineOps(OpTable& ops) {
  defineVector<Divide, 2>(ops, "divide", kFloats);
  defineVector<TruncateDivide, 2>(ops, "truncateDivide", kFloats);
  defineVector<DivideNoNan, 2>(ops, "divideNoNan", kFloats);
  defineVector<XDivY, 2>(ops, "xdivy", kFloats);
  defineVector<FloorDivide, 2>(ops, "floorDivide", kFloats);
  defineVector<Remainder, 2>(ops, "remainder", kFloats);
  defineVector<Fmod, 2>(ops, "fmod", kFloats);
  defineVector<ComplexDivide<ZeroWhen::kNever>, 2>(ops, "divide", kComplexes);
  defineVector<ComplexDivide<ZeroWhen::kDivisorIsZero>, 2>(ops, "divideNoNan", kComplexes);
  defineVector<ComplexDivide<ZeroWhen::kDividendIsZero>, 2>(ops, "xdivy", kComplexes);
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
