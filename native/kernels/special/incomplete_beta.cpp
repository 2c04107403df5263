// The regularised incomplete beta function I(a, b, x), in double. A small result is computed
// directly, and no input takes more than a few hundred steps.

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "kernels/math/gamma.h"
#include "kernels/special/beta.h"
#include "kernels/special/scalar_math.h"
#include "kernels/support/scalar_op.h"

namespace stridewise::special {
namespace {

constexpr double kInverseRootTwoPi = std::numbers::inv_sqrtpi / std::numbers::sqrt2;
constexpr int kMaxSteps = 400;
constexpr double kMostTrials = 42;

// Where both shapes are this large, points within kCentralScore deviations of the mean are left to
// an expansion about the normal distribution, since the fraction takes ever more steps there.
constexpr double kLargeShape = 200;
constexpr double kCentralScore = 4;

// A distribution and a point, with lambda = a - (a + b) x, which is 0 at the mean.
struct Problem {
  double a;
  double b;
  double x;
  double y;
  double lambda;

  Problem mirrored() const { return {b, a, y, x, -lambda}; }
  double logX() const { return x < y ? std::log(x) : logOnePlus(-y); }
};

// a - (a + b) x. Near the mean it cancels, so neither the sum nor the product is rounded.
double distanceBelowMean(double a, double b, double x) {
  const double sum = a + b;
  const double lost = std::min(a, b) - (sum - std::max(a, b));
  return std::fma(-sum, x, a) - lost * x;
}

// By how much the logarithm of x^a y^b falls short of its value at the mean.
double shortfall(const Problem& p) {
  const double sum = p.a + p.b;
  return p.a * logShortfall(-p.lambda / p.a, p.x * (sum / p.a)) +
         p.b * logShortfall(p.lambda / p.b, p.y * (sum / p.b));
}

double stirlingRests(const Problem& p) {
  return stirlingRest(p.a + p.b) - stirlingRest(p.a) - stirlingRest(p.b);
}

// x^a y^b / (a B(a, b)), for an a that is at most b.
Magnitude heightOverShape(const Problem& p) {
  const double sum = p.a + p.b;
  if (p.a >= kStirlingStart) {
    return {kInverseRootTwoPi * std::sqrt(p.b / sum / p.a), stirlingRests(p) - shortfall(p)};
  }
  Magnitude height{1 / factorialOfSmall(p.a)};
  double base = p.x;
  if (p.b < kStirlingStart) {
    height.factor *= factorialOfSmall(sum) / factorialOfSmall(p.b) * (p.b / sum);
  } else {
    height.exponent =
        stirlingRest(sum) - stirlingRest(p.b) + ((sum - 0.5) * logOnePlus(p.a / p.b) - p.a);
    // A subnormal product would lose digits.
    base = p.x > 0x1p-1000 ? p.x * p.b : p.x * 0x1p100 * p.b;
    if (p.x <= 0x1p-1000) height.factor *= std::exp2(-100 * p.a);
  }
  height.exponent += p.a * std::log(base) + p.b * p.mirrored().logX();
  return height;
}

// The odd part of the classical continued fraction, summed as the differences of its convergents.
// I(a, b, x) is x^a y^b / B(a, b) × (a + 1) / a over it. Its terms are written with lambda, so that
// none cancels, and are ordered so that none overflows.
double continuedFraction(const Problem& p, double tolerance) {
  const double first = p.lambda + 1;
  double sum = first;
  double step = 0;
  double ratio = 0;
  double lastShare = 1;
  for (int m = 1; m < kMaxSteps; ++m) {
    const double inverse = 1 / (p.a + 2 * m);
    const double share = (p.a + m) * inverse;
    const double even = (p.b - m) * p.x / (p.a + (2 * m - 1)) * m * (1 + inverse);
    const double odd = (p.a + p.b + (m - 1)) * p.x * lastShare;
    const double denominator = share * (first + m * (2 + p.y)) + m * (m + 1) * inverse + even;
    const double carried = even * (odd * ratio);
    ratio = 1 / (denominator + carried);
    step = m == 1 ? even * (odd * ratio) : -step * (carried * ratio);
    sum += step;
    if (std::abs(step) <= sum * tolerance) break;
    lastShare = share;
  }
  return sum;
}

// 1 - I(a, b, x) for a small a and an x below (a + 1) / (a + b + 2), where the difference cancels.
double upperBySeries(const Problem& p, double tolerance) {
  const double exponent = p.a * std::log(p.x * std::max(p.b, 1.0)) - logOfScaledBeta(p.a, p.b);
  double power = 1;
  double sum = 0;
  for (int n = 1; n < kMaxSteps && std::abs(power) > tolerance; ++n) {
    power *= (n - p.b) * p.x / n;
    sum += power / (p.a + n);
  }
  return -std::expm1(exponent) - std::exp(exponent) * p.a * sum;
}

// I(a, b, x) for large shapes, at a point `score` deviations below the mean.
//
// Let v be the distance from the mean in deviations, and w²/2 the shortfall. Then the density in w
// is the normal one times w / v. That is a power series, which is integrated term by term.
double lowerNearMean(const Problem& p, double score) {
  constexpr int kTerms = 16;
  const double sum = p.a + p.b;
  const double skew = std::sqrt(p.b / sum / p.a) - std::sqrt(p.a / sum / p.b);
  // The series of v and v², from v v' = w (1 + skew v - v² / (a + b)).
  std::array<double, kTerms + 2> v{0, 1};
  std::array<double, kTerms + 3> square{0, 0, 1};
  std::array<double, kTerms + 1> weights{1};
  // The integrals of w^n times the normal density, up to -score.
  double older = std::erfc(score / std::numbers::sqrt2) / 2;
  double edge = kInverseRootTwoPi * std::exp(-score * score / 2);
  double moment = -edge;
  double total = older;
  for (int n = 1; n <= kTerms; ++n) {
    square[n + 2] = (skew * v[n] - square[n] / sum) * (2.0 / (n + 2));
    double known = 0;
    for (int i = 2; i <= n; ++i) known += v[i] * v[n + 2 - i];
    v[n + 1] = (square[n + 2] - known) / 2;
    for (int i = 0; i < n; ++i) weights[n] -= weights[i] * v[n + 1 - i];
    total += weights[n] * moment;
    edge *= -score;
    older = std::exchange(moment, n * older - edge);
  }
  return std::exp(stirlingRests(p)) * total;
}

// For an x below (a + 1) / (a + b + 2), where the fraction converges quickly.
BetaTails tailsOfLowPoint(const Problem& p, double tolerance) {
  const double least = std::min(p.a, p.b);
  const Magnitude scaled = heightOverShape(p.a <= p.b ? p : p.mirrored());
  const Magnitude height{scaled.factor * least, scaled.exponent};
  if (least >= kLargeShape && -scaled.exponent < kCentralScore * kCentralScore / 2) {
    const double lower = lowerNearMean(p, std::copysign(std::sqrt(2 * shortfall(p)), p.lambda));
    return {{lower}, {1 - lower}, height};
  }
  const double weight = (p.a <= p.b ? p.a + 1 : p.b + p.b / p.a) / continuedFraction(p, tolerance);
  const Magnitude lower{scaled.factor * weight, scaled.exponent};
  const double value = std::min(lower.value(), 1.0);
  const double upper = value > 0.9 && p.a < 0.5 ? upperBySeries(p, tolerance) : 1 - value;
  return {value > 1e-300 ? Magnitude{value} : lower, {upper}, height};
}

// With whole shapes it is the tail of a binomial distribution, a short sum of positive terms.
double binomialTail(int a, int b, double x) {
  double term = 1;
  for (int k = 0; k < a; ++k) term *= x;
  double sum = term;
  for (int k = 1; k < b; ++k) {
    term *= (1 - x) * (a + k - 1) / k;
    sum += term;
  }
  return std::min(sum, 1.0);
}

double incompleteBeta(double a, double b, double x, double tolerance) {
  if (!(a >= 0 && b >= 0 && x >= 0 && x <= 1) || (a == b && (a == 0 || std::isinf(a)))) {
    return kNaN;
  }
  if (x == 0 || x == 1) return std::abs(x);
  if (a == 0 || std::isinf(b)) return 1;
  if (b == 0 || std::isinf(a)) return 0;
  // The limit on x keeps x^a in range.
  if (a + b <= kMostTrials && x > 1e-7 && isWhole(a) && isWhole(b)) {
    return binomialTail(static_cast<int>(a), static_cast<int>(b), x);
  }
  // Shapes whose sum overflows make a step at the mean, and so do their halves.
  const double scale = std::isinf(a + b) ? 0.5 : 1;
  return betaTails(a * scale, b * scale, {x, 1 - x}, tolerance).lower.value();
}

struct IncompleteBeta {
  static constexpr float kCost = 150;
  template <class T>
  static T apply(T a, T b, T x) {
    return static_cast<T>(incompleteBeta(a, b, x, kBetaTolerance<T>));
  }
};

const OpFamily family([](OpTable& ops) {
  defineScalar<IncompleteBeta, 3>(ops, "betainc", kFloats);
});

}  // namespace

BetaTails betaTails(double a, double b, UnitPoint point, double tolerance) {
  const auto [x, y] = point;
  const Problem p{a, b, x, y, x < y ? distanceBelowMean(a, b, x) : -distanceBelowMean(b, a, y)};
  const bool isLow = x < y ? p.lambda + 1 >= 2 * x : 1 - p.lambda <= 2 * y;
  BetaTails tails = tailsOfLowPoint(isLow ? p : p.mirrored(), tolerance);
  if (!isLow) std::swap(tails.lower, tails.upper);
  return tails;
}

}  // namespace stridewise::special
