#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/arithmetic.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/support/complex-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

struct Add {
  template <class D, class V>
  static V apply(D, V a, V b) {
    return hn::Add(a, b);
  }
};

struct Subtract {
  template <class D, class V>
  static V apply(D, V a, V b) {
    return hn::Sub(a, b);
  }
};

struct Multiply {
  template <class D, class V>
  static V apply(D d, V a, V b) {
    if constexpr (HWY_ARCH_X86 && sizeof(hn::TFromD<D>) == 1) {
      // x86 multiplies no bytes. Highway widens them, which takes more shuffles than this does.
      const hn::Repartition<uint16_t, D> pairs;
      const auto x = hn::BitCast(pairs, a);
      const auto y = hn::BitCast(pairs, b);
      const auto low = hn::Set(pairs, 0xff);
      return hn::BitCast(d, hn::OrAnd(hn::ShiftRight<8>(x) * hn::AndNot(low, y), x * y, low));
    } else {
      return hn::Mul(a, b);
    }
  }
};

template <class Times>
struct SquaredDifference {
  template <class D, class V>
  static V apply(D d, V a, V b) {
    const V difference = hn::Sub(a, b);
    return Times::apply(d, difference, difference);
  }
};

struct CopySign {
  template <class D, class V>
  static V apply(D, V a, V b) {
    return hn::CopySign(a, b);
  }
};

void defineOps(OpTable& ops) {
  defineSignless<Add, 2>(ops, "add");
  defineVector<Add, 2>(ops, "add", kFloats + kComplexes);
  defineSignless<Subtract, 2>(ops, "subtract");
  defineVector<Subtract, 2>(ops, "subtract", kFloats + kComplexes);
  defineSignless<Multiply, 2>(ops, "multiply");
  defineVector<Multiply, 2>(ops, "multiply", kFloats);
  defineVector<ComplexMultiply, 2>(ops, "multiply", kComplexes);
  defineSignless<SquaredDifference<Multiply>, 2>(ops, "squaredDifference");
  defineVector<SquaredDifference<Multiply>, 2>(ops, "squaredDifference", kFloats);
  defineVector<SquaredDifference<ComplexMultiply>, 2>(ops, "squaredDifference", kComplexes);
  defineVector<CopySign, 2>(ops, "copysign", kFloats);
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
