// Apple's C++ library has no from_chars for floats, and strtod takes several times as long as the
// two exact methods here, which serve the numbers that tables usually hold.

#include "kernels/io/decimal.h"

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <limits>

namespace stridewise {
namespace {

using Text = std::u16string_view;

constexpr size_t kLongestNumber = 64;
constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
// Below this, another digit fits in 64 bits.
constexpr uint64_t kRoomForDigit = 1'000'000'000'000'000'000;

template <class T, size_t kCount>
constexpr std::array<T, kCount> powersOf(T base) {
  std::array<T, kCount> powers{1};
  for (size_t i = 1; i < kCount; ++i) powers[i] = base * powers[i - 1];
  return powers;
}

// As many as each type holds exactly.
constexpr auto kPowersOfTen = powersOf<double, 23>(10);
constexpr auto kPowersOfFive = powersOf<uint64_t, 28>(5);

bool isDigit(char16_t code) { return code >= '0' && code <= '9'; }

// Steps over a sign, if there is one. Without a branch, which would often be mispredicted.
int takeSign(Text text, size_t& at) {
  const char16_t code = at < text.size() ? text[at] : u'0';
  at += static_cast<size_t>(code == '-') + static_cast<size_t>(code == '+');
  return 1 - 2 * static_cast<int>(code == '-');
}

struct Digits {
  uint64_t value = 0;
  bool fits = true;

  // Appends the digits at `at`, and returns their count.
  int take(Text text, size_t& at) {
    const size_t start = at;
    for (; at < text.size() && isDigit(text[at]); ++at) {
      fits &= value < kRoomForDigit;
      value = value * 10 + (text[at] - '0');
    }
    return static_cast<int>(at - start);
  }
};

// The quotient has at least 63 bits, and its last tells of a remainder, so it rounds only once.
double divideByPowerOfTen(uint64_t digits, int power) {
  const int digitsShift = std::countl_zero(digits);
  const int divisorShift = std::countl_zero(kPowersOfFive[power]);
  const __uint128_t dividend = __uint128_t{digits << digitsShift} << 63;
  const uint64_t divisor = kPowersOfFive[power] << divisorShift;
  const auto quotient = static_cast<uint64_t>(dividend / divisor);
  const auto isInexact = static_cast<uint64_t>(__uint128_t{quotient} * divisor != dividend);
  return std::ldexp(static_cast<double>(quotient | isInexact),
                    divisorShift - digitsShift - 63 - power);
}

// strtod reads a decimal mark by the locale, so it is given none.
double askCLibrary(Text mantissa, int power) {
  std::array<char, kLongestNumber + 16> digits{};
  char* end = digits.data();
  for (const char16_t code : mantissa) {
    if (isDigit(code)) *end++ = static_cast<char>(code);
  }
  *end++ = 'e';
  std::to_chars(end, &digits.back(), power);
  return std::strtod(digits.data(), nullptr);
}

double scale(Digits digits, Text mantissa, int power) {
  if (!digits.fits) return askCLibrary(mantissa, power);
  if (digits.value >> 53 == 0 && std::abs(power) < std::ssize(kPowersOfTen)) {
    // One operation on two exact numbers is correctly rounded.
    const auto exact = static_cast<double>(static_cast<int64_t>(digits.value));
    return power < 0 ? exact / kPowersOfTen[-power] : exact * kPowersOfTen[power];
  }
  const bool canDivide = digits.value != 0 && power <= 0 && -power < std::ssize(kPowersOfFive);
  return canDivide ? divideByPowerOfTen(digits.value, -power) : askCLibrary(mantissa, power);
}

}  // namespace

double parseDecimal(Text text, int mark) {
  if (text.size() > kLongestNumber) return kNaN;
  size_t at = 0;
  const int sign = takeSign(text, at);
  const size_t first = at;
  Digits digits;
  const int before = digits.take(text, at);
  const int after = at < text.size() && text[at] == mark ? digits.take(text, ++at) : 0;
  if (before + after == 0) return kNaN;
  const Text mantissa = text.substr(first, at - first);
  int power = -after;
  if (at < text.size() && (text[at] == 'e' || text[at] == 'E')) {
    const int exponentSign = takeSign(text, ++at);
    Digits exponent;
    const int length = exponent.take(text, at);
    if (length == 0 || length > 4) return kNaN;
    power += exponentSign * static_cast<int>(exponent.value);
  }
  return at == text.size() ? sign * scale(digits, mantissa, power) : kNaN;
}

}  // namespace stridewise
