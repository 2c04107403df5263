#include <numbers>

#include "kernels/linalg/batch.h"
#include "kernels/linalg/lu.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

double scaled(double value, int64_t exponent) {
  constexpr int64_t kBeyondRange = 5000;
  if (exponent == 0) return value;
  return std::ldexp(value, static_cast<int>(std::clamp(exponent, -kBeyondRange, kBeyondRange)));
}

Complex128 scaled(Complex128 value, int64_t exponent) {
  return {scaled(value.real(), exponent), scaled(value.imag(), exponent)};
}

// A product as `fraction` × 2^`exponent`, so that it cannot overflow on the way.
template <class Wide>
struct Product {
  Wide fraction = 1;
  int64_t exponent = 0;

  void multiplyBy(Wide factor) { fraction = inRange(fraction * inRange(factor)); }

 private:
  Wide inRange(Wide value) {
    const double size = std::max(std::abs(std::real(value)), std::abs(std::imag(value)));
    if ((size > 0x1p-400 && size < 0x1p400) || size == 0 || !std::isfinite(size)) return value;
    const int shift = std::ilogb(size);
    exponent += shift;
    return scaled(value, -shift);
  }
};

template <class T>
auto determinantOf(Lu<T>& lu, const Plane& matrix, int64_t side) {
  using Wide = std::conditional_t<kIsComplex<T>, Complex128, double>;
  Product<Wide> product;
  const LuOutcome outcome = lu.factor(matrix);
  if (outcome == LuOutcome::kSingular) product.fraction = 0;
  if (outcome == LuOutcome::kUndefined) product.fraction = notANumber<Wide>();
  for (int64_t k = 0; k < side && outcome == LuOutcome::kRegular; ++k) {
    product.multiplyBy(lu.isSwapped(k) ? -lu.diagonal(k) : lu.diagonal(k));
  }
  return product;
}

double signOf(double value) {
  return value == 0 || std::isnan(value) ? value : std::copysign(1, value);
}

Complex128 signOf(Complex128 value) { return value == 0.0 ? value : value / std::abs(value); }

template <class T>
void determinantShare(Share& share, const Matrices& a, const Results& first, const Results* logs) {
  using Real = typename Lu<T>::Real;
  Lu<T> lu(a.rows);
  while (share.next()) {
    const auto [fraction, exponent] = determinantOf(lu, a.at(share.index()), a.rows);
    T& result = *first.as<T>(share.index());
    if (logs == nullptr) {
      result = static_cast<T>(scaled(fraction, exponent));
      continue;
    }
    result = static_cast<T>(signOf(fraction));
    *logs->as<Real>(share.index()) = static_cast<Real>(
        std::log(std::abs(fraction)) + static_cast<double>(exponent) * std::numbers::ln2);
  }
}

// Outputs: the determinants, or else their signs and the logarithms of their magnitudes.
void determinant(const Instruction& instruction) {
  const Matrices a(instruction.input());
  require(a.rows == a.columns);
  const Results first(instruction.output(0), a.dtype, a, 1, 1);
  std::optional<Results> logs;
  if (instruction.outputs.size() > 1)
    logs.emplace(instruction.output(1), partType(a.dtype), a, 1, 1);
  forEachShare(instruction, a, a.nanosEach(0.5), [&](Share& share) {
    visit(a.dtype, kFloats + kComplexes,
          [&]<class T>() { determinantShare<T>(share, a, first, logs ? &*logs : nullptr); });
  });
}

const OpFamily family([](OpTable& ops) { ops.define("determinant", determinant); });

}  // namespace
}  // namespace stridewise
