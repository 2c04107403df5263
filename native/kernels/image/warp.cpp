// An affine warp. For a short run of results at a time, it finds where they lie in the source, and
// then samples them there. Pixels have their centres at whole coordinates, as in OpenCV.

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "kernels/image/batch.h"
#include "kernels/image/cubic.h"
#include "kernels/image/gather_pieces.h"
#include "kernels/image/weighted_sum.h"
#include "kernels/support/rows.h"
#include "runtime/memory_limit.h"
#include "runtime/scratch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/image/warp.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/support/vector_op-inl.h"
#include "kernels/support/widen-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

enum class Method : uint8_t { kNearest, kBilinear, kBicubic };
constexpr std::string_view kMethods[] = {"nearest", "bilinear", "bicubic"};

// Results are made in tiles, so that a rotation reads a patch of the source and not a long
// diagonal.
constexpr int64_t kRunLength = 128;
constexpr int64_t kTileRows = 64;
// A run that starts this far out, or further, cannot reach any image, and its cells fit int32.
constexpr double kFarOutside = 1.5 * image::kMaxSide;
constexpr double kLongestStep = 0.25 * image::kMaxSide / kRunLength;
// How many rows of results ahead the source is prefetched. The CPU cannot foresee a slanted path.
constexpr double kRowsAhead = 4;
constexpr double kMostPixelsAhead = 256;

// One source coordinate as a function of a result's x and y.
struct Coordinate {
  double perX;
  double perY;
  double origin;

  bool isFinite() const {
    return std::isfinite(perX) && std::isfinite(perY) && std::isfinite(origin);
  }
};

// Places along one axis of the source: the pixel at or before each, and the fraction of the way to
// the next. Kept apart, they are as precise far from the origin as near it.
template <class Sum>
struct Positions {
  HWY_ALIGN int32_t cells[kRunLength];
  HWY_ALIGN Sum fractions[kRunLength];
};

// Consecutive results in one row, at most kRunLength of them.
struct Run {
  int64_t image;
  int64_t y;
  int64_t x;
  int64_t length;
};

// Finds where runs lie along one axis. Every run takes the same steps from its own start.
template <class Sum>
class Locator {
 public:
  Locator(const Coordinate& coordinate, int64_t longestRun) : coordinate_(coordinate) {
    for (int64_t i = 0; i < longestRun; ++i) {
      const double step = coordinate.perX * static_cast<double>(i);
      steps_.cells[i] = static_cast<int32_t>(std::floor(step));
      steps_.fractions[i] = static_cast<Sum>(step - std::floor(step));
    }
  }

  HWY_INLINE void locate(const Run& run, Positions<Sum>& HWY_RESTRICT positions) const {
    const double exact = coordinate_.perX * static_cast<double>(run.x) +
                         (coordinate_.perY * static_cast<double>(run.y) + coordinate_.origin);
    // NaN fails the comparison, and so lies outside.
    const double start = std::abs(exact) < kFarOutside ? exact : -kFarOutside;
    const auto cell = static_cast<int32_t>(std::floor(start));
    const auto fraction = static_cast<Sum>(start - std::floor(start));
    for (int64_t i = 0, length = run.length; i < length; ++i) {
      const Sum sum = fraction + steps_.fractions[i];
      const auto carry = static_cast<int32_t>(sum);
      positions.cells[i] = cell + steps_.cells[i] + carry;
      positions.fractions[i] = sum - static_cast<Sum>(carry);
    }
  }

 private:
  Coordinate coordinate_;
  Positions<Sum> steps_{};
};

template <class Sum>
struct Warp {
  image::Batch source;
  image::Batch target;
  // Pixels in the source's dtype, which the images take in turn.
  Rows fills;
  int64_t runLength;
  Locator<Sum> across;
  Locator<Sum> down;
  // From the source of a result to that of the one kRowsAhead beneath it.
  int64_t bytesAhead;

  Warp(const image::Batch& source, const image::Batch& target, const Rows& fills,
       const Coordinate& x, const Coordinate& y)
      : source(source),
        target(target),
        fills(fills),
        runLength(std::max(std::abs(x.perX), std::abs(y.perX)) > kLongestStep
                      ? 1
                      : std::min(kRunLength, target.width)),
        across(x, runLength),
        down(y, runLength),
        bytesAhead(pixelsAhead(x) * source.pixelBytes() + pixelsAhead(y) * source.rowStride) {}

