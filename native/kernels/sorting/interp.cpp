#include "kernels/sorting/locate.h"
#include "kernels/sorting/rows.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

double between(double x, double x0, double x1, double y0, double y1) {
  const double slope = (y1 - y0) / (x1 - x0);
  const double fromLeft = slope * (x - x0) + y0;
  if (!isNan(fromLeft)) return fromLeft;
  // An infinity at one end spoils only the line drawn from that end.
  const double fromRight = slope * (x - x1) + y1;
  return isNan(fromRight) && y0 == y1 ? y0 : fromRight;
}

Complex128 between(double x, double x0, double x1, Complex128 y0, Complex128 y1) {
  return {between(x, x0, x1, y0.real(), y1.real()), between(x, x0, x1, y0.imag(), y1.imag())};
}

// Inputs: x, xp, fp, and lists of one value each for the left and the right.
void interp(const Instruction& instruction) {
  const DType dtype = instruction.output().dtype;
  const int64_t count = lengthOf(instruction.input(0), DType::kFloat64);
  const int64_t points = lengthOf(instruction.input(1), DType::kFloat64);
  require(lengthOf(instruction.output(), dtype) == count);
  require(points > 0 && lengthOf(instruction.input(2), dtype) == points);
  require(lengthOf(instruction.input(3), dtype) == 1 && lengthOf(instruction.input(4), dtype) == 1);
  const auto* xs = instruction.input(0).as<const double>();
  const auto* xp = instruction.input(1).as<const double>();
  if (!std::is_sorted(xp, xp + points, ranksBelow<double>) || isNan(xp[points - 1])) {
    fail("ERR_ND_VALUE", "xp must increase throughout, and hold no NaN");
  }

  visit(dtype, Types<double, Complex128>(), [&]<class T>() {
    const T* fp = instruction.input(2).as<T>();
    const T left = *instruction.input(3).as<T>();
    const T right = *instruction.input(4).as<T>();
    T* ys = instruction.output().as<T>();
    forEachLocated(xp, points, xs, count, Side::kRight, [=](int64_t i, int64_t next) {
      const double x = xs[i];
      if (isNan(x)) {
        ys[i] = x;
      } else if (next == 0) {
        ys[i] = left;
      } else if (x == xp[next - 1]) {
        ys[i] = fp[next - 1];
      } else {
        ys[i] = next == points ? right : between(x, xp[next - 1], xp[next], fp[next - 1], fp[next]);
      }
    });
  });
}

const OpFamily family([](OpTable& ops) { ops.define("interp", interp); });

}  // namespace
}  // namespace stridewise
