#include "runtime/block_runner.h"

#include "runtime/splat.h"

namespace stridewise {

using Home = BlockPlan::Home;

BlockRunner::BlockRunner(const Pipeline& pipeline, const BlockPlan& plan)
    : pipeline_(pipeline), plan_(plan), memory_(plan.workingBytes()) {
  for (int operand = 0; operand < pipeline.operandCount(); ++operand) loaded_[operand] = {};
  for (int value = 0; value < pipeline.valueCount(); ++value) {
    addresses_[value] = bufferOf(value);
    masks_[value] = plan.placeOf(value).home == Home::kSplat ? kSplat : kPacked;
  }
}

Plane BlockRunner::planeOf(const Tile& tile, int operand) const {
  const Tiling& tiling = plan_.tiling();
  return {tile.data[operand], tiling.rowStride(operand), tiling.columnStride(operand)};
}

Plane BlockRunner::bufferPlaneOf(int operand) const {
  return {bufferOf(operand), plan_.bufferRowStride(widthOf(operand)), widthOf(operand)};
}

void BlockRunner::run(const Tile& tile) {
  gather(tile);
  const int64_t runs = plan_.isFlat() ? 1 : tile.rows;
  const int64_t count = plan_.isFlat() ? tile.rows * tile.columns : tile.columns;
  for (int64_t row = 0; row < runs; ++row) runSteps(count, locateRun(tile, row));
  scatter(tile);
}

void BlockRunner::gather(const Tile& tile) {
  for (int input = pipeline_.outputCount_; input < pipeline_.operandCount(); ++input) {
    if (plan_.placeOf(input).home != Home::kTileBuffer) continue;
    Loaded& loaded = loaded_[input];
    if (loaded.source == tile.data[input] && loaded.rows >= tile.rows &&
        loaded.columns >= tile.columns) {
      continue;
    }
    loaded = {tile.data[input], tile.rows, tile.columns};
    tileCopier(widthOf(input))(bufferPlaneOf(input), planeOf(tile, input), tile.rows, tile.columns);
  }
}

// Returns whether any splat has a new value.
bool BlockRunner::locateRun(const Tile& tile, int64_t row) {
  bool splatsChanged = false;
  for (int operand = 0; operand < pipeline_.operandCount(); ++operand) {
    std::byte* source = planeOf(tile, operand).at(row, 0);
    const Home home = plan_.placeOf(operand).home;
    if (home == Home::kInPlace) {
      addresses_[operand] = source;
    } else if (home == Home::kTileBuffer) {
      addresses_[operand] = bufferPlaneOf(operand).at(row, 0);
    } else if (loaded_[operand].source != source) {
      loaded_[operand].source = source;
      fillSplat(addresses_[operand], source, widthOf(operand));
      splatsChanged = true;
    }
  }
  return splatsChanged;
}

void BlockRunner::runSteps(int64_t count, bool splatsChanged) {
  for (int value = pipeline_.operandCount(); value < pipeline_.valueCount(); ++value) {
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