  static int64_t pixelsAhead(const Coordinate& coordinate) {
    return std::lround(
        std::clamp(coordinate.perY * kRowsAhead, -kMostPixelsAhead, kMostPixelsAhead));
  }
};

// Where a run lies along one axis, and the weights of each result's kTaps pixels along it.
template <int kTaps, class Sum>
struct WeighedPositions : Positions<Sum> {
  HWY_ALIGN Sum weights[kTaps][kRunLength];

  HWY_INLINE WeighedPositions(const Locator<Sum>& locator, const Run& run) {
    locator.locate(run, *this);
    constexpr auto kSlope = static_cast<Sum>(image::kSharpCubic);
    for (int64_t i = 0; i < run.length; ++i) {
      const Sum t = this->fractions[i];
      if constexpr (kTaps == 2) {
        weights[0][i] = 1 - t;
        weights[1][i] = t;
      } else {
        weights[0][i] = image::farCubic(kSlope, t);
        weights[1][i] = image::nearCubic(kSlope, t);
        weights[2][i] = image::nearCubic(kSlope, 1 - t);
        weights[3][i] = image::farCubic(kSlope, 1 - t);
      }
    }
  }

  int64_t firstTap(int64_t i) const { return this->cells[i] - (kTaps / 2 - 1); }
};

// Samples any result, an element at a time. It reads no pixel whose weight is zero, so a NaN there
// or in the fill stays out. Its arithmetic is otherwise that of `sampleRun`.
template <int kTaps, class T, class Sum>
HWY_NOINLINE void sampleCarefully(const image::Batch& source, int64_t image, const Sum* fill,
                                  const WeighedPositions<kTaps, Sum>& across,
                                  const WeighedPositions<kTaps, Sum>& down, int64_t i, Sum* out) {
  const hn::CappedTag<Sum, 1> d;
  for (int64_t channel = 0; channel < source.channels; ++channel) {
    auto sum = hn::Set(d, -0.0F);
    for (int row = 0; row < kTaps; ++row) {
      if (down.weights[row][i] == 0) continue;
      const int64_t y = down.firstTap(i) + row;
      auto rowSum = hn::Set(d, -0.0F);
      HWY_UNROLL(1)
      for (int column = 0; column < kTaps; ++column) {
        if (across.weights[column][i] == 0) continue;
        const int64_t x = across.firstTap(i) + column;
        const bool isInside = y >= 0 && y < source.height && x >= 0 && x < source.width;
        const Sum value =
            isInside ? reinterpret_cast<const T*>(source.at(image, y, x))[channel] : fill[channel];
        rowSum = hn::MulAdd(hn::Set(d, across.weights[column][i]), hn::Set(d, value), rowSum);
      }
      sum = hn::MulAdd(hn::Set(d, down.weights[row][i]), rowSum, sum);
    }
    out[channel] = hn::GetLane(sum);
  }
}

// A vector holds up to this many channels of one pixel.
constexpr int64_t kChannelsAtOnce = 4;

