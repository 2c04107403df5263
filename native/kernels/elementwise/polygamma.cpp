// The derivatives of lgamma, in double: polygamma(n, x) is the one of order n + 1.

#include <array>
#include <cmath>
#include <limits>

#include "kernels/support/scalar_op.h"

namespace stridewise {
namespace {

// The factorial of a higher order overflows.
constexpr int kMaxOrder = 170;

// The Bernoulli numbers B(2k), over (2k)!.
constexpr std::array kBernoulli{1.0 / 12,          -1.0 / 720,
                                1.0 / 30240,       -1.0 / 1209600,
                                1.0 / 47900160,    -691.0 / 1307674368000,
                                1.0 / 74724249600, -3617.0 / 10670622842880000.0};

// The sum of (x + k)^-(n + 1) over k from 0, by the Euler–Maclaurin formula, for a large x.
// For n = 0 it leaves out an infinite constant.
double tailOfPowers(int n, double x) {
  double factor = (n + 1) / x;
  double series = 0.5;
  int next = n + 2;
  for (const double bernoulli : kBernoulli) {
    series += bernoulli * factor;
    factor *= next / x * (next + 1) / x;
    next += 2;
  }
  return n == 0 ? series / x - std::log(x) : std::pow(x, -n) * (series / x + 1.0 / n);
}

double ofPositive(int n, double x) {
  const int steps = x < 12 + 2 * n ? 12 + 2 * n - static_cast<int>(x) : 0;
  double sum = tailOfPowers(n, x + steps);
  for (int k = steps - 1; k >= 0; --k) sum += n == 0 ? 1 / (x + k) : std::pow(x + k, -n - 1);
  for (int k = 2; k <= n; ++k) sum *= k;
  return n % 2 == 0 ? -sum : sum;
}

double polygamma(double order, double x) {
  constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
  if (!(order >= 0 && order <= kMaxOrder) || std::isnan(x)) return kNaN;
  const int n = static_cast<int>(order);
  if (x >= 0) return ofPositive(n, x);
  const double aboveFloor = x - std::floor(x);
  // The two sides of a pole agree only for an odd order.
  if (aboveFloor == 0) return n % 2 == 0 ? kNaN : std::numeric_limits<double>::infinity();
  if (std::isinf(x)) return kNaN;
  // The reflection formula, whose periodic term is the same at x as at its fraction.
  const double sign = n % 2 == 0 ? 1 : -1;
  const double periodic = ofPositive(n, aboveFloor) - sign * ofPositive(n, std::ceil(x) - x);
  return periodic + sign * ofPositive(n, 1 - x);
}

struct Polygamma {
  static constexpr float kCost = 60;
  template <class T>
  static T apply(T order, T x) {
    return static_cast<T>(polygamma(order, x));
  }
};

const OpFamily family([](OpTable& ops) { defineScalar<Polygamma, 2>(ops, "polygamma", kFloats); });

}  // namespace
}  // namespace stridewise
