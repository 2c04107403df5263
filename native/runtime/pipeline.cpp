#include "runtime/pipeline.h"

#include <algorithm>

#include "runtime/block_runner.h"
#include "runtime/direct_runner.h"
#include "runtime/probe.h"

namespace stridewise {
namespace {

// Up to this size, cutting the work into tiles costs more than keeping it in the cache saves.
constexpr int64_t kFewElements = 1024;
// A row of this many elements or more is never joined to others. One with fewer is joined if it has
// fewer bytes than a stretch needs to work well, or than each kernel that is called on it needs.
constexpr int64_t kLongRow = 128;
constexpr int64_t kRowBytesForStretch = 64;
constexpr int64_t kRowBytesPerKernel = 320;
// A tile has about this much work in it, so that threads can share a small loop evenly. It is
// between these sizes, or smaller still if operands are gathered into buffers of its size.
constexpr double kTileNanos = 4000;
constexpr int64_t kMinTileBytes = int64_t{4} << 10;
constexpr int64_t kMaxTileBytes = int64_t{32} << 10;

// Rows with fewer elements than this are worth joining.
int64_t shortRowLimit(const Pipeline& pipeline) {
  const auto isArray = [&](Pipeline::Value value) {
    return value < pipeline.operandCount() && pipeline.operand(value).rank > 0;
  };
  // The results between steps are packed, so only a kernel that touches an operand goes row by row.
  int64_t kernels = 0;
  for (Pipeline::Value value = pipeline.operandCount(); value < pipeline.valueCount(); ++value) {
    const Pipeline::Step& step = pipeline.stepOf(value);
    if (step.operation != Operation::kNone) continue;
    if (value == pipeline.storedIn(0) || std::ranges::any_of(step.inputValues(), isArray))
      ++kernels;
  }
  const int64_t bytes = std::max(kRowBytesForStretch, kernels * kRowBytesPerKernel);
  return std::min(bytes / pipeline.widest(), kLongRow);
}

int64_t tileElements(const Pipeline& pipeline, int64_t shortRow) {
  const View& output = pipeline.operand(0);
  const bool hasShortRows = output.rank > 1 && output.shape[output.rank - 1] < shortRow;
  const auto isGathered = [&](const View* view) {
    if (view->size() <= 1) return false;
    if (hasShortRows) return !view->hasShapeOf(output) || !view->isDense();
    return view->shape[view->rank - 1] > 1 &&
           std::abs(view->strides[view->rank - 1]) > itemSize(view->dtype);
  };
  if (std::ranges::any_of(pipeline.operands(), isGathered)) {
    return (pipeline.stepCount() > 1 ? 1 : 2) * kMinTileBytes / pipeline.widest();
  }
  int64_t elements = kMaxTileBytes / pipeline.widest();
  while (elements * pipeline.widest() > kMinTileBytes &&
         static_cast<double>(elements) * pipeline.cost() > kTileNanos) {
    elements /= 2;
  }
  return elements;
}

void runTiles(const Pipeline& pipeline, const Tiling& tiling, bool joinsRows) {
  const BlockPlan plan(pipeline, tiling, joinsRows);
  if (plan.schedule().hasStretch()) probe::count(Path::kRegisters);
  parallelFor(tiling.count(), tiling.nanosPerTile(pipeline.cost()),
              [&](int64_t begin, int64_t end) {
                BlockRunner runner(pipeline, plan);
                tiling.forEach(begin, end, [&](const Tile& tile) { runner.run(tile); });
              });
}

}  // namespace

// Every path gives the same bits, so the first that is both possible and worthwhile is taken.
void Pipeline::run() const {
  for (int output = 0; output < outputCount_; ++output) require(stored_[output] >= 0);

  // Packed operands need no tiles, unless there are large results between steps to keep in cache.
  const DirectRunner direct(*this);
  const bool needsNoTiles = stepCount_ == 1 || direct.size() <= kFewElements;
  if (probe::takes(Path::kDirect, direct.isPossible(), needsNoTiles)) return direct.run();

  // Gathering a tile's short rows into one costs less than starting on each of them.
  const int64_t shortRow = shortRowLimit(*this);
  const Tiling tiling(operands_, tileElements(*this, shortRow));
  const bool hasWholeRows = tiling.spansInnerAxis() && tiling.rows() > 1;
  const bool areRowsShort = tiling.columns() < shortRow;
  if (probe::takes(Path::kJoinedRows, hasWholeRows, areRowsShort)) {
    return runTiles(*this, tiling, true);
  }

  probe::count(Path::kRowByRow);
  runTiles(*this, tiling, false);
}

}  // namespace stridewise
