#include "runtime/block_runner.h"

#include <algorithm>

#include "runtime/prefetcher.h"
#include "runtime/run_step.h"
#include "runtime/splat.h"

namespace stridewise {

using Home = BlockPlan::Home;

BlockRunner::BlockRunner(const Pipeline& pipeline, const BlockPlan& plan)
    : pipeline_(pipeline), plan_(plan) {
  if (plan.workingBytes() > kInlineBytes) {
    allocated_ = Scratch(plan.workingBytes());
    memory_ = allocated_.data();
  }
  for (int operand = 0; operand < pipeline.operandCount(); ++operand) loaded_[operand] = {};
  for (int value = 0; value < pipeline.valueCount(); ++value) {
    const BlockPlan::Place& place = plan.placeOf(value);
    locations_[value] = {bufferOf(value), place.rowStride, place.mask};
    hasSplatPerRow_ |=
        value >= pipeline.operandCount() && place.home == Home::kSplat && place.rowStride != 0;
  }
}

Plane BlockRunner::planeOf(const Tile& tile, int operand) const {
  const Tiling& tiling = plan_.tiling();
  return {tile.data[operand], tiling.rowStride(operand), tiling.columnStride(operand)};
}

void BlockRunner::run(const Tile& tile) {
  bool splatsChanged = false;
  for (int input = pipeline_.outputCount(); input < pipeline_.operandCount(); ++input) {
    const Home home = plan_.placeOf(input).home;
    if (home != Home::kInPlace) splatsChanged |= load(tile, input) && home == Home::kSplat;
  }

  const int64_t rows = plan_.joinsRows() ? 1 : tile.rows;
  const int64_t columns = plan_.joinsRows() ? tile.rows * tile.columns : tile.columns;
  for (int64_t row = 0; row < rows; row += plan_.runRows()) {
    const int64_t runRows = std::min(plan_.runRows(), rows - row);
    for (int64_t column = 0; column < columns; column += plan_.runColumns()) {
      const int64_t runColumns = std::min(plan_.runColumns(), columns - column);
      moveTo(tile, row, column);
      if (column == 0 && (splatsChanged || hasSplatPerRow_)) computeSplats(runRows, splatsChanged);
      splatsChanged = false;
      runStages(runRows, runColumns);
      copyToOutputs(runRows, runColumns);
    }
  }
  scatter(tile);
}

// Fills an input's buffer for this tile. Returns false if the buffer held the right elements
// already.
//
// All of a tile's splats are filled here. Filling each just before its row would stall the kernel,
// whose load must wait for the splat's stores, which in turn wait behind those of the row before.
bool BlockRunner::load(const Tile& tile, int input) {
  Loaded& loaded = loaded_[input];
  if (loaded.source == tile.data[input] && loaded.rows >= tile.rows &&
      loaded.columns >= tile.columns) {
    return false;
  }
  loaded = {tile.data[input], tile.rows, tile.columns};
  const int64_t width = widthOf(input);
  const BlockPlan::Place& place = plan_.placeOf(input);
  if (place.home == Home::kTileBuffer) {
    tileCopier(width)(bufferPlaneOf(input), planeOf(tile, input), tile.rows, tile.columns);
  } else if (place.rowStride == 0) {
    fillSplat(bufferOf(input), tile.data[input], width);
  } else {
    fillSplats(bufferOf(input), tile.data[input], plan_.tiling().rowStride(input), tile.rows,
               width);
  }
  return true;
}

// Points the operands, and the results that go straight to an output, at the start of a run.
void BlockRunner::moveTo(const Tile& tile, int64_t row, int64_t column) {
  for (int operand = 0; operand < pipeline_.operandCount(); ++operand) {
    const BlockPlan::Place& place = plan_.placeOf(operand);
    std::byte* start = place.home == Home::kInPlace ? tile.data[operand] : bufferOf(operand);
    locations_[operand].data =
        start + row * place.rowStride + (column * widthOf(operand) & place.mask);
  }
  for (int output = 0; output < pipeline_.outputCount(); ++output) {
    const Pipeline::Value value = pipeline_.storedIn(output);
    const BlockPlan::Place& place = plan_.placeOf(value);
    if (place.home == Home::kOutput) locations_[value].data = locations_[place.where].data;
  }
}

void BlockRunner::computeSplats(int64_t rows, bool inputsChanged) {
  for (int value = pipeline_.operandCount(); value < pipeline_.valueCount(); ++value) {
    const BlockPlan::Place& place = plan_.placeOf(value);
    if (place.home != Home::kSplat || (place.rowStride == 0 && !inputsChanged)) continue;
    runStep(pipeline_, value, locations_, place.rowStride == 0 ? 1 : rows, 1);
  }
}

void BlockRunner::runStages(int64_t rows, int64_t columns) {
  const auto stages = plan_.schedule().stages();
  if (!plan_.prefetches()) {
    for (const Schedule::Stage& stage : stages) runStage(stage, rows, columns);
    return;
  }
  Prefetcher prefetcher(pipeline_, plan_, locations_, rows, columns);
  const int64_t share = ceilDiv(rows * columns, std::ssize(stages));
  for (const Schedule::Stage& stage : stages) {
    prefetcher.advance(share);
    runStage(stage, rows, columns);
  }
}

void BlockRunner::runStage(const Schedule::Stage& stage, int64_t rows, int64_t columns) {
  if (rows > 1 && isOneRow(stage, columns)) {
    columns *= rows;
    rows = 1;
  }
  if (stage.isStretch()) {
    stretchRunner(widthOf(stage.result))(plan_.schedule().actionsOf(stage), locations_, rows,
                                         columns);
  } else {
    runStep(pipeline_, stage.result, locations_, rows, columns);
  }
}

// Whether each row follows straight on from the last in all that a stage touches, as it does in the
// buffers between stages.
bool BlockRunner::isOneRow(const Schedule::Stage& stage, int64_t columns) const {
  const auto continues = [&](Pipeline::Value value) {
    const Location& at = locations_[value];
    return at.rowStride == static_cast<int64_t>(columns * widthOf(value) & at.mask);
  };
  if (stage.isStretch()) {
    return std::ranges::all_of(plan_.schedule().actionsOf(stage), continues, &Action::value);
  }
  return continues(stage.result) &&
         std::ranges::all_of(pipeline_.stepOf(stage.result).inputValues(), continues);
}

// An output still has to be copied if its value is a splat, an input or another output.
void BlockRunner::copyToOutputs(int64_t rows, int64_t columns) const {
  for (int output = 0; output < pipeline_.outputCount(); ++output) {
    const Location& from = locations_[pipeline_.storedIn(output)];
    const Location& to = locations_[output];
    if (from.data == to.data) continue;
    const int64_t width = widthOf(output);
    tileCopier(width)({to.data, to.rowStride, width},
                      {from.data, from.rowStride, from.mask == kSplat ? 0 : width}, rows, columns);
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
