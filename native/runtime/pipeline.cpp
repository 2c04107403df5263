#include "runtime/pipeline.h"

#include <algorithm>

#include "runtime/block_runner.h"
#include "runtime/direct_runner.h"
#include "runtime/probe.h"

namespace stridewise {
namespace {

// Up to this size, cutting the work into tiles costs more than keeping it in the cache saves.
constexpr int64_t kFewElements = 1024;
// A row is worth joining to others if it has fewer bytes than this for each step, and fewer than
// kShortRow elements.
constexpr int64_t kShortRowBytesPerStep = 320;

void runTiles(const Pipeline& pipeline, const Tiling& tiling, bool joinsRows) {
  const BlockPlan plan(pipeline, tiling, joinsRows);
  parallelFor(tiling.count(), tiling.nanosPerTile(pipeline.cost()),
              [&](int64_t begin, int64_t end) {
                BlockRunner runner(pipeline, plan);
                tiling.forEach(begin, end, [&](const Tile& tile) { runner.run(tile); });
              });
}

}  // namespace

int64_t Pipeline::widest() const {
  int64_t widest = 1;
  for (Value value = 0; value < valueCount(); ++value) widest = std::max(widest, widthOf(value));
  return widest;
}

// Every path gives the same bits, so the first that is both possible and worthwhile is taken.
void Pipeline::run() const {
  for (int output = 0; output < outputCount_; ++output) require(stored_[output] >= 0);

  // Packed operands need no tiles, unless there are large results between steps to keep in cache.
  const DirectRunner direct(*this);
  const bool needsNoTiles = stepCount_ == 1 || direct.size() <= kFewElements;
  if (probe::takes(Path::kDirect, direct.isPossible(), needsNoTiles)) return direct.run();

  // Gathering a tile's short rows into one run costs less than calling every kernel for each row.
  const Tiling tiling(operands_, BlockPlan::tileElements(*this));
  const bool hasWholeRows = tiling.spansInnerAxis() && tiling.rows() > 1;
  const bool areRowsShort = tiling.columns() < kShortRow &&
                            tiling.columns() * widest() < kShortRowBytesPerStep * stepCount_;
  if (probe::takes(Path::kJoinedRows, hasWholeRows, areRowsShort)) {
    return runTiles(*this, tiling, true);
  }

  probe::count(Path::kRowByRow);
  runTiles(*this, tiling, false);
}

}  // namespace stridewise
