// Student's t distribution function and its inverse, in double. The chance that |T| passes t is
// I(df/2, 1/2, x), with x = df / (df + t²).

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "kernels/special/beta.h"
#include "kernels/special/coefficients.h"
#include "kernels/special/scalar_math.h"
#include "kernels/support/scalar_op.h"

namespace stridewise::special {
namespace {

// Beyond these degrees of freedom the distribution is normal, or flat, to every digit.
constexpr double kMostFreedom = 1e25;
constexpr double kLeastFreedom = 1e-300;

// Where log(t / √df) passes this, the tail is a power of t, to every digit.
constexpr double kLogFarOut = 100;

// From here on, the series about the normal distribution reaches every digit.
constexpr double kManyFreedom = 15;

constexpr int kMaxSteps = 40;

// The log of the c for which the chance that |T| passes t approaches (√df / t)^df / c.
double logTailDivisor(double df) {
  const double a = df / 2;
  if (a <= 1) return logOfScaledBeta(a, 0.5);
  if (a < kStirlingStart) {
    return std::log(factorialOfSmall(a) / (factorialOfSmall(a - 0.5) * std::numbers::inv_sqrtpi));
  }
  return std::log(std::numbers::pi * a) / 2 + stirlingRest(a) - stirlingRest(a + 0.5) + 0.5 -
         a * logOnePlus(0.5 / a);
}

// The series of √((u/2) / sinh(u/2)) in u², by the recurrence for a power of a series.
constexpr auto kWeights = [] {
  constexpr int kCount = 20;
  std::array<double, kCount> sinh{1};
  std::array<double, kCount> root{1};
  for (int n = 1; n < kCount; ++n) {
    sinh[n] = sinh[n - 1] / (8 * n * (2 * n + 1));
    for (int k = 1; k <= n; ++k) root[n] += (0.5 * k - n) * sinh[k] * root[n - k] / n;
  }
  return root;
}();

// With x = exp(-u) and rate = df/2 - 1/4, the density in u is exp(-rate u) / √u times kWeights.
// Each term integrates to an incomplete gamma function. The same series from 0 is the whole area.
BetaTails tailsNearNormal(double df, double ratio, double tolerance) {
  const double u = logOnePlus(ratio * ratio);
  const double rate = df / 2 - 0.25;
  const double inverse = 1 / rate;
  const double root = std::sqrt(rate * u);
  const double density = root * std::exp(-rate * u) * std::numbers::inv_sqrtpi;
  double edge = density * inverse;
  double part = std::erfc(root);
  double whole = 1;
  double beyond = part;
  double total = 1;
  for (size_t n = 1; n < kWeights.size(); ++n) {
    const double first = (2 * static_cast<double>(n) - 1.5) * inverse;
    const double second = first + inverse;
    part = part * (first * second) + edge * (second + u);
    whole *= first * second;
    edge *= u * u;
    beyond += kWeights[n] * part;
    total += kWeights[n] * whole;
    if (std::abs(kWeights[n] * part) < beyond * tolerance) break;
  }
  const double growth = 1 + ratio * ratio;
  const double height = density * ratio / (total * std::sqrt(u * growth * std::sqrt(growth)));
  return {{beyond / total}, {1 - beyond / total}, {height}};
}

// For a whole df. Two more degrees of freedom add height / (df/2) to the area about the centre.
BetaTails tailsByRecurrence(int df, double ratio) {
  const double x = 1 / (1 + ratio * ratio);
  const bool isEven = df % 2 == 0;
  double within = isEven ? ratio * std::sqrt(x) : std::atan(ratio) * (2 * std::numbers::inv_pi);
  double height = isEven ? within * x / 2 : ratio * x * std::numbers::inv_pi;
  for (int n = isEven ? 2 : 1; n < df; n += 2) {
    const double step = height * (2.0 / n);
    within += step;
    height = step * (x * (n + 1) / 2);
  }
  return {{1 - within}, {within}, {height}};
}

// The chances that |T| is above and below t, as `lower` and `upper`, for `ratio` = t / √df.
BetaTails studentTails(double df, double ratio, double tolerance) {
  const double square = ratio * ratio;
  // Each shortcut takes an area from 1, and is used only where what is left is not small.
  if (df < kManyFreedom && df * square < 5 && isWhole(df)) {
    return tailsByRecurrence(static_cast<int>(df), ratio);
  }
  if (df >= kManyFreedom && square < 1 && df * square > 0.04 && df * square < 1000) {
    return tailsNearNormal(df, ratio, tolerance);
  }
  return betaTails(df / 2, 0.5, {1 / (1 + square), square / (1 + square)}, tolerance);
}

double studentDistribution(double df, double t, double tolerance) {
  if (!(df > 0) || std::isnan(t)) return kNaN;
  df = std::clamp(df, kLeastFreedom, kMostFreedom);
  const double size = std::abs(t);
  const double ratio = size / std::sqrt(df);
  if (ratio < 1e-100) return 0.5;
  const double beyond =
      ratio > 1e100 ? std::exp(df * (std::log(df) / 2 - std::log(size)) - logTailDivisor(df))
                    : studentTails(df, ratio, tolerance).lower.value();
  return t < 0 ? beyond / 2 : 1 - beyond / 2;
}

// The z that a normal |Z| passes with the chance `beyond`, to about seven digits.
double roughNormalScore(double beyond) {
  using Single = SpecialPolynomials<float>;
  const double w = -std::log(beyond * (2 - beyond));
  if (w < 4) return std::numbers::sqrt2 * (1 - beyond) * (1 + horner(w, Single::kErfinvCentre));
  const double u = std::log(w);
  return std::sqrt(2 * w) * (w < 36 ? horner(u - 2.5, Single::kErfinvTail)
                                    : horner(u - 5, SpecialPolynomials<double>::kErfinvFar));
}

// Halley's method, for the log of the smaller area as a function of log(t). That is concave, so a
// rough start is enough.
double refinedRatio(double df, double beyond, double ratio, double tolerance) {
  const bool isTail = beyond < 0.5;
  const double target = isTail ? beyond : 1 - beyond;
  for (int count = 0; count < kMaxSteps; ++count) {
    const BetaTails tails = studentTails(df, ratio, tolerance);
    const Magnitude area = isTail ? tails.lower : tails.upper;
    const double miss = area.exponent == 0 && target > 1e-300 ? std::log(area.factor / target)
                                                              : area.log() - std::log(target);
    const double slope = (isTail ? -2 : 2) * tails.height.factor / area.factor *
                         std::exp(tails.height.exponent - area.exponent);
    const double bend = (1 - df * ratio * ratio) / (1 + ratio * ratio) - slope;
    const double step = -miss / slope / std::max(1 - miss * bend / (2 * slope), 0.5);
    ratio += ratio * std::expm1(step);
    // The next step would be a fraction of the cube of this one.
    if (!(std::abs(step * step * step) > 16 * tolerance)) break;
  }
  return ratio;
}

// t / √df, from the z that a normal |Z| passes with the same chance. With v² = (df - 1/2) u, the
// series in tailsNearNormal makes z / v a series in 1 / (df - 1/2)², whose first terms are used.
double ratioNearNormal(double df, double beyond) {
  const double z = roughNormalScore(beyond);
  const double inverse = 1 / (df - 0.5);
  const double small = inverse * inverse / 48;
  const double first = horner(z * z, kStudentFirst) * small;
  double shrinking = 0.9;
  if (first < 0.05) {
    const double square = z * z * (1 - 2 * first);
    const double second = horner(square, kStudentSecond);
    const double growth = 1 + (horner(square, kStudentFirst) + second * small) * small;
    shrinking = 1 / (growth * growth);
  }
  return std::sqrt(std::expm1(z * z * inverse * shrinking));
}

double criticalValueByIteration(double df, double beyond, double tolerance) {
  const auto refined = [=](double ratio) {
    return std::sqrt(df) * refinedRatio(df, beyond, ratio, tolerance);
  };
  if (df >= 3 && beyond > 1e-3) return refined(ratioNearNormal(df, beyond));
  const double logDivisor = logTailDivisor(df);
  const double logBeyond = std::log(beyond);
  // The power law lies above the tail, so this bounds log(t / √df).
  const double logBound = -(logBeyond + logDivisor) / df;
  if (logBound > kLogFarOut) return std::exp(logBound + std::log(df) / 2);
  if (df < 1.5) return refined(2 * std::exp(-logDivisor / df) * std::sinh(-logBeyond / df));
  return refined(std::min(ratioNearNormal(df, beyond), std::exp(logBound)));
}

// The t that |T| passes with the chance `beyond`, which is strictly between 0 and 1. For 1, 2 and 4
// degrees of freedom it has a closed form.
double criticalValue(double df, double beyond, double tolerance) {
  constexpr double kRightAngle = std::numbers::pi / 2;
  const double within = 1 - beyond;
  if (df == 1) {
    return beyond < 0.5 ? 1 / std::tan(kRightAngle * beyond) : std::tan(kRightAngle * within);
  }
  const double root = std::sqrt(beyond * (2 - beyond));
  if (df == 2) return std::numbers::sqrt2 * within / root;
  if (df != 4) return criticalValueByIteration(df, beyond, tolerance);
  const double sine = std::sin(std::atan(within / root) / 3);
  return 4 * sine * std::sqrt(std::sqrt(1 - sine * sine) / root);
}

double studentQuantile(double df, double p, double tolerance) {
  if (!(df > 0 && p >= 0 && p <= 1)) return kNaN;
  const double beyond = 2 * std::min(p, 1 - p);
  if (beyond == 1) return 0;
  df = std::clamp(df, kLeastFreedom, kMostFreedom);
  return std::copysign(beyond == 0 ? kInfinity : criticalValue(df, beyond, tolerance), p - 0.5);
}

struct Stdtr {
  static constexpr float kCost = 150;
  template <class T>
  static T apply(T df, T t) {
    return static_cast<T>(studentDistribution(df, t, kBetaTolerance<T>));
  }
};

struct Stdtrit {
  static constexpr float kCost = 400;
  template <class T>
  static T apply(T df, T p) {
    return static_cast<T>(studentQuantile(df, p, kBetaTolerance<T>));
  }
};

const OpFamily family([](OpTable& ops) {
  defineScalar<Stdtr, 2>(ops, "stdtr", kFloats);
  defineScalar<Stdtrit, 2>(ops, "stdtrit", kFloats);
});

}  // namespace
}  // namespace stridewise::special
