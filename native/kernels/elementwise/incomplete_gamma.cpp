// The regularised incomplete gamma functions P(a, x) and Q(a, x) = 1 - P(a, x), in double.
// A small result is computed directly, and no input takes more than a few hundred steps.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "kernels/math/gamma.h"
#include "kernels/support/scalar_op.h"

namespace stridewise {
namespace {

constexpr double kRootTwoPi = 2.5066282746310007;
constexpr double kLargeShape = 100;
constexpr int kMaxSteps = 400;

// The share of a sum below which a term is dropped, for a result of type T. The terms of the
// fraction shrink slowly, so a float needs a wide margin.
template <class T>
constexpr double kNegligible = std::is_same_v<T, float> ? 1e-11 : 0x1p-55;

enum class Tail : uint8_t { kLower, kUpper };

// x^a exp(-x) / Γ(a + 1).
template <class T>
double leadingTerm(double a, double x) {
  if (a >= kLargeShape) {
    const double z = 1 / (a * a);
    const double stirling = (1.0 / 12 - z * (1.0 / 360 - z / 1260)) / a;
    return std::exp(-a * logShortfall((x - a) / a, x / a) - stirling) / (kRootTwoPi * std::sqrt(a));
  }
  // The exponent's rounding costs digits that only a double would miss.
  if (std::is_same_v<T, float>) return std::exp(a * std::log(x) - x - logGamma(a + 1));
  if (x > 1400) return 0;
  // In two halves, so that no factor leaves the range before the product does.
  const double half = std::pow(x, a / 2) * std::exp(-x / 2);
  return half / (a < 1 ? std::tgamma(a + 1) : a * std::tgamma(a)) * half;
}

template <class T>
double lowerBySeries(double a, double x) {
  double term = 1;
  double sum = 1;
  for (int n = 1; n < kMaxSteps && term > sum * kNegligible<T>; ++n) {
    term *= x / (a + n);
    sum += term;
  }
  return std::min(leadingTerm<T>(a, x) * sum, 1.0);
}

// log Γ(1 + a) / a. Near 1, some C libraries keep only the absolute error of lgamma small.
double logGammaSlope(double a) {
  // The division undoes the rounding of 1 + a.
  if (a >= 0.01) return logGamma(1 + a) / ((1 + a) - 1);
  // ζ(2) to ζ(9).
  constexpr std::array kZeta{1.6449340668482264, 1.2020569031595942, 1.0823232337111381,
                             1.03692775514337,   1.0173430619844492, 1.008349277381923,
                             1.0040773561979444, 1.0020083928260821};
  double sum = 0;
  for (int k = 9; k >= 2; --k) sum = a * (kZeta[k - 2] / k - sum);
  return sum - std::numbers::egamma;
}

// For a below 1 and a small x, where 1 - P would cancel.
double upperBySeries(double a, double x) {
  const double exponent = a * (std::log(x) - logGammaSlope(a));
  double power = 1;
  double sum = 0;
  for (int n = 1; n <= 20; ++n) {
    power *= -x / n;
    sum += power / (a + n);
  }
  return -std::expm1(exponent) - std::exp(exponent) * a * sum;
}

// Legendre's continued fraction, summed as the differences of its convergents.
template <class T>
double upperByFraction(double a, double x) {
  const double leading = leadingTerm<T>(a, x);
  if (leading == 0) return 0;
  double denominator = (x - a) + 1;
  double ratio = 1 / denominator;
  double step = ratio;
  double sum = step;
  for (int n = 1; n < kMaxSteps && std::abs(step) > sum * kNegligible<T>; ++n) {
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
// It gives the lower tail for an x below a, and otherwise the upper.
double smallerTailByTemme(double a, double x) {
  const double shortfall = logShortfall((x - a) / a, x / a);
  const double eta = std::copysign(std::sqrt(2 * shortfall), x - a);
  double sum = 0;
  for (int k = kOrders - 1; k >= 0; --k) {
    double order = 0;
    for (int n = kPowers - 1; n >= 0; --n) order = order * eta + kTemme[k][n];
    sum = sum / a + order;
  }
  const double rest = std::exp(-a * shortfall) * sum / (kRootTwoPi * std::sqrt(a));
  const double normal = std::erfc(std::sqrt(a * shortfall)) / 2;
  return x < a ? normal - rest : normal + rest;
}

template <class T>
double tailOf(Tail tail, double a, double x) {
  constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
  const auto given = [tail](Tail known, double value) { return known == tail ? value : 1 - value; };
  if (!(a >= 0 && x >= 0) || (a == x && (a == 0 || std::isinf(a)))) return kNaN;
  if (a == 0 || std::isinf(x)) return given(Tail::kUpper, 0);
  if (x == 0 || std::isinf(a)) return given(Tail::kLower, 0);
  if (a >= kLargeShape && std::abs(x - a) < 0.3 * a) {
    return given(x < a ? Tail::kLower : Tail::kUpper, smallerTailByTemme(a, x));
  }
  // The fraction takes up to a hundred steps for a small x, and only the upper tail needs it there.
  if (x >= a && x >= (tail == Tail::kLower && a >= 0.1 ? 4 : 1.1)) {
    return given(Tail::kUpper, upperByFraction<T>(a, x));
  }
  const double lower = lowerBySeries<T>(a, x);
  if (tail == Tail::kUpper && a < 1 && lower > 0.5) return upperBySeries(a, x);
  return given(Tail::kLower, lower);
}

template <Tail kTail>
struct IncompleteGamma {
  static constexpr float kCost = 100;
  template <class T>
  static T apply(T a, T x) {
    return static_cast<T>(tailOf<T>(kTail, a, x));
  }
};

const OpFamily family([](OpTable& ops) {
  defineScalar<IncompleteGamma<Tail::kLower>, 2>(ops, "igamma", kFloats);
  defineScalar<IncompleteGamma<Tail::kUpper>, 2>(ops, "igammac", kFloats);
});

}  // namespace
}  // namespace stridewise
