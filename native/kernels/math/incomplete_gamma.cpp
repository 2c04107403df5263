// The regularised incomplete gamma functions P(a, x) and Q(a, x) = 1 - P(a, x), in double.
// The smaller of the two is computed directly, and no input takes more than a few hundred steps.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "kernels/math/gamma.h"
#include "kernels/scalar_op.h"

namespace stridewise {
namespace {

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();
constexpr double kRootTwoPi = 2.5066282746310007;
constexpr double kLargeShape = 100;
constexpr int kMaxSteps = 400;

struct Tails {
  double lower;
  double upper;
};

// μ - log(1 + μ), for μ = x / a - 1.
double logShortfall(double a, double x) {
  const double mu = (x - a) / a;
  if (mu < -0.5 || mu > 1) return mu - std::log(x / a);
  const double s = mu / (2 + mu);
  double series = 0;
  for (int odd = 37; odd >= 3; odd -= 2) series = (series + 2.0 / odd) * s * s;
  return s * (mu - series);
}

// x^a exp(-x) / Γ(a + 1).
double leadingTerm(double a, double x) {
  if (a >= kLargeShape) {
    const double z = 1 / (a * a);
    const double stirling = (1.0 / 12 - z * (1.0 / 360 - z / 1260)) / a;
    return std::exp(-a * logShortfall(a, x) - stirling) / (kRootTwoPi * std::sqrt(a));
  }
  if (x > 1400) return 0;
  // In two halves, so that no factor leaves the range before the product does.
  const double half = std::pow(x, a / 2) * std::exp(-x / 2);
  return half / (a < 1 ? std::tgamma(a + 1) : a * std::tgamma(a)) * half;
}

double lowerBySeries(double a, double x) {
  double term = 1;
  double sum = 1;
  for (int n = 1; n < kMaxSteps && term > sum * kEpsilon / 8; ++n) {
    term *= x / (a + n);
    sum += term;
  }
  return std::min(leadingTerm(a, x) * sum, 1.0);
}

// For a below 1 and a small x, where 1 - P would cancel.
double upperBySeries(double a, double x) {
  // The ratio undoes the rounding of 1 + a.
  const double shifted = 1 + a;
  const double slope = shifted == 1 ? -std::numbers::egamma : logGamma(shifted) / (shifted - 1);
  const double exponent = a * (std::log(x) - slope);
  double power = 1;
  double sum = 0;
  for (int n = 1; n <= 20; ++n) {
    power *= -x / n;
    sum += power / (a + n);
  }
  return -std::expm1(exponent) - std::exp(exponent) * a * sum;
}

// Legendre's continued fraction, summed as the differences of its convergents.
double upperByFraction(double a, double x) {
  const double leading = leadingTerm(a, x);
  if (leading == 0) return 0;
  double denominator = (x - a) + 1;
  double ratio = 1 / denominator;
  double step = ratio;
  double sum = step;
  for (int n = 1; n < kMaxSteps && std::abs(step) > sum * kEpsilon / 8; ++n) {
    denominator += 2;
    const double share = n * (n - a) * ratio;
    ratio = 1 / (denominator - share);
    step *= share * ratio;
    sum += step;
  }
  return leading * (a * sum);
}

constexpr int kOrders = 8;
constexpr int kPowers = 16;

// Entry [k][n] multiplies η^n / a^k in Temme's expansion, where η²/2 = μ - log(1 + μ).
constexpr auto kTemme = [] {
  constexpr int kLength = kPowers + 2 * kOrders;
  // The series of μ in η, from μ μ' = η (1 + μ).
  std::array<double, kLength + 2> mu{0, 1};
  for (int n = 2; n < kLength + 2; ++n) {
    mu[n] = mu[n - 1] / (n + 1);
    for (int i = 2; i < n; ++i) mu[n] -= mu[i] * mu[n + 1 - i] / 2;
  }
  // Order 0 is 1/μ - 1/η.
  std::array<std::array<double, kLength>, kOrders> terms{};
  for (int n = 0; n < kLength; ++n) {
    terms[0][n] = -mu[n + 2];
    for (int i = 0; i < n; ++i) terms[0][n] -= terms[0][i] * mu[n + 1 - i];
  }
  for (int k = 1; k < kOrders; ++k) {
    for (int n = 0; n + 2 * k < kLength; ++n) {
      terms[k][n] = (n + 2) * terms[k - 1][n + 2] - terms[k - 1][1] * terms[0][n];
    }
  }
  return terms;
}();

// For a large a and an x near it, where the series and the fraction both take √a steps.
Tails tailsByTemme(double a, double x) {
  const double shortfall = logShortfall(a, x);
  const double eta = std::copysign(std::sqrt(2 * shortfall), x - a);
  double sum = 0;
  for (int k = kOrders - 1; k >= 0; --k) {
    double order = 0;
    for (int n = kPowers - 1; n >= 0; --n) order = order * eta + kTemme[k][n];
    sum = sum / a + order;
  }
  const double rest = std::exp(-a * shortfall) * sum / (kRootTwoPi * std::sqrt(a));
  const double normal = std::erfc(std::sqrt(a * shortfall)) / 2;
  return x < a ? Tails{normal - rest, 1 - (normal - rest)}
               : Tails{1 - (normal + rest), normal + rest};
}

Tails tails(double a, double x) {
  constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
  if (!(a >= 0 && x >= 0) || (a == x && (a == 0 || std::isinf(a)))) return {kNaN, kNaN};
  if (a == 0 || std::isinf(x)) return {1, 0};
  if (x == 0 || std::isinf(a)) return {0, 1};
  if (a >= kLargeShape && std::abs(x - a) < 0.3 * a) return tailsByTemme(a, x);
  if (x < a || x < 1.1) {
    const double lower = lowerBySeries(a, x);
    return {lower, a < 1 && lower > 0.5 ? upperBySeries(a, x) : 1 - lower};
  }
  const double upper = upperByFraction(a, x);
  return {1 - upper, upper};
}

template <double Tails::* kTail>
struct IncompleteGamma {
  static constexpr float kCost = 100;
  template <class T>
  static T apply(T a, T x) {
    return static_cast<T>(tails(a, x).*kTail);
  }
};

const OpFamily family([](OpTable& ops) {
  defineScalar<IncompleteGamma<&Tails::lower>, 2>(ops, "igamma", kFloats);
  defineScalar<IncompleteGamma<&Tails::upper>, 2>(ops, "igammac", kFloats);
});

}  // namespace
}  // namespace stridewise
