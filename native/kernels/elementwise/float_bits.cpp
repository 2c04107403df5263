// Ops that take a float as its bits, which spares the half types their casts.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/float_bits.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

template <class D>
HWY_INLINE hn::Vec<D> sizeBits(D d) {
  return hn::Set(d, hwy::LimitsMax<hn::TFromD<D>>());
}

struct Abs {
  template <class D, class V>
  static V apply(D d, V x) {
    return hn::And(x, sizeBits(d));
  }
};

struct Negative {
  template <class D, class V>
  static V apply(D d, V x) {
    return hn::Xor(x, hn::Not(sizeBits(d)));
  }
};

struct CopySign {
  template <class D, class V>
  static V apply(D d, V a, V b) {
    return hn::BitwiseIfThenElse(sizeBits(d), a, b);
  }
};

// Floats of one sign are ordered as their bits are.
template <auto kInfinity>
struct NextAfter {
  static constexpr float kCost = 0.2F;
  template <class D, class V>
  static V apply(D d, V from, V toward) {
    const V zero = hn::Zero(d);
    const V one = hn::Set(d, 1);
    const V infinity = hn::Set(d, kInfinity);
    const V fromSize = Abs::apply(d, from);
    const V towardSize = Abs::apply(d, toward);
    const auto movesOutward =
        hn::AndNot(hn::Lt(hn::Xor(from, toward), zero), hn::Gt(towardSize, fromSize));
    V next = hn::IfThenElse(movesOutward, from + one, from - one);
    next = hn::IfThenElse(hn::Eq(fromSize, zero), CopySign::apply(d, one, toward), next);
    const auto areEqual = hn::Or(hn::Eq(from, toward), hn::Eq(hn::Or(fromSize, towardSize), zero));
    next = hn::IfThenElse(hn::Or(areEqual, hn::Gt(towardSize, infinity)), toward, next);
    return hn::IfThenElse(hn::Gt(fromSize, infinity), from, next);
  }
};

template <int16_t kInfinity>
struct NanToNum {
  static constexpr float kCost = 0.1F;
  template <class D, class V>
  static V apply(D d, V x, V forNaN, V forPositive, V forNegative) {
    const V size = Abs::apply(d, x);
    const V infinity = hn::Set(d, kInfinity);
    const V forInfinity = hn::IfNegativeThenElse(x, forNegative, forPositive);
    const V number = hn::IfThenElse(hn::Eq(size, infinity), forInfinity, x);
    return hn::IfThenElse(hn::Gt(size, infinity), forNaN, number);
  }
};

template <class Functor, class T, class... In>
void defineOnBits(OpTable& ops, std::string_view name) {
  using Bits = hwy::SignedFromSize<sizeof(T)>;
  using Kernel = VectorKernel<Functor, Bits, Bits, std::index_sequence_for<In...>,
                              hwy::SignedFromSize<sizeof(In)>...>;
  ops.defineBlock(name, Kernel::run, kSignature<T, In...>, costOf<Functor>(0));
}

template <class Half, int16_t kInfinity>
void defineForHalf(OpTable& ops) {
  defineOnBits<Abs, Half, Half>(ops, "abs");
  defineOnBits<Negative, Half, Half>(ops, "negative");
  defineOnBits<CopySign, Half, Half, Half>(ops, "copysign");
  defineOnBits<NextAfter<kInfinity>, Half, Half, Half>(ops, "nextafter");
  defineOnBits<NanToNum<kInfinity>, Half, Half, Half, Half, Half>(ops, "nanToNum");
}

void defineOps(OpTable& ops) {
  defineForHalf<Float16, 0x7c00>(ops);
  defineForHalf<BFloat16, 0x7f80>(ops);
  defineOnBits<NextAfter<0x7f800000>, float, float, float>(ops, "nextafter");
  defineOnBits<NextAfter<0x7ff0000000000000>, double, double, double>(ops, "nextafter");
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
