// Exact ops on integers, and on the bits of floats.

#include <bit>
#include <limits>
#include <numeric>
#include <utility>

#include "kernels/scalar_op.h"

namespace stridewise {
namespace {

template <class T>
uint64_t magnitudeOf(T x) {
  const auto bits = static_cast<uint64_t>(x);
  return std::cmp_less(x, 0) ? 0 - bits : bits;
}

struct Gcd {
  static constexpr float kCost = 20;
  template <class T>
  static T apply(T a, T b) {
    return static_cast<T>(std::gcd(magnitudeOf(a), magnitudeOf(b)));
  }
};

struct Lcm {
  static constexpr float kCost = 25;
  template <class T>
  static T apply(T a, T b) {
    const uint64_t divisor = std::gcd(magnitudeOf(a), magnitudeOf(b));
    return static_cast<T>(divisor == 0 ? 0 : magnitudeOf(a) / divisor * magnitudeOf(b));
  }
};

// A tie goes to the even multiple. A step of 0 stands for one too large to hold.
struct RoundToMultiple {
  static constexpr float kCost = 3;
  template <class T>
  static T apply(T x, uint64_t step) {
    if (step == 0) return 0;
    uint64_t count = magnitudeOf(x) / step;
    const uint64_t past = magnitudeOf(x) % step;
    if (past > step - past || (past == step - past && count % 2 == 1)) ++count;
    return static_cast<T>(std::cmp_less(x, 0) ? 0 - count * step : count * step);
  }
};

// Floats of one sign are ordered as their bits are.
template <class Bits, Bits kInfinity>
struct NextAfter {
  template <class T>
  static T apply(T from, T toward) {
    constexpr Bits kSize = std::numeric_limits<Bits>::max() / 2;
    const auto a = std::bit_cast<Bits>(from);
    const auto b = std::bit_cast<Bits>(toward);
    if ((a & kSize) > kInfinity) return from;
    if ((b & kSize) > kInfinity || a == b || ((a | b) & kSize) == 0) return toward;
    if ((a & kSize) == 0) return std::bit_cast<T>(static_cast<Bits>((b & ~kSize) | 1));
    const bool movesOutward = (a ^ b) <= kSize && b > a;
    return std::bit_cast<T>(static_cast<Bits>(movesOutward ? a + 1 : a - 1));
  }
};

template <class... T>
void defineRounding(OpTable& ops, Types<T...>) {
  (defineScalarFor<RoundToMultiple, T, uint64_t>(ops, "roundToMultiple"), ...);
}

const OpFamily family([](OpTable& ops) {
  defineScalar<Gcd, 2>(ops, "gcd", kIntegers);
  defineScalar<Lcm, 2>(ops, "lcm", kIntegers);
  defineRounding(ops, kIntegers);
  defineScalar<NextAfter<uint16_t, 0x7c00>, 2>(ops, "nextafter", Types<Float16>());
  defineScalar<NextAfter<uint16_t, 0x7f80>, 2>(ops, "nextafter", Types<BFloat16>());
  defineScalar<NextAfter<uint32_t, 0x7f800000>, 2>(ops, "nextafter", Types<float>());
  defineScalar<NextAfter<uint64_t, 0x7ff0000000000000>, 2>(ops, "nextafter", Types<double>());
});

}  // namespace
}  // namespace stridewise
