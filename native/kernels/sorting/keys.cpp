// Plain loops, which the compiler vectorises for each target.

#include "kernels/sorting/keys.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sorting/keys.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

template <class T, class Key = KeyOf<T>>
struct Codec {
  // Floats are read as integers: a load of a struct would keep the half types from vectorising.
  using Stored = std::conditional_t<std::is_integral_v<T>, T, hwy::SignedFromSize<sizeof(T)>>;

  static HWY_INLINE Key rankOf(Stored stored) {
    if constexpr (std::is_same_v<T, Bool>) {
      return stored != 0 ? 1 : 0;
    } else {
      return rankKey(std::bit_cast<T>(stored));
    }
  }

  // Reverses the order of the negative floats; its own inverse.
  static HWY_INLINE Key mirror(Key bits) {
    return bits ^ (bits < 0 ? FloatBits<T>::kMagnitude : 0);
  }

  static void rank(const std::byte* source, int64_t count, Key flip, Key* keys) {
    const auto* values = reinterpret_cast<const Stored*>(source);
    for (int64_t i = 0; i < count; ++i) keys[i] = rankOf(values[i]) ^ flip;
  }

  static void minima(const std::byte* source, int64_t count, int64_t block, Key flip, Key* keys) {
    const auto* values = reinterpret_cast<const Stored*>(source);
    for (int64_t begin = 0; begin < count; begin += block) {
      const int64_t end = std::min(begin + block, count);
      Key least = std::numeric_limits<Key>::max();
      for (int64_t i = begin; i < end; ++i) least = std::min<Key>(least, rankOf(values[i]) ^ flip);
      *keys++ = least;
    }
  }

  static bool encode(const std::byte* source, int64_t count, Key flip, Key* keys) {
    if constexpr (kIsFloat<T>) {
      using Bits = FloatBits<T>;
      const auto* values = reinterpret_cast<const Stored*>(source);
      Key metNegativeZero = 0;
      for (int64_t i = 0; i < count; ++i) {
        const Key bits = values[i];
        const Key key =
            (bits & Bits::kMagnitude) > Bits::kInfinity ? Bits::kMagnitude : mirror(bits);
        metNegativeZero |= key == -1 ? -1 : 0;
        keys[i] = key ^ flip;
      }
      return metNegativeZero != 0;
    } else {
      rank(source, count, flip, keys);
      return false;
    }
  }

  static void decode(const Key* keys, int64_t count, Key flip, std::byte* target) {
    auto* values = reinterpret_cast<Stored*>(target);
    for (int64_t i = 0; i < count; ++i) {
      if constexpr (kIsFloat<T>) {
        values[i] = static_cast<Stored>(mirror(keys[i] ^ flip));
      } else {
        values[i] = static_cast<Stored>(keys[i] ^ flip ^ rankOf(0));
      }
    }
  }
};

template <class T, class Key>
void chooseIfNamed(DType dtype, KeyCodec<Key>& codec) {
  if constexpr (std::is_same_v<KeyOf<T>, Key>) {
    if (dtype != kDTypeOf<T>) return;
    codec = {Codec<T>::rank, Codec<T>::minima, Codec<T>::encode, Codec<T>::decode, 0};
    if constexpr (kIsFloat<T>) codec.nanKey = FloatBits<T>::kMagnitude;
  }
}

template <class Key, class... T>
void chooseAmong(Types<T...>, DType dtype, KeyCodec<Key>& codec) {
  (chooseIfNamed<T>(dtype, codec), ...);
}

template <class Key>
void chooseCodec(DType dtype, KeyCodec<Key>* codec) {
  chooseAmong(kOrderedTypes, dtype, *codec);
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {

template <class Key>
KeyCodec<Key> keyCodec(DType dtype) {
  KeyCodec<Key> codec{};
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(chooseCodec<Key>)(dtype, &codec);
  require(codec.rank != nullptr);
  return codec;
}

template KeyCodec<int32_t> keyCodec(DType);
template KeyCodec<int64_t> keyCodec(DType);

}  // namespace stridewise
#endif
