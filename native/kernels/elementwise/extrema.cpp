#include "kernels/support/complex_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/extrema.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/elementwise/extrema-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

// Signed magnitudes are compared as unsigned, since the lowest integer has no positive twin.
template <bool kLargest>
struct ByMagnitude {
  template <class D, class V>
  static V apply(D d, V a, V b) {
    const V first = hn::Abs(kLargest ? a : b);
    const V second = hn::Abs(kLargest ? b : a);
    if constexpr (hwy::IsFloat<hn::TFromD<D>>()) {
      return keepNaN(hn::Ge(first, second), a, b);
    } else {
      const hn::RebindToUnsigned<D> bits;
      const auto aWins = hn::Ge(hn::BitCast(bits, first), hn::BitCast(bits, second));
      return hn::IfThenElse(hn::RebindMask(d, aWins), a, b);
    }
  }
};

void defineOps(OpTable& ops) {
  defineVector<Minimum, 2>(ops, "minimum", kReals);
  defineVector<Maximum, 2>(ops, "maximum", kReals);
  defineVector<Minimum, 2>(ops, "absMin", kUnsigned);
  defineVector<Maximum, 2>(ops, "absMax", kUnsigned);
  defineVector<ByMagnitude<false>, 2>(ops, "absMin", kSigned + kFloats);
  defineVector<ByMagnitude<true>, 2>(ops, "absMax", kSigned + kFloats);
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {
namespace {

template <bool kLargest>
struct ComplexExtreme {
  template <class T>
  static T apply(T a, T b) {
    return hasNaN(a) || (kLargest ? complexLessEqual(b, a) : complexLessEqual(a, b)) ? a : b;
  }
};

template <bool kLargest>
struct ComplexByMagnitude {
  static constexpr float kCost = 10;
  template <class T>
  static T apply(T a, T b) {
    if (hasNaN(a) || hasNaN(b)) return hasNaN(a) ? a : b;
    return (kLargest ? std::abs(a) >= std::abs(b) : std::abs(a) <= std::abs(b)) ? a : b;
  }
};

const OpFamily scalarFamily([](OpTable& ops) {
  defineScalar<ComplexExtreme<false>, 2>(ops, "minimum", kComplexes);
  defineScalar<ComplexExtreme<true>, 2>(ops, "maximum", kComplexes);
  defineScalar<ComplexByMagnitude<false>, 2>(ops, "absMin", kComplexes);
  defineScalar<ComplexByMagnitude<true>, 2>(ops, "absMax", kComplexes);
});

STRIDEWISE_SIMD_FAMILY(defineOps);

}  // namespace
}  // namespace stridewise
#endif
