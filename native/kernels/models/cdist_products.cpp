// Turns the dot products of pairs of points into distances. Subtracting them cancels digits for
// points that are close, so those pairs are measured again from their coordinates.

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/models/extreme_distances.h"
#include "runtime/loop.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

enum class Metric : uint8_t { kEuclidean, kSquaredEuclidean, kCosine };
constexpr std::string_view kMetricNames[] = {"euclidean", "sqeuclidean", "cosine"};

// A squared distance below this share of the squared lengths has lost more than 3 bits.
constexpr double kMinTrustedShare = 1.0 / 8;
constexpr double kMinTrustedCosine = 1.0 / 1024;
constexpr int64_t kSegment = 512;
constexpr int kSums = 16;

// One point of the first operand against every point of the second.
template <class T>
struct Row {
  T* out;
  const T* point;
  const T* others;
  T square;
  const T* otherSquares;
  int64_t count;
  int64_t length;
};

template <class T, class Term>
double sumOf(const T* a, const T* b, int64_t length, const Term& term) {
  double total = 0;
  int64_t k = 0;
  while (k + kSums <= length) {
    T sums[kSums] = {};
    for (const int64_t end = std::min(k + kSegment, length); k + kSums <= end; k += kSums) {
#pragma omp simd
      for (int lane = 0; lane < kSums; ++lane) sums[lane] += term(a[k + lane], b[k + lane]);
    }
    for (int lane = 0; lane < kSums / 2; ++lane) total += sums[lane] + sums[lane + kSums / 2];
  }
  for (; k < length; ++k) total += term(a[k], b[k]);
  return total;
}

// The vectorised passes leave -1 for each pair that must be measured again.
template <class T>
void finishEuclidean(const Row<T> row, bool isSquared) {
  using Limits = std::numeric_limits<T>;
  constexpr T kSmallest = Limits::min() / Limits::epsilon();
#pragma omp simd
  for (int64_t j = 0; j < row.count; ++j) {
    const T squares = row.square + row.otherSquares[j];
    const T squared = squares - 2 * row.out[j];
    const T least = squares * static_cast<T>(kMinTrustedShare) + kSmallest;
    const T distance = isSquared ? squared : std::sqrt(squared);
    row.out[j] = ((squared >= least) & (squared <= Limits::max())) != 0 ? distance : -1;
  }
  for (int64_t j = 0; j < row.count; ++j) {
    if (row.out[j] >= 0) continue;
    const double squared = sumOf(row.point, row.others + j * row.length, row.length,
                                 [](T x, T y) { return (x - y) * (x - y); });
    row.out[j] = static_cast<T>(isSquared ? squared : std::sqrt(squared));
  }
  if constexpr (std::is_same_v<T, float>) {
    if (!isSquared) repairExtremeDistances(row.out, row.point, row.others, row.count, row.length);
  }
}

template <class T>
void finishCosine(const Row<T> row) {
  using Limits = std::numeric_limits<T>;
  // Squares that have left the normal range would give a wrong angle, so NaN.
  const auto normOf = [](T square) {
    const T bounded = square <= Limits::max() ? square : 0;
    return std::sqrt(bounded >= Limits::min() ? bounded : Limits::quiet_NaN());
  };
  const T norm = normOf(row.square);
#pragma omp simd
  for (int64_t j = 0; j < row.count; ++j) {
    const T distance = 1 - row.out[j] / (norm * normOf(row.otherSquares[j]));
    row.out[j] = distance < static_cast<T>(kMinTrustedCosine) ? -1 : std::min<T>(distance, 2);
  }
  for (int64_t j = 0; j < row.count; ++j) {
    if (!(row.out[j] < 0)) continue;
    // Half the squared distance between the unit vectors, which is 0 for equal points.
    const T scale = 1 / norm;
    const T otherScale = 1 / std::sqrt(row.otherSquares[j]);
    const double squared = sumOf(row.point, row.others + j * row.length, row.length, [=](T x, T y) {
      const T difference = x * scale - y * otherScale;
      return difference * difference;
    });
    row.out[j] = static_cast<T>(squared / 2);
  }
}

// All packed. The output, [..., m, n], is also the first input, and holds the dot products. Then
// come the points, [..., m, k] and [..., n, k], and the squared lengths of the vectors that were
// multiplied, [..., m] and [..., n].
void fromProducts(const Instruction& instruction) {
  const View& out = instruction.output();
  require(instruction.inputs.size() == 5 && out.rank >= 2 && out.isDense());
  require(out.coincidesWith(instruction.input(0)));
  for (const View& input : instruction.inputs) require(input.dtype == out.dtype && input.isDense());
  const View& a = instruction.input(1);
  const View& b = instruction.input(2);
  const View& squaresB = instruction.input(4);
  require(a.rank >= 2 && b.rank >= 2 && squaresB.rank >= 1);
  const int64_t count = out.shape[out.rank - 1];
  const int64_t length = a.shape[a.rank - 1];
  require(b.shape[b.rank - 2] == count && b.shape[b.rank - 1] == length);
  require(squaresB.shape[squaresB.rank - 1] == count);
  const auto metric = instruction.choiceParam<Metric>("metric");
  if (out.size() == 0) return;

  const View rows = out.withoutAxis(out.rank - 1);
  const View points = a.withoutAxis(a.rank - 1);
  const View others = b.slice(b.rank - 2, 0, 1).withoutAxis(b.rank - 1);
  const View otherSquares = squaresB.slice(squaresB.rank - 1, 0, 1);
  const Loop loop{&rows, &points, &others, &instruction.input(3), &otherSquares};
  visit(out.dtype, kFloats, [&]<class T>() {
    forEachPosition(loop, static_cast<double>(count), [&](std::byte* const* data) {
      const auto at = [&](int operand) { return reinterpret_cast<T*>(data[operand]); };
      const Row<T> row{at(0), at(1), at(2), *at(3), at(4), count, length};
      if (metric == Metric::kCosine) return finishCosine(row);
      finishEuclidean(row, metric == Metric::kSquaredEuclidean);
    });
  });
}

const OpFamily family([](OpTable& ops) {
  ops.define("cdist.fromProducts", fromProducts, {Parameter::choice("metric", kMetricNames)},
             Aliasing::kInPlace);
});

}  // namespace
}  // namespace stridewise