// Whole vectors are stored even where a pixel has fewer channels, and the next pixel overwrites the
// surplus. So `out` and `fill` need room for kChannelsAtOnce more elements.
template <int kTaps, class T, class Sum, bool kIsOneVector>
void sampleRun(const Warp<Sum>& warp, const Run& run, const Sum* fill, Sum* out) {
  const hn::CappedTag<Sum, kChannelsAtOnce> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  const image::Batch& source = warp.source;
  const WeighedPositions<kTaps, Sum> across(warp.across, run);
  const WeighedPositions<kTaps, Sum> down(warp.down, run);
  const int64_t channels = source.channels;
  const int64_t loaded = kIsOneVector ? kLanes : roundUp(channels, kLanes);
  // How many first taps leave room for all the taps, and for the surplus that a load takes in.
  const uint64_t innerWidth =
      std::max<int64_t>(source.width - kTaps + 1 - ceilDiv(loaded - channels, channels), 0);
  const uint64_t innerHeight = std::max<int64_t>(source.height - kTaps + 1, 0);
  const std::byte* const pixels = source.at(run.image, 0);
  const int64_t rowStride = source.rowStride;
  const int64_t bytesAhead = warp.bytesAhead;
  const int64_t pixelBytes = channels * int64_t{sizeof(T)};

  for (int64_t i = 0, length = run.length; i < length; ++i, out += channels) {
    const int64_t x = across.firstTap(i);
    const int64_t y = down.firstTap(i);
    if (static_cast<uint64_t>(x) < innerWidth && static_cast<uint64_t>(y) < innerHeight)
        [[likely]] {
      bool hasNan = false;
      for (int64_t channel = 0; channel < loaded; channel += kLanes) {
        const std::byte* corner =
            pixels + y * rowStride + x * pixelBytes + channel * int64_t{sizeof(T)};
        hwy::Prefetch(corner + bytesAhead);
        const auto sumRow = [&](int row) HWY_ATTR {
          const std::byte* first = corner + row * rowStride;
          auto sum = hn::Set(d, across.weights[0][i]) * loadWidened<T>(d, first);
          HWY_UNROLL(4)
          for (int column = 1; column < kTaps; ++column) {
            const auto pixel = loadWidened<T>(d, first + column * pixelBytes);
            sum = hn::MulAdd(hn::Set(d, across.weights[column][i]), pixel, sum);
          }
          return sum;
        };
        auto sum = hn::Set(d, down.weights[0][i]) * sumRow(0);
        HWY_UNROLL(4)
        for (int row = 1; row < kTaps; ++row) {
          sum = hn::MulAdd(hn::Set(d, down.weights[row][i]), sumRow(row), sum);
        }
        hn::StoreU(sum, d, out + channel);
        if constexpr (std::is_floating_point_v<T>) hasNan |= !hn::AllFalse(d, hn::IsNaN(sum));
      }
      if (!hasNan) [[likely]]
        continue;
    } else if (x <= -kTaps || x >= source.width || y <= -kTaps || y >= source.height) {
      for (int64_t channel = 0; channel < loaded; channel += kLanes) {
        hn::StoreU(hn::LoadU(d, fill + channel), d, out + channel);
      }
      continue;
    }
    sampleCarefully<kTaps, T>(source, run.image, fill, across, down, i, out);
  }
}

void copyNearest(const Warp<float>& warp, const Run& run) {
  const image::Batch& source = warp.source;
  Positions<float> across;
  Positions<float> down;
  warp.across.locate(run, across);
  warp.down.locate(run, down);
  const std::byte* fill = warp.fills.at(run.image % warp.fills.count);
  const int64_t pixelBytes = source.pixelBytes();
  // Even the fill is addressed from the image's start, so that one loop copies every pixel.
  const std::byte* pixels = source.at(run.image, 0);
  const auto fillOffset =
      static_cast<int64_t>(reinterpret_cast<uintptr_t>(fill) - reinterpret_cast<uintptr_t>(pixels));
  int64_t offsets[kRunLength];
  for (int64_t i = 0; i < run.length; ++i) {
    const int64_t x = across.cells[i];
    const int64_t y = down.cells[i];
    const bool isInside = x >= 0 && x < source.width && y >= 0 && y < source.height;
    offsets[i] = isInside ? y * source.rowStride + x * pixelBytes : fillOffset;
  }
  image::gatherPieces(warp.target.at(run.image, run.y, run.x), pixels,
                      std::span(offsets).first(run.length), pixelBytes);
}

// Shares the tiles among threads. `makeWriter` gives each the function that writes a run.
template <class MakeWriter>
void forEachRun(const image::Batch& target, int64_t runLength, double nanosPerVector,
                const MakeWriter& makeWriter) {
  const int64_t columns = ceilDiv(target.width, runLength);
  const int64_t tiles = ceilDiv(target.height, kTileRows) * columns;
  const int64_t vectors =
      std::min(target.height, kTileRows) * runLength * ceilDiv(target.channels, kChannelsAtOnce);
  parallelFor(target.count * tiles, nanosPerVector * static_cast<double>(vectors),
              [&](int64_t begin, int64_t end) {
                const auto write = makeWriter();
                for (int64_t item = begin; item < end; ++item) {
                  const int64_t top = item % tiles / columns * kTileRows;
                  const int64_t left = item % columns * runLength;
                  Run run{item / tiles, top, left, std::min(runLength, target.width - left)};
                  for (; run.y < std::min(top + kTileRows, target.height); ++run.y) write(run);
                }
              });
}

