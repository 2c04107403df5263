// Functions of complex numbers, one element at a time. Branch cuts and special values are C99's.

#include <cmath>
#include <complex>
#include <numbers>

#include "kernels/math/c_library.h"
#include "kernels/math/kahan.h"
#include "kernels/support/complex_math.h"
#include "kernels/support/scalar_op.h"

namespace stridewise {
namespace {

using Z = Complex128;

using kahan::isFinite;

#if defined(__GLIBC__) || defined(__APPLE__)
namespace careful = c;
#else
namespace careful = kahan;
#endif

Z complexExpm1(Z z) {
  if (!isFinite(z) || std::abs(z.real()) > 1) return c::exp(z) - 1.0;
  const double halfSine = std::sin(z.imag() / 2);
  return {std::expm1(z.real()) * std::cos(z.imag()) - 2 * halfSine * halfSine,
          std::exp(z.real()) * std::sin(z.imag())};
}

Z complexLog1p(Z z) {
  const double x = z.real();
  const double y = z.imag();
  if (!(std::abs(x) < 0.5 && std::abs(y) < 0.5)) return c::log(Z{1 + x, y});
  return {std::log1p(x * (2 + x) + y * y) / 2, std::atan2(y, 1 + x)};
}

// Taking the whole part of the exponent out keeps a large one's rounding from the result.
Z complexExp2(Z z) {
  if (!isFinite(z) || std::abs(z.real()) > 4000) return c::exp(z * std::numbers::ln2);
  const double whole = std::round(z.real());
  const Z rest = c::exp((z - whole) * std::numbers::ln2);
  const int exponent = static_cast<int>(whole);
  return {std::ldexp(rest.real(), exponent), std::ldexp(rest.imag(), exponent)};
}

// complex64 computes as complex128.
template <auto kFunction>
struct Widened {
  static constexpr float kCost = 30;
  template <class T>
  static T apply(T z) {
    return static_cast<T>(kFunction(Z{z}));
  }
};

template <auto kFunction>
void defineFunction(OpTable& ops, std::string_view name) {
  defineScalar<Widened<kFunction>, 1>(ops, name, kComplexes);
}

template <auto kTest>
struct Tested {
  template <class T>
  static bool apply(T z) {
    return kTest(Z{z});
  }
};

template <auto kTest>
void defineTest(OpTable& ops, std::string_view name) {
  defineScalar<Tested<kTest>, 1>(ops, name, kComplexes);
}

// The operand without a NaN, if there is one.
template <bool kLargest>
struct NumberExtreme {
  template <class T>
  static T apply(T a, T b) {
    return hasNaN(b) || (kLargest ? complexLessEqual(b, a) : complexLessEqual(a, b)) ? a : b;
  }
};

struct Clip {
  template <class T>
  static T apply(T z, T low, T high) {
    const T raised = hasNaN(z) || complexLessEqual(low, z) ? z : low;
    return hasNaN(raised) || complexLessEqual(raised, high) ? raised : high;
  }
};

void defineOps(OpTable& ops) {
  defineFunction<complexExp2>(ops, "exp2");
  defineFunction<complexExpm1>(ops, "expm1");
  defineFunction<complexLog1p>(ops, "log1p");
  defineFunction<[](Z z) { return c::sqrt(z); }>(ops, "sqrt");
  defineFunction<[](Z z) { return c::exp(z); }>(ops, "exp");
  defineFunction<[](Z z) { return c::log(z); }>(ops, "log");
  defineFunction<[](Z z) { return c::log(z) * std::numbers::log2e; }>(ops, "log2");
  defineFunction<[](Z z) { return c::log(z) * std::numbers::log10e; }>(ops, "log10");
  defineFunction<[](Z z) { return c::sin(z); }>(ops, "sin");
  defineFunction<[](Z z) { return c::cos(z); }>(ops, "cos");
  defineFunction<[](Z z) { return careful::tan(z); }>(ops, "tan");
  defineFunction<[](Z z) { return careful::asin(z); }>(ops, "arcsin");
  defineFunction<[](Z z) { return careful::acos(z); }>(ops, "arccos");
  defineFunction<[](Z z) { return careful::atan(z); }>(ops, "arctan");
  defineFunction<[](Z z) { return c::sinh(z); }>(ops, "sinh");
  defineFunction<[](Z z) { return c::cosh(z); }>(ops, "cosh");
  defineFunction<[](Z z) { return careful::tanh(z); }>(ops, "tanh");
  defineFunction<[](Z z) { return careful::asinh(z); }>(ops, "arcsinh");
  defineFunction<[](Z z) { return careful::acosh(z); }>(ops, "arccosh");
  defineFunction<[](Z z) { return careful::atanh(z); }>(ops, "arctanh");
  defineTest<hasNaN<double>>(ops, "isnan");
  defineTest<isFinite>(ops, "isfinite");
  defineTest<[](Z z) { return std::isinf(z.real()) || std::isinf(z.imag()); }>(ops, "isinf");
  defineTest<[](Z z) { return z.imag() == 0; }>(ops, "isreal");
  defineTest<[](Z z) { return z.imag() != 0; }>(ops, "iscomplex");
  defineScalar<NumberExtreme<false>, 2>(ops, "fmin", kComplexes);
  defineScalar<NumberExtreme<true>, 2>(ops, "fmax", kComplexes);
  defineScalar<Clip, 3>(ops, "clip", kComplexes);
}

const OpFamily family(defineOps);

}  // namespace
}  // namespace stridewise
