// Powers of integers and of complex numbers. Those of floats are in math/float_power.cpp.

#include <cmath>
#include <limits>
#include <string>

#include "kernels/complex_math.h"
#include "kernels/scalar_op.h"
#include "runtime/tiling.h"

namespace stridewise {
namespace {

struct IntegerPower {
  static constexpr float kCost = 3;
  template <class T>
  static T apply(T base, T exponent) {
    uint64_t result = 1;
    auto square = static_cast<uint64_t>(base);  // NOLINT(bugprone-signed-char-misuse)
    for (auto bits = static_cast<std::make_unsigned_t<T>>(exponent); bits != 0; bits >>= 1) {
      if ((bits & 1) != 0) result *= square;
      square *= square;
    }
    return static_cast<T>(result);
  }
};

// Small whole exponents multiply, as in NumPy, so that i squared is exactly -1.
struct ComplexPower {
  static constexpr float kCost = 50;
  template <class T>
  static T apply(T base, T exponent) {
    constexpr auto kNaN = std::numeric_limits<typename T::value_type>::quiet_NaN();
    if (exponent == T{}) return 1;
    if (base == T{}) return exponent.real() > 0 ? T{} : T{kNaN, kNaN};
    const auto real = exponent.real();
    if (exponent.imag() != 0 || !(std::abs(real) < 100) || real != std::trunc(real)) {
      return std::pow(base, exponent);
    }
    if (real == 1) return base;
    if (real == 2) return complexMultiply(base, base);
    if (real == 3) return complexMultiply(base, complexMultiply(base, base));
    T result = 1;
    for (int bits = std::abs(static_cast<int>(real)); bits != 0; bits >>= 1) {
      if ((bits & 1) != 0) result = complexMultiply(result, base);
      base = complexMultiply(base, base);
    }
    return real < 0 ? complexDivide(T{1}, result) : result;
  }
};

// Runs before an integer power, so that a refused exponent leaves `out` as it was.
void checkExponents(const Instruction& instruction) {
  const View* const views[] = {&instruction.input()};
  const Tiling tiling(views, 4096);
  if (tiling.count() == 0) return;
  visit(views[0]->dtype, kSigned, [&]<class T>() {
    tiling.forEach(0, tiling.count(), [&](const Tile& tile) {
      T lowest = 0;
      for (int64_t row = 0; row < tile.rows; ++row) {
        const std::byte* at = tile.data[0] + row * tiling.rowStride(0);
        for (int64_t column = 0; column < tile.columns; ++column, at += tiling.columnStride(0)) {
          lowest = std::min(lowest, *reinterpret_cast<const T*>(at));
        }
      }
      if (lowest == 0) return;
      fail("ERR_ND_VALUE", "an integer cannot be raised to the negative power " +
                               std::to_string(lowest) + "; convert it to a float dtype first");
    });
  });
}

const OpFamily family([](OpTable& ops) {
  defineScalar<IntegerPower, 2>(ops, "power", kIntegers);
  defineScalar<ComplexPower, 2>(ops, "power", kComplexes);
  ops.define("checkExponents", checkExponents);
});

}  // namespace
}  // namespace stridewise