template <class T, class Sum>
void interpolate(const Warp<Sum>& warp, Method method) {
  const image::Batch& target = warp.target;
  const bool isOneVector =
      target.channels <= int64_t{hn::MaxLanes(hn::CappedTag<Sum, kChannelsAtOnce>())};
  const auto linear = isOneVector ? sampleRun<2, T, Sum, true> : sampleRun<2, T, Sum, false>;
  const auto cubic = isOneVector ? sampleRun<4, T, Sum, true> : sampleRun<4, T, Sum, false>;
  const auto sample = method == Method::kBicubic ? cubic : linear;
  const auto narrow = image::weightedSum<Sum>(kDTypeOf<Sum>, target.dtype);
  WeighedVector<Sum> fills(warp.fills.count * target.channels + kChannelsAtOnce);
  std::copy_n(warp.fills.template at<T>(0), warp.fills.count * target.channels, fills.begin());
  const int64_t runElements = warp.runLength * target.channels + kChannelsAtOnce;
  forEachRun(target, warp.runLength, method == Method::kBicubic ? 7 : 2.5, [&] {
    return [&, sums = Scratch(runElements * int64_t{sizeof(Sum)})](const Run& run) {
      sample(warp, run, &fills[run.image % warp.fills.count * target.channels], sums.as<Sum>());
      image::convertRow(narrow, target.at(run.image, run.y, run.x), sums.data(),
                        run.length * target.channels);
    };
  });
}

// The source's x and y, from the matrix that takes the source to the result. If that has no finite
// inverse, every result lies outside.
std::pair<Coordinate, Coordinate> invert(const Rows& matrix) {
  double m[2][3];
  std::memcpy(m, matrix.data, sizeof(m));
  const double determinant = m[0][0] * m[1][1] - m[0][1] * m[1][0];
  const auto coordinate = [&](double perX, double perY) {
    return Coordinate{perX, perY, -perX * m[0][2] - perY * m[1][2]};
  };
  const Coordinate x = coordinate(m[1][1] / determinant, -m[0][1] / determinant);
  const Coordinate y = coordinate(-m[1][0] / determinant, m[0][0] / determinant);
  if (std::isfinite(determinant) && x.isFinite() && y.isFinite()) return {x, y};
  return {{0, 0, -kFarOutside}, {0, 0, -kFarOutside}};
}

// The inputs are the images, the matrix, and rows of fills: the pixel that lies around each image.
void warpAffine(const Instruction& instruction) {
  const image::Batch source(instruction.input(0));
  const image::Batch target = source.resultIn(instruction.output());
  const Rows fills(instruction.input(2));
  require(target.dtype == source.dtype && fills.dtype == source.dtype);
  require(fills.count > 0 && fills.length == source.channels);
  const auto method = instruction.choiceParam<Method>("method");
  const auto inverse = invert(Rows(instruction.input(1), DType::kFloat64, 2, 3));
  Coordinate x = inverse.first;
  Coordinate y = inverse.second;
  if (target.isEmpty()) return;
  if (method != Method::kNearest) {
    visit(source.dtype, Types<uint8_t>() + kFloats, [&]<class T>() {
      using Sum = std::conditional_t<std::is_same_v<T, double>, double, float>;
      interpolate<T>(Warp<Sum>(source, target, fills, x, y), method);
    });
    return;
  }
  // The nearest pixel is the one at or before a point half a pixel further on.
  x.origin += 0.5;
  y.origin += 0.5;
  const Warp<float> warp(source, target, fills, x, y);
  forEachRun(target, warp.runLength, 1.5,
             [&] { return [&](const Run& run) { copyNearest(warp, run); }; });
}

void defineOps(OpTable& ops) {
  ops.define("imageWarpAffine", warpAffine, {Parameter::choice("method", kMethods)});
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
