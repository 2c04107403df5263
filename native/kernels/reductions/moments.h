// The state of a variance. Everything is measured from a pivot near the mean, so a large mean
// costs a small spread none of its digits.

#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace stridewise {

// Totals over some elements, of their distances from a pivot.
struct Deviations {
  double count;
  double sum;
  double squares;
};

struct Moments {
  double count = 0;
  // The mean is `pivot + offset`, which is never rounded to one number.
  double pivot = 0;
  double offset = 0;
  // Of the distances from the mean.
  double squares = 0;

  static Moments around(double pivot, const Deviations& totals) {
    if (totals.count == 0) return {};
    const double offset = totals.sum / totals.count;
    const double squares = totals.squares - offset * totals.sum;
    return {totals.count, pivot, offset, squares < 0 ? 0 : squares};
  }

  // The pairwise update of Chan, Golub and LeVeque.
  void merge(const Moments& later) {
    if (later.count == 0) return;
    if (count == 0) {
      *this = later;
      return;
    }
    const double gap = (later.pivot - pivot) + (later.offset - offset);
    const double share = later.count / (count + later.count);
    squares += later.squares + gap * share * gap * count;
    // After an overflow the mean no longer matters, and an infinite one would lead to NaN.
    offset = std::isinf(squares) ? 0 : offset + gap * share;
    count += later.count;
  }

  // With no degrees of freedom left, NumPy's var divides by zero and its nanvar gives NaN.
  double variance(double correction, bool skipsNaN) const {
    const double freedom = count - correction;
    if (skipsNaN && freedom <= 0) return std::numeric_limits<double>::quiet_NaN();
    return squares / std::max(freedom, 0.0);
  }
};

}  // namespace stridewise
