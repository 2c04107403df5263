#include <algorithm>
#include <cmath>

#include "kernels/complex_math.h"
#include "kernels/reductions/scalar_reducer.h"
#include "kernels/reductions/truth.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

// Modulo 2^64.
template <class T>
struct IntegerProduct {
  using Element = T;
  uint64_t product = 1;

  void add(T value, int64_t) { product *= static_cast<uint64_t>(value); }
  void merge(const IntegerProduct& later) { product *= later.product; }
  uint64_t result(const Finishing&) const { return product; }
};

double times(double a, double b) { return a * b; }
Complex128 times(Complex128 a, Complex128 b) { return complexMultiply(a, b); }

double magnitude(double value) { return std::abs(value); }
double magnitude(Complex128 value) {
  return std::max(std::abs(value.real()), std::abs(value.imag()));
}

double scaled(double value, int exponent) { return std::ldexp(value, exponent); }
Complex128 scaled(Complex128 value, int exponent) {
  return {std::ldexp(value.real(), exponent), std::ldexp(value.imag(), exponent)};
}

// The exponent is kept apart. Otherwise one part of the array could overflow and another reach
// zero, and a product that is an ordinary number would come out as NaN.
template <class T, bool kSkipsNaN>
struct ScaledProduct {
  using Element = T;
  T fraction = 1;
  int64_t exponent = 0;

  void add(T value, int64_t) {
    if (kSkipsNaN && value != value) return;
    multiply(value);
  }

  void merge(const ScaledProduct& later) {
    exponent += later.exponent;
    multiply(later.fraction);
  }

  T result(const Finishing&) const {
    if (exponent == 0) return fraction;
    return scaled(fraction, static_cast<int>(std::clamp<int64_t>(exponent, -4096, 4096)));
  }

 private:
  void multiply(T value) {
    const T product = times(fraction, value);
    const double size = magnitude(product);
    if ((size > 0x1p-900 && size < 0x1p900) || !isScalable(fraction) || !isScalable(value)) {
      fraction = product;
      return;
    }
    const int own = std::ilogb(magnitude(fraction));
    const int other = std::ilogb(magnitude(value));
    fraction = times(scaled(fraction, -own), scaled(value, -other));
    exponent += own + other;
  }

  static bool isScalable(T value) { return magnitude(value) > 0 && magnitude(value) < HUGE_VAL; }
};

template <bool kSkipsNaN>
void product(const Instruction& instruction) {
  const View& output = instruction.output();
  const View& input = instruction.input();
  // A cast to these would lose the NaNs.
  require(!kSkipsNaN || output.dtype > DType::kUint64);
  if (output.dtype == DType::kBool) return reduceAll(instruction);
  if (isInteger(output.dtype)) {
    return visit(output.dtype, kIntegers,
                 [&]<class T>() { reduce(scalarReducer<IntegerProduct<T>>(0.5), output, input); });
  }
  reduce(isComplex(input.dtype) ? scalarReducer<ScaledProduct<Complex128, kSkipsNaN>>(3)
                                : scalarReducer<ScaledProduct<double, kSkipsNaN>>(1),
         output, input);
}

const OpFamily family([](OpTable& ops) {
  ops.define("prod", product<false>);
  ops.define("nanprod", product<true>);
});

}  // namespace
}  // namespace stridewise
