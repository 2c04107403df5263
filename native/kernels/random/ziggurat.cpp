#include "kernels/random/ziggurat.h"

#include "kernels/random/ziggurat_edges.h"

namespace stridewise::random {
namespace {

constexpr int kSingleBits = 23;

double unchanged(double value) { return value; }

// NumPy's single-precision exponential tables went through nine decimal digits.
double toNineDigits(double value) {
  const double scale = std::pow(10.0, 8 - std::floor(std::log10(value)));
  return std::round(value * scale) / scale;
}

template <class T>
Ziggurat<T> build(const double* edges, int positionBits, double (*density)(double),
                  double (*shorten)(double)) {
  Ziggurat<T> table{};
  table.tailStart = static_cast<T>(edges[kLayers - 1]);
  for (int layer = 0; layer < kLayers; ++layer) {
    const double above = layer == 1 ? 0 : edges[(layer + kLayers - 1) % kLayers];
    table.inner[layer] = std::llround(std::ldexp(above / edges[layer], positionBits));
    table.widths[layer] = static_cast<T>(shorten(std::ldexp(edges[layer], -positionBits)));
    table.heights[layer] = layer == 0 ? 1 : static_cast<T>(shorten(density(edges[layer])));
  }
  return table;
}

}  // namespace

template <class T>
const Ziggurat<T>& normalZiggurat() {
  static const Ziggurat<T> table = build<T>(
      kNormalEdges, std::is_same_v<T, float> ? kSingleBits : 52,
      [](double x) { return std::exp(-0.5 * x * x); }, unchanged);
  return table;
}

template <class T>
const Ziggurat<T>& exponentialZiggurat() {
  constexpr bool kIsSingle = std::is_same_v<T, float>;
  static const Ziggurat<T> table = build<T>(
      kExponentialEdges, kIsSingle ? kSingleBits : 53, [](double x) { return std::exp(-x); },
      kIsSingle ? toNineDigits : unchanged);
  return table;
}

template const Ziggurat<float>& normalZiggurat();
template const Ziggurat<double>& normalZiggurat();
template const Ziggurat<float>& exponentialZiggurat();
template const Ziggurat<double>& exponentialZiggurat();

}  // namespace stridewise::random
