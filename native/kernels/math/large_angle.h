#pragma once

namespace stridewise {

// The angle quadrant * π/2 + rest, with the quadrant in [0, 4] and |rest| at most π/4.
struct ReducedAngle {
  int quadrant;
  double rest;
};

// For any finite angle of 2^17 or more.
ReducedAngle reduceLargeAngle(double angle);

}  // namespace stridewise
