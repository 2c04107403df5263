// Hurwitz's ζ(s, q), the sum of (q + k)^-s over k from 0, and the polygamma functions, which are
// multiples of it. They compute in double, and no input takes more than about 50 steps for a sum.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/special/coefficients.h"
#include "kernels/special/scalar_math.h"
#include "kernels/support/scalar_op.h"

namespace stridewise::special {
namespace {

constexpr double kNegligible = 0x1p-56;

// The factorial of a higher order overflows.
constexpr double kMaxOrder = 170;

// (q / (q + k))^s.
double relativeTerm(double s, double q, int k) {
  const double ratio = q / (q + k);
  // The roundings count s times, so a large s undoes them.
  if (s > 8) return std::pow(ratio, s) * (1 + s * ((1 - ratio) - ratio * k / q));
  if (static_cast<int>(s) != s) return std::pow(ratio, s);
  double power = ratio;
  for (int left = static_cast<int>(s); left > 1; --left) power *= ratio;
  return power;
}

// What the sum from q on, over its first term, has beyond q / (s - 1): Euler and Maclaurin's
// series.
double eulerMaclaurin(double s, double q, double tolerance) {
  const double inverse = 1 / q;
  double factor = s * inverse;
  double sum = 0;
  for (const double bernoulli : kBernoulli) {
    const double term = bernoulli * factor;
    if (std::abs(term) < tolerance) break;
    sum += term;
    factor *= ((s + 1) * inverse) * ((s + 2) * inverse);
    s += 2;
  }
  return 0.5 + sum;
}

// scale × ζ(s, q) q^s, for a finite and positive q.
double relativeSum(double s, double q, double scale) {
  double sum = 0;
  double term = 1;
  int k = 0;
  // The series is accurate from here on. It may start sooner where it adds little.
  while (q + k < (term > 1e-6 ? 6 + s / 2 : 5 + 0.3 * s)) {
    if (k > 0) sum += term;
    term = relativeTerm(s, q, ++k);
    if (!(term * (s - 1 + q + k) > kNegligible * (s - 1))) return scale + scale * sum;
  }
  // The scale comes first, as q / (s - 1) can overflow.
  const double integral = scale * (q + k) * term / (s - 1);
  const double rest =
      integral + scale * (sum + term * eulerMaclaurin(s, q + k, kNegligible / term));
  // The first term comes last, so that it is rounded only once more.
  return k > 0 ? scale + rest : rest;
}

// factor × ζ(s, q).
double scaledZeta(double factor, double s, double q) {
  if (std::isinf(q)) return 0;
  const double power = std::pow(q, -s);
  if (std::isnormal(power)) return factor * relativeSum(s, q, power);
  // In two halves, the power leaves the range only if the result does.
  const double half = std::pow(q, -s / 2);
  return half == 0 || std::isinf(half) ? half : factor * half * relativeSum(s, q, half);
}

// n! ζ(n + 1, q).
double sizeOfPolygamma(double n, double q) {
  if (n > kMaxOrder && !std::isinf(q)) {
    const double z = 1 / (n * n);
    const double stirling = (1.0 / 12 - z * (1.0 / 360 - z / 1260)) / n;
    const double power = std::exp(n * (std::log(n / q) - 1) + stirling);
    if (power == 0 || std::isinf(power)) return power;
    return power * relativeSum(n + 1, q, std::sqrt(2 * std::numbers::pi) * std::sqrt(n) / q);
  }
  double factorial = 1;
  for (int k = 2; k <= std::min(n, kMaxOrder); ++k) factorial *= k;
  return scaledZeta(factorial, n + 1, q);
}

// Extends a sum of whole powers to every q. The sum over all whole k, both ways, has period 1.
template <class Sum>
double reflected(double q, bool isOddPower, Sum ofPositive) {
  if (q > 0) return ofPositive(q);
  if (isWhole(q)) return kInfinity;
  const double sign = isOddPower ? -1 : 1;
  const double above = q - std::floor(q);
  const double below = std::ceil(q) - q;
  const double mirrored = sign * ofPositive(1 - q);
  if (isOddPower && above == below) return -mirrored;
  const double right = ofPositive(above);
  const double left = sign * ofPositive(below);
  if (std::isinf(right) || std::isinf(left)) return above < below ? right : left;
  return (right + left) - mirrored;
}

double hurwitzZeta(double s, double q) {
  if (!(s >= 1) || std::isnan(q)) return kNaN;
  if (s == 1) return kInfinity;
  if (q < 0 && !isWhole(q) && !(isWhole(s) && std::isfinite(s))) return kNaN;
  return reflected(q, q < 0 && isOdd(s), [s](double x) { return scaledZeta(1, s, x); });
}

// From order 1 on.
double polygamma(double n, double x) {
  if (!(n >= 1 && isWhole(n) && std::isfinite(n)) || std::isnan(x)) return kNaN;
  const bool isEven = !isOdd(n);
  const double size = reflected(x, isEven, [n](double q) { return sizeOfPolygamma(n, q); });
  return isEven ? -size : size;
}

template <double (*kFunction)(double, double)>
struct InDouble {
  static constexpr float kCost = 60;
  template <class T>
  static T apply(T a, T b) {
    return static_cast<T>(kFunction(a, b));
  }
};

const OpFamily family([](OpTable& ops) {
  defineScalar<InDouble<hurwitzZeta>, 2>(ops, "hurwitzZeta", kFloats);
  defineScalar<InDouble<polygamma>, 2>(ops, "polygamma", kFloats);
});

}  // namespace
}  // namespace stridewise::special
