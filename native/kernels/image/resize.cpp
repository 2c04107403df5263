// Resizing by weighted sums, one axis after the other, in tiles that fit the cache. The width is
// the dearer axis, so it is resized while the image has its fewer rows: before the height if that
// grows, and otherwise after it.

#include <algorithm>
#include <bit>

#include "kernels/image/batch.h"
#include "kernels/image/gather_pieces.h"
#include "kernels/image/resize_width.h"
#include "kernels/image/weighted_sum.h"
#include "runtime/op_table.h"
#include "runtime/scratch.h"
#include "runtime/threads.h"

namespace stridewise::image {
namespace {

// The most elements in a row of a tile, before or after resizing. Shorter rows would fit a nearer
// cache, but the CPU prefetches long ones better, and that counts for more.
constexpr int64_t kTileLength = 8192;
// Where the height grows, neighbouring tiles both resize the few source rows that they share.
constexpr int64_t kSourceRowsPerTile = 32;
constexpr int64_t kResultRowsPerTile = 256;
// Picking one piece out of a row costs about as much as summing and transposing this many elements.
constexpr int64_t kElementsPerPick = 3;
constexpr double kNanosPerTransposed = 0.1;
constexpr double kNanosPerPick = 0.5;

template <class Sum>
struct Plan {
  Batch source;
  Batch target;
  AxisTaps<Sum> rows;
  AxisTaps<Sum> columns;
  bool isWidthFirst;
  WidthResizer<Sum> resizer = widthResizer<Sum>(source.channels);
  WeightedSum<Sum> sumSource = weightedSum<Sum>(source.dtype, kDTypeOf<Sum>);
  WeightedSum<Sum> sumToTarget = weightedSum<Sum>(kDTypeOf<Sum>, target.dtype);
  // Where most source columns go unread: the offset in a row of each result's few pixels.
  WeighedVector<int64_t> picks;
  WeighedVector<Section> bands;
  WeighedVector<Section> strips;
  // Those of the rows of a tile, in elements.
  int64_t sourceStride = 0;
  int64_t resultStride = 0;

  Plan(const Batch& source, const Batch& target, const ResizeRule& rule)
      : source(source),
        target(target),
        rows(planAxis<Sum>(source.height, target.height, rule)),
        columns(planAxis<Sum>(source.width, target.width, rule)),
        isWidthFirst(target.height > source.height) {
    const int64_t unread = (source.width / target.width - columns.mostTaps) * source.channels;
    if (unread > kElementsPerPick * rows.mostTaps) pickColumns();
    bands = isWidthFirst ? cutAxis(rows.results, kResultRowsPerTile, kSourceRowsPerTile)
                         : cutAxis(rows.results, resizer.rowsAtOnce, kMaxSide);
    // A strip holds several results' taps, or else most of it would be shared with the next.
    const int64_t pixels = std::max(kTileLength / source.channels, 4 * columns.mostTaps);
    strips = cutAxis(columns.results, pixels, pixels);
    for (const Section& strip : strips) {
      sourceStride = std::max(sourceStride, strideFor(strip.sourceLength()));
      resultStride = std::max(resultStride, strideFor(strip.length()));
    }
  }

  // Renumbers the taps as pixels of a row that holds only the picked pieces.
  void pickColumns() {
    const int64_t piece = columns.mostTaps;
    picks.reserve(target.width);
    for (Taps& taps : columns.results) {
      const int64_t start = std::min<int64_t>(taps.first, source.width - piece);
      taps.first = static_cast<int32_t>(std::ssize(picks) * piece + taps.first - start);
      picks.push_back(start * source.pixelBytes());
    }
  }

  // An odd number of cache lines, so that the rows of a tile fall in different sets of the cache.
  int64_t strideFor(int64_t pixels) const {
    constexpr int64_t kPerLine = kCacheLine / sizeof(Sum);
    return (ceilDiv(pixels * source.channels + kWidthSlack, kPerLine) | 1) * kPerLine;
  }

  double nanosPerTile() const {
    const auto from = static_cast<double>(sourceStride);
    const auto to = static_cast<double>(resultStride);
    const auto down = static_cast<double>(rows.mostTaps);
    const auto across = static_cast<double>(columns.mostTaps);
    const auto widthRows = static_cast<double>(std::min(source.height, target.height));
    const double width =
        widthRows * ((from + to) * kNanosPerTransposed + to * across * kNanosPerTerm);
    const double height = static_cast<double>(target.height) * (isWidthFirst ? to : from) * down;
    const double picking = static_cast<double>(target.height * std::ssize(picks)) * down /
                           static_cast<double>(strips.size());
    return (width + height * kNanosPerTerm + picking * kNanosPerPick) /
           static_cast<double>(bands.size());
  }
};

// One thread's working memory, and the resizing of a tile in it.
template <class Sum>
class TileResizer {
 public:
  explicit TileResizer(const Plan<Sum>& plan)
      : plan_(plan),
        group_(plan.resizer.rowsAtOnce),
        channels_(plan.source.channels),
        heldRows_(group_),
        terms_(plan.rows.mostTaps) {
    // A ring of resized rows, with room for the newest group and for the taps that reach behind it.
    // Their ends can step back by a row, where weights of zero were dropped.
    if (plan.isWidthFirst) heldRows_ = std::bit_ceil<uint64_t>(group_ + plan.rows.mostTaps);
    const int64_t from = group_ * plan.sourceStride;
    const int64_t transposed = channels_ == 1 ? from + group_ * plan.resultStride : 0;
    sums_ = Scratch((from + transposed + heldRows_ * plan.resultStride) * int64_t{sizeof(Sum)});
    from_ = sums_.as<Sum>();
    transposed_ = from_ + from;
    resized_ = transposed_ + transposed;
    if (plan.picks.empty()) return;
    // A strip's first and last pieces may each reach beyond its source pixels.
    pickedBytes_ =
        (plan.sourceStride + 2 * plan.columns.mostTaps * channels_) * itemSize(plan.source.dtype);
    picked_ = Scratch(plan.rows.mostTaps * pickedBytes_);
  }

