// Powers of integers. The others are in float_power.cpp and complex_algebra.cpp.

#include <string>

#include "kernels/support/scalar_op.h"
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
  ops.define("checkExponents", checkExponents);
});

}  // namespace
}  // namespace stridewise
