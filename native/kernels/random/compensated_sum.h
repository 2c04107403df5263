#pragma once

namespace stridewise::random {

// Kahan's sum, by which NumPy decides whether probabilities add up.
struct CompensatedSum {
  double value = 0;
  double lost = 0;

  void add(double addend) {
    const double term = addend - lost;
    const double sum = value + term;
    lost = sum - value - term;
    value = sum;
  }
};

}  // namespace stridewise::random
