// Distributions that are a formula of uniform, normal or exponential draws. The order of each
// formula's steps decides its last digit, and so is NumPy's.

#include <algorithm>
#include <cmath>

#include "kernels/random/draw.h"
#include "kernels/random/ziggurat.h"
#include "runtime/op_table.h"

namespace stridewise::random {
namespace {

using Normal = StandardNormal<double>;
using Exponential = StandardExponential<double>;

double standardLaplace(Stream& stream) {
  const double uniform = stream.positiveUnit();
  // With no branch on the side, which would be mispredicted half the time.
  const double logTail = std::log(std::min(2 * uniform, 2 - uniform - uniform));
  return std::copysign(logTail, uniform - 0.5);
}

double standardGumbel(Stream& stream) { return -std::log(-std::log(1 - stream.positiveUnit())); }

double standardLogistic(Stream& stream) {
  const double uniform = stream.positiveUnit();
  return std::log(uniform / (1 - uniform));
}

template <double (*kStandard)(Stream&)>
void shiftedAndScaled(const Instruction& instruction) {
  drawEach<double, 2>(instruction, [](Parameter loc, Parameter scale) {
    return [loc = loc.real(), scale = scale.scale()](Stream& stream) {
      return loc + scale * kStandard(stream);
    };
  });
}

void triangular(const Instruction& instruction) {
  drawEach<double, 3>(instruction, [](Parameter from, Parameter peak, Parameter to) {
    const double left = from.real();
    const double mode = peak.real();
    const double right = to.real();
    if (left > mode || mode > right || left == right) {
      refuse("left, mode and right must be in order, with left below right", {left, mode, right});
    }
    const double base = right - left;
    return [=, leftShare = (mode - left) / base](Stream& stream) {
      const double uniform = stream.unit();
      const double sides[] = {right - std::sqrt((1 - uniform) * ((right - mode) * base)),
                              left + std::sqrt(uniform * ((mode - left) * base))};
      // Both sides cost less than a branch that is often mispredicted.
      return sides[uniform <= leftShare ? 1 : 0];
    };
  });
}

void lognormal(const Instruction& instruction) {
  drawEach<double, 2>(instruction, [normal = Normal()](Parameter mean, Parameter sigma) {
    const double spread = sigma.notNegative("sigma must not be negative");
    return [=, mean = mean.real()](Stream& stream) {
      return std::exp(mean + spread * normal(stream));
    };
  });
}

void standardCauchy(const Instruction& instruction) {
  drawEach<double, 0>(instruction, [] {
    return [normal = Normal()](Stream& stream) {
      const double upper = normal(stream);
      return upper / normal(stream);
    };
  });
}

// Michael, Schucany and Haas: one of the two values at which the exponent is a squared normal.
void wald(const Instruction& instruction) {
  drawEach<double, 2>(instruction, [normal = Normal()](Parameter centre, Parameter shape) {
    const double mean = centre.positive("mean must be positive");
    const double scale = shape.positive("scale must be positive");
    return [=](Stream& stream) {
      const double z = normal(stream);
      const double smaller = mean * (1 - 2 / (1 + std::sqrt(1 + 4 * scale / (mean * z * z))));
      const double roots[] = {mean * mean / smaller, smaller};
      return roots[stream.unit() <= mean / (mean + smaller) ? 1 : 0];
    };
  });
}

void rayleigh(const Instruction& instruction) {
  drawEach<double, 1>(instruction, [exponential = Exponential()](Parameter scale) {
    return [=, scale = scale.scale()](Stream& stream) {
      return scale * std::sqrt(2 * exponential(stream));
    };
  });
}

void pareto(const Instruction& instruction) {
  drawEach<double, 1>(instruction, [exponential = Exponential()](Parameter a) {
    return [=, a = a.positive("a must be positive")](Stream& stream) {
      return std::expm1(exponential(stream) / a);
    };
  });
}

void weibull(const Instruction& instruction) {
  drawEach<double, 1>(instruction, [exponential = Exponential()](Parameter a) {
    return [=, a = a.notNegative("a must not be negative")](Stream& stream) {
      return a == 0 ? 0 : std::pow(exponential(stream), 1 / a);
    };
  });
}

void power(const Instruction& instruction) {
  drawEach<double, 1>(instruction, [exponential = Exponential()](Parameter a) {
    return [=, exponent = 1 / a.positive("a must be positive")](Stream& stream) {
      return std::pow(-std::expm1(-exponential(stream)), exponent);
    };
  });
}

const OpFamily family([](OpTable& ops) {
  ops.define("randomLaplace", shiftedAndScaled<standardLaplace>);
  ops.define("randomGumbel", shiftedAndScaled<standardGumbel>);
  ops.define("randomLogistic", shiftedAndScaled<standardLogistic>);
  ops.define("randomTriangular", triangular);
  ops.define("randomLognormal", lognormal);
  ops.define("randomStandardCauchy", standardCauchy);
  ops.define("randomWald", wald);
  ops.define("randomRayleigh", rayleigh);
  ops.define("randomPareto", pareto);
  ops.define("randomWeibull", weibull);
  ops.define("randomPower", power);
});

}  // namespace
}  // namespace stridewise::random
