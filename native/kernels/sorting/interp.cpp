#include <functional>

#include "kernels/sorting/key_survey.h"
#include "kernels/sorting/locate.h"
#include "kernels/support/rows.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

constexpr int64_t kBlock = 256;
// Walking past more points than this for each value is slower than searching.
constexpr int64_t kMaxStepsEach = 8;

// Writes, for each of `count` values, how many points do not exceed it. Values usually ascend, as
// when a signal is resampled, and then one walk along the points finds them all.
void findNextPoints(const double* xp, int64_t points, const double* xs, int64_t count,
                    int64_t* positions) {
  if (count > 1 && isOrdered(xs, count, std::less_equal())) {
    int64_t next = std::upper_bound(xp, xp + points, xs[0]) - xp;
    const int64_t end = std::min(next + kMaxStepsEach * count, points);
    if (end == points || xs[count - 1] < xp[end]) {
      for (int64_t i = 0; i < count; ++i) {
        while (next < end && xp[next] <= xs[i]) ++next;
        positions[i] = next;
      }
      return;
    }
  }
  locate(DType::kFloat64, xp, points, xs, count, TieSide::kRight, positions);
}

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
  if (!isOrdered(xp, points, std::less_equal()) || isNan(xp[0])) {
    fail("ERR_ND_VALUE", "xp must increase throughout, and hold no NaN");
  }

  visit(dtype, Types<double, Complex128>(), [&]<class T>() {
    const T* fp = instruction.input(2).as<T>();
    const T left = *instruction.input(3).as<T>();
    const T right = *instruction.input(4).as<T>();
    T* ys = instruction.output().as<T>();
    const auto valueAt = [=](double x, int64_t next) -> T {
      if (isNan(x)) return x;
      if (next == 0) return left;
      if (x == xp[next - 1]) return fp[next - 1];
      return next == points ? right : between(x, xp[next - 1], xp[next], fp[next - 1], fp[next]);
    };
    parallelFor(count, nanosToLocate(points), [&](int64_t begin, int64_t end) {
      int64_t positions[kBlock];
      for (int64_t start = begin; start < end; start += kBlock) {
        const int64_t taken = std::min(kBlock, end - start);
        findNextPoints(xp, points, xs + start, taken, positions);
        for (int64_t i = 0; i < taken; ++i) ys[start + i] = valueAt(xs[start + i], positions[i]);
      }
    });
  });
}

const OpFamily family([](OpTable& ops) { ops.define("interp", interp); });

}  // namespace
}  // namespace stridewise
