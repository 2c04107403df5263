// The beta function B(a, b) = Γ(a) Γ(b) / Γ(a + b), and its logarithm. Large arguments go through
// Stirling's series with the leading terms cancelled by hand, so nothing overflows on the way.

#include "kernels/special/beta.h"

#include <algorithm>
#include <numbers>
#include <utility>

#include "kernels/math/coefficients.h"
#include "kernels/special/coefficients.h"
#include "kernels/special/scalar_math.h"
#include "kernels/support/scalar_op.h"

namespace stridewise::special {
namespace {

constexpr double kPi = std::numbers::pi;

// log1p(x) / x.
double slopeOfLog(double x) { return x == 0 ? 1 : logOnePlus(x) / x; }

// log(Γ(x + step) / (Γ(x) max(x, 1)^step)), for a step up to 1. No part of it is a difference of
// nearly equal numbers.
double logRise(double x, double step) {
  const double base = std::max(x, 1.0);
  double excess = 0;
  for (int k = 0; k < 10 && x < 10; ++k) {
    excess += (1 + excess) * (step / x);
    x += 1;
  }
  // Stirling's series has odd powers of 1/x, and u^m - v^m is (u - v) times `spread`.
  const double u = 1 / x;
  const double v = 1 / (x + step);
  double spread = 1;
  double power = v;
  double factorial = 1;
  double series = 0;
  for (int k = 0; k < 9; ++k) {
    series += kBernoulli[k] * factorial * spread;
    spread = spread * u * u + power * (u + v);
    power *= v * v;
    factorial *= (2 * k + 1) * (2 * k + 2);
  }
  const double leading = (1 + (step - 0.5) * u) * slopeOfLog(step * u) - 1;
  return step * (std::log(x / base) + leading - u * v * series) - logOnePlus(excess);
}

Magnitude betaOfPositive(double a, double b) {
  if (a > b) std::swap(a, b);
  const double sum = a + b;
  if (a >= kStirlingStart) {
    const double logRatio = logOnePlus(a / b);
    const double rest = stirlingRest(a) + stirlingRest(b) - stirlingRest(sum);
    return {std::sqrt(2 * kPi * (1 / a + 1 / b)),
            rest - a * (std::log(b / a) + logRatio) - b * logRatio};
  }
  // These give a B(a, b).
  Magnitude scaled{factorialOfSmall(a)};
  if (b < kStirlingStart) {
    scaled.factor *= factorialOfSmall(b) / factorialOfSmall(sum) * (sum / b);
  } else {
    scaled.exponent = stirlingRest(b) - stirlingRest(sum) + (a - (sum - 0.5) * logOnePlus(a / b));
    if (b < 0x1p200) {
      scaled.factor *= std::pow(b, -a);
    } else {
      scaled.exponent -= a * std::log(b);
    }
  }
  // 1 / a may overflow, though its logarithm does not.
  if (a < 1e-300) return {scaled.factor / (a * 0x1p100), scaled.exponent + 100 * std::numbers::ln2};
  return {scaled.factor / a, scaled.exponent};
}

// sin(π(a + b)) / π, without the rounding of the sum.
double sineOfHalfTurns(double a, double b = 0) {
  double larger = std::remainder(a, 2);
  double smaller = std::remainder(b, 2);
  if (std::abs(larger) < std::abs(smaller)) std::swap(larger, smaller);
  const double sum = larger + smaller;
  const double whole = std::nearbyint(sum);
  const double rest = (sum - whole) + ((larger - sum) + smaller);
  // π times a subnormal number would lose digits.
  const double sine = std::abs(rest) < 1e-10 ? rest : std::sin(kPi * rest) / kPi;
  return isOdd(whole) ? -sine : sine;
}

// The same number, with a factor that can be multiplied by a few others without leaving the range.
Magnitude moderated(Magnitude x) {
  const double size = std::abs(x.factor);
  if (size > 1e-100 && size < 1e100) return x;
  return {std::copysign(1.0, x.factor), x.log()};
}

Magnitude times(double scale, Magnitude x) {
  const Magnitude left = moderated({scale});
  const Magnitude right = moderated(x);
  return {left.factor * right.factor, left.exponent + right.exponent};
}

Magnitude inverse(Magnitude x) { return {1 / x.factor, -x.exponent}; }

Magnitude beta(double a, double b) {
  if (std::isnan(a) || std::isnan(b)) return {a + b};
  if (a > b) std::swap(a, b);
  if (a > 0) return std::isinf(b) ? Magnitude{0} : betaOfPositive(a, b);
  if (isWhole(a)) {
    // A pole of Γ(a + b) cancels that of Γ(a).
    const bool cancels = std::isfinite(a) && b > 0 && isWhole(b) && a + b <= 0;
    if (!cancels) return {kInfinity};
    return times(isOdd(b) ? -1 : 1, betaOfPositive(1 - (a + b), b));
  }
  if (b <= 0 && isWhole(b)) return {kInfinity};
  const double sineA = sineOfHalfTurns(a);
  if (std::isinf(b)) return {std::copysign(kInfinity, sineA)};
  // Each Γ of a negative number is reflected, by Γ(x) Γ(1 - x) = π / sin(πx).
  if (a + b > 0) return inverse(times(sineA, times(b, betaOfPositive(1 - a, a + b))));
  const double sineOfSum = sineOfHalfTurns(a, b);
  if (sineOfSum == 0) return {0};
  const double rest = 1 - (a + b);
  const Magnitude divisor =
      b > 0 ? inverse(moderated(betaOfPositive(rest, b)))
            : times(sineOfHalfTurns(b), times(rest, betaOfPositive(1 - a, 1 - b)));
  return times(sineOfSum, inverse(times(sineA, divisor)));
}

template <bool kIsLog>
struct Beta {
  static constexpr float kCost = 40;
  template <class T>
  static T apply(T a, T b) {
    const Magnitude result = beta(a, b);
    return static_cast<T>(kIsLog ? result.log() : result.value());
  }
};

const OpFamily family([](OpTable& ops) {
  defineScalar<Beta<false>, 2>(ops, "beta", kFloats);
  defineScalar<Beta<true>, 2>(ops, "betaln", kFloats);
});

}  // namespace

double stirlingRest(double x) {
  const double u = 1 / x;
  return u * horner(u * u, Polynomials<double>::kStirling);
}

double factorialOfSmall(double x) {
  const int whole = static_cast<int>(x);
  const double f = x - whole;
  double product = 1;
  for (int k = 1; k <= whole; ++k) product *= f + k;
  return product / (1 + f * (f - 1) * horner(f - 0.5, SpecialPolynomials<double>::kGamma));
}

double logOfScaledBeta(double a, double b) { return logRise(1, a) - logRise(b, a); }

}  // namespace stridewise::special
