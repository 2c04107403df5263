#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/elementwise/bitwise.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/support/vector_op-inl.h"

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

enum class Direction : uint8_t { kLeft, kRight };

// Shifts by kStep those bytes whose count has its top bit set, then goes on to the next bit.
template <Direction kDirection, int kStep, class D, class V>
HWY_INLINE V shiftInSteps(D d, V a, V count) {
  const hn::RebindToSigned<D> signs;
  const V shifted =
      kDirection == Direction::kLeft ? hn::ShiftLeft<kStep>(a) : hn::ShiftRight<kStep>(a);
  a = hn::BitCast(d, hn::IfNegativeThenElse(hn::BitCast(signs, count), hn::BitCast(signs, shifted),
                                            hn::BitCast(signs, a)));
  if constexpr (kStep > 1) return shiftInSteps<kDirection, kStep / 2>(d, a, count + count);
  return a;
}

// AVX2 has a count for each lane only from 32 bits up, and Highway's widening costs many shuffles.
template <Direction kDirection, class D, class V>
HWY_INLINE V shiftEach([[maybe_unused]] D d, V a, V count) {
  constexpr bool kIsLeft = kDirection == Direction::kLeft;
  constexpr bool kIsSigned = hwy::IsSigned<hn::TFromD<D>>();
  if constexpr (HWY_TARGET == HWY_AVX2 && kBits<D> == 8) {
    // Between two complements, a negative number shifts as an unsigned one.
    const hn::RebindToUnsigned<D> bytes;
    const V sign = kIsSigned ? hn::VecFromMask(d, hn::Lt(a, hn::Zero(d))) : hn::Zero(d);
    const auto top = hn::ShiftLeft<5>(hn::BitCast(hn::Repartition<uint16_t, D>(), count));
    const auto shifted = shiftInSteps<kDirection, 4>(bytes, hn::BitCast(bytes, hn::Xor(a, sign)),
                                                     hn::BitCast(bytes, top));
    return hn::Xor(hn::BitCast(d, shifted), sign);
  } else if constexpr (HWY_TARGET == HWY_AVX2 && kBits<D> == 16) {
    const hn::RepartitionToWide<D> pairs;
    const auto both = hn::BitCast(pairs, a);
    const auto low = hn::Set(pairs, 0xffff);
    const auto evenCount = hn::And(hn::BitCast(pairs, count), low);
    const auto oddCount = hn::ShiftRight<16>(hn::BitCast(pairs, count));
    const auto even = kIsLeft ? hn::Shl(both, evenCount)
                              : hn::ShiftRight<16>(hn::Shr(hn::ShiftLeft<16>(both), evenCount));
    const auto odd = kIsLeft ? hn::Shl(hn::AndNot(low, both), oddCount) : hn::Shr(both, oddCount);
    return hn::OddEven(hn::BitCast(d, odd), hn::BitCast(d, even));
  } else {
    return kIsLeft ? hn::Shl(a, count) : hn::Shr(a, count);
  }
}

// As in NumPy, a count that is negative or beyond the width shifts every bit out.
template <bool kIsSame>
struct LeftShift {
  template <class D, class V>
  static V apply(D d, V a, V b) {
    const V last = hn::Set(d, kBits<D> - 1);
    const V count = hn::And(b, last);
    const V shifted = kIsSame ? hn::ShiftLeftSame(a, hn::GetLane(count))
                              : shiftEach<Direction::kLeft>(d, a, count);
    return hn::IfThenElseZero(hn::Eq(count, b), shifted);
  }
};

template <bool kIsSame>
struct RightShift {
  template <class D, class V>
  static V apply(D d, V a, V b) {
    const hn::RebindToUnsigned<D> bits;
    const V count = hn::BitCast(d, hn::Min(hn::BitCast(bits, b), hn::Set(bits, kBits<D> - 1)));
    const V shifted = kIsSame ? hn::ShiftRightSame(a, hn::GetLane(count))
                              : shiftEach<Direction::kRight>(d, a, count);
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
