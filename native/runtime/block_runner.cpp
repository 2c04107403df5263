#include "runtime/block_runner.h"

#include <hwy/cache_control.h>

#include <algorithm>

#include "runtime/splat.h"

namespace stridewise {

using Home = BlockPlan::Home;

constexpr int64_t kRunsAhead = 2;
// An op between its casts, on this little, finds its operands in cache: prefetching only costs.
constexpr int kMaxEagerSteps = 5;
constexpr int64_t kCachedElements = int64_t{1} << 18;

BlockRunner::BlockRunner(const Pipeline& pipeline, const BlockPlan& plan)
    : pipeline_(pipeline), plan_(plan), memory_(plan.workingBytes()) {
  for (int operand = 0; operand < pipeline.operandCount(); ++operand) {
    loaded_[operand] = {};
    const Home home = plan.placeOf(operand).home;
    if (home == Home::kInPlace) {
      runStrides_[operand] = plan.tiling().rowStride(operand);
    } else if (home == Home::kTileBuffer) {
      runStrides_[operand] = plan.bufferRowStride(widthOf(operand));
    } else {
      runStrides_[operand] = plan.splatRows(operand) == 1 ? 0 : kMaxVectorBytes;
      hasSplatPerRun_ |= runStrides_[operand] != 0;
    }
  }
  const bool isCached = pipeline.operands_[0]->size() <= kCachedElements;
  const int mostUnaided = plan.tiling().isScattered() ? 0 : (isCached ? kMaxEagerSteps : 1);
  if (pipeline.stepCount_ > mostUnaided) {
    prefetchLength_ = ceilDiv(plan.runLength(), pipeline.stepCount_);
  }
  isOneKernel_ = pipeline.stepCount_ == 1 && pipeline.outputCount_ == 1 && prefetchLength_ == 0 &&
                 plan.placeOf(pipeline.operandCount()).home == Home::kOutput;
  for (int value = 0; value < pipeline.valueCount(); ++value) {
    addresses_[value] = bufferOf(value);
    masks_[value] = plan.placeOf(value).home == Home::kSplat ? kSplat : kPacked;
  }
}

Plane BlockRunner::planeOf(const Tile& tile, int operand) const {
  const Tiling& tiling = plan_.tiling();
  return {tile.data[operand], tiling.rowStride(operand), tiling.columnStride(operand)};
}

void BlockRunner::run(const Tile& tile) {
  const int operands = pipeline_.operandCount();
  bool splatsChanged = false;
  for (int operand = 0; operand < operands; ++operand) {
    const Home home = plan_.placeOf(operand).home;
    addresses_[operand] = home == Home::kInPlace ? tile.data[operand] : bufferOf(operand);
    if (home == Home::kInPlace || operand < pipeline_.outputCount_) continue;
    splatsChanged |= load(tile, operand) && home == Home::kSplat;
  }

  const int64_t runs = plan_.isFlat() ? 1 : tile.rows;
  const int64_t count = plan_.isFlat() ? tile.rows * tile.columns : tile.columns;
  if (isOneKernel_) {
    runOneKernel(runs, count);
  } else {
    for (int64_t run = 0; run < runs; ++run) {
      runSteps(count, (run == 0 && splatsChanged) || hasSplatPerRun_);
      for (int operand = 0; operand < operands; ++operand)
        addresses_[operand] += runStrides_[operand];
    }
  }
  scatter(tile);
}

// An op with no casts, where a row may take little longer than the bookkeeping of `runSteps`.
void BlockRunner::runOneKernel(int64_t runs, int64_t count) const {
  const Pipeline::Step step = pipeline_.steps_[0];
  BlockInput inputs[kMaxBlockInputs];
  int64_t strides[kMaxBlockInputs];
  for (int index = 0; index < step.inputCount; ++index) {
    inputs[index] = {addresses_[step.inputs[index]], masks_[step.inputs[index]]};
    strides[index] = runStrides_[step.inputs[index]];
  }
  for (int64_t run = 0; run < runs; ++run) {
    step.kernel(addresses_[0] + run * runStrides_[0], inputs, count);
    for (int index = 0; index < step.inputCount; ++index) {
      inputs[index].data = static_cast<const std::byte*>(inputs[index].data) + strides[index];
    }
  }
}

// Returns whether the buffer had to change.
bool BlockRunner::load(const Tile& tile, int input) {
  Loaded& loaded = loaded_[input];
  if (loaded.source == tile.data[input] && loaded.rows >= tile.rows &&
      loaded.columns >= tile.columns) {
    return false;
  }
  loaded = {tile.data[input], tile.rows, tile.columns};
  const int64_t width = widthOf(input);
  if (plan_.placeOf(input).home == Home::kTileBuffer) {
    tileCopier(width)(bufferPlaneOf(input), planeOf(tile, input), tile.rows, tile.columns);
  } else {
    tileCopier(width)(bufferPlaneOf(input), planeOf(tile, input),
                      std::min(plan_.splatRows(input), tile.rows), kMaxVectorBytes / width);
  }
  return true;
}

// The hardware cannot foresee the short runs of a transposed tile, and stops fetching while the
// middle steps of a chain work in the cache. So each step asks for its share of a later run.
void BlockRunner::prefetch(int64_t count, int step) const {
  const Tiling& tiling = plan_.tiling();
  // Otherwise the next tile continues this run.
  const bool goesDownRows = !plan_.isFlat() && (tiling.isScattered() || tiling.spansInnerAxis());
  const int64_t end = std::min(prefetchLength_ * (step + 1), count);
  for (int operand = 0; operand < pipeline_.operandCount(); ++operand) {
    if (plan_.placeOf(operand).home != Home::kInPlace) continue;
    const int64_t width = widthOf(operand);
    const std::byte* later =
        addresses_[operand] + (goesDownRows ? kRunsAhead * runStrides_[operand] : count * width);
    for (int64_t at = prefetchLength_ * step * width; at < end * width; at += kCacheLine) {
      hwy::Prefetch(later + at);
    }
  }
}

void BlockRunner::runSteps(int64_t count, bool splatsChanged) {
  for (int value = pipeline_.operandCount(); value < pipeline_.valueCount(); ++value) {
    if (prefetchLength_ > 0) prefetch(count, value - pipeline_.operandCount());
    const BlockPlan::Place place = plan_.placeOf(value);
    if (place.home == Home::kSplat && !splatsChanged) continue;
    if (place.home == Home::kOutput) addresses_[value] = addresses_[place.where];

    const Pipeline::Step& step = pipeline_.stepOf(value);
    BlockInput inputs[kMaxBlockInputs];
    for (int index = 0; index < step.inputCount; ++index) {
      inputs[index] = {addresses_[step.inputs[index]], masks_[step.inputs[index]]};
    }
    step.kernel(addresses_[value], inputs, place.home == Home::kSplat ? 1 : count);
    if (place.home == Home::kSplat) fillSplat(addresses_[value], addresses_[value], widthOf(value));
  }

  // No step wrote an output that is a splat, an input, or the same value as another output.
  for (int output = 0; output < pipeline_.outputCount_; ++output) {
    const Pipeline::Value value = pipeline_.stored_[output];
    if (addresses_[value] == addresses_[output]) continue;
    const int64_t width = widthOf(output);
    tileCopier(width)({addresses_[output], 0, width},
                      {addresses_[value], 0, masks_[value] == kSplat ? 0 : width}, 1, count);
  }
}

void BlockRunner::scatter(const Tile& tile) const {
  for (int output = 0; output < pipeline_.outputCount_; ++output) {
    if (plan_.placeOf(output).home != Home::kTileBuffer) continue;
    tileCopier(widthOf(output))(planeOf(tile, output), bufferPlaneOf(output), tile.rows,
                                tile.columns);
  }
}

}  // namespace stridewise
