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
  for (int k = 0; k < 10 && x < 10; ++k, x += 1) excess += (1 + excess) * (step / x);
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

// sin(π(a + b)), without the rounding of the sum.
double sineOfHalfTurns(double a, double b = 0) {
  double larger = std::remainder(a, 2);
  double smaller = std::remainder(b, 2);
  if (std::abs(larger) < std::abs(smaller)) std::swap(larger, smaller);
  const double sum = larger + smaller;
  const double whole = std::nearbyint(sum);
  const double sine = std::sin(kPi * ((sum - whole) + ((larger - sum) + smaller)));
  return isOdd(whole) ? -sine : sine;
}

// scale / B, or scale × B.
Magnitude over(double scale, Magnitude beta) { return {scale / beta.factor, -beta.exponent}; }
Magnitude times(double scale, Magnitude beta) { return {scale * beta.factor, beta.exponent}; }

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
  if (a + b > 0) return over(kPi / sineA, times(b, betaOfPositive(1 - a, a + b)));
  const double sines = sineOfHalfTurns(a, b) / sineA;
  if (sines == 0) return {0};
  if (b > 0) return times(sines, betaOfPositive(1 - (a + b), b));
  return over(kPi * sines / (sineOfHalfTurns(b) * (1 - (a + b))), betaOfPositive(1 - a, 1 - b));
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
  const double inverse = 1 / x;
  return inverse * horner(inverse * inverse, Polynomials<double>::kStirling);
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
