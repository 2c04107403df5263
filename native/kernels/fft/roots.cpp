#include "kernels/fft/roots.h"

#include <cmath>
#include <numbers>
#include <utility>

namespace stridewise::fft {

Complex128 rootOfUnity(int64_t index, int64_t order) {
  constexpr double kEighthTurn = std::numbers::pi / 4;
  constexpr double kEighthTurnRest = 3.061616997868383e-17;

  // Integers fold the angle into the first octant exactly, so the symmetries hold to the bit.
  const int64_t octant = 8 * index / order;
  const int64_t within = 8 * index % order;
  const auto numerator = static_cast<double>(octant % 2 == 0 ? within : order - within);
  const auto denominator = static_cast<double>(order);

  const double fraction = numerator / denominator;
  const double fractionRest = std::fma(-fraction, denominator, numerator) / denominator;
  const double angle = fraction * kEighthTurn;
  const double angleRest = std::fma(fraction, kEighthTurn, -angle) + fraction * kEighthTurnRest +
                           fractionRest * kEighthTurn;
  const double roughCosine = std::cos(angle);
  const double roughSine = std::sin(angle);
  double cosine = roughCosine - angleRest * roughSine;
  double sine = roughSine + angleRest * roughCosine;

  if ((octant + 1) % 4 >= 2) std::swap(cosine, sine);
  return {octant >= 2 && octant < 6 ? -cosine : cosine, octant < 4 ? -sine : sine};
}

}  // namespace stridewise::fft
