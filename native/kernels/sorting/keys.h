// Every real dtype is ordered through signed integer keys, so the algorithms exist only twice.
// Signed, because x86 before AVX-512 compares only those.

#pragma once

#include <bit>
#include <cstddef>
#include <limits>
#include <tuple>

#include "runtime/dtype.h"

namespace stridewise {

inline constexpr auto kOrderedTypes = kBools + kIntegers + kHalves + kFloats;

template <class T>
using KeyOf = std::conditional_t<sizeof(T) <= 4, int32_t, int64_t>;

template <class T>
inline constexpr bool kIsFloat = std::is_floating_point_v<T> || kIsHalf<T>;

template <class T>
struct FloatBits {
  using Signed = std::conditional_t<sizeof(T) == 2, int16_t, KeyOf<T>>;
  static constexpr KeyOf<T> kMagnitude = std::numeric_limits<Signed>::max();
  static constexpr int kFractionBits = std::is_same_v<T, Float16> ? 10
                                       : std::is_same_v<T, BFloat16>
                                           ? 7
                                           : std::numeric_limits<T>::digits - 1;
  static constexpr KeyOf<T> kInfinity = kMagnitude >> kFractionBits << kFractionBits;
};

// Values that tie get one key: -0 and 0, and all NaNs, which rank largest.
template <class T>
KeyOf<T> rankKey(T value) {
  using Key = KeyOf<T>;
  if constexpr (kIsFloat<T>) {
    using Bits = FloatBits<T>;
    const Key bits = std::bit_cast<typename Bits::Signed>(value);
    const Key magnitude = bits & Bits::kMagnitude;
    const Key key = bits < 0 ? -magnitude : magnitude;
    return magnitude > Bits::kInfinity ? Bits::kMagnitude : key;
  } else if constexpr (std::is_same_v<T, Bool>) {
    return value.byte != 0 ? 1 : 0;
  } else if constexpr (std::is_unsigned_v<T> && sizeof(T) == sizeof(Key)) {
    return static_cast<Key>(value) ^ std::numeric_limits<Key>::min();
  } else {
    return value;
  }
}

// NumPy's order: by real part and then imaginary part, with those that hold a NaN at the end.
template <class T>
std::tuple<int64_t, int64_t, int64_t> rankKey(std::complex<T> value) {
  const int nans = (value.real() != value.real() ? 2 : 0) + (value.imag() != value.imag() ? 1 : 0);
  return {nans, rankKey(value.real()), rankKey(value.imag())};
}

template <class T>
bool isNan(T value) {
  if constexpr (kIsHalf<T>) {
    return rankKey(value) == FloatBits<T>::kMagnitude;
  } else if constexpr (kIsFloat<T> || kIsComplex<T>) {
    return value != value;  // NOLINT(misc-redundant-expression)
  } else {
    return false;
  }
}

// As `==`, for every dtype: NaN equals nothing.
template <class T>
bool areEqual(T a, T b) {
  if constexpr (std::is_arithmetic_v<T> || kIsComplex<T>) {
    return a == b;
  } else {
    return rankKey(a) == rankKey(b) && !isNan(a);
  }
}

// The loops between one dtype and its keys. `flip` is 0, or -1 to reverse the order.
template <class Key>
struct KeyCodec {
  // Writes `rankKey` of each element.
  void (*rank)(const std::byte* source, int64_t count, Key flip, Key* keys);
  // Writes the least `rankKey` in each run of `block` elements.
  void (*minima)(const std::byte* source, int64_t count, int64_t block, Key flip, Key* keys);
  // Writes keys that `decode` undoes, so the two zeros get -1 and 0. Returns whether it met -0.
  bool (*encode)(const std::byte* source, int64_t count, Key flip, Key* keys);
  // `target` may be `keys` if they have one width.
  void (*decode)(const Key* keys, int64_t count, Key flip, std::byte* target);
  // The unflipped key of NaN, or 0 if the dtype has none.
  Key nanKey;
};

template <class Key>
KeyCodec<Key> keyCodec(DType dtype);

// Calls `visitor(codec)` with the codec of a real dtype.
template <class Visitor>
void visitCodec(DType dtype, const Visitor& visitor) {
  if (itemSize(dtype) <= 4) {
    visitor(keyCodec<int32_t>(dtype));
  } else {
    visitor(keyCodec<int64_t>(dtype));
  }
}

// What making or undoing a key costs, in nanoseconds.
inline constexpr double kNanosPerKey = 0.15;

}  // namespace stridewise
