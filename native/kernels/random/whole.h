#pragma once

#include <cmath>
#include <compare>
#include <limits>
#include <string>

#include "kernels/random/draw.h"

namespace stridewise::random {

// An integer parameter of any dtype, exactly: `high * 2^64 + low`, from -2^63 to 2^64.
struct Whole {
  int64_t high;
  uint64_t low;

  static Whole of(int64_t value) { return {value < 0 ? -1 : 0, static_cast<uint64_t>(value)}; }
  static Whole of(uint64_t value) { return {0, value}; }

  static Whole of(Parameter parameter, const char* rule) {
    if (parameter.dtype == DType::kUint64) return of(parameter.bits);
    if (parameter.dtype == DType::kInt64) return of(static_cast<int64_t>(parameter.bits));
    const double value = parameter.real();
    if (value != std::floor(value) || value < -0x1p63 || value > 0x1p64) refuse(rule, value);
    if (value == 0x1p64) return {1, 0};
    return value < 0 ? of(static_cast<int64_t>(value)) : of(static_cast<uint64_t>(value));
  }

  Whole previous() const { return {low == 0 ? high - 1 : high, low - 1}; }

  std::string text() const {
    if (high > 0) return "18446744073709551616";
    return high < 0 ? std::to_string(static_cast<int64_t>(low)) : std::to_string(low);
  }

  [[noreturn]] HWY_NOINLINE void refuseBy(const char* rule) const {
    fail("ERR_ND_VALUE", std::string(rule) + ", got " + text());
  }

  auto operator<=>(const Whole&) const = default;
};

// An integer parameter from 0 to `most`.
inline int64_t countOf(Parameter parameter, const char* rule,
                       int64_t most = std::numeric_limits<int64_t>::max()) {
  const Whole count = Whole::of(parameter, rule);
  if (count.high != 0 || count > Whole::of(most)) count.refuseBy(rule);
  return static_cast<int64_t>(count.low);
}

}  // namespace stridewise::random