  void resize(int64_t image, const Section& band, const Section& strip) {
    image_ = image;
    strip_ = strip;
    plan_.isWidthFirst ? widthThenHeight(band) : heightThenWidth(band);
  }

 private:
  void heightThenWidth(const Section& band) {
    for (int64_t y = band.begin; y < band.end; ++y) {
      const Taps& taps = plan_.rows.results[y];
      for (int64_t tap = 0; tap < taps.count; ++tap) terms_[tap] = sourceRow(taps.first + tap, tap);
      plan_.sumSource(fromRow(y - band.begin), strip_.sourceLength() * channels_, terms_.data(),
                      &plan_.rows.weights[taps.weightsAt], taps.count);
    }
    resizeWidth(band.length(), 0);
    for (int64_t y = band.begin; y < band.end; ++y) {
      convertRow(plan_.sumToTarget, targetRow(y), resizedRow(y - band.begin),
                 strip_.length() * channels_);
    }
  }

  void widthThenHeight(const Section& band) {
    int64_t ready = band.sourceBegin;
    for (int64_t y = band.begin; y < band.end; ++y) {
      const Taps& taps = plan_.rows.results[y];
      for (; ready < taps.first + taps.count; ready += group_) {
        const int64_t rows = std::min(group_, band.sourceEnd - ready);
        for (int64_t row = 0; row < rows; ++row) {
          convertRow(plan_.sumSource, fromRow(row), sourceRow(ready + row, 0),
                     strip_.sourceLength() * channels_);
        }
        resizeWidth(rows, ready - band.sourceBegin);
      }
      for (int64_t tap = 0; tap < taps.count; ++tap) {
        terms_[tap] = resizedRow(taps.first + tap - band.sourceBegin);
      }
      plan_.sumToTarget(targetRow(y), strip_.length() * channels_, terms_.data(),
                        &plan_.rows.weights[taps.weightsAt], taps.count);
    }
  }

  // Takes the first `rows` of `from_` to the rows of `resized_` from `place` on.
  void resizeWidth(int64_t rows, int64_t place) {
    // Stale memory in the unused lanes could be subnormal, which is slow.
    std::fill(from_ + rows * plan_.sourceStride, from_ + group_ * plan_.sourceStride, 0);
    plan_.resizer.run({&plan_.columns, strip_, channels_, from_, plan_.sourceStride,
                       resizedAt(place), plan_.resultStride, transposed_});
  }

  // The strip's part of a source row. Picked pixels last until the same `slot` is asked for again.
  const std::byte* sourceRow(int64_t y, int64_t slot) {
    const Batch& source = plan_.source;
    if (plan_.picks.empty()) return source.at(image_, y, strip_.sourceBegin);
    const int64_t piece = plan_.columns.mostTaps;
    std::byte* row = picked_.data() + slot * pickedBytes_;
    gatherFromRow(row, {source.at(image_, y), static_cast<size_t>(source.rowBytes())},
                  std::span(plan_.picks).subspan(strip_.begin, strip_.length()),
                  piece * source.pixelBytes());
    return row + (strip_.sourceBegin - strip_.begin * piece) * source.pixelBytes();
  }

  std::byte* targetRow(int64_t y) const { return plan_.target.at(image_, y, strip_.begin); }

  std::byte* fromRow(int64_t row) const {
    return reinterpret_cast<std::byte*>(from_ + row * plan_.sourceStride);
  }

  Sum* resizedAt(int64_t row) const {
    return resized_ + (row & (heldRows_ - 1)) * plan_.resultStride;
  }

  const std::byte* resizedRow(int64_t row) const {
    return reinterpret_cast<const std::byte*>(resizedAt(row));
  }

  const Plan<Sum>& plan_;
  int64_t group_;
  int64_t channels_;
  // A power of two.
  int64_t heldRows_;
  WeighedVector<const std::byte*> terms_;
  Scratch sums_;
  Sum* from_;
  Sum* transposed_;
  Sum* resized_;
  Scratch picked_;
  int64_t pickedBytes_ = 0;
  int64_t image_ = 0;
  Section strip_{};
};

void resize(const Instruction& instruction) {
  const Batch source(instruction.input());
  const Batch target = source.resultIn(instruction.output());
  const ResizeRule rule{instruction.choiceParam<ResizeMethod>("method"),
                        instruction.flagParam("antialias"), instruction.flagParam("alignCorners")};
  if (target.isEmpty()) return;
  visitSumType(instruction, [&]<class Sum>() {
    const Plan<Sum> plan(source, target, rule);
    const int64_t strips = std::ssize(plan.strips);
    const int64_t tiles = std::ssize(plan.bands) * strips;
    parallelFor(source.count * tiles, plan.nanosPerTile(), [&](int64_t begin, int64_t end) {
      TileResizer<Sum> resizer(plan);
      for (int64_t item = begin; item < end; ++item) {
        const int64_t tile = item % tiles;
        resizer.resize(item / tiles, plan.bands[tile / strips], plan.strips[tile % strips]);
      }
    });
  });
}

const OpFamily family([](OpTable& ops) {
  ops.define(
      "imageResize", resize,
      {Parameter::choice("method", kResizeMethods), "antialias", "alignCorners", "sumsInDouble"});
});

}  // namespace
}  // namespace stridewise::image
