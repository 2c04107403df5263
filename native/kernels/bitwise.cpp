#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/bitwise.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

// On bools these three get masks, which makes them the logical ops.
struct And {
  template <class D, class V>
  static V apply(D, V a, V b) {
    return hn::And(a, b);
  }
};

struct Or {
  template <class D, class V>
  static V apply(D, V a, V b) {
    return hn::Or(a, b);
  }
};

struct Xor {
  template <class D, class V>
  static V apply(D, V a, V b) {
    return hn::Xor(a, b);
  }
};

template <class D>
constexpr int kBits = sizeof(hn::TFromD<D>) * 8;

// As in NumPy, a count that is negative or beyond the width shifts every bit out.
template <bool kIsSame>
struct LeftShift {
  template <class D, class V>
  static V apply(D d, V a, V b) {
    const V last = hn::Set(d, kBits<D> - 1);
    const V count = hn::And(b, last);
    const V shifted = kIsSame ? hn::ShiftLeftSame(a, hn::GetLane(count)) : hn::Shl(a, count);
    return hn::IfThenElseZero(hn::Eq(count, b), shifted);
  }
};

template <bool kIsSame>
struct RightShift {
  template <class D, class V>
  static V apply(D d, V a, V b) {
    const hn::RebindToUnsigned<D> bits;
    const V count = hn::BitCast(d, hn::Min(hn::BitCast(bits, b), hn::Set(bits, kBits<D> - 1)));
    const V shifted = kIsSame ? hn::ShiftRightSame(a, hn::GetLane(count)) : hn::Shr(a, count);
    return hwy::IsSigned<hn::TFromD<D>>() ? shifted : hn::IfThenElseZero(hn::Eq(count, b), shifted);
  }
};

template <class Functor, class T>
constexpr BlockKernel kBinary = VectorKernel<Functor, T, T, std::make_index_sequence<2>, T, T>::run;

// Narrow lanes have no instruction for a count each, so one count for all is much quicker.
template <template <bool> class Shift, class T>
void shift(void* out, const BlockInput* inputs, size_t count) {
  if constexpr (sizeof(T) <= 2) {
    if (inputs[1].mask == kSplat) return kBinary<Shift<true>, T>(out, inputs, count);
  }
  kBinary<Shift<false>, T>(out, inputs, count);
}

template <template <bool> class Shift, class... T>
void defineShift(OpTable& ops, std::string_view name, Types<T...>) {
  (ops.defineBlock(name, shift<Shift, T>, kSignature<T, T, T>, 0.1F), ...);
}

struct RotateLeft {
  template <class D, class V>
  static V apply(D, V a, V b) {
    return hn::Rol(a, b);
  }
};

struct RotateRight {
  template <class D, class V>
  static V apply(D, V a, V b) {
    return hn::Ror(a, b);
  }
};

void defineOps(OpTable& ops) {
  for (const auto* name : {"bitwiseAnd", "multiply", "minimum"}) {
    defineVector<And, 2>(ops, name, kBools);
  }
  for (const auto* name : {"bitwiseOr", "add", "maximum"}) defineVector<Or, 2>(ops, name, kBools);
  defineVector<Xor, 2>(ops, "bitwiseXor", kBools);
  defineSignless<And, 2>(ops, "bitwiseAnd");
  defineSignless<Or, 2>(ops, "bitwiseOr");
  defineSignless<Xor, 2>(ops, "bitwiseXor");
  defineShift<LeftShift>(ops, "leftShift", kUnsigned);
  ops.shareWithSigned(4);
  defineShift<RightShift>(ops, "rightShift", kIntegers);
  defineSignless<RotateLeft, 2>(ops, "rotateLeft");
  defineSignless<RotateRight, 2>(ops, "rotateRight");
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
