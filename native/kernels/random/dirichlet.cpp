#include <algorithm>
#include <span>

#include "kernels/random/gamma.h"
#include "kernels/random/vectors.h"
#include "runtime/memory_limit.h"
#include "runtime/op_table.h"

namespace stridewise::random {
namespace {

// Each share is a gamma draw over the sum of them all.
HWY_FLATTEN void drawByGammas(Stream& saved, const Vectors<double>& vectors,
                              const WeighedVector<double>& alphas) {
  const WeighedVector<StandardGamma<>> gammas(alphas.begin(), alphas.end());
  Stream stream = saved;
  for (int64_t row = 0; row < vectors.count(); ++row) {
    const std::span<double> shares = vectors[row];
    double total = 0;
    for (size_t at = 0; at < shares.size(); ++at) total += shares[at] = gammas[at](stream);
    const double scale = 1 / total;
    for (double& share : shares) share *= scale;
  }
  saved = stream;
}

// Each share is a beta draw's part of what the earlier ones have left.
void drawByBreaking(Stream& stream, const Vectors<double>& vectors,
                    const WeighedVector<double>& alphas) {
  // From the last break to the first. Trailing zeros take none.
  WeighedVector<Beta> breaks;
  double later = alphas.back();
  for (int64_t at = std::ssize(alphas) - 2; at >= 0; --at) {
    if (alphas[at] + later > 0) breaks.emplace_back(alphas[at], later);
    later += alphas[at];
  }
  for (int64_t row = 0; row < vectors.count(); ++row) {
    const std::span<double> shares = vectors[row];
    std::ranges::fill(shares, 0);
    double rest = later > 0 ? 1 : 0;
    for (size_t at = 0; at < breaks.size(); ++at) {
      const double part = breaks[breaks.size() - 1 - at](stream);
      shares[at] = rest * part;
      rest *= 1 - part;
    }
    shares.back() = rest;
  }
}

// Input: alpha, packed.
void dirichlet(const Instruction& instruction) {
  const Vectors<double> vectors(instruction.output(), DType::kFloat64);
  const View& input = instruction.input();
  const uint64_t* const words = wordsOf(input, vectors.length());
  WeighedVector<double> alphas(vectors.length());
  for (int64_t at = 0; at < vectors.length(); ++at) {
    alphas[at] = Parameter{words[at], input.dtype}.notNegative("alpha must not be negative");
  }
  if (vectors.count() == 0) return;
  // With small shapes, the gamma draws could all underflow to 0.
  const bool areSmall = std::ranges::all_of(alphas, [](double alpha) { return alpha < 0.1; });
  withStream(instruction, [&](Stream& stream) {
    (areSmall ? drawByBreaking : drawByGammas)(stream, vectors, alphas);
  });
}

const OpFamily family([](OpTable& ops) { ops.define("randomDirichlet", dirichlet); });

}  // namespace
}  // namespace stridewise::random
