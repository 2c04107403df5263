#include <cmath>
#include <numbers>

#include "kernels/random/draw.h"
#include "kernels/random/ziggurat.h"
#include "runtime/op_table.h"

namespace stridewise::random {
namespace {

constexpr double kPi = std::numbers::pi;

// Best and Fisher's rejection from a wrapped Cauchy. Its terms cancel at either extreme of the
// concentration, where the distribution is as good as uniform, or normal.
class VonMises {
 public:
  VonMises(double mode, double kappa) : mode_(mode), kappa_(kappa), hat_(hatFor(kappa)) {}

  double operator()(Stream& stream) const {
    if (std::isnan(kappa_)) return kappa_;
    if (kappa_ < 1e-8) return kPi * (2 * stream.unit() - 1);
    if (kappa_ > 1e6) {
      const double angle = mode_ + std::sqrt(1 / kappa_) * normal_(stream);
      return std::abs(angle) > kPi ? angle - std::copysign(2 * kPi, angle) : angle;
    }
    const double distance = std::acos(cosineOfDistance(stream));
    const double angle = mode_ + std::copysign(distance, stream.unit() - 0.5);
    const double turned = std::abs(angle) + kPi;
    const double wrapped = (turned < 2 * kPi ? turned : std::fmod(turned, 2 * kPi)) - kPi;
    return angle < 0 ? -wrapped : wrapped;
  }

 private:
  static double hatFor(double kappa) {
    if (kappa < 1e-5) return 1 / kappa + kappa;
    const double tau = 1 + std::sqrt(1 + 4 * kappa * kappa);
    const double rho = (tau - std::sqrt(2 * tau)) / (2 * kappa);
    return (1 + rho * rho) / (2 * rho);
  }

  double cosineOfDistance(Stream& stream) const {
    while (true) {
      const double evenCosine = std::cos(kPi * stream.unit());
      const double cosine = (1 + hat_ * evenCosine) / (hat_ + evenCosine);
      const double gap = kappa_ * (hat_ - cosine);
      const double height = stream.unit();
      if (gap * (2 - gap) >= height || std::log(gap / height) + 1 >= gap) return cosine;
    }
  }

  double mode_;
  double kappa_;
  double hat_;
  StandardNormal<double> normal_;
};

void vonmises(const Instruction& instruction) {
  drawEach<double, 2>(instruction, [](Parameter mu, Parameter kappa) {
    return VonMises(mu.real(), kappa.notNegative("kappa must not be negative"));
  });
}

const OpFamily family([](OpTable& ops) { ops.define("randomVonmises", vonmises); });

}  // namespace
}  // namespace stridewise::random
