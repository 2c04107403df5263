// Rounding of floats. Each result takes its input's sign, since SSE2's emulation can lose a zero's.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/rounding.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/math/floats-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

struct Floor {
  template <class D, class V>
  static V apply(D, V x) {
    return hn::CopySign(hn::Floor(x), x);
  }
};

struct Ceil {
  template <class D, class V>
  static V apply(D, V x) {
    return hn::CopySign(hn::Ceil(x), x);
  }
};

struct Trunc {
  template <class D, class V>
  static V apply(D, V x) {
    return hn::CopySign(hn::Trunc(x), x);
  }
};

struct Rint {
  template <class D, class V>
  static V apply(D, V x) {
    return hn::CopySign(hn::Round(x), x);
  }
};

// To a multiple of 1 / scale. Where scaling overflows, x is left as it is.
struct RoundToFraction {
  static constexpr float kCost = 0.2F;
  template <class D, class V>
  static V apply(D d, V x, V scale) {
    const V scaled = x * scale;
    return hn::IfThenElse(hn::Lt(hn::Abs(scaled), infinity(d)), Rint::apply(d, scaled) / scale, x);
  }
};

// To a multiple of `step`, which may be infinite.
struct RoundToMultiple {
  static constexpr float kCost = 0.2F;
  template <class D, class V>
  static V apply(D d, V x, V step) {
    const V count = Rint::apply(d, x / step);
    const V rounded = hn::IfThenElse(hn::Eq(count, hn::Zero(d)), count, count * step);
    return hn::IfThenElse(hn::Lt(hn::Abs(x), infinity(d)), rounded, x);
  }
};

void defineOps(OpTable& ops) {
  defineVector<Floor, 1>(ops, "floor", kFloats);
  defineVector<Ceil, 1>(ops, "ceil", kFloats);
  defineVector<Trunc, 1>(ops, "trunc", kFloats);
  defineVector<Rint, 1>(ops, "rint", kFloats + kComplexes);
  defineVector<RoundToFraction, 2>(ops, "roundToFraction", kFloats + kComplexes);
  defineVector<RoundToMultiple, 2>(ops, "roundToMultiple", kFloats + kComplexes);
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
