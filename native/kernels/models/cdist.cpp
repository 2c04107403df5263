// Distances between every pair of points, in tiles. With many coordinates a vector holds some of
// one point's; with few, it holds one coordinate of several points.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/models/cdist.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/models/extreme_distances.h"
#include "kernels/models/metrics-inl.h"
#include "kernels/models/segments-inl.h"
#include "kernels/support/vector_op-inl.h"
#include "runtime/loop.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

constexpr int64_t kTileAlong = 64;
constexpr int64_t kTileAcross = 256;
// Independent sums, enough to hide the latency of one.
constexpr int kSums = 4;

// Some packed points of each operand, and where their distances go.
struct PointTile {
  const std::byte* a;
  const std::byte* b;
  std::byte* out;
  int64_t rows;
  int64_t columns;
  int64_t coordinates;
  // In elements.
  int64_t outStride;
  // Room for the tile's points of `b`, transposed; null to work along the coordinates.
  std::byte* panel;
};

// Adds the terms of up to a vector of coordinates, of points that are `stride` apart.
template <class Metric, class D, class T, class V, int kRows, int kColumns>
HWY_INLINE void addCoordinates(D d, const T* a, const T* b, int64_t stride, int64_t count,
                               V (&partial)[kRows][kColumns]) {
  V ofA[kRows];
  for (int i = 0; i < kRows; ++i) ofA[i] = loadPadded(d, a + i * stride, count, hn::Zero(d));
  for (int j = 0; j < kColumns; ++j) {
    const V ofB = loadPadded(d, b + j * stride, count, hn::Zero(d));
    for (int i = 0; i < kRows; ++i) partial[i][j] = Metric::add(d, partial[i][j], ofA[i], ofB);
  }
}

// The sums between kRows points at `a` and kColumns at `b`; `sums` has rows of kTileAcross.
template <class Metric, int kRows, int kColumns, class T>
HWY_NOINLINE void sumAlong(const T* a, const T* b, int64_t coordinates, T* sums) {
  const TagOf<T> d;
  using V = hn::Vec<TagOf<T>>;
  double totals[kRows][kColumns] = {};
  for (int64_t start = 0; start < coordinates; start += kSegment) {
    const int64_t end = std::min(start + kSegment, coordinates);
    V partial[kRows][kColumns];
    for (auto& row : partial) {
      for (V& sum : row) sum = hn::Zero(d);
    }
    int64_t k = start;
    for (; k + lanesOf(d) <= end; k += lanesOf(d)) {
      addCoordinates<Metric>(d, a + k, b + k, coordinates, lanesOf(d), partial);
    }
    if (k < end) addCoordinates<Metric>(d, a + k, b + k, coordinates, end - k, partial);
    for (int i = 0; i < kRows; ++i) {
      for (int j = 0; j < kColumns; ++j) totals[i][j] += hn::ReduceSum(d, partial[i][j]);
    }
  }
  for (int i = 0; i < kRows; ++i) {
    for (int j = 0; j < kColumns; ++j) sums[i * kTileAcross + j] = static_cast<T>(totals[i][j]);
  }
}

template <class Metric, int kRows, class T>
void sumRowsAlong(const T* a, const PointTile& tile, T* sums) {
  const auto* b = reinterpret_cast<const T*>(tile.b);
  const int64_t length = tile.coordinates;
  int64_t j = 0;
  for (; j + kSums <= tile.columns; j += kSums)
    sumAlong<Metric, kRows, kSums>(a, b + j * length, length, sums + j);
  for (; j < tile.columns; ++j) sumAlong<Metric, kRows, 1>(a, b + j * length, length, sums + j);
}

template <class T>
int64_t panelWidth(const PointTile& tile) {
  return roundUp(tile.columns, kSums * lanesOf(TagOf<T>()));
}

template <class T>
void fillPanel(const PointTile& tile) {
  const auto* b = reinterpret_cast<const T*>(tile.b);
  const int64_t width = panelWidth<T>(tile);
  for (int64_t k = 0; k < tile.coordinates; ++k) {
    T* line = reinterpret_cast<T*>(tile.panel) + k * width;
    for (int64_t j = 0; j < tile.columns; ++j) line[j] = b[j * tile.coordinates + k];
    std::fill(line + tile.columns, line + width, T{0});
  }
}

// The panel may not fit the first-level cache, so kRows points share each pass over it.
template <class Metric, int kRows, class T>
void sumRowsAcross(const T* a, const PointTile& tile, T* sums) {
  const TagOf<T> d;
  const int64_t width = panelWidth<T>(tile);
  for (int64_t j = 0; j < width; j += kSums * lanesOf(d)) {
    hn::Vec<TagOf<T>> partial[kRows][kSums];
    for (auto& row : partial) {
      for (auto& sum : row) sum = hn::Zero(d);
    }
    const T* line = reinterpret_cast<const T*>(tile.panel) + j;
    for (int64_t k = 0; k < tile.coordinates; ++k, line += width) {
      for (int v = 0; v < kSums; ++v) {
        const auto ofB = hn::LoadU(d, line + v * lanesOf(d));
        for (int i = 0; i < kRows; ++i) {
          partial[i][v] =
              Metric::add(d, partial[i][v], hn::Set(d, a[i * tile.coordinates + k]), ofB);
        }
      }
    }
    for (int i = 0; i < kRows; ++i) {
      for (int v = 0; v < kSums; ++v) {
        hn::StoreU(partial[i][v], d, sums + i * kTileAcross + j + v * lanesOf(d));
      }
    }
  }
}

template <class Metric, class T>
inline constexpr bool kHasNorm = requires(T sum) { Metric::norm(sum); };

