// Complex tangents and inverse functions by Kahan's formulas, in "Branch Cuts for Complex
// Elementary Functions". MinGW and musl use the textbook ones, which cancel and overflow.

#pragma once

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

namespace stridewise::kahan {

using Z = std::complex<double>;

inline bool isFinite(Z z) { return std::isfinite(z.real()) && std::isfinite(z.imag()); }

// -i f(iz), with the signs of zeros kept.
template <auto kFunction>
Z rotated(Z z) {
  const Z w = kFunction({-z.imag(), z.real()});
  return {w.imag(), -w.real()};
}

// The arc cosine and the arc sine's real part, which share their square roots.
struct Arcs {
  double sine;
  double cosine;
  double height;
};

inline Arcs arcsOf(Z z) {
  // Far out, halving z keeps the angles and takes log 2 from the height.
  const int halvings = std::ilogb(std::max({std::abs(z.real()), std::abs(z.imag()), 0x1p60})) - 60;
  const double x = std::ldexp(z.real(), -halvings);
  const double y = std::ldexp(z.imag(), -halvings);
  const Z below = std::sqrt(Z{1 - x, -y});
  const Z above = std::sqrt(Z{1 + x, y});
  const double height =
      std::asinh(std::abs(below.real() * above.imag() - below.imag() * above.real()));
  return {std::atan2(x, below.real() * above.real() - below.imag() * above.imag()),
          2 * std::atan2(below.real(), above.real()), height + halvings * std::numbers::ln2};
}

inline Z asin(Z z) {
  if (!isFinite(z)) return std::asin(z);
  const Arcs arcs = arcsOf(z);
  return {arcs.sine, std::copysign(arcs.height, z.imag())};
}

inline Z acos(Z z) {
  if (!isFinite(z)) return std::acos(z);
  const Arcs arcs = arcsOf(z);
  return {arcs.cosine, std::copysign(arcs.height, -z.imag())};
}

inline Z asinh(Z z) { return isFinite(z) ? rotated<asin>(z) : std::asinh(z); }

inline Z acosh(Z z) {
  if (!isFinite(z)) return std::acosh(z);
  const Arcs arcs = arcsOf(z);
  return {arcs.height, std::copysign(arcs.cosine, z.imag())};
}

inline Z tanh(Z z) {
  const double x = z.real();
  const double y = z.imag();
  if (std::isinf(x) && !std::isfinite(y)) return {std::copysign(1.0, x), 0};
  if (y == 0) return {std::tanh(x), y};
  if (x == 0) return {x, std::tan(y)};
  if (std::abs(x) > 22 && std::isfinite(y)) {
    return {std::copysign(1.0, x), 4 * std::sin(y) * std::cos(y) * std::exp(-2 * std::abs(x))};
  }
  const double tangent = std::tan(y);
  const double beta = 1 + tangent * tangent;
  const double sinh = std::sinh(x);
  return Z{beta * std::cosh(x) * sinh, tangent} / (1 + beta * sinh * sinh);
}

inline Z tan(Z z) { return rotated<tanh>(z); }

inline Z atanh(Z z) {
  if (!isFinite(z)) return std::atanh(z);
  const double x = std::abs(z.real());
  const double y = std::abs(z.imag());
  double real = 0;
  double imag = std::numbers::pi / 2;
  if (std::max(x, y) > 0x1p60) {
    const double half = std::hypot(x / 2, y / 2);
    real = x / 4 / half / half;
  } else if (x == 1 && y < 0x1p-60) {
    real = (std::numbers::ln2 - std::log(y)) / 2;
    imag = y == 0 ? 0 : std::numbers::pi / 4;
  } else {
    real = std::log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
    imag = std::atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2;
  }
  return {std::copysign(real, z.real()), std::copysign(imag, z.imag())};
}

inline Z atan(Z z) { return isFinite(z) ? rotated<atanh>(z) : std::atan(z); }

}  // namespace stridewise::kahan
