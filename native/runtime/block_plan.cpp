#include "runtime/block_plan.h"

#include <algorithm>

#include "runtime/splat.h"

namespace stridewise {
namespace {

// A few buffers of this size stay in the L1 cache.
constexpr int64_t kBlockBytes = 4096;

}  // namespace

BlockPlan::BlockPlan(const Pipeline& pipeline, const Tiling& tiling, bool joinsRows)
    : tiling_(tiling), joinsRows_(joinsRows) {
  placeOperands(pipeline);
  placeSteps(pipeline);
}

int64_t BlockPlan::tileElements(const Pipeline& pipeline) {
  if (pipeline.stepCount() > 1) return kBlockBytes / pipeline.widest();
  // A single step has no results to hold between kernels, but it may have operands to gather.
  const View& output = pipeline.operand(0);
  const bool hasShortRows = output.rank > 1 && output.shape[output.rank - 1] < kShortRow;
  const auto isGathered = [&](const View* view) {
    if (view->size() <= 1) return false;
    if (hasShortRows) return !view->hasShapeOf(output) || !view->isDense();
    return view->shape[view->rank - 1] > 1 &&
           std::abs(view->strides[view->rank - 1]) > itemSize(view->dtype);
  };
  const int64_t blocks = std::ranges::any_of(pipeline.operands(), isGathered) ? 2 : 8;
  return blocks * kBlockBytes / pipeline.widest();
}

int32_t BlockPlan::reserve(int64_t bytes) {
  const auto offset = static_cast<int32_t>(workingBytes_);
  workingBytes_ += roundUp(bytes, kCacheLine);
  return offset;
}

void BlockPlan::placeOperands(const Pipeline& pipeline) {
  for (int operand = 0; operand < pipeline.operandCount(); ++operand) {
    const int64_t width = pipeline.widthOf(operand);
    const int64_t stride = tiling_.columnStride(operand);
    const bool isEven = !joinsRows_ || tiling_.rowStride(operand) == stride * tiling_.columns();
    if (isEven && stride == width) {
      places_[operand] = {Home::kInPlace, 0};
    } else if (isEven && stride == 0 && operand >= pipeline.outputCount()) {
      places_[operand] = {Home::kSplat, reserve(splatRows(operand) * kSplatBytes)};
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
    lastUse[value] = value;
    storedTo[value] = -1;
    for (const int input : pipeline.stepOf(value).inputValues()) lastUse[input] = value;
  }
  for (int output = 0; output < pipeline.outputCount(); ++output) {
    storedTo[pipeline.storedIn(output)] = output;
  }

  const int64_t runBytes = runLength() * pipeline.widest();
  int32_t spare[Pipeline::kMaxSteps];
  int spareCount = 0;
  for (int value = first; value < end; ++value) {
    const auto inputs = pipeline.stepOf(value).inputValues();
    if (std::ranges::all_of(inputs, [&](int in) { return places_[in].home == Home::kSplat; })) {
      places_[value] = {Home::kSplat, reserve(kSplatBytes)};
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
