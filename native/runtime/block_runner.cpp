#include "runtime/block_runner.h"

#include <hwy/cache_control.h>

#include <algorithm>

#include "runtime/run_step.h"
#include "runtime/splat.h"

namespace stridewise {

using Home = BlockPlan::Home;

// How many rows below the current one are prefetched.
constexpr int64_t kRunsAhead = 2;
// An eager op has at most this many steps, its casts included. On up to this many elements its
// operands are usually in the cache already, so prefetching would only cost time.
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
      runStrides_[operand] = plan.splatRows(operand) == 1 ? 0 : kSplatBytes;
      hasSplatPerRun_ |= runStrides_[operand] != 0;
    }
  }
  const bool isCached = pipeline.operand(0).size() <= kCachedElements;
  const int mostUnaided = plan.tiling().isScattered() ? 0 : (isCached ? kMaxEagerSteps : 1);
  if (pipeline.stepCount() > mostUnaided) {
    prefetchLength_ = ceilDiv(plan.runLength(), pipeline.stepCount());
  }
  batchesRuns_ = pipeline.stepCount() == 1 && pipeline.outputCount() == 1 && prefetchLength_ == 0 &&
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
    if (home == Home::kInPlace || operand < pipeline_.outputCount()) continue;
    splatsChanged |= load(tile, operand) && home == Home::kSplat;
  }

  const int64_t runs = plan_.joinsRows() ? 1 : tile.rows;
  const int64_t count = plan_.joinsRows() ? tile.rows * tile.columns : tile.columns;
  const int64_t batch = batchesRuns_ ? runs : 1;
  for (int64_t run = 0; run < runs; run += batch) {
    runSteps(batch, count, (run == 0 && splatsChanged) || hasSplatPerRun_);
    for (int operand = 0; operand < operands; ++operand) {
      addresses_[operand] += batch * runStrides_[operand];
    }
  }
  scatter(tile);
}

// Fills an input's buffer for this tile. Returns false if the buffer held the right elements
// already.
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
    fillSplats(bufferOf(input), tile.data[input], plan_.tiling().rowStride(input),
               std::min(plan_.splatRows(input), tile.rows), width);
  }
  return true;
}

// The CPU's own prefetcher cannot foresee the short runs of a transposed tile, and it goes idle
// while the middle steps of a chain work within the cache. So each step prefetches a share of a
// later run.
void BlockRunner::prefetch(int64_t count, int step) const {
  const Tiling& tiling = plan_.tiling();
  // The later run is either further down this tile, or in the next tile, straight after this run.
  const bool goesDownRows = !plan_.joinsRows() && (tiling.isScattered() || tiling.spansInnerAxis());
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

void BlockRunner::runSteps(int64_t runs, int64_t count, bool splatsChanged) {
  for (int value = pipeline_.operandCount(); value < pipeline_.valueCount(); ++value) {
    if (prefetchLength_ > 0) prefetch(count, value - pipeline_.operandCount());
    const BlockPlan::Place place = plan_.placeOf(value);
    if (place.home == Home::kSplat && !splatsChanged) continue;
    if (place.home == Home::kOutput) addresses_[value] = addresses_[place.where];
    runStep(pipeline_, value, addresses_, masks_, count, runs, runStrides_);
  }
  // The lone step wrote the only output.
  if (batchesRuns_) return;

  // An output still has to be copied if its value is a splat, an input or another output.
  for (int output = 0; output < pipeline_.outputCount(); ++output) {
    const Pipeline::Value value = pipeline_.storedIn(output);
    if (addresses_[value] == addresses_[output]) continue;
    const int64_t width = widthOf(output);
    tileCopier(width)({addresses_[output], 0, width},
                      {addresses_[value], 0, masks_[value] == kSplat ? 0 : width}, 1, count);
  }
}

void BlockRunner::scatter(const Tile& tile) const {
  for (int output = 0; output < pipeline_.outputCount(); ++output) {
    if (plan_.placeOf(output).home != Home::kTileBuffer) continue;
    tileCopier(widthOf(output))(planeOf(tile, output), bufferPlaneOf(output), tile.rows,
                                tile.columns);
  }
}

}  // namespace stridewise
