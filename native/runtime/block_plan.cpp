#include "runtime/block_plan.h"

#include <algorithm>

namespace stridewise {
namespace {

// A few buffers of this size stay in the L1 cache.
constexpr int64_t kBlockBytes = 4096;
// Below this, gathering rows into one run costs less than calling each kernel per row.
constexpr int64_t kShortRow = 128;
constexpr int64_t kShortRowBytesPerStep = 320;

}  // namespace

BlockPlan::BlockPlan(const Pipeline& pipeline)
    : tiling_(pipeline.operands_, tileElements(pipeline)),
      isFlat_(tiling_.spansInnerAxis() && tiling_.columns() < kShortRow && tiling_.rows() > 1 &&
              tiling_.columns() * widestOf(pipeline) <
                  kShortRowBytesPerStep * pipeline.stepCount_) {
  placeOperands(pipeline);
  placeSteps(pipeline);
}

int64_t BlockPlan::widestOf(const Pipeline& pipeline) {
  int64_t widest = 1;
  for (const DType dtype : std::span(pipeline.dtypes_, pipeline.valueCount())) {
    widest = std::max(widest, itemSize(dtype));
  }
  return widest;
}

int64_t BlockPlan::tileElements(const Pipeline& pipeline) {
  if (pipeline.stepCount_ > 1) return kBlockBytes / widestOf(pipeline);
  // A single step has no results to hold between kernels, but it may have operands to gather.
  const View& output = *pipeline.operands_[0];
  const bool hasShortRows = output.rank > 1 && output.shape[output.rank - 1] < kShortRow;
  const auto isGathered = [&](const View* view) {
    if (view->size() <= 1) return false;
    if (hasShortRows) return !view->hasShapeOf(output) || !view->isDense();
    return view->shape[view->rank - 1] > 1 &&
           std::abs(view->strides[view->rank - 1]) > itemSize(view->dtype);
  };
  const int64_t blocks = std::ranges::any_of(pipeline.operands_, isGathered) ? 2 : 8;
  return blocks * kBlockBytes / widestOf(pipeline);
}

int32_t BlockPlan::reserve(int64_t bytes) {
  const auto offset = static_cast<int32_t>(workingBytes_);
  workingBytes_ += roundUp(bytes, kCacheLine);
  return offset;
}

void BlockPlan::placeOperands(const Pipeline& pipeline) {
  for (int operand = 0; operand < pipeline.operandCount(); ++operand) {
    const int64_t width = itemSize(pipeline.dtypes_[operand]);
    const int64_t stride = tiling_.columnStride(operand);
    const bool isEven = !isFlat_ || tiling_.rowStride(operand) == stride * tiling_.columns();
    if (isEven && stride == width) {
      places_[operand] = {Home::kInPlace, 0};
    } else if (isEven && stride == 0 && operand >= pipeline.outputCount_) {
      places_[operand] = {Home::kSplat, reserve(splatRows(operand) * kMaxVectorBytes)};
    } else {
      places_[operand] = {Home::kTileBuffer, reserve(tiling_.rows() * bufferRowStride(width))};
    }
  }
}

void BlockPlan::placeSteps(const Pipeline& pipeline) {
  const int first = pipeline.operandCount();
  const int end = pipeline.valueCount();
  int lastUse[Pipeline::kMaxValues];
  int storedTo[Pipeline::kMaxValues];
  for (int value = first; value < end; ++value) {
    const Pipeline::Step& step = pipeline.stepOf(value);
    lastUse[value] = value;
    storedTo[value] = -1;
    for (const int input : std::span(step.inputs, step.inputCount)) lastUse[input] = value;
  }
  for (int output = 0; output < pipeline.outputCount_; ++output) {
    storedTo[pipeline.stored_[output]] = output;
  }

  const int64_t runBytes = runLength() * widestOf(pipeline);
  int32_t spare[Pipeline::kMaxSteps];
  int spareCount = 0;
  for (int value = first; value < end; ++value) {
    const Pipeline::Step& step = pipeline.stepOf(value);
    const std::span inputs(step.inputs, step.inputCount);
    if (std::ranges::all_of(inputs, [&](int in) { return places_[in].home == Home::kSplat; })) {
      places_[value] = {Home::kSplat, reserve(kMaxVectorBytes)};
    } else if (storedTo[value] >= 0) {
      places_[value] = {Home::kOutput, storedTo[value]};
    } else {
      places_[value] = {Home::kRunBuffer, spareCount > 0 ? spare[--spareCount] : reserve(runBytes)};
    }
    for (const int input : inputs) {
      if (places_[input].home != Home::kRunBuffer || lastUse[input] != value) continue;
      spare[spareCount++] = places_[input].where;
      lastUse[input] = -1;
    }
  }
}

}  // namespace stridewise
