// Conversions of the 16-bit floats, rounding to nearest even. Free of branches, to vectorise.

#pragma once

#include <bit>
#include <cstdint>

#include "runtime/dtype.h"

namespace stridewise {

inline float widen(BFloat16 value) { return std::bit_cast<float>(uint32_t{value.bits} << 16); }

inline float widen(Float16 value) {
  const uint32_t magnitude = (value.bits & 0x7fffU) << 13;
  // The product moves the exponent's bias, and normalises subnormals.
  const auto finite = std::bit_cast<uint32_t>(std::bit_cast<float>(magnitude) * 0x1p112F);
  const uint32_t special = magnitude >= 0x0f800000U ? 0x7f800000U : 0;
  return std::bit_cast<float>(finite | special | (value.bits & 0x8000U) << 16);
}

template <class Half>
Half narrow(float value);

template <>
inline BFloat16 narrow(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const uint32_t rounded = bits + 0x7fffU + (bits >> 16 & 1);
  return {static_cast<uint16_t>((value != value ? bits | 0x400000U : rounded) >> 16)};
}

template <>
inline Float16 narrow(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  const uint32_t magnitude = bits & 0x7fffffffU;
  // Beside 0.5, a float's last bit has the weight of the smallest subnormal.
  const uint32_t subnormal =
      std::bit_cast<uint32_t>(std::bit_cast<float>(magnitude) + 0.5F) - 0x3f000000U;
  const uint32_t normal = (magnitude - 0x38000000U + 0xfffU + (magnitude >> 13 & 1)) >> 13;
  const uint32_t special = magnitude > 0x7f800000U ? 0x7e00U : 0x7c00U;
  const uint32_t finite = magnitude < 0x38800000U ? subnormal : normal;
  const uint32_t result = magnitude >= 0x47800000U ? special : finite;
  return {static_cast<uint16_t>(result | (bits >> 16 & 0x8000U))};
}

}  // namespace stridewise
