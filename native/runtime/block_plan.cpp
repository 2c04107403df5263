#include "runtime/block_plan.h"

#include <algorithm>

#include "runtime/splat.h"

namespace stridewise {
namespace {

// A few buffers of this size stay in the L1 cache.
constexpr int64_t kRunBytes = 4096;
// An eager op has at most this many stages, its casts included. On up to this many elements its
// operands are usually in the cache already, so prefetching would only cost time.
constexpr int kMaxEagerStages = 5;
constexpr int64_t kCachedElements = int64_t{1} << 18;
// Operands of up to this size stay in the L2 cache, so even a long chain gains nothing by it.
constexpr int64_t kNearBytes = int64_t{1} << 17;

// Whether an operand's elements are evenly spaced along what a run takes to be one row.
bool isEven(const Tiling& tiling, bool joinsRows, int operand) {
  return !joinsRows || tiling.rowStride(operand) == tiling.columnStride(operand) * tiling.columns();
}

int64_t rowLength(const Tiling& tiling, bool joinsRows) {
  return (joinsRows ? tiling.rows() : 1) * tiling.columns();
}

Schedule::Operands findSplats(const Pipeline& pipeline, const Tiling& tiling, bool joinsRows) {
  Schedule::Operands splats;
  for (int input = pipeline.outputCount(); input < pipeline.operandCount(); ++input) {
    splats[input] = tiling.columnStride(input) == 0 && isEven(tiling, joinsRows, input);
  }
  return splats;
}

// Buffers of one size whose values are no longer needed.
class Spares {
 public:
  bool isEmpty() const { return count_ == 0; }
  int32_t take() { return offsets_[--count_]; }
  void add(int32_t offset) { offsets_[count_++] = offset; }

 private:
  int count_ = 0;
  int32_t offsets_[Pipeline::kMaxSteps];
};

}  // namespace

BlockPlan::BlockPlan(const Pipeline& pipeline, const Tiling& tiling, bool joinsRows)
    : tiling_(tiling),
      joinsRows_(joinsRows),
      schedule_(pipeline, findSplats(pipeline, tiling, joinsRows), rowLength(tiling, joinsRows)) {
  const int64_t rows = joinsRows ? 1 : tiling.rows();
  const int64_t columns = rowLength(tiling, joinsRows);
  runColumns_ = std::min(columns, kRunBytes / pipeline.widest());
  runRows_ = std::min(rows, kRunBytes / std::max(runColumns_ * pipeline.widest(), kSplatBytes));
  placeOperands(pipeline);
  placeSteps(pipeline);

  const int64_t elements = tiling.count() * rows * columns;
  const bool isCached = elements <= kCachedElements;
  const bool isNear = !tiling.isScattered() && elements * pipeline.widest() <= kNearBytes;
  const int mostUnaided = tiling.isScattered() ? 0 : (isCached ? kMaxEagerStages : 1);
  prefetches_ = !isNear && std::ssize(schedule_.stages()) > mostUnaided;
  if (!hasRunBuffers_ && !prefetches_) {
    runRows_ = rows;
    runColumns_ = columns;
  }
}

int32_t BlockPlan::reserve(int64_t bytes) {
  const auto offset = static_cast<int32_t>(workingBytes_);
  workingBytes_ += roundUp(bytes, kCacheLine);
  return offset;
}

BlockPlan::Place BlockPlan::placeSplat(int64_t rows) {
  return {Home::kSplat, reserve(rows * kSplatBytes), rows == 1 ? 0 : kSplatBytes, kSplat};
}

void BlockPlan::placeOperands(const Pipeline& pipeline) {
  for (int operand = 0; operand < pipeline.operandCount(); ++operand) {
    const Schedule::Use& use = schedule_.useOf(operand);
    const int64_t width = pipeline.widthOf(operand);
    const int64_t rowStride = tiling_.rowStride(operand);
    if (use.isSplat && use.isReadByKernel) {
      places_[operand] = placeSplat(rowStride == 0 ? 1 : tiling_.rows());
    } else if (use.isSplat) {
      places_[operand] = {Home::kInPlace, 0, rowStride, kSplat};
    } else if (tiling_.columnStride(operand) == width && isEven(tiling_, joinsRows_, operand)) {
      places_[operand] = {Home::kInPlace, 0, rowStride, kPacked};
    } else {
      const int64_t stride = bufferRowStride(width);
      places_[operand] = {Home::kTileBuffer, reserve(tiling_.rows() * stride), stride, kPacked};
    }
  }
}

void BlockPlan::placeSteps(const Pipeline& pipeline) {
  const int first = pipeline.operandCount();
  const int end = pipeline.valueCount();
  for (int value = first; value < end; ++value) places_[value] = {Home::kRegisters, 0, 0, kSplat};
  for (int output = 0; output < pipeline.outputCount(); ++output) {
    const int value = pipeline.storedIn(output);
    if (value >= first)
      places_[value] = {Home::kOutput, output, places_[output].rowStride, kPacked};
  }

  Spares buffers;
  Spares spills;
  for (int value = first; value < end; ++value) {
    const Schedule::Use& use = schedule_.useOf(value);
    const auto inputs = pipeline.stepOf(value).inputValues();
    Place& place = places_[value];
    if (use.isSplat) {
      const bool varies =
          std::ranges::any_of(inputs, [&](int input) { return places_[input].rowStride != 0; });
      place = placeSplat(varies ? runRows_ : 1);
      // Even with one row to a run, a stride tells the runner that the next run differs.
      if (varies) place.rowStride = kSplatBytes;
      hasRunBuffers_ |= varies;
      continue;
    }
    if (use.lifetime == Schedule::Lifetime::kStage) {
      place = {Home::kSpill, spills.isEmpty() ? reserve(kSpillBytes) : spills.take(), 0, kSplat};
    } else if (use.lifetime == Schedule::Lifetime::kRun && place.home != Home::kOutput) {
      const int64_t bytes = runRows_ * runColumns_ * pipeline.widest();
      place = {Home::kRunBuffer, buffers.isEmpty() ? reserve(bytes) : buffers.take(),
               runColumns_ * pipeline.widthOf(value), kPacked};
      hasRunBuffers_ = true;
    }
    for (auto input = inputs.begin(); input != inputs.end(); ++input) {
      const Place& read = places_[*input];
      if (read.home != Home::kRunBuffer && read.home != Home::kSpill) continue;
      // A stretch that stored wider elements here would overwrite some before it converted them.
      if (isConversion(pipeline.stepOf(value).operation)) continue;
      const bool isRepeat = std::find(inputs.begin(), input, *input) != input;
      if (isRepeat || schedule_.useOf(*input).lastReader != value) continue;
      (read.home == Home::kSpill ? spills : buffers).add(read.where);
    }
  }
}

}  // namespace stridewise