// Sums in the order that the tile does, so that equal points are at no distance.
template <class Metric, class T>
double normOf(const T* point, const PointTile& tile) {
  if constexpr (kHasNorm<Metric, T>) {
    T sum{};
    if (tile.panel == nullptr) {
      sumAlong<Metric, 1, 1>(point, point, tile.coordinates, &sum);
      return Metric::norm(sum);
    }
    const TagOf<T> d;
    auto partial = hn::Zero(d);
    for (int64_t k = 0; k < tile.coordinates; ++k) {
      partial = Metric::add(d, partial, hn::Set(d, point[k]), hn::Set(d, point[k]));
    }
    return Metric::norm(hn::GetLane(partial));
  } else {
    return 0;
  }
}

template <class Metric, class T>
void measureTile(const PointTile& shared) {
  const PointTile tile = shared;
  const int64_t length = tile.coordinates;
  double normsB[kTileAcross];
  for (int64_t j = 0; j < tile.columns; ++j) {
    normsB[j] = normOf<Metric>(reinterpret_cast<const T*>(tile.b) + j * length, tile);
  }
  if (tile.panel != nullptr) fillPanel<T>(tile);

  T sums[2 * kTileAcross];
  for (int64_t i = 0; i < tile.rows;) {
    const T* a = reinterpret_cast<const T*>(tile.a) + i * length;
    const int64_t rows = i + 1 < tile.rows ? 2 : 1;
    if (tile.panel != nullptr && rows == 2) {
      sumRowsAcross<Metric, 2>(a, tile, sums);
    } else if (tile.panel != nullptr) {
      sumRowsAcross<Metric, 1>(a, tile, sums);
    } else if (rows == 2) {
      sumRowsAlong<Metric, 2>(a, tile, sums);
    } else {
      sumRowsAlong<Metric, 1>(a, tile, sums);
    }
    for (int64_t row = 0; row < rows; ++row, ++i) {
      const double normA = normOf<Metric>(a + row * length, tile);
      T* out = reinterpret_cast<T*>(tile.out) + i * tile.outStride;
      for (int64_t j = 0; j < tile.columns; ++j) {
        out[j] = Metric::finish(sums[row * kTileAcross + j], {normA, normsB[j], length});
      }
      if constexpr (std::is_same_v<Metric, Euclidean> && std::is_same_v<T, float>) {
        repairExtremeDistances(out, a + row * length, reinterpret_cast<const T*>(tile.b),
                               tile.columns, length);
      }
    }
  }
}

// Operands: packed [..., m, n] from [..., m, k] and [..., n, k], whose leading axes broadcast.
void measureAll(const Instruction& instruction, void (*measure)(const PointTile&)) {
  View out = instruction.output();
  View a = instruction.input(0);
  View b = instruction.input(1);
  const int64_t width = itemSize(out.dtype);
  for (View* view : {&out, &a, &b}) {
    require(view->rank >= 2 && view->isDense() && itemSize(view->dtype) == width &&
            !isComplex(view->dtype));
    view->rank -= 2;
  }
  const int64_t m = a.shape[a.rank];
  const int64_t n = b.shape[b.rank];
  const int64_t length = a.shape[a.rank + 1];
  require(out.shape[out.rank] == m && out.shape[out.rank + 1] == n &&
          b.shape[b.rank + 1] == length);
  const Loop batches{&out, &a, &b};

  // Transposing `b` pays if its points would not fill a vector, or if many of `a` share the cost.
  const bool goesAcross = length < 8 || (length <= 48 && m >= 8 && n >= 16);
  const int64_t side = goesAcross ? kTileAcross : kTileAlong;
  const int64_t tilesDown = ceilDiv(m, side);
  const int64_t tilesEach = tilesDown * ceilDiv(n, side);
  const auto pairs = static_cast<double>(std::min(m, side) * std::min(n, side));
  const double nanos = 50 + pairs * (0.5 + static_cast<double>(length * width) * kNanosPerByte);
  parallelFor(batches.size * tilesEach, nanos, [&](int64_t begin, int64_t end) {
    const Scratch panel = goesAcross ? Scratch(side * length * width) : Scratch();
    for (int64_t task = begin; task < end; ++task) {
      const Cursor batch(batches, task / tilesEach);
      const int64_t i = task % tilesDown * side;
      const int64_t j = task % tilesEach / tilesDown * side;
      measure({batch.data()[1] + i * length * width, batch.data()[2] + j * length * width,
               batch.data()[0] + (i * n + j) * width, std::min(side, m - i), std::min(side, n - j),
               length, n, panel.data()});
    }
  });
}

template <class Metric, class... T>
void cdist(const Instruction& instruction) {
  visit(instruction.output().dtype, Types<T...>(),
        [&]<class Lane>() { measureAll(instruction, measureTile<Metric, Lane>); });
}

void defineOps(OpTable& ops) {
  ops.define("cdist.euclidean", cdist<Euclidean, float, double>);
  ops.define("cdist.sqeuclidean", cdist<SquaredEuclidean, float, double>);
  ops.define("cdist.cityblock", cdist<Cityblock, float, double>);
  ops.define("cdist.cosine", cdist<Cosine, float, double>);
  ops.define("cdist.hamming", cdist<Hamming, float, double>);
  ops.define("cdist.hammingOfBits", cdist<HammingOfBits, double>);
  ops.define("cdist.jaccard", cdist<Jaccard, float, double>);
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {
namespace {

STRIDEWISE_SIMD_FAMILY(defineOps);

}  // namespace
}  // namespace stridewise
#endif
