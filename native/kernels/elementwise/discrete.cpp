// Exact ops on integers.

#include <algorithm>
#include <bit>
#include <utility>

#include "kernels/support/scalar_op.h"

namespace stridewise {
namespace {

template <class T>
uint64_t magnitudeOf(T x) {
  const auto bits = static_cast<uint64_t>(x);
  return std::cmp_less(x, 0) ? 0 - bits : bits;
}

// Stein's method. Unlike std::gcd, it has no branch to mispredict but the loop's own.
uint64_t greatestDivisor(uint64_t a, uint64_t b) {
  if (a == 0 || b == 0) return a | b;
  const int twos = std::countr_zero(a | b);
  a >>= std::countr_zero(a);
  b >>= std::countr_zero(b);
  while (a != b) {
    const int zeros = std::countr_zero(a - b);
    const uint64_t larger = std::max(a, b);
    a = std::min(a, b);
    b = (larger - a) >> zeros;
  }
  return a << twos;
}

struct Gcd {
  static constexpr float kCost = 20;
  template <class T>
  static T apply(T a, T b) {
    return static_cast<T>(greatestDivisor(magnitudeOf(a), magnitudeOf(b)));
  }
};

struct Lcm {
  static constexpr float kCost = 25;
  template <class T>
  static T apply(T a, T b) {
    const uint64_t divisor = greatestDivisor(magnitudeOf(a), magnitudeOf(b));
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

template <class... T>
void defineRounding(OpTable& ops, Types<T...>) {
  (defineScalarFor<RoundToMultiple, T, uint64_t>(ops, "roundToMultiple"), ...);
}

const OpFamily family([](OpTable& ops) {
  defineScalar<Gcd, 2>(ops, "gcd", kIntegers);
  defineScalar<Lcm, 2>(ops, "lcm", kIntegers);
  defineRounding(ops, kIntegers);
});

}  // namespace
}  // namespace stridewise
