#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <type_traits>

#include "runtime/fault.h"

namespace stridewise {

// The one source of dtype codes: TypeScript reads them from the addon by name.
enum class DType : uint8_t {
  kBool,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUint8,
  kUint16,
  kUint32,
  kUint64,
  kFloat16,
  kBFloat16,
  kFloat32,
  kFloat64,
  kComplex64,
  kComplex128,
};

inline constexpr int kDTypeCount = 15;

inline constexpr std::array<const char*, kDTypeCount> kDTypeNames = {
    "bool",   "int8",    "int16",    "int32",   "int64",   "uint8",     "uint16",    "uint32",
    "uint64", "float16", "bfloat16", "float32", "float64", "complex64", "complex128"};

// Not C++'s bool, for which a byte other than 0 or 1 is undefined behaviour.
struct Bool {
  uint8_t byte;
  explicit operator bool() const { return byte != 0; }
};
struct Float16 {
  uint16_t bits;
};
struct BFloat16 {
  uint16_t bits;
};
using Complex64 = std::complex<float>;
using Complex128 = std::complex<double>;

template <class... T>
struct Types {};

template <class... A, class... B>
constexpr Types<A..., B...> operator+(Types<A...>, Types<B...>) {
  return {};
}

inline constexpr Types<Bool> kBools;
inline constexpr Types<int8_t, int16_t, int32_t, int64_t> kSigned;
inline constexpr Types<uint8_t, uint16_t, uint32_t, uint64_t> kUnsigned;
inline constexpr Types<Float16, BFloat16> kHalves;
inline constexpr Types<float, double> kFloats;
inline constexpr Types<Complex64, Complex128> kComplexes;
inline constexpr auto kIntegers = kSigned + kUnsigned;
inline constexpr auto kReals = kIntegers + kFloats;
inline constexpr auto kAllTypes = kBools + kIntegers + kHalves + kFloats + kComplexes;

namespace detail {

template <class T, class... All>
consteval DType findDType(Types<All...>) {
  static_assert((std::is_same_v<T, All> || ...), "not an element type");
  int index = 0;
  (void)((std::is_same_v<T, All> || (++index, false)) || ...);
  return static_cast<DType>(index);
}

template <class... All>
consteval std::array<int64_t, kDTypeCount> sizesOf(Types<All...>) {
  return {sizeof(All)...};
}

inline constexpr auto kItemSizes = sizesOf(kAllTypes);

}  // namespace detail

template <class T>
inline constexpr DType kDTypeOf = detail::findDType<T>(kAllTypes);

template <class T>
inline constexpr bool kIsComplex = std::is_same_v<T, Complex64> || std::is_same_v<T, Complex128>;

template <class T>
inline constexpr bool kIsHalf = std::is_same_v<T, Float16> || std::is_same_v<T, BFloat16>;

constexpr int64_t itemSize(DType dtype) { return detail::kItemSizes[static_cast<int>(dtype)]; }

constexpr bool isComplex(DType dtype) { return dtype >= DType::kComplex64; }

constexpr bool isHalf(DType dtype) { return dtype == DType::kFloat16 || dtype == DType::kBFloat16; }

constexpr int64_t alignmentOf(DType dtype) { return itemSize(dtype) >> (isComplex(dtype) ? 1 : 0); }

// Calls `visitor.operator()<T>()` for the T among `Types` that `dtype` names; there must be one.
template <class... T, class Visitor>
void visit(DType dtype, Types<T...>, const Visitor& visitor) {
  require(((dtype == kDTypeOf<T> && (visitor.template operator()<T>(), true)) || ...));
}

}  // namespace stridewise
