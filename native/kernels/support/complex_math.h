// Complex arithmetic with NumPy's treatment of special values, which differs from std::complex's.

#pragma once

#include <cmath>
#include <complex>

namespace stridewise {

template <class T>
bool hasNaN(std::complex<T> value) {
  return std::isnan(value.real()) || std::isnan(value.imag());
}

// Orders by real part, then imaginary part. False if there is any NaN.
template <class T>
bool complexLessEqual(std::complex<T> a, std::complex<T> b) {
  if (a.real() == b.real()) return a.imag() <= b.imag();
  return a.real() < b.real() && !std::isnan(a.imag()) && !std::isnan(b.imag());
}

template <class T>
std::complex<T> complexMultiply(std::complex<T> a, std::complex<T> b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

// Smith's method: scaling by the divisor's larger part avoids needless overflow.
template <class T>
std::complex<T> complexDivide(std::complex<T> a, std::complex<T> b) {
  if (b == std::complex<T>{}) return {a.real() / T{0}, a.imag() / T{0}};
  if (std::abs(b.real()) >= std::abs(b.imag())) {
    const T ratio = b.imag() / b.real();
    const T scale = 1 / (b.real() + b.imag() * ratio);
    return {(a.real() + a.imag() * ratio) * scale, (a.imag() - a.real() * ratio) * scale};
  }
  const T ratio = b.real() / b.imag();
  const T scale = 1 / (b.imag() + b.real() * ratio);
  return {(a.real() * ratio + a.imag()) * scale, (a.imag() * ratio - a.real()) * scale};
}

}  // namespace stridewise
