// Payne and Hanek's reduction: multiply by just those bits of 2/π that decide the result.

#include "kernels/math/large_angle.h"

#include <hwy/base.h>

#include <bit>
#include <cmath>
#include <cstdint>

namespace stridewise {
namespace {

// 64 bits before the binary point, then those after it.
constexpr uint64_t kTwoOverPi[] = {0,
                                   0xa2f9836e4e441529,
                                   0xfc2757d1f534ddc0,
                                   0xdb6295993c439041,
                                   0xfe5163abdebbc561,
                                   0xb7246e3a424dd2e0,
                                   0x06492eea09d1921c,
                                   0xfe1deb1cb129a73e,
                                   0xe88235f52ebb4484,
                                   0xe99c7026b45f7e41,
                                   0x3991d639835339f4,
                                   0x9c845f8bbdf9283b,
                                   0x1ff897ffde05980f,
                                   0xef2f118b5a0a6d1f,
                                   0x6d367ecf27cb09b7,
                                   0x4f463f669e5fea2d,
                                   0x7527bac7ebe5f17b,
                                   0x3d0739f78a5292ea,
                                   0x6bfb5fb11f8d5d08,
                                   0x56033046fc7b6bab};

// π/2 * 2^63.
constexpr uint64_t kHalfPi = 0xc90fdaa22168c235;

// The 64 bits that start `skip` bits into the pair of words; `skip` is below 64.
uint64_t wordAt(uint64_t first, uint64_t second, int skip) {
  return (first << skip) | (second >> 1 >> (63 - skip));
}

uint64_t twoOverPiAt(int bit) {
  return wordAt(kTwoOverPi[bit / 64], kTwoOverPi[bit / 64 + 1], bit % 64);
}

}  // namespace

ReducedAngle reduceLargeAngle(double angle) {
  constexpr uint64_t kLeadingOne = uint64_t{1} << 52;
  const auto bits = std::bit_cast<uint64_t>(angle);
  const uint64_t digits = (bits & (kLeadingOne - 1)) | kLeadingOne;
  const int exponent = static_cast<int>(bits >> 52) - 1075;

  // Earlier bits add whole turns. The 192-bit product has two bits before its point.
  const int first = exponent + 62;
  uint64_t carry = 0;
  uint64_t top = 0;
  const uint64_t bottom = hwy::Mul128(digits, twoOverPiAt(first + 128), &carry);
  const uint64_t middle = hwy::Mul128(digits, twoOverPiAt(first + 64), &top) + carry;
  top += digits * twoOverPiAt(first) + (middle < carry ? 1 : 0);

  // From half a quadrant up, count back from the next one.
  const uint64_t roundsUp = (top >> 61) & 1;
  const uint64_t high = wordAt(top, middle, 2) ^ (0 - roundsUp);
  const uint64_t low = wordAt(middle, bottom, 2) ^ (0 - roundsUp);
  // No double lies within 2^-62 of a multiple of π/2, so `high` is never 0.
  const int zeros = std::countl_zero(high | 1);
  uint64_t radians = 0;
  hwy::Mul128(wordAt(high, low, zeros), kHalfPi, &radians);
  const double rest = std::ldexp(static_cast<double>(radians), -63 - zeros);
  return {static_cast<int>((top >> 62) + roundsUp), roundsUp != 0 ? -rest : rest};
}

}  // namespace stridewise
